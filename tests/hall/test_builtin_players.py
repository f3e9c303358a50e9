import asyncio
from random import Random

from plyhall import parse_game
from plyhall._hall.hall import open_hall
from plyhall._hall.limits import Limits
from plyhall._referee import Setup, parse_clock


async def play_out(folder, games):
    """The finished matches, for (game, clock, player, player)."""
    async with open_hall(folder, Random(1), limits=Limits(rationed=False)) as hall:
        tables = [
            hall.tables.open(Setup.draw(parse_game(game), players, [parse_clock(clock)] * 2, hall.rng), False)
            for game, clock, *players in games
        ]
        while not all(table.match.result for table in tables):
            await asyncio.sleep(0.05)
    return [table.match for table in tables]


async def test_nobody_loses_on_time_in_a_crowd(tmp_path, caplog):
    # Thinking as they would alone, these players would need several times their clocks.
    games = [(game, "10s", "builtin:strong", "builtin:basic") for game in ("8", "kropki:8:zagram:cross") * 10]
    matches = await play_out(tmp_path, games)
    assert {match.boards[0].outcome.reason for match in matches} == {"played"}
    assert "failed" not in caplog.text


async def test_bids_are_what_the_engine_expects(tmp_path):
    (match,) = await play_out(tmp_path, [("4k", "1h", "builtin:strong", "builtin:random")])
    assert [match.bids[player].move.number("Bid") for player in (0, 1)] == [-10, 0]
