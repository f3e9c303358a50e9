"""Ratings and leaderboards."""

from __future__ import annotations

import time
from typing import TYPE_CHECKING

from plyhall._gateways.line.vocabulary import notice, verb, whole_number
from plyhall._hall.services.ratings import Rated, Ratings, Standing
from plyhall._protocol import Line, format_line

if TYPE_CHECKING:
    from plyhall._gateways.line.session import LineSession

_MAX_ROWS = 200


def _line(session: LineSession, standing: Standing) -> str:
    return format_line(
        "rating",
        standing.name,
        pool=standing.pool,
        rating=f"{standing.rating:.2f}",
        deviation=f"{standing.at(time.time()).deviation:.2f}",
        rank=session.hall[Ratings].rank(standing.name, standing.pool),
        wins=standing.wins,
        draws=standing.draws,
        losses=standing.losses,
        bot=1 if session.hall.accounts.is_bot(standing.name) else None,
    )


@verb("ratings [NAME]")
async def ratings(session: LineSession, line: Line) -> None:
    account = await session.hall.find_player(line.text, session.account.name) if line.text else session.account
    session.answer(
        "\n".join([*(_line(session, each) for each in session.hall[Ratings].of(account.name)), "ok ratings"])
    )


@verb("top POOL [from=] [count=]")
def top(session: LineSession, line: Line) -> None:
    service, fields = session.hall[Ratings], line.fields()
    pool = service.pool_named(*line.arguments("POOL"))
    start = max(whole_number(fields.get("from", "1"), "from") - 1, 0)
    count = min(whole_number(fields.get("count", "20"), "count"), _MAX_ROWS)
    session.answer(
        "\n".join(
            [*(_line(session, each) for _, each in service.top(pool, session.account.name, start, count)), "ok top"]
        )
    )


@notice(Rated)
def rated(session: LineSession, news: Rated) -> str:
    return format_line(
        "rated",
        news.table.id,
        pool=news.changes[0].pool,
        players=",".join(change.name for change in news.changes),
        before=",".join(f"{change.old_rating:.2f}" for change in news.changes),
        after=",".join(f"{change.rating:.2f}" for change in news.changes),
    )
