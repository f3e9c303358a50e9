"""What the server tells a match's page, so that the page need not guess."""

from decimal import Decimal
from random import Random

import pytest

from plyhall import parse_game
from plyhall._games.othello.board import BOARD_NUMBERS
from plyhall._games.othello.starts import balanced_openings
from plyhall._records.api import read_records
from plyhall._web.match_details import tally_of
from support.server import fields
from support.site import open_site, play

TERRITORY = "kropki:9:zagram,Pass=1,ScoreTerr=1"


@pytest.fixture
async def club(tmp_path):
    async with open_site(tmp_path) as site:
        yield site, await site.enter("Ann"), await site.enter("Bob")


async def test_undoing_ones_own_move_does_not_take_it_that_turns_alternate(club):
    site, blue, orange = club
    id = await site.start("kropki:9:russian,AddTurn=1", blue, orange)
    await play(id, [blue, orange], "C2 C3 B3 G7 D3 G6 C4")
    assert fields(await blue.get("proposed", f"undo {id} plies=own"))["value"] == "1"
    assert fields(await orange.get("proposed", f"undo {id} plies=own"))["value"] == "2"


async def test_a_count_is_explained_before_it_is_accepted_and_after(club):
    site, blue, orange = club
    id = await site.start(f"{TERRITORY}:komi=0.25", blue, orange)
    await play(id, [blue, orange], "C2 C3 B3 I9 D3 I8 B4 I7 D4 I6 C5")
    assert (await orange.details(id))["tallies"] == [None]
    tally = {
        "rows": [
            ["Captured dots", "0", "0"],
            ["Dots in the counted areas", "1", "0"],
            ["Territory, half a point each", "0.5", "0"],
            ["Komi", "0", "0.25"],
            ["In all", "1.5", "0.25"],
        ],
        "areas": {"C3": 0, "C4": 0},
    }
    await blue.do(f"count {id}")
    assert (await orange.details(id))["tallies"] == [tally]
    assert fields(await orange.get("end", f"count {id}"))["result"] == "1.25"
    assert (await orange.details(id))["tallies"] == [tally]


@pytest.mark.parametrize(
    "name",
    [
        "4",
        "4a",
        "kropki:5:russian",
        "kropki:5:szkrab",
        "kropki:5:zagram:komi=1",
        "kropki:5:zagram,Pass=1,ScoreTerr=1,Punish=1",
    ],
)
def test_every_count_and_every_end_adds_up(name):
    for seed in range(15):
        rng, position = Random(seed), parse_game(name).start()
        while not position.outcome:
            position = position.play(rng.choice(position.legal_moves()))
            if outcome := position.outcome or position.count():
                _, first, second = tally_of(position, outcome.margin, None, str)["rows"][-1]
                assert Decimal(first) - Decimal(second) == outcome.margin


async def test_bids_are_told_only_once_both_are_in_and_then_the_ratings(club):
    site, ann, bob = club
    id = await site.start("8k rated=1", ann, bob)
    await ann.do(f"move {id}.0 0 F5'Bid+3'")
    assert (await bob.details(id))["notes"] == []
    assert "Bid" not in (await bob.web.get(f"/api/matches/{id}.txt")).text
    await bob.do(f"move {id}.0 0 D3'Bid-2'", f"move {id}.0 1 D6", f"resign {id}")
    *notes, rating, _ = (await bob.details(id))["notes"]
    assert notes == [
        "Ann bid +3 and Bob bid -2, so the komi is 0.5.",
        "Ann bid more, so moves first, and must do better than 0.5 to win.",
        "Bob resigned.",
    ]
    assert rating.startswith("The rating of Ann: ") and "(+" in rating


async def test_a_running_game_is_downloaded_without_its_hidden_move(club):
    site, ann, bob = club
    id = await site.start("s8", ann, bob)
    for player, line in ((ann, "0 0 F5"), (bob, "1 0 D3"), (bob, "0 1 D6")):
        await player.get("moved", f"move {id}.{line}")
    for extension in ("txt", "ggf"):
        records = read_records((await ann.web.get(f"/api/matches/{id}.{extension}")).content)
        assert [[str(each.move) for each in record.moves] for record in records] == [["F5"], ["D3"]]


async def test_who_has_left_overtime_and_a_forfeit_are_told(club):
    site, ann, bob = club
    three = await site.start("free:4x4:players=3 clock=3d/move", ann, bob, await site.enter("Cat"))
    await bob.do(f"resign {three}")
    assert (await ann.details(three))["notes"] == ["Bob resigned."]
    id = await site.start("8 clock=1//2", ann, bob)
    await site.wait(61)
    assert (await bob.details(id))["notes"][0].startswith("Ann went into overtime")
    site.hall.tables.get(int(id)).abort(absent=[0])
    assert (await bob.details(id))["notes"][-1] == "Ann did not come, so Bob wins the tournament game by forfeit."


async def test_a_seat_can_be_chosen_and_with_it_the_handicap(club):
    _, ann, bob = club
    for seat, players in (("black", "Ann,Bob"), ("2", "Bob,Ann")) * 3:
        offer = await ann.get("offer", f"ask kropki:9:russian:handicap=2 seat={seat}")
        assert fields(await bob.get("start", f"accept {offer.split()[1]}"))["players"] == players
    for ask in ("8k seat=1", "8b seat=2", "8 seat=3"):
        assert (await ann.get("error", f"ask {ask}")).startswith("error bad-offer")


async def test_hints_are_only_for_casual_games_against_the_computer(club):
    site, ann, bob = club
    id = await site.start("8", ann, bob)
    assert (await ann.get("error", f"hint {id}")).startswith("error not-allowed")
    await ann.do("ask 8b to=builtin:random")
    await site.wait(0)
    board = (await ann.get("turn")).split()[1]
    assert (await ann.get("hint", f"hint {board}")).split()[-1] in ("F5", "E6", "D3", "C4")
    await site.start("8 rated=1", ann, bob)
    assert "rated game" in await ann.get("error", f"hint {board}")


@pytest.mark.parametrize("anti", ["", "a"])
@pytest.mark.parametrize("board", BOARD_NUMBERS)
def test_every_othello_board_has_balanced_openings(board, anti):
    game, openings = parse_game(f"{board}XOT{anti}"), balanced_openings(board, bool(anti))
    assert game.name == f"othello:{board}xot{anti}" and len(set(openings)) >= (3 if board == 4 else 200)
    starts = {game.start(Random(seed)) for seed in range(20)}
    assert len(starts) > 2 and {sum(start.scores) for start in starts} == {8 if board == 4 else 12}


async def test_a_balanced_opening_is_in_the_games_records(club):
    site, ann, bob = club
    id = await site.start("8xot rated=1", ann, bob)
    start = site.hall.tables.get(int(id)).match.setup.start
    await play(id, [ann], str(start.legal_moves()[0]))
    await bob.do(f"resign {id}")
    for extension in ("txt", "ggf", "sgf", "pgn"):
        (record,) = read_records((await ann.web.get(f"/api/matches/{id}.{extension}")).content)
        assert (str(record.start), len(record.moves)) == (str(start), 1)
