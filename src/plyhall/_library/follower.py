"""An engine's process that is asked about positions, and is shown them as games wherever one follows from the last."""

from dataclasses import replace

from plyhall._engines.faults import Fault
from plyhall._engines.logs import Transcript
from plyhall._engines.process_session import Patience, ProcessSession
from plyhall._engines.session import Request, Terms
from plyhall._engines.spec import EngineSpec
from plyhall._notation import PASS, Move
from plyhall._protocol import render
from plyhall._referee import UNTIMED, Clock, Setup, scoring
from plyhall._referee import events as ev
from plyhall._rules import IllegalMove, Position

_OPTIONS = frozenset(("state", "legal"))


def _way(origin: Position, goal: Position) -> list[Move] | None:
    """The moves between two positions, if they are at most one apart from forced passes."""
    if origin == goal:
        return []
    moves = origin.legal_moves()
    if moves == [PASS]:
        return None if (rest := _way(origin.play(PASS), goal)) is None else [PASS, *rest]
    # Where a move fills a space, the new piece tells which; trying them all would take too long.
    if origin.free_spaces is not None:
        new = {each.space for each in goal.diagram().pieces} - {each.space for each in origin.diagram().pieces}
        moves = [move for move in moves if new == set(move.spaces[:1])]
    for move in moves:
        if (after := origin.play(move)) == goal:
            return [move]
        if after.to_move != goal.to_move and after.legal_moves() == [PASS] and after.play(PASS) == goal:
            return [move, PASS]
    return None


class Follower:
    def __init__(self, spec: EngineSpec, patience: Patience) -> None:
        self.session = ProcessSession(spec, patience, Transcript())
        self._positions: list[Position] = []  # from the game's start, with the engine's last move made
        self._moves: list[Move] = []
        self._terms: tuple[Terms, int] | None = None  # of the game that the engine is in, and its seat there
        self._match = self._relayed = 0

    def _reach(self, position: Position) -> None:
        way = None
        if self._positions and self._positions[0].game == position.game:
            way = _way(self._positions[-1], position)
        if way is None:
            self.leave()
            # Some engines know only the usual start.
            usual = position.game.start()
            way = _way(usual, position)
            self._positions, self._moves = [position if way is None else usual], []
        for move in way or ():
            self._add(move)

    def _add(self, move: Move) -> None:
        self._positions.append(self._positions[-1].play(move))
        self._moves.append(move)

    def _relay(self, events: list[ev.Event]) -> None:
        assert self._terms
        terms, session = self._terms[0], self.session
        if session.follows_match and session.is_running:
            setup = Setup(terms.start, (session.spec.name, "opponent"), (terms.clock or UNTIMED,) * 2, self._seating)
            session.line.relay(render(self._match, setup, events, _OPTIONS))

    @property
    def _seating(self) -> tuple[int, int]:
        """The engine is player 0."""
        return (1, 0) if self._terms and self._terms[1] else (0, 1)

    def leave(self) -> None:
        """Give up the game that the engine is in."""
        if self._terms:
            result = ev.Result(None, None, aborted=True)
            self._relay([ev.Ended(0, scoring.ABORTED, self._seating), ev.Finished(0, result, self._seating)])
            self._terms = None
            self.session.end(scoring.ABORTED)

    def choose(self, position: Position, clock: Clock | None, depth: int | None, nodes: int | None) -> Move:
        """Raises Fault, Resigned or Unsupported."""
        session = self.session
        self._reach(position)
        session.change(replace(session.spec, depth=depth, nodes=nodes))
        terms = Terms(self._positions[0], clock, depth, position.game.komi or None, nodes)
        if not session.is_running or self._terms != (terms, position.to_move):
            self.leave()
            session.begin(terms)
            self._terms, self._match, self._relayed = (terms, position.to_move), self._match + 1, 0
            self._relay([ev.Started(0, terms.start, self._seating, terms.komi, False)])
        ply, left = len(self._moves), (clock or UNTIMED).main
        events: list[ev.Event] = [ev.Moved(0, n, 0, self._moves[n], 0) for n in range(self._relayed, ply)]
        events.append(ev.Shown(0, ply, position, self._seating, (left, left)))
        self._relay([*events, ev.Turn(0, ply, 0, position, (left, left), False, position.to_move)])
        self._relayed = ply
        if session.follows_match:
            session.line.awaited = [f"{self._match}.0", str(ply)]
        request = Request(position, self._moves, self._positions[:-1], left, left, left if clock else None)
        move = session.think(request).move
        try:
            position.play(move)
        except IllegalMove as error:
            raise session.blame(Fault("illegal", f"played {str(move)[:80]}, but {error}")) from None
        try:
            self._add(move)
        except IllegalMove:  # the game as we followed it has ended by repetition
            self._positions = []
        return position.canonical(move)
