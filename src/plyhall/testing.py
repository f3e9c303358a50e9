"""Checks that a game keeps the promises that the rest of Plyhall relies on."""

import math
import pickle
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from random import Random

from plyhall._notation import PASS, Move, parse_move
from plyhall._records.checking import check_record
from plyhall._records.formats import NOTATION, read_records, write_boards
from plyhall._records.model import Record, records_of
from plyhall._records.part import formats_of
from plyhall._referee import UNTIMED, Match, Setup, parse_clock
from plyhall._rules import Game, IllegalMove, Position, family_of, parse_game
from plyhall._rules.diagram import COLOURS, FIGURES

__all__ = ["check_game"]

_MOST_PLIES = 10_000  # as on a server
_PLIES_IF_CUT_SHORT = 60
_PROBES = 8  # random moves that are tried in each position


def check_game(name: str, *, games: int = 10, seed: int = 0, position: str | None = None) -> None:
    """Play seeded random games of `name` through the referee, and check every position on the way.

    Raises AssertionError, naming the broken promise and the moves that show it. `position` is another start's text.
    """
    trial = _Trial(name, Random(f"{seed} {name}"))
    with trial.promise("the game is installed, and its name gives it"):
        game = parse_game(name)
    trial.check_rules(game)
    for _ in range(games):
        trial.play(game, position)


def _require(holds: object, detail: str = "") -> None:
    if not holds:  # not `assert`, which python -O would drop
        raise AssertionError(detail)


class _Trial:
    def __init__(self, name: str, rng: Random) -> None:
        self._name = name
        self._rng = rng
        self._start = ""
        self._moves: list[Move] = []
        self._seen: list[Move] = []  # moves that were legal earlier

    @contextmanager
    def promise(self, text: str) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            cause = str(error) if type(error) is AssertionError else f"{type(error).__name__}: {error}"
            lines = [f"{self._name} breaks the promise that {text}", *filter(None, [cause])]
            if self._start:
                lines += (f"start: {self._start}", f"moves: {'/'.join(map(str, self._moves)) or 'none'}")
            raise AssertionError("\n  ".join(lines)) from error

    def check_rules(self, game: Game) -> None:
        with self.promise("a game's own name gives the same game, and it can be pickled"):
            _require(parse_game(game.name) == game == pickle.loads(pickle.dumps(game)))
        with self.promise("it has two seats or more, an entry, a default clock, and its rules in words"):
            _require(len(game.seats) >= 2 and game.entry in ("placement", "path", "chains", "free"))
            parse_clock(game.default_clock)
            _require(isinstance(game.explain(), list) and game.explain() and all(map(str.strip, game.explain())))
        with self.promise("the same random numbers give the same start"):
            _require(game.start(Random(1)) == game.start(Random(1)))
        with self.promise("each preset names a game, a clock and legal moves"):
            for preset in family_of(game).offered():
                parse_game(preset.game)
                parse_clock(preset.clock)
                position = parse_game(preset.pictured or preset.game).start(Random(4))
                for move in preset.opening.split():
                    position = position.play(move)

    def play(self, game: Game, start: str | None) -> None:
        rng, players = self._rng, [f"p{seat}" for seat in range(len(game.seats))]
        self._start, self._moves, self._seen = "", [], []
        with self.promise("it has a start"):
            match = Match(
                Setup.draw(game, players, [UNTIMED] * len(players), rng, game.position(start) if start else None)
            )
            self._start = str(match.setup.start)
        while not match.result:
            board, player = rng.choice(match.due())
            self._moves = [ply.move for ply in board.plies]
            self._check_position(board.position)
            if (game.slow or not game.has_rules) and len(board.plies) >= _PLIES_IF_CUT_SHORT:
                match.forfeit(player, 0)
                continue
            with self.promise(f"a game of random moves ends within {_MOST_PLIES:,} of them"):
                _require(len(board.plies) < _MOST_PLIES)
            move = self._choose(board.position)
            if match.bidding:
                move = move.with_messages(f"Bid{rng.randint(-40, 40) / 4:+}")
            with self.promise(f"the legal move {move} can be played"):
                match.move(player, board.number, len(board.plies), move, 0, 250)
        for board in match.boards:
            self._moves = [ply.move for ply in board.plies]
            self._check_position(board.position)
        self._check_records(match)

    def _choose(self, position: Position) -> Move:
        """Seldom a pass, and at times what a search would try."""
        with self.promise("`candidates` has at least one move while the game goes on"):
            moves = position.candidates() if self._rng.random() < 0.3 else position.legal_moves()
            placements = [move for move in moves if move.path]
            return self._rng.choice(placements if placements and self._rng.random() < 0.97 else moves)

    def _check_position(self, position: Position) -> None:
        game = position.game
        with self.promise("a position's text is one word, from which `Game.position` makes the same position"):
            text = str(position)
            _require(text.split() == [text], f"it is {text!r}")
            copy = game.position(text)
            _require((str(copy), copy.to_move) == (text, position.to_move), f"{text} is read as {copy}")
            # Only the history tells how often a position has stood.
            if position.ending != "repetition":
                _require(copy.outcome == position.outcome, f"{text} is read with another outcome")
                _require(set(copy.legal_moves()) == set(position.legal_moves()), f"{text} is read with other moves")
        with self.promise("a position can be pickled, for the computer to think about in another process"):
            _require(pickle.loads(pickle.dumps(position)) == position)
        self._check_diagram(position)
        with self.promise("there are legal moves until the game is over, and none after"):
            legal, outcome = position.legal_moves(), position.outcome
            _require(bool(legal) != bool(outcome))
        if outcome:
            with self.promise("the winner is a seat or None, and a margin is the first seat's"):
                _require(outcome.winner in (None, *range(len(game.seats))))
                _require(not outcome.margin or (outcome.margin > 0) == (outcome.winner == 0))
            return
        with self.promise("`to_move` is a seat, and `estimate` a finite number"):
            _require(position.to_move in range(len(game.seats)) and math.isfinite(position.estimate()))
        self._check_moves(position, legal)
        with self.promise("a move gives a new position, and leaves the old one as it was"):
            _require(str(position) == text and position.legal_moves() == legal)

    def _check_diagram(self, position: Position) -> None:
        with self.promise("a diagram has its pieces on the board, with known seats, colours and figures"):
            diagram, seats = position.diagram(), range(len(position.game.seats))
            _require(
                diagram.axes and all(diagram.axes) and diagram.grid in ("cells", "crossings", "chequered", "lines")
            )
            _require(diagram.colours and set(diagram.colours) <= set(COLOURS), f"the colours are {COLOURS}")
            _require(set(diagram.figures.values()) <= set(FIGURES), f"the figures are {FIGURES}")
            for piece in diagram.pieces:
                is_on = all(min(axis) <= x <= max(axis) for x, axis in zip(piece.space, diagram.axes, strict=True))
                _require(is_on and piece.seat in seats, str(piece))

    def _check_moves(self, position: Position, legal: list[Move]) -> None:
        game = position.game
        with self.promise("no legal move is listed twice, and each can be written in the notation"):
            _require(len(set(legal)) == len(legal) and all(parse_move(str(move)) == move for move in legal))
        with self.promise("the legal moves suit its entry, and among three or more a player may pass"):
            _require(game.entry != "placement" or all(len(move.path) <= 1 for move in legal))
            _require(len(game.seats) == 2 or not game.has_rules or PASS in legal)
        reached = []
        with self.promise("every legal move can be played"):
            for move in self._rng.sample(legal, 1) if game.slow else legal:
                self._moves.append(move)
                reached.append(position.play(move))
                self._moves.pop()
        if not game.has_rules:
            return
        with self.promise("any other move raises IllegalMove"):
            for move in self._probes(position, legal):
                self._moves.append(move)
                try:
                    after = position.play(move)
                except IllegalMove:
                    pass
                else:
                    # A game may know other spellings of a move, and chains are too many to list.
                    is_listed = after in reached or position.canonical(move) in legal
                    _require(is_listed or (game.entry == "chains" and len(move.path) != 1), f"{move} was taken")
                self._moves.pop()
        self._seen.append(self._rng.choice(legal))

    def _probes(self, position: Position, legal: Sequence[Move]) -> list[Move]:
        """Moves that are not listed: on and off the board, of the wrong shape, cut short, or legal only earlier."""
        rng, axes = self._rng, position.diagram().axes

        def space() -> tuple[int, ...]:
            return tuple(rng.randint(min(axis) - 1, max(axis) + 1) for axis in axes)

        path = rng.choice(legal).path or (space(),)
        paths = [(*path, path[-1]), (*path[:-1], space()), path[::-1], path[:-1], [(*space(), 1)], [space()[:1]]]
        paths += ([space() for _ in range(1 + n % 2)] for n in range(_PROBES))
        probes = [PASS, *(Move.through(*each) for each in paths), *rng.sample(self._seen, min(len(self._seen), 3))]
        listed = set(legal)
        return [move for move in probes if move not in listed]

    def _check_records(self, match: Match) -> None:
        with self.promise("a stored match replays to the same end"):
            again = Match.replay(Setup.from_json(match.setup.to_json()), match.log)
            _require((again.result, again.log, records_of(again)) == (match.result, match.log, records_of(match)))
        for format in (*formats_of(match.game).downloads(match.game.name), NOTATION):
            with self.promise(f"its record in {format} reads back as the same game"):
                text = write_boards(records_of(match), format)
                for board, record in zip(match.boards, read_records(text.encode()), strict=True):
                    if not isinstance(record, Record):
                        raise record
                    verdict = check_record(record)
                    _require((verdict.status, str(verdict.position)) == ("ok", str(board.position)), verdict.message)
                    _require(record.result and board.outcome and record.result[:2] == board.outcome[:2])
                    _require(not board.position.outcome or verdict.computed == board.outcome)
