"""A diagram as coloured text that also reads without the colour."""

from collections.abc import Collection, Container
from itertools import groupby

from rich.text import Text

from plyhall._notation import Space, column_name, format_space
from plyhall._rules import Diagram, Piece

_LARGEST_GRID, _MOST_GRIDS = 60, 16
_INKS = ("bold bright_blue", "bold bright_red", "bold green", "bold magenta", "bold yellow", "bold cyan")
_SHADES = ("on #1d3557", "on #5c1f24")
_ON_BAIZE = {"black": "bold #000000", "white": "bold #ffffff"}
_BAIZE = "on #2e7d4f"


def _symbol(piece: Piece, seats: int) -> str:
    if seats > 2:
        return f"{piece.kind}{piece.seat + 1}"
    if piece.kind:
        return piece.kind.lower() if piece.seat else piece.kind
    return ("xo" if piece.dead else "XO")[piece.seat]


def _label(coordinate: int) -> str:
    return "-" * (coordinate < 0) + column_name(abs(coordinate))


def slice_name(further: Space) -> str:
    """What follows the column and the row in the names of its spaces."""
    return "…" + format_space((1, 1, *further))[2:].removeprefix(",")


def draw_text(diagram: Diagram, hints: Container[Space] = (), last: Collection[Space] = ()) -> Text:
    """`hints` are spaces to offer as moves, and `last` those of the last move."""
    seats = max(2, len(diagram.hands))
    stacks = {space: list(pieces) for space, pieces in groupby(diagram.pieces, lambda piece: piece.space)}
    slices = diagram.slices()
    fits = max(map(len, diagram.axes[:2])) <= _LARGEST_GRID and len(slices) <= _MOST_GRIDS
    lines = []
    for further, flat in slices.items() if fits else ():
        tops = {piece.space: [piece] for piece in reversed(flat.pieces)}
        lines += [Text(slice_name(further), "bold")] * bool(further)
        lines += _grid(flat, tops, seats, hints, [space[:2] for space in last if space[2:] == further])
    for space, stack in stacks.items():
        # What a flat grid cannot show is listed below it.
        if not fits or len(stack) > 1 or not all(isinstance(coordinate, int) for coordinate in space):
            lines.append(Text(f"{format_space(space)}: {' '.join(_symbol(piece, seats) for piece in stack)}"))
    for seat, hand in enumerate(diagram.hands):
        if hand:
            lines.append(Text(f"In hand: {' '.join(_symbol(Piece((), seat, kind), seats) for kind in hand)}"))
    return Text("\n", no_wrap=True).join(lines or [Text("(an empty board)")])


def _grid(
    diagram: Diagram, stacks: dict[Space, list[Piece]], seats: int, hints: Container[Space], last: Container[Space]
) -> list[Text]:
    columns, rows = diagram.axes
    owners = dict(diagram.owned)
    chained = {space for outline in diagram.outlines for space in outline.spaces}
    width = 1 + max((len(_symbol(piece, seats)) for piece in diagram.pieces), default=1)
    margin = max(len(str(row)) for row in rows)
    # Long column names are written downwards, so that a wide board fits the screen.
    depth = max(len(_label(x)) for x in columns)
    header = [
        Text(" " * margin + "".join(_label(x).rjust(depth)[level].rjust(width) for x in columns), "dim")
        for level in range(depth)
    ]
    ground = _BAIZE if diagram.grid == "cells" else ""
    lines, before = [], None
    ruled = {space for (a, b) in diagram.lines for space in (a, b, ((a[0] + b[0]) // 2, (a[1] + b[1]) // 2))}
    for y in reversed(rows) if diagram.rows_count_up else rows:
        if before is not None and diagram.river == min(y, before):
            lines.append(Text(" " * margin + "~".rjust(width) * len(columns), "cyan"))
        before = y
        line = Text().append(str(y).rjust(margin), "dim")
        for space in ((x, y) for x in columns):
            if space in diagram.missing:
                line.append(" " * width)
                continue
            if space in stacks:
                piece = stacks[space][0]
                mark = _symbol(piece, seats)
                ink = (ground and _ON_BAIZE.get(diagram.colour(piece.seat))) or _INKS[piece.seat % len(_INKS)]
            elif space in hints:
                mark, ink = "+", "bright_yellow"
            else:
                mark, ink = "-" if space in owners else "*" if space in ruled else ".", "#9ccbb0" if ground else "dim"
            back = _SHADES[owners[space] % len(_SHADES)] if space in owners else ground
            emphasis = "reverse" if space in last else "underline" if space in chained else ""
            line.append(" " * (width - len(mark)), back).append(mark, f"{ink} {back} {emphasis}")
        lines.append(line.append(" ", ground).append(str(y), "dim"))
    return [*header, *lines, *header]
