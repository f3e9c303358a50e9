import asyncio
from random import Random

import pytest
from sqlalchemy import select

from plyhall._hall.club.administrator import Administrator
from plyhall._hall.errors import HallError
from plyhall._hall.hall import open_hall
from plyhall._hall.store.schema.ratings import rating_changes, ratings
from support.club import Calendar, begin, play

NAMES = ["cheat", "victim", *"abcd"]


def season(count, seed=1):
    """The clock is sometimes set back, and sometimes stands still. Only the cheat plays the victim."""
    rng, date = Random(seed), Calendar.date
    for _ in range(count):
        date += rng.choice((-5000, 0, 0, 900, 86_400))
        players = rng.sample(NAMES, 2)
        if "victim" in players:
            players = ["cheat", "victim"]
        yield date, *players, rng.randrange(2), rng.choice(("4", "4", "kropki:5:russian"))


def play_all(hall, games):
    ids = []
    for hall.timekeeper.date, black, white, loser, game in games:
        ids.append(play(hall, black, white, loser, game=game))
    return ids


async def all_ratings(hall):
    history = select(*(column for column in rating_changes.c if column.name != "match"))
    stored = await hall.store.read(lambda link: [sorted(link.execute(each)) for each in (select(ratings), history)])
    return [hall.ratings.top(pool, None) for pool in sorted(hall.ratings.pools())], stored


async def without(folder, games):
    async with open_hall(folder, timekeeper=Calendar()) as hall:
        play_all(hall, games)
        return await all_ratings(hall)


async def test_the_ratings_are_those_of_a_server_without_the_cheats_games_though_play_goes_on(tmp_path, db):
    before, during = list(season(260)), [each for each in season(60, 2) if "cheat" not in each]
    async with open_hall(tmp_path / "a", url=db, timekeeper=Calendar()) as hall:
        await hall.accounts.add([(name, "x") for name in NAMES])
        play_all(hall, before)
        running = begin(hall, "cheat", "a")
        admin = Administrator(hall.club, None)
        assert await admin.annul_all("CHEAT") == 1 + sum("cheat" in each for each in before)
        assert running.match.result.aborted
        work, overlapping = hall.club.carry_on(), 0
        for game in during:
            overlapping += bool(hall.ratings.meanwhile)
            play_all(hall, [game])
            await hall.store.settled()
        await work
        assert overlapping and await admin.annul_all("cheat") == 0
        found = await all_ratings(hall)
    assert found == await without(tmp_path / "b", [each for each in before if "cheat" not in each] + during)


async def test_one_game_is_annulled_though_the_server_stops_again_and_again(tmp_path):
    games = [each for each in season(330) if each[-1] == "4"]
    async with open_hall(tmp_path / "a", timekeeper=Calendar()) as hall:
        ids = play_all(hall, games)
        await asyncio.sleep(0.05)
        admin = Administrator(hall.club, None)
        for id in (begin(hall, "a", "b").id, 10**6):
            with pytest.raises(HallError):
                await admin.annul(id)
        assert await admin.annul(ids[3]) == 1
    for commits in range(1, 50):
        async with open_hall(tmp_path / "a", timekeeper=Calendar()) as hall:
            hall.timekeeper.date = games[-1][0]
            while hall.store.commits < commits + 1 and await hall.club.annulments.is_under_way():
                pass
            if not await hall.club.annulments.is_under_way():
                found, stored = await all_ratings(hall), await hall.tables.finished(ids[3], None)
                break
    assert commits > 1 and not stored.rated
    assert found == await without(tmp_path / "b", games[:3] + games[4:])


async def test_a_banned_account_leaves_the_rankings_until_the_ban_is_lifted(tmp_path):
    async with open_hall(tmp_path) as hall:
        await hall.accounts.add([("ann", "x"), ("ben", "x")])
        play(hall, "ann", "ben")
        for action, ranked in (("unban", ["ann", "ben"]), ("ban", ["ben"]), ("unban", ["ann", "ben"])):
            await Administrator(hall.club, None).mark(action, "ann")
            play(hall, "ann", "ben")
            assert [(rank, each.name) for rank, each in hall.ratings.top("othello:8", None)] == [*enumerate(ranked, 1)]
            assert hall.ratings.rank("ann", "othello:8") == (1 if action == "unban" else None)
