"""Ratings and leaderboards."""

from plyhall._gateways.line.session import LineSession
from plyhall._gateways.line.vocabulary import Vocabulary, whole_number
from plyhall._hall.ratings import Rated, Standing
from plyhall._protocol import Line, format_line

words = Vocabulary()

_MAX_ROWS = 200


def _line(session: LineSession, standing: Standing) -> str:
    return format_line(
        "rating",
        standing.name,
        pool=standing.pool,
        rating=f"{standing.rating:.2f}",
        deviation=f"{standing.at(session.hall.timekeeper.wall()).deviation:.2f}",
        rank=session.hall.ratings.rank(standing.name, standing.pool),
        wins=standing.wins,
        draws=standing.draws,
        losses=standing.losses,
        bot=1 if session.hall.accounts.is_bot(standing.name) else None,
    )


@words.verb("ratings [NAME]")
async def ratings(session: LineSession, line: Line) -> None:
    account = await session.hall.find_player(line.text, session.account.name) if line.text else session.account
    session.answer("\n".join([*(_line(session, each) for each in session.hall.ratings.of(account.name)), "ok ratings"]))


@words.verb("top POOL [from=] [count=]")
def top(session: LineSession, line: Line) -> None:
    service, fields = session.hall.ratings, line.fields()
    pool = service.pool_named(*line.arguments("POOL"))
    start = max(whole_number(fields.get("from", "1"), "from") - 1, 0)
    count = min(whole_number(fields.get("count", "20"), "count"), _MAX_ROWS)
    session.answer(
        "\n".join(
            [*(_line(session, each) for _, each in service.top(pool, session.account.name, start, count)), "ok top"]
        )
    )


@words.notice(Rated)
def rated(session: LineSession, news: Rated) -> str:
    return format_line(
        "rated",
        news.table.id,
        pool=news.changes[0].pool,
        players=",".join(change.name for change in news.changes),
        before=",".join(f"{change.old_rating:.2f}" for change in news.changes),
        after=",".join(f"{change.rating:.2f}" for change in news.changes),
    )
