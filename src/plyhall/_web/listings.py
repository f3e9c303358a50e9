"""The archive's search as the pages and the API both put it, and its results as both show them."""

import re
from datetime import UTC, date, datetime, time, timedelta
from functools import partial
from typing import Annotated, Any

from fastapi import Depends, Query
from pydantic import BaseModel, BeforeValidator, Field
from sqlalchemy import Row

from plyhall._errors import PlyhallError, quoted
from plyhall._hall import search
from plyhall._hall.errors import HallError
from plyhall._hall.hall import Hall
from plyhall._hall.imports import imported_name
from plyhall._hall.study.lanes import BOARDS
from plyhall._hall.table import Table
from plyhall._rules import families, parse_game
from plyhall._study.exploring import key_at
from plyhall._study.lines import Address
from plyhall._web.rendering import TheHall, ViewerName

_Day = Annotated[date | None, BeforeValidator(lambda text: text or None)]  # a form sends its empty fields too


class Result(BaseModel):
    winner: str | None = Field(description="Nobody in a draw, or if the match was aborted.")
    margins: list[str] | None = Field(description="Exact decimals after komi, by seat, in games that have a count.")
    reasons: list[str] = Field(description="For each board: played, resigned, timeout, agreed, aborted or unknown.")


class Summary(BaseModel):
    id: int
    game: str = Field(description="The canonical name.")
    players: list[str] = Field(description="By seat, on the first board.")
    clock: str | None
    rated: bool
    imported: bool = Field(description="It was played elsewhere, so its players are not accounts of this server.")
    annulled: bool = Field(default=False, description="An administrator has ruled that it counts for nothing.")
    started: datetime
    ended: datetime | None
    result: Result | None
    event: str | None = Field(default=None, description="An imported game's, or the title of a tournament held here.")
    date: str | None = Field(
        default=None, description="Of an imported game, as far as it is known: 2024-09-15, or just 2024."
    )


class Listing(BaseModel):
    matches: list[Summary]
    next: str | None = Field(description="Pass it as `after` for the next page. Even an empty page may have one.")


def _moment(seconds: float) -> datetime:
    return datetime.fromtimestamp(0, UTC) + timedelta(seconds=seconds)


def _date(row: Row[*tuple[Any, ...]], label: search.Label) -> str | None:
    is_unindexed = label.date is None and "imported" in row.setup
    return str(_moment(row.ended).year) if is_unindexed else label.date or None


def summary_of_row(row: Row[*tuple[Any, ...]], label: search.Label) -> Summary:
    names, result, clocks = row.setup["players"], row.result, row.setup.get("clocks")
    seating = result["seating"]
    return Summary(
        id=row.id,
        game=row.game,
        players=[names[player] for player in seating],
        clock=clocks[0] if clocks else None,
        rated=row.rated,
        imported="imported" in row.setup,
        annulled=row.annulled,
        started=_moment(row.started),
        ended=_moment(row.ended),
        result=Result(
            winner=None if result["winner"] is None else names[result["winner"]],
            margins=result["margins"] and [result["margins"][player] for player in seating],
            reasons=result["reasons"],
        ),
        event=label.event,
        date=_date(row, label),
    )


async def summaries_of(hall: Hall, rows: list[Row[*tuple[Any, ...]]]) -> list[Summary]:
    has_labels = any(row.tournament or "imported" in row.setup for row in rows)
    labels = await hall.store.read(partial(search.labels, rows=rows)) if has_labels else {}
    return [summary_of_row(row, labels.get(row.id, search.Label())) for row in rows]


def summary_of_table(table: Table) -> Summary:
    match = table.match
    return Summary(
        id=table.id,
        game=match.game.name,
        players=[table.players[player] for player in match.boards[0].seating],
        clock=str(match.setup.clocks[0]),
        rated=table.rated,
        imported=False,
        started=_moment(table.started),
        ended=None,
        result=None,
    )


def _is_shown(hall: Hall, viewer: str | None, row: Row[*tuple[Any, ...]]) -> bool:
    return hall.visibility.sees_match(viewer, row.setup["players"], row.tournament)


async def find_summary(hall: Hall, viewer: str | None, id: int) -> Summary:
    if table := hall.tables.in_progress(id, viewer):
        return summary_of_table(table)
    row = await hall.store.read(partial(search.summary_row, id=id))
    if row is None or not _is_shown(hall, viewer, row):
        raise HallError("no-such-match", "there is no match {id}", id=id)
    return (await summaries_of(hall, [row]))[0]


async def player_named(hall: Hall, viewer: str | None, player: str) -> str:
    """An account's name as it is spelt, or else that of a player of imported games."""
    if not player.isprintable():
        raise PlyhallError("{player} is not a player's name", player=quoted(player))
    account = await hall.accounts.find(player)
    if account and hall.visibility.sees(viewer, account.name):
        return account.name
    return imported_name(player.removesuffix(" (imported)"))


async def names_like(hall: Hall, viewer: str | None, text: str) -> search.Wanted:
    found = await hall.study.search(partial(search.accounts_like, text=text))
    return search.Wanted(text, [name for name in found if hall.visibility.sees(viewer, name)])


async def _events_like(hall: Hall, viewer: str | None, text: str) -> search.Wanted:
    found = await hall.study.search(partial(search.tournaments_like, text=text))
    return search.Wanted(text, [id for id in found if hall.visibility.sees_match(viewer, (), id)])


Moves = Annotated[str, Query(max_length=60_000, description="From the position or the start, such as `F5/D6`.")]
PositionText = Annotated[str, Query(max_length=20_000, description="A position of `game`, in place of its start.")]


async def _query(
    hall: TheHall,
    viewer: ViewerName,
    player: Annotated[str, Query(max_length=200, description="An account, or else a player of imported games.")] = "",
    game: Annotated[str, Query(description="A game's name, or a whole family's.")] = "",
    since: Annotated[_Day, Query(description="The first day on which a match may have ended, in UTC.")] = None,
    until: Annotated[_Day, Query(description="The last such day.")] = None,
    name: Annotated[str, Query(max_length=200, description="Parts of a player's name, in any case and order.")] = "",
    event: Annotated[str, Query(max_length=200, description="Parts of an event's name, likewise.")] = "",
    position: PositionText = "",
    moves: Moves = "",
) -> search.Query:
    player, game, name, event = player.strip(), game.strip(), name.strip(), event.strip()
    key = None
    if position.strip() or moves.strip():
        game = game or families()[0].offered()[0].game
        await hall.study.help.check(viewer, game)
        key, game = await hall.scheduler.run(BOARDS, key_at, Address(game, position.strip(), moves)), ""
    if key or name or event:
        await hall.study.indexer.catch_up()
    family = next((each.name for each in families() if each.name == game.lower()), None)
    first, last = (datetime.combine(day, time(), UTC).timestamp() if day else None for day in (since, until))
    return search.Query(
        await player_named(hall, viewer, player) if player else None,
        None if family or not game else (await hall.slow_games.run(parse_game, game)).name,
        family,
        first,
        None if last is None else last + 86_400,
        await names_like(hall, viewer, name) if name else None,
        await _events_like(hall, viewer, event) if event else None,
        key,
    )


Search = Annotated[search.Query, Depends(_query)]


def _place(after: str) -> search.Place | None:
    if after and not re.fullmatch(r"-?[0-9]{1,12}\.[0-9]{1,20}(e-[0-9]{1,3})?_[0-9]{1,18}", after):
        raise PlyhallError("{after} is not the `next` of a page", after=quoted(after))
    ended, _, id = after.partition("_")
    return search.Place(float(ended), int(id)) if after else None


async def find_rows(
    hall: Hall, viewer: str | None, query: search.Query, after: search.Place | None, size: int
) -> search.Page:
    page = await hall.study.search(partial(search.search, query=query, after=after, size=size))
    return page._replace(rows=[row for row in page.rows if _is_shown(hall, viewer, row)])


async def find_page(hall: Hall, viewer: str | None, query: search.Query, after: str, size: int) -> Listing:
    page = await find_rows(hall, viewer, query, _place(after), size)
    following = page.next and f"{float(page.next.ended)!r}_{page.next.id}"
    return Listing(matches=await summaries_of(hall, page.rows), next=following)
