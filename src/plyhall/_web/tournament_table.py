"""A tournament's standings and cross-table as a spreadsheet's rows."""

from collections.abc import Iterator

from plyhall._hall.club.sheets import as_text
from plyhall._hall.tournaments.model import LADDER, ROUND_ROBIN, SWISS, Side, Tournament, written
from plyhall._hall.tournaments.standings import Row


def _figures(tournament: Tournament) -> tuple[str, ...]:
    if tournament.plan.is_counted:
        return "discs", "brightwell"
    return {SWISS: ("buchholz", "berger"), ROUND_ROBIN: ("direct", "berger")}.get(tournament.plan.format, ("rating",))


def _cell(tournament: Tournament, side: Side, places: dict[str, int]) -> str:
    """Begins with a word, or a spreadsheet would make a date of it."""
    if not side.opponent:
        return "bye"
    is_first, count = side.name == side.pairing.first, tournament.count_of(side.pairing)
    word = {1: "won", 0.5: "drew", 0: "lost"}[side.points] + ("" if side.played else " by forfeit")
    discs = " {}-{}".format(*count[:: 1 if is_first else -1]) if count else ""
    return f"{word}{discs} as {tournament.plan.game.seats[not is_first]} against {places[side.opponent]}"


def table_of(tournament: Tournament, rows: list[Row]) -> Iterator[list[object]]:
    places, figures = {row.name: place for place, row in enumerate(rows, 1)}, _figures(tournament)
    rounds = range(1, 0 if tournament.plan.format == LADDER else tournament.round + 1)
    yield ["number", "rank", "name", "points", "wins", "draws", "losses", *figures, *(f"round {n}" for n in rounds)]
    for row in rows:
        cells: dict[int, list[str]] = {number: [] for number in rounds}
        for side in row.sides:
            cells[side.pairing.round].append(_cell(tournament, side, places))
        yield [
            *(places[row.name], row.rank, as_text(written(row.name)), f"{row.points:g}"),
            *(row.wins, row.draws, row.losses, *(f"{getattr(row, figure):.12g}" for figure in figures)),
            *map("; ".join, cells.values()),
        ]
