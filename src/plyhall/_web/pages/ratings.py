"""Leaderboards, and a player's ratings with their graphs."""

import math
from collections.abc import Sequence
from typing import Annotated, NamedTuple

from fastapi import APIRouter, Query, Request, Response

from plyhall._hall.ratings import Change
from plyhall._texts import marked
from plyhall._web.rendering import Nav, TheHall, Viewer, ViewerName, page

router = APIRouter(include_in_schema=False)
NAV = Nav(marked("Ratings"), "/ratings")

_PAGE = 50
_RECENT = 15


class Graph(NamedTuple):
    """In percent of the plot, from its top left."""

    line: str
    band: str
    ticks: list[tuple[int, float]]  # a rating and its height


def graph_of(changes: Sequence[Change]) -> Graph:
    """The rating after each match, within a band of one deviation."""
    points = [(each.number, each.rating, each.deviation) for each in changes]
    points.insert(0, (changes[0].number - 1, changes[0].old_rating, changes[0].old_deviation))
    lowest, highest = min(r - d for _, r, d in points), max(r + d for _, r, d in points)
    step = next((step for step in (25, 50, 100, 200, 500) if highest - lowest <= 6 * step), 1000)
    low, high = math.floor(lowest / step) * step, math.ceil(highest / step) * step
    first, last = points[0][0], points[-1][0]

    def height(rating: float) -> float:
        return round(100 * (high - rating) / (high - low), 2)

    def trace(side: int) -> list[str]:
        return [f"{100 * (n - first) / (last - first):.2f},{height(r + side * d)}" for n, r, d in points]

    ticks = [(rating, height(rating)) for rating in range(low, high + 1, step)]
    return Graph(" ".join(trace(0)), " ".join(trace(1) + trace(-1)[::-1]), ticks)


@router.get("/ratings")
async def leaderboard(
    request: Request, hall: TheHall, viewer: Viewer, pool: str = "", start: Annotated[int, Query(ge=0)] = 0
) -> Response:
    ratings = hall.ratings
    pools = ratings.pools()
    pool = ratings.pool_named(pool) if pool else next(iter(pools), "")
    rows = ratings.top(pool, viewer.name if viewer else None, start, _PAGE)
    if viewer and (rank := ratings.rank(viewer.name, pool)) and not start < rank <= start + _PAGE:
        rows = sorted([*rows, (rank, ratings.standing(viewer.name, pool))])
    context = {"pools": pools, "pool": pool, "rows": rows, "start": start, "size": _PAGE}
    return await page(request, "ratings.html", now=hall.timekeeper.wall(), is_bot=hall.accounts.is_bot, **context)


@router.get("/players/{name}/ratings")
async def player_ratings(request: Request, hall: TheHall, viewer: ViewerName, name: str, pool: str = "") -> Response:
    ratings, name = hall.ratings, (await hall.find_player(name, viewer)).name
    standings = sorted(ratings.of(name), key=lambda each: -each.played)
    rows = [(ratings.rank(name, each.pool), each) for each in standings]
    pool = ratings.pool_named(pool) if pool else standings[0].pool if standings else ""
    curve, recent = await ratings.curve(name, pool), await ratings.history(name, pool, viewer, _RECENT)
    context = {"name": name, "pool": pool, "rows": rows, "curve": curve, "recent": recent[::-1]}
    graph = graph_of(curve) if curve else None
    return await page(
        request, "player-ratings.html", graph=graph, now=hall.timekeeper.wall(), is_bot=hall.accounts.is_bot, **context
    )
