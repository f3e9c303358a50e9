"""A diagram as SVG: discs on baize, dots on squared paper, or pieces on a chequered board."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from html import escape
from typing import NamedTuple

from plyhall._drawing.terminal import slice_name
from plyhall._errors import PlyhallError
from plyhall._notation import Space, column_name
from plyhall._rules import Diagram, Piece

LARGEST_SIDE = 64
_MOST_SLICES, _MOST_CELLS, _MOST_LAYERS = 64, 20_000, 4

_FONTS = "DejaVu Sans, Segoe UI, Segoe UI Symbol, Helvetica, Arial, Liberation Sans, Noto Sans, sans-serif"
_PAPER, _INK, _FAINT = "#fdfcf8", "#222222", "#777777"
_MARK = "#f2a900"
_COLOURS = {
    "black": "#1b1b1b",
    "white": "#f7f7f2",
    "blue": "#1d5fd1",
    "orange": "#d9600a",
    "green": "#00875a",
    "pink": "#c2478f",
    "yellow": "#e0b000",
    "sky": "#3fa3dc",
    "brown": "#8a5a2b",
    "grey": "#777777",
}
_SQUARES = ("#b58863", "#f0d9b5")
# The selector asks for the letter form of the pawn, not the emoji.
_FIGURES = {"king": "♚", "queen": "♛", "rook": "♜", "bishop": "♝", "knight": "♞", "pawn": "♟\ufe0e"}
_NOT_XML = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
_LINE = 22  # of the caption


class Caption(NamedTuple):
    seats: Sequence[str] = ()  # a line beside each seat's colour
    footer: str = ""


def _text(x: float, y: float, text: str, size: float, fill: str, more: str = 'text-anchor="middle"') -> str:
    """Centred on `y`, without a baseline setting, which viewers differ on."""
    content = escape(_NOT_XML.sub(" ", text))
    return f'<text x="{x:g}" y="{y + 0.36 * size:.1f}" font-size="{size:.1f}" fill="{fill}" {more}>{content}</text>'


def _circle(x: float, y: float, radius: float, style: str) -> str:
    return f'<circle cx="{x:g}" cy="{y:g}" r="{radius:.1f}" {style}/>'


def _colour(diagram: Diagram, seat: int) -> str:
    return _COLOURS[diagram.colour(seat)]


class _Sheet:
    def __init__(self, diagram: Diagram, across: int) -> None:
        """`across` is how many such sheets lie side by side."""
        self.diagram = diagram
        self.columns, self.rows = diagram.axes
        side = max(len(self.columns), len(self.rows))
        self.step = 2 * max(10, min(18 if diagram.grid == "crossings" else 28, 300 // side // max(1, across - 1)))
        self.margin = 26
        self.width = max(2 * self.margin + self.step * len(self.columns), 320 // across)
        self.left = (self.width - self.step * len(self.columns)) // 2
        self.height = 2 * self.margin + self.step * len(self.rows)

    def centre(self, space: Space) -> tuple[float, float]:
        x, y = map(float, space)
        down = self.rows[-1] - y if self.diagram.rows_count_up else y - self.rows[0]
        return self.left + (x - self.columns[0] + 0.5) * self.step, self.margin + (down + 0.5) * self.step

    def square(self, space: Space, style: str) -> str:
        (x, y), step = self.centre(space), self.step
        return f'<rect x="{x - step / 2:g}" y="{y - step / 2:g}" width="{step}" height="{step}" {style}/>'

    def labels(self) -> Iterator[str]:
        size, right = min(13, self.step / 2 - 0.5), self.width - self.left
        for column in self.columns:
            x, name = self.centre((column, 0))[0], "-" * (column < 0) + column_name(abs(column))
            yield from (_text(x, y, name, size, _FAINT) for y in (self.margin - 11, self.height - self.margin + 11))
        for row in self.rows:
            yield from (
                _text(x, self.centre((0, row))[1], str(row), size, _FAINT) for x in (self.left - 12, right + 12)
            )

    def paper(self, last: Sequence[Space]) -> Iterator[str]:
        diagram, step = self.diagram, self.step
        top, bottom = self.margin, self.height - self.margin
        lines = [f"M{self.centre((column, 0))[0]:g} {top}V{bottom}" for column in self.columns]
        lines += (f"M{self.left} {self.centre((0, row))[1]:g}H{self.width - self.left}" for row in self.rows)
        yield f'<path d="{"".join(lines)}" stroke="#bcd0e0" fill="none" transform="translate(.5 .5)"/>'
        corners = [[self.centre(space) for space in outline.spaces] for outline in diagram.outlines]
        for space, seat in diagram.owned:
            # A stop or a filled hole takes points with no chain drawn round them.
            if not any(_is_inside(self.centre(space), each) for each in corners):
                yield self.square(space, f'fill="{_colour(diagram, seat)}" fill-opacity=".22"')
        for outline, points in zip(diagram.outlines, corners, strict=True):
            colour, path = _colour(diagram, outline.seat), " ".join(f"{x:g},{y:g}" for x, y in points)
            yield (
                f'<polygon points="{path}" fill="{colour}" fill-opacity=".22" stroke="{colour}" '
                f'stroke-width="{step / 10:g}" stroke-linejoin="round"/>'
            )
        for piece in diagram.pieces:
            yield from self._piece(piece, *self.centre(piece.space))
        for space in last:
            yield _circle(*self.centre(space), 0.4 * step, f'fill="none" stroke="{_MARK}" stroke-width="2.5"')

    def _ruled(self) -> Iterator[str]:
        columns, rows, river = self.columns, self.rows, self.diagram.river
        size = f'width="{self.step * len(columns)}" height="{self.step * len(rows)}"'
        yield f'<rect x="{self.left}" y="{self.margin}" {size} fill="{_SQUARES[1]}"/>'
        lines = [*self.diagram.lines, *(((columns[0], y), (columns[-1], y)) for y in rows)]
        for x in columns:
            ends = [river, river + 1] if river and x not in (columns[0], columns[-1]) else []
            stops = [min(rows), *ends, max(rows)]
            lines += (((x, a), (x, b)) for a, b in zip(stops[::2], stops[1::2], strict=True))
        path = "".join("M{:g} {:g}L{:g} {:g}".format(*self.centre(a), *self.centre(b)) for a, b in lines)
        yield f'<path d="{path}" stroke="#584636" stroke-width="1.5" fill="none"/>'

    def board(self, last: Sequence[Space]) -> Iterator[str]:
        diagram, step = self.diagram, self.step
        chequered = diagram.grid == "chequered"
        if diagram.grid == "lines":
            yield from self._ruled()
        else:
            for cell in ((x, y) for y in self.rows for x in self.columns if (x, y) not in diagram.missing):
                yield self.square(
                    cell, f'fill="{_SQUARES[sum(cell) % 2]}"' if chequered else 'fill="#2e7d4f" stroke="#17482c"'
                )
        stacks: dict[Space, list[Piece]] = {}
        for piece in diagram.pieces:
            stacks.setdefault(piece.space, []).append(piece)
        yield from (self.square(space, 'fill="#d62d20" fill-opacity=".6"') for space in diagram.checked)
        marks_squares = chequered or any(piece.kind for piece in diagram.pieces)
        if marks_squares:
            yield from (self.square(space, f'fill="{_MARK}" fill-opacity=".45"') for space in last)
        for space, stack in stacks.items():
            x, y = self.centre(space)
            yield from self._stack(stack, x, y) if stack[1:] else self._piece(stack[0], x, y)
        if not marks_squares:
            yield from (_circle(*self.centre(space), 0.1 * step, f'fill="{_MARK}"') for space in last)

    def _stack(self, stack: list[Piece], x: float, y: float) -> Iterator[str]:
        """Seen from the side: a slab for each piece under the top one."""
        step, under = self.step, stack[1 : _MOST_LAYERS + 1]
        for height, piece in enumerate(reversed(under)):
            place = f'x="{x - 0.36 * step:.1f}" y="{y + (0.35 - 0.11 * height) * step:.1f}"'
            size = f'width="{0.72 * step:.1f}" height="{0.11 * step:.1f}" rx="{0.05 * step:.1f}"'
            yield f'<rect {place} {size} fill="{_colour(self.diagram, piece.seat)}" stroke="{_INK}"/>'
        scale = 1 - 0.11 * len(under)
        yield f'<g transform="translate({x:g} {y - 0.055 * len(under) * step:.1f}) scale({scale:.2f})">'
        yield from self._piece(stack[0], 0, 0)
        yield "</g>"
        yield _circle(x + 0.33 * step, y - 0.33 * step, 0.15 * step, f'fill="{_PAPER}" stroke="{_INK}"')
        yield _text(x + 0.33 * step, y - 0.33 * step, str(len(stack)), 0.21 * step, _INK)

    def _piece(self, piece: Piece, x: float, y: float) -> Iterator[str]:
        fill, figure = _colour(self.diagram, piece.seat), self.diagram.figures.get(piece.kind)
        if figure == "dot":
            style = f'fill="{fill}"' + ' fill-opacity=".55"' * piece.dead
            yield _circle(x, y, self.step * (0.2 if piece.dead else 0.25), style)
        elif figure in _FIGURES:
            outline = f'text-anchor="middle" stroke="{_INK}" stroke-width="2" paint-order="stroke"'
            yield _text(x, y, _FIGURES[figure], 0.92 * self.step, fill, outline)
        else:
            yield _circle(x, y, 0.42 * self.step, f'fill="{fill}" stroke="#111111"')
            if sign := _FIGURES["queen"] if figure == "crown" else piece.kind:
                size = self.step * (0.5 if len(sign) == 1 else 0.36)
                yield _text(x, y, sign, size, _INK if fill == _COLOURS["white"] else _PAPER)


def _is_inside(point: tuple[float, float], corners: Sequence[tuple[float, float]]) -> bool:
    (x, y), inside = point, False
    for (x1, y1), (x2, y2) in zip(corners, [*corners[1:], corners[0]], strict=True):
        if (y1 > y) != (y2 > y) and x < x1 + (y - y1) * (x2 - x1) / (y2 - y1):
            inside = not inside
    return inside


def _fitted(text: str, width: int) -> str:
    """Cut from the middle, since a line ends in its score."""
    room = (width - 70) // 8
    return text if len(text) <= room else f"{text[: room - 13]}…{text[-12:]}"


def draw_svg(diagram: Diagram, last: Sequence[Space], caption: Caption, labels: bool = True) -> str:
    """`last` are the spaces of the last move, and `labels` the coordinates round the board."""
    slices, sides = diagram.slices(), [len(axis) for axis in diagram.axes[:2]]
    if max(sides) > LARGEST_SIDE or len(slices) > _MOST_SLICES or len(slices) * math.prod(sides) > _MOST_CELLS:
        raise PlyhallError(
            "a picture needs a board of at most {limit} a side, in a few slices: show this one as text",
            limit=LARGEST_SIDE,
        )
    parts, across = list[str](), math.ceil(math.sqrt(len(slices)))
    for number, (further, flat) in enumerate(slices.items()):
        sheet, heading = _Sheet(flat, across), _LINE * bool(further)
        moved = [(*space, 1)[:2] for space in last if len(space) == len(diagram.axes) and space[2:] == further]
        drawn = [
            *(sheet.labels() if labels else ()),
            *(sheet.paper if flat.grid == "crossings" else sheet.board)(moved),
        ]
        top = number // across * (sheet.height + heading) + heading
        if further:
            name = _text(sheet.width / 2, -6, slice_name(further), 15, _INK)
            drawn = [f'<g transform="translate({number % across * sheet.width} {top})">', name, *drawn, "</g>"]
        parts += drawn
    width, y = across * sheet.width, top + sheet.height + _LINE // 2
    for seat in range(max(len(caption.seats), len(diagram.hands))):
        hand = Counter(diagram.hands[seat] if seat < len(diagram.hands) else ())
        held = " ".join(kind + f"×{count}" * (count > 1) for kind, count in hand.items())
        line = "  ·  ".join(filter(None, [*caption.seats[seat : seat + 1], held and f"in hand: {held}"]))
        parts.append(_circle(sheet.margin + 7, y, 7, f'fill="{_colour(diagram, seat)}" stroke="{_FAINT}"'))
        parts.append(_text(sheet.margin + 22, y, _fitted(line, width), 14, _INK, ""))
        y += _LINE
    if caption.footer:
        parts.append(_text(sheet.margin, y, _fitted(caption.footer, width + 60), 13, _FAINT, ""))
        y += _LINE
    size = f'width="{width}" height="{y}"'
    opening = f'<svg xmlns="http://www.w3.org/2000/svg" {size} viewBox="0 0 {width} {y}" font-family="{_FONTS}">'
    return "\n".join([opening, f'<rect {size} fill="{_PAPER}"/>', *parts, "</svg>\n"])
