import time
from random import Random

import pytest
from sqlalchemy import text

from plyhall._hall.hall import open_hall
from plyhall._referee import UNTIMED, Setup
from plyhall._rules import parse_game
from support.server import fields, open_othello


def start(hall, game, *names, rated=True):
    """A match in which both have moved, since no other is rated."""
    table = hall.tables.open(Setup.draw(parse_game(game), names, [UNTIMED] * 2, Random(0)), rated)
    while len(table.match.movers()) < 2:
        board, player = table.match.due()[0]
        table.move(player, board.number, len(board.plies), board.position.legal_moves()[0].with_messages("Bid+0"))
    return table


async def test_what_counts_and_in_which_pool(tmp_path):
    async with open_hall(tmp_path) as hall:
        ratings = hall.ratings
        start(hall, "8", "a", "b", rated=False).resign(0)
        aborted = start(hall, "8", "a", "b")
        aborted.abort()
        assert ratings.pools() == {}
        for game in ("s8r18", "8kr20"):
            start(hall, game, "a", "b").resign(0)
        start(hall, "kropki:9:russian", "a", "b").resign(1)
        othello, kropki = sorted(ratings.of("a"), key=lambda each: each.wins)
        assert (othello.pool, othello.losses, othello.margins) == ("othello:8r", 2, -128)
        assert (kropki.pool, kropki.wins) == (parse_game("kropki:39x32:russian:cross").pool, 1)
        assert kropki.rating == pytest.approx(1720 + 194.65 / 0.3 * 0.5, abs=0.05)  # a whole point, not a graded one
        assert {ratings.pool_named(each) for each in ("8r", "othello:8R", "s8r20")} == {"othello:8r"}
        assert ratings.pool_named("10ra") == "othello:10ra"


async def test_a_commit_that_fails_and_is_tried_again_rates_once(tmp_path):
    failures = []

    def fail_once(connection):
        if not failures:
            failures.append(connection.scalar(text("SELECT count(*) FROM rating_changes")))
            connection.exec_driver_sql("SELECT * FROM no_such_table")

    async with open_hall(tmp_path) as hall:
        table = start(hall, "8", "a", "b")
        await hall.store.settled()
        table.resign(1)
        hall.store.write(fail_once)
        expected = hall.ratings.of("a")
    assert failures == [2]
    async with open_hall(tmp_path) as hall:
        assert hall.ratings.of("a") == expected and expected[0].games == 1
        assert (await hall.ratings.changes_of(table.id))["a"].old_rating == 1720


async def test_the_leaderboard_and_the_history_keep_up(tmp_path):
    rng, names, pool = Random(1), [f"p{n}" for n in range(12)], "othello:4"
    async with open_hall(tmp_path) as hall:
        ratings = hall.ratings
        for _ in range(150):
            start(hall, "4", *rng.sample(names, 2)).resign(0)
            top, moment = [each for _, each in ratings.top(pool, None)], time.time()
            proven = [each.at(moment).proven for each in top]
            assert proven == pytest.approx(sorted(proven, reverse=True), abs=0.1)
            assert [ratings.rank(each.name, pool) for each in top] == list(range(1, ratings.pools()[pool] + 1))
        standing, history = ratings.standing("p0", pool), await ratings.history("p0", pool, None, 5)
        assert [each.old_rating for each in history[1:]] == [each.rating for each in history[:-1]]
        curve = await ratings.curve("p0", pool, 6)
        assert 3 <= len(curve) <= 6 and curve[-1] == history[-1] and curve[-1].rating == standing.rating


def test_players_hear_their_new_ratings_after_the_result(server):
    black, white, match = server.pair("8 rated=1")
    white.send("bot on")
    open_othello(black, white, match)
    black.send(f"score {match} 2")
    white.expect("proposed")
    white.ask(f"score {match} -2", "result")
    news = fields(white.read())
    assert dict(zip(news["players"].split(","), news["after"].split(","), strict=True)) == {
        black.name: "1914.65",
        white.name: "1525.35",
    }
    assert fields(black.ask("top 8 from=2", "rating")).items() >= {"rank": "2", "losses": "1", "bot": "1"}.items()
    assert server.get("ratings")[1].count(">bot<") == 1
    assert "<polyline" in server.get(f"players/{black.name}/ratings")[1]
    assert [server.get(path)[0] for path in ("players/nobody/ratings", "ratings?pool=x", "ratings?pool=6")] == [
        404,
        400,
        200,
    ]
