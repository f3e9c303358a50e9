"""Plays one match between two engines, through the referee."""

from collections.abc import Sequence
from contextlib import suppress

from plyhall._arena.adjudication import Adjudication, Adjudicator
from plyhall._engines.faults import Fault, Resigned, Unsupported
from plyhall._engines.process_session import ProcessSession, as_played
from plyhall._engines.session import Request, Terms
from plyhall._errors import PlyhallError
from plyhall._notation import Move
from plyhall._protocol import render
from plyhall._referee import UNTIMED, Match, Setup
from plyhall._referee import events as ev
from plyhall._referee.board import Board
from plyhall._referee.timer import Timer
from plyhall._rules import IllegalMove, Position

_OPTIONS = frozenset(("state", "legal"))
# A designer's rules may never end a game. This is more than the largest board needs.
_MOST_PLIES = 10_000


def terms_of(engine: ProcessSession, setup: Setup, player: int, match: Match | None = None) -> Terms:
    clock = setup.clocks[player]
    komi = setup.game.komi or (match.komi if match else None)
    return Terms(setup.start, None if clock == UNTIMED else clock, engine.spec.depth, komi, engine.spec.nodes)


class Contest:
    """The referee's time stands still at 0: each move is charged what the engine's own stopwatch says."""

    def __init__(
        self,
        id: int,
        setup: Setup,
        engines: Sequence[Sequence[ProcessSession]],
        margin: int,
        adjudication: Adjudication,
    ) -> None:
        """`engines` has each player's engine for each board."""
        self.match = Match(setup)
        self.fault: tuple[int, Fault] | None = None
        self.at_start = False
        self.has_moved = [False, False]  # by player, after the opening
        self.adjudicated: dict[int, str] = {}  # by board, how
        self._adjudicators = [Adjudicator(adjudication) for _ in self.match.boards if any(adjudication)]
        self._id = id
        self._engines = engines
        self._margin = margin
        self._listeners: list[tuple[int, ProcessSession]] = []
        self._history: list[tuple[list[Position], list[Move]]] = [([], []) for _ in self.match.boards]

    def play(self, opening: Sequence[Move], absent: dict[int, Fault]) -> None:
        match = self.match
        for move in opening:
            for board in match.boards:
                self._apply(board, board.mover, move, 0)
        for board in match.boards:
            board.timers = [Timer(clock) for clock in match.setup.clocks]  # the opening earns no increment
        if absent:
            player = min(absent, key=match.setup.seating.index)
            self._lose(player, absent[player])
            return
        if self._prepare():
            self._listeners = [(n, each[0]) for n, each in enumerate(self._engines) if each[0].follows_match]
            self._announce(match.catch_up(0))
        while not match.result:
            board, player = match.due()[0]
            if len(board.plies) >= _MOST_PLIES:
                self._announce(match.end_if_too_long([], _MOST_PLIES, 0))
                break
            if self._adjudicators and self._adjudicate(board):
                continue
            try:
                self._turn(board, player)
            except Fault as fault:
                self._lose(player, fault)
            except Resigned:
                self._announce(match.forfeit(player, 0))
            except Unsupported as reason:
                raise PlyhallError(
                    "{player} cannot play this game: {reason}", player=match.setup.players[player], reason=reason
                ) from None
        for engines in self._engines:
            for board, engine in zip(match.boards, engines, strict=True):
                assert board.outcome is not None
                engine.end(board.outcome)

    def _adjudicate(self, board: Board) -> bool:
        match = self.match
        # After an overrun the position alone no longer decides.
        if match.bidding or not all(self.has_moved) or board.overran_first is not None:
            return False
        if ruling := self._adjudicators[board.number].ruling(board.position, len(board.plies), match.komi):
            outcome, self.adjudicated[board.number] = ruling
            self._announce(match.adjudicate(board.number, outcome, 0))
        return bool(ruling)

    def _prepare(self) -> bool:
        for player in self.match.setup.seating:
            for engine in dict.fromkeys(self._engines[player]):
                self.at_start = True
                try:
                    engine.start()
                    self.at_start = False
                    engine.begin(terms_of(engine, self.match.setup, player, self.match))
                except Fault as fault:
                    self._lose(player, fault)
                    return False
                except Unsupported as reason:
                    raise PlyhallError(
                        "{name} cannot play this game: {reason}", name=engine.spec.name, reason=reason
                    ) from None
        return True

    def _turn(self, board: Board, player: int) -> None:
        match, engine, timer = self.match, self._engines[player][board.number], board.timers[player]
        position, bidding = board.position, match.bidding
        befores, moves = self._history[board.number]
        if engine.follows_match:
            line = engine.line
            line.relay(render(self._id, match.setup, (board.turn(player, 0, bidding),), _OPTIONS))
            line.awaited = [f"{self._id}.{board.number}", str(len(moves))]
        allowance = timer.allowance
        clocks = timer.reading(0), board.timers[1 - player].reading(0)
        request = Request(
            position, moves, befores, *clocks, None if timer.clock == UNTIMED else allowance + self._margin
        )
        thought, spent = engine.think(request), engine.spent
        if allowance < spent <= allowance + self._margin:
            spent = allowance
        move = thought.move if engine.follows_match else as_played(thought, position, bidding)
        try:
            self._apply(board, player, move, spent)
        except IllegalMove as error:
            raise engine.blame(Fault("illegal", f"played {str(move)[:80]}, but {error}")) from None
        self.has_moved[player] = True
        if self._adjudicators and not bidding:
            score = move.number("Eval") if thought.score is None else thought.score
            if score is not None or move.spaces:  # an engine may not be asked about a forced pass
                self._adjudicators[board.number].note(
                    position.to_move, None if score is None else float(score), match.komi
                )
        if spent > allowance or (timer.overran and board.overran_first == player and not self.fault):
            text = f"took {spent} ms with {min(request.left, allowance)} ms left"
            self.fault = (player, engine.blame(Fault("timeout", text)))
        if bidding and not match.bidding and not match.result:
            self._history = [([match.setup.start], [each.plies[0].move]) for each in match.boards]
            self._prepare()

    def _apply(self, board: Board, player: int, move: Move, spent: int) -> None:
        before, was_bidding = board.position, self.match.bidding
        events = self.match.move(player, board.number, len(board.plies), move, 0, spent)
        if not was_bidding:
            befores, moves = self._history[board.number]
            befores.append(before)
            moves.append(board.plies[-1].move)
        if self._listeners:
            self._announce(events)

    def _announce(self, events: list[ev.Event]) -> None:
        """A turn is told only when its stopwatch starts."""
        events = [event for event in events if type(event) is not ev.Turn]
        shown, text = None, ""
        for player, engine in self._listeners:
            if (seen := ev.seen_by(player, events)) != shown:
                shown, text = seen, render(self._id, self.match.setup, seen, _OPTIONS)
            if engine.is_running:
                engine.line.relay(text)

    def _lose(self, player: int, fault: Fault) -> None:
        self.fault = (player, fault)
        # To the rules, a hang under a clock is a fallen flag.
        is_flag = fault.kind == "hang" and self.match.setup.clocks[player] != UNTIMED
        with suppress(PlyhallError):  # the match was already over
            self._announce(self.match.forfeit(player, 0, "timeout" if is_flag else "forfeit"))
