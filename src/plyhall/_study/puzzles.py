"""Puzzles, and where they are found. As it stands, the part poses endgames in any game that has a solver."""

import time
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import lru_cache
from random import Random
from typing import NamedTuple

from plyhall._engines.builtin import STRONG, BuiltinSession, Player
from plyhall._engines.part import engines_of
from plyhall._engines.session import Request, Terms, Thought
from plyhall._errors import PlyhallError
from plyhall._notation import Move, Space
from plyhall._records.model import Record, RecordedMove
from plyhall._rules import Game, Position, family_of
from plyhall._study.trails import key_of
from plyhall._texts import Translate

_SOLVING_SECONDS = 2.0


class Trial(NamedTuple):
    """What comes of a move."""

    is_right: bool
    line: Sequence[Move]  # from that move on
    score: float = 0  # for the solver of the puzzle


class Puzzle(NamedTuple):
    position: Position
    level: int
    solution: Trial
    trials: Sequence[Trial] = ()  # of other moves, where they are known already
    marked: Sequence[Space] = ()  # where to look, on a large board


class Puzzles:
    levels = 8
    longest_self_play = 400
    takes_any_board = False
    """Whoever trains one of the family's games is also set puzzles from the others."""
    games: Sequence[str] = ()
    """Those that the trainer lists; without any, the family's first."""

    def offers(self, game: Game) -> bool:
        return engines_of(game).can_solve and game.start().free_spaces is not None

    def likely(self, positions: Sequence[Position], level: int) -> Iterable[int]:
        """Which of a game's positions may be a puzzle of this level."""
        return (ply for ply, each in enumerate(positions) if (each.free_spaces or 0) - 2 * level in (1, 2))

    def pose(self, position: Position, level: int) -> Puzzle | None:
        """None unless exactly one move is proved best."""
        moves = position.legal_moves()
        if len(moves) < min(3, level + 1):
            return None
        session = BuiltinSession(Player(STRONG, seconds=_SOLVING_SECONDS), Terms(position))
        best = session.think(Request(position, every_move=True, lines=True))
        thoughts = [best, *best.others]
        if len(thoughts) < len(moves) or not all(each.exact for each in thoughts) or thoughts[1].score == best.score:
            return None
        solution, *others = (Trial(each is best, _line_of(each), each.score or 0) for each in thoughts)
        return Puzzle(position, level, solution, others)

    def attempt(self, puzzle: Puzzle, move: Move) -> Trial:
        """Of a legal move."""
        after = puzzle.position.play(move)
        return next(each for each in (puzzle.solution, *puzzle.trials) if puzzle.position.play(each.line[0]) == after)

    def task(self, puzzle: Puzzle, _: Translate) -> str:
        return _("Find the one best move. Empty squares: %(count)s.") % {"count": puzzle.position.free_spaces}

    def explain(self, puzzle: Puzzle, trial: Trial, _: Translate) -> str:
        values = {"move": trial.line[0], "score": f"{trial.score:+g}" if trial.score else "0"}
        if trial.is_right:
            return _("With perfect play, %(move)s ends at %(score)s.") % values
        values["loss"] = f"{puzzle.solution.score - trial.score:g}"
        return _("With perfect play, %(move)s ends at %(score)s, which is %(loss)s worse than the best move.") % values


def _line_of(thought: Thought) -> Sequence[Move]:
    return thought.line or (thought.move,)


@lru_cache(maxsize=256)
def puzzles_of(game: Game | str) -> Puzzles:
    return family_of(game).part(Puzzles)


class Source(NamedTuple):
    """A game to look through."""

    record: Record
    origin: tuple[int, int] | None = None  # a match and its board
    seat: int | None = None  # only this player's mistakes are wanted


class Posed(NamedTuple):
    puzzle: Puzzle
    origin: tuple[int, int] | None
    ply: int


def own_games(game: Game, rng: Random) -> Iterator[Source]:
    """The engine's against itself, at a level that makes mistakes."""
    while True:
        record = Record(position := game.start(rng))
        session = BuiltinSession(Player(f"{STRONG}-2", seconds=0.02, seed=str(rng.random())), Terms(position))
        while not position.outcome and len(record.moves) < puzzles_of(game).longest_self_play:
            move = session.think(Request(position, salt=str(len(record.moves)))).move
            record.moves.append(RecordedMove(position.to_move, move))
            position = position.play(move)
        yield Source(record)


def find(sources: Iterable[Source], level: int, seen: Collection[bytes], rng: Random, seconds: float) -> Posed | None:
    """A puzzle of this level; or if the time runs out, the hardest easier one. `seen` has keys of positions."""
    until = time.process_time() + seconds
    easier: Posed | None = None
    for source in sources:
        for posed in _in_game(source, level, seen, rng, until):
            if posed.puzzle.level >= level:
                return posed
            easier = max(easier or posed, posed, key=lambda each: each.puzzle.level)
        if time.process_time() > until:
            break
    return easier


def _in_game(source: Source, level: int, seen: Collection[bytes], rng: Random, until: float) -> Iterator[Posed]:
    record, origin, seat = source
    part, positions = puzzles_of(record.game), list(record.positions())[:-1]
    tried: set[int] = set()
    for aim in range(level, 0, -1):
        plies = [ply for ply in part.likely(positions, aim) if ply not in tried]
        tried.update(plies)
        for ply in rng.sample(plies, len(plies)):
            position, played = positions[ply], record.moves[ply]
            if time.process_time() > until:
                return
            if played.seat != position.to_move or seat not in (None, played.seat) or position.outcome:
                continue
            if key_of(position) in seen or not (puzzle := part.pose(position.as_start(), aim)):
                continue
            if seat is None or _is_missed(puzzle, played.move):
                yield Posed(puzzle, origin, ply)


def _is_missed(puzzle: Puzzle, played: Move) -> bool:
    try:
        return not puzzles_of(puzzle.position.game).attempt(puzzle, played).is_right
    except PlyhallError:
        return False
