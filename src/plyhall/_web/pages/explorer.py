"""The opening explorer."""

from functools import partial
from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import BaseModel, BeforeValidator, Field
from sqlalchemy import select

from plyhall._errors import PlyhallError
from plyhall._hall import search
from plyhall._hall.hall import Hall
from plyhall._hall.positions import index, lookup
from plyhall._hall.store.schema.study import imported_names
from plyhall._hall.study.lanes import BOARDS
from plyhall._study.exploring import question_at, report_at
from plyhall._study.lines import Address
from plyhall._study.names import is_same
from plyhall._study.trails import ply_of
from plyhall._web.listings import Moves, PositionText, Summary, names_like, player_named, summaries_of
from plyhall._web.rendering import TheHall, ViewerName

router = APIRouter()

_SUGGESTED = 12
_Year = Annotated[Annotated[int, Field(ge=1, le=9999)] | None, BeforeValidator(lambda text: text or None)]


class Counts(BaseModel):
    games: int
    wins: list[int] = Field(description="By seat.")
    draws: int


class Branch(Counts):
    move: str = Field(description="As it is played on the asker's board.")
    twins: list[str] = Field(description="Other moves that are the same by symmetry, and are counted with it.")
    score: float | None = Field(description="The mover's, from 0 to 1, in the games that have a result.")
    share: float = Field(description="Of the games that reached the position.")


class Example(Summary):
    board: int
    ply: int = Field(description="After so many moves it reached the position.")


class Explored(Counts):
    opening: str | None = Field(description="The last name that the line has passed.")
    moves: list[Branch] = Field(description="The most played first.")
    examples: list[Example] = Field(description="A few of the games: a player's latest, or else the last added.")
    indexing: bool = Field(description="The server is still going through its archive, so games are missing.")


async def players_like(hall: Hall, viewer: str | None, text: str, most: int = 200) -> list[str]:
    """Accounts first."""
    imported = search.imported_like("player", text).order_by("name").limit(most)
    found = await hall.study.search(lambda connection: list(connection.scalars(imported)))
    return [*map(str, (await names_like(hall, viewer, text)).own), *found][:most]


async def _player(hall: Hall, viewer: str | None, text: str) -> str:
    """By the exact name, or else by the same words in any case and order."""
    exact = await player_named(hall, viewer, text)
    known = select(imported_names.c.name).filter_by(kind="player", name=exact)
    if not exact.endswith(" (imported)") or await hall.store.read(lambda connection: connection.scalar(known)):
        return exact
    text = text.removesuffix(" (imported)")
    like = [name for name in await players_like(hall, viewer, text) if name.endswith(" (imported)")]
    same = [name for name in like if is_same(text, name.removesuffix(" (imported)"))]
    return same[0] if len(same) == 1 else exact


@router.get("/explorer/players", include_in_schema=False)
async def suggest(hall: TheHall, viewer: ViewerName, name: Annotated[str, Query(max_length=200)]) -> list[str]:
    return await players_like(hall, viewer, name, _SUGGESTED)


@router.get("/api/explorer")
async def explore(
    hall: TheHall,
    viewer: ViewerName,
    game: Annotated[str, Query(description="A game's name. All games with the same board and rules are counted.")],
    position: PositionText = "",
    moves: Moves = "",
    player: Annotated[str, Query(max_length=200, description="An account, or a player of imported games.")] = "",
    colour: Annotated[str, Query(max_length=40, description="The player's, such as `black`.")] = "",
    since: Annotated[_Year, Query(description="The first year.")] = None,
    until: Annotated[_Year, Query(description="The last year.")] = None,
) -> Explored:
    """The games that reached a position or a symmetric one, in any order of moves, and what was played next."""
    if colour and not player.strip():
        raise PlyhallError("a colour needs a player")
    await hall.study.help.check(viewer, game)
    address, indexer = Address(game, position, moves), hall.study.indexer
    key, seat = await hall.scheduler.run(BOARDS, question_at, address, colour)
    await indexer.catch_up()
    wanted = lookup.Filter(await _player(hall, viewer, player.strip()) if player.strip() else None, seat, since, until)
    sees = partial(hall.visibility.sees_match, viewer)
    found = await hall.study.search(partial(lookup.look_up, key=key, wanted=wanted, sees=sees))
    if found.unsealed >= index.SEGMENT:
        indexer.wake()
    rows = [row for row in found.games if sees(row.setup["players"], row.tournament)]
    examples = [
        Example(**dict(summary), board=row.board, ply=ply_of(row.trail, key))
        for row, summary in zip(rows, await summaries_of(hall, rows), strict=True)
    ]
    report = await hall.scheduler.run(BOARDS, report_at, address, found.tally)
    return Explored(**report, examples=examples, indexing=indexer.is_behind)
