"""A position, or a game up to some move, as text, SVG, PNG or GIF."""

from itertools import islice
from typing import NamedTuple

from rich.text import Text

from plyhall._drawing.svg import Caption, draw_svg
from plyhall._drawing.terminal import draw_text
from plyhall._errors import PlyhallError, quoted
from plyhall._notation import Space
from plyhall._records.checking import describe
from plyhall._records.model import Record
from plyhall._rules import Position

KINDS = ("txt", "svg", "png", "gif")
MAX_FRAMES = 5000


class Scene(NamedTuple):
    position: Position
    last: list[Space]
    caption: Caption

    def svg(self, labels: bool = True) -> str:
        return draw_svg(self.position.diagram(), self.last, self.caption, labels)

    def text(self) -> Text:
        lines = ("".join(filter(str.isprintable, line)) for line in (*self.caption.seats, self.caption.footer))
        return Text("\n", no_wrap=True).join([draw_text(self.position.diagram(), last=self.last), *map(Text, lines)])


def _scene(record: Record, number: int, position: Position) -> Scene:
    seats, total = record.game.seats, len(record.moves)
    names = [*record.players, *[""] * len(seats)]
    lines = [
        f"{seat}{f' ({name})' if name else ''}: {score}"
        for seat, name, score in zip(seats, names, position.scores, strict=False)
    ]
    outcome = (record.result if number == total else None) or position.outcome
    if outcome is None:
        state = f"{seats[position.to_move]} to move"
    else:
        state = "" if outcome.reason == "aborted" else describe(outcome, seats)
        state = ", ".join(filter(None, [state, outcome.reason * (outcome.reason != "played")]))
    # A closed path is a chain, which is drawn anyway.
    paths = [part.steps for part in record.moves[number - 1].move.parts] if number else []
    last = [step.space for path in paths if len(path) < 2 or path[0] != path[-1] for step in path]
    return Scene(position, last, Caption(lines, f"Move {number} of {total}: {state}" if total else state))


def _checked(record: Record, move: int | None) -> int:
    if move is not None and not 0 <= move <= len(record.moves):
        raise PlyhallError(
            "there is no move {move}: this game has moves 0 (the start) to {count}", move=move, count=len(record.moves)
        )
    return len(record.moves) if move is None else move


def scene_at(record: Record, move: int | None) -> Scene:
    number = _checked(record, move)
    return _scene(record, number, next(islice(record.positions(), number, None)))


def draw(
    subject: Position | Record, kind: str = "svg", *, move: int | None = None, delay: float | None = None
) -> bytes:
    """The contents of a `txt`, `svg`, `png` or `gif` file. A record is drawn after `move`, by default its last.

    A GIF shows the game up to there, with `delay` seconds between moves.
    """
    record = subject if isinstance(subject, Record) else Record(subject)
    if kind not in KINDS:
        raise PlyhallError("a picture is {choices}, not {kind}", choices=", ".join(KINDS), kind=quoted(kind))
    if kind == "txt":
        return (scene_at(record, move).text().plain + "\n").encode()
    if kind == "svg":
        return scene_at(record, move).svg().encode()
    from plyhall._drawing import images

    if kind == "png":
        return images.to_png(scene_at(record, move).svg())
    count = _checked(record, move) + 1
    if count > MAX_FRAMES:
        raise PlyhallError("a GIF can show at most {limit:,} positions", limit=MAX_FRAMES)
    if delay is None:
        delay = min(0.7, max(0.1, 60 / count))  # a long game still takes about a minute
    if not 0.02 <= delay <= 60:
        raise PlyhallError("the delay between moves must be from 0.02 to 60 seconds")
    positions = list(islice(record.positions(), count))
    return images.to_gif(lambda n, labels: _scene(record, n, positions[n]).svg(labels), count, round(1000 * delay))
