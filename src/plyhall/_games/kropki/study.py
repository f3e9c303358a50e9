"""Kropki for the position editor and the trainer."""

import time
from collections.abc import Iterable, Sequence
from contextlib import suppress

from plyhall._errors import PlyhallError
from plyhall._games.kropki.game import Kropki
from plyhall._games.kropki.position import KropkiPosition
from plyhall._games.kropki.threats import capturing_points, forced_capture, put
from plyhall._notation import Move, Space
from plyhall._rules import Game, Piece, Position
from plyhall._rules.grid import indexes
from plyhall._study.part import Studying
from plyhall._study.puzzles import Puzzle, Puzzles, Trial
from plyhall._texts import Translate, marked

_POSING_SECONDS, _JUDGING_SECONDS = 0.4, 3.0


class KropkiStudying(Studying):
    kinds = ("",)

    def arrange(self, game: Game, pieces: Sequence[Piece], to_move: int) -> Position:
        assert isinstance(game, Kropki)
        return game.set_up(((game.paper.locate(piece.space), piece.seat) for piece in pieces), to_move)


def _captured(start: KropkiPosition, line: Sequence[Move]) -> list[Space]:
    """The dots on the board now that the line takes."""
    end = start
    for move in line:
        end = end.after(move)
    return [start.field.paper.spaces[point] for point in indexes(start.field.live(1 - start.to_move) & end.field.dead)]


class KropkiPuzzles(Puzzles):
    """A puzzle's level is the number of moves that the capture takes."""

    levels = 5
    takes_any_board = True
    longest_self_play = 60  # while there is room to fight
    games = ("kropki:12:russian:cross",)

    def offers(self, game: Game) -> bool:
        return isinstance(game, Kropki)

    def likely(self, positions: Sequence[Position], level: int) -> Iterable[int]:
        return range(6, len(positions))

    def pose(self, position: Position, level: int) -> Puzzle | None:
        assert isinstance(position, KropkiPosition)
        if position.free_spaces < 4 * self.levels or position.field.prey(0) or position.field.prey(1):
            return None
        until = time.process_time() + _POSING_SECONDS
        with suppress(TimeoutError):
            for moves in range(1, level + 1):
                if line := forced_capture(position, moves, until):
                    return Puzzle(position, moves, Trial(True, line), marked=_captured(position, line))
        return None

    def attempt(self, puzzle: Puzzle, move: Move) -> Trial:
        try:
            return self._attempt(puzzle, move, time.process_time() + _JUDGING_SECONDS)
        except TimeoutError:
            raise PlyhallError(marked("that move takes too long to judge; there is a plainer one")) from None

    def _attempt(self, puzzle: Puzzle, move: Move, until: float) -> Trial:
        """Any move is right that every defence fails against, even if it is no threat."""
        start = puzzle.position
        assert isinstance(start, KropkiPosition)
        seat, after = start.to_move, start.play(move)
        assert isinstance(after, KropkiPosition)
        if after.scores[seat] > start.scores[seat] or after.field.prey(seat):
            return Trial(bool(move.spaces), [move])
        if after.outcome or puzzle.level == 1 or after.to_move == seat:
            return Trial(False, [move])
        field, best = after.field, [move]
        threatened = capturing_points(field, seat)
        solution = [field.paper.index[each.spaces[0]] for each in puzzle.solution.line]
        quiet = [] if threatened else [*solution, *indexes(field.free)]
        for point in dict.fromkeys([*threatened, *capturing_points(field, 1 - seat), *quiet]):
            if field.free >> point & 1:
                reply, defended = put(after, point)
                is_lost = defended.scores[seat] > start.scores[seat]
                # A capture may have earned the defender another move.
                rest = forced_capture(defended, puzzle.level - 1, until) if defended.to_move == seat else None
                if not (is_lost or rest):
                    return Trial(False, [move, reply])
                best = max(best, [move, reply, *([] if is_lost else rest or [])], key=len)
        return Trial(True, best)

    def task(self, puzzle: Puzzle, _: Translate) -> str:
        if puzzle.level == 1:
            return _("Capture at once.")
        return _("Force a capture. Moves, the capture included: %(count)s. Play the first.") % {"count": puzzle.level}

    def explain(self, puzzle: Puzzle, trial: Trial, _: Translate) -> str:
        if trial.is_right:
            return _("No defence stops the capture.")
        if len(trial.line) < 2:
            return _("That captures nothing.")
        reply = str(trial.line[1].parts[0])
        return _("The defence is %(move)s, after which no run of threats captures in time.") % {"move": reply}
