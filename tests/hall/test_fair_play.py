"""A rating changes only by a fair game that both players chose to play."""

import io
import zipfile

import httpx
import pytest

from plyhall import parse_game, read_records
from support import ggs
from support.server import fields
from support.tournaments import create, next_round, order, refusal, standings


def begin(black, white, id):
    black.ask(f"move {id}.0 0 f5", "moved")
    white.ask(f"move {id}.0 1 d6", f"moved {id}.0 1")


def ratings(peer):
    peer.drain()
    peer.send("ratings")
    return [fields(line)["rating"] for line in peer.drain() if line.startswith("rating ")]


def test_an_offer_shows_both_clocks_and_unequal_ones_are_not_rated(server):
    victim = server.enter()
    ggs.enter(server, "rated +").os(f"ask 8w 15:00 0:00.001//0 {victim.name}")
    offer = fields(victim.expect("offer"))
    assert offer["rated"] == "0" and "0.001" in offer["clock"] and offer["settings"].startswith("15:00")


@pytest.mark.parametrize(
    "terms",
    [
        "kropki:20:russian:handicap=9",
        "kropki:20:russian:komi=30",
        "4 position=-*--/-**-/-*O-/----:O",
        "8 clock=0.05s to=builtin:strong",
    ],
)
def test_unequal_terms_cannot_be_rated(server, terms):
    assert refusal(server.enter(), f"ask {terms} rated=1") == "unrated"


def test_a_game_is_rated_only_once_both_have_moved(server):
    black, white, id = server.pair("8b rated=1")
    black.ask(f"move {id}.0 0 f5", "moved")
    white.ask(f"resign {id}", "result")
    assert ratings(black) == ratings(white) == []


def test_a_replayed_pairing_is_not_rated_and_a_playing_organiser_cannot_pause(server):
    players = organiser, other = server.enter(), server.enter()
    id = create(organiser, "swiss 8 rated=1 rounds=1", players)
    (game,) = next_round(organiser, id).values()
    assert refusal(organiser, f"tournament pause {id}") == "not-now"
    begin(*sorted(players, key=lambda each: game["players"].split(",").index(each.name)), game["match"])
    organiser.ask(f"resign {game['match']}", f"news {id} finished")
    before = ratings(other)
    other.ask("who", "ok who")
    order(organiser, f"replay {id} 1")
    start = other.expect("start")
    match = start.split()[1].partition(".")[0]
    begin(*sorted(players, key=lambda each: fields(start)["players"].split(",").index(each.name)), match)
    other.ask(f"resign {match}", "result")
    assert ratings(other) == before != []


def test_no_engine_helps_a_player_of_a_rated_game(server):
    black, white, old = server.pair("8b")
    begin(black, white, old)
    white.ask(f"resign {old}", "result")
    black.drain()
    white.send(f"accept {black.ask(f'ask 6 rated=1 to={white.name}', 'offer').split()[1]}")
    id = black.expect("start").split()[1]
    cookie = {"Cookie": f"plyhall-session={black.token}"}
    assert server.get(f"/api/matches/{old}/analysis", **cookie)[0] == 409
    assert refusal(black, "ask 4 position=-*--/-**-/-*O-/----:O to=builtin:strong") == "not-now"
    black.ask("ask kropki:5:russian to=builtin:random", "start")
    black.ask(f"resign {id}", "result")
    assert server.get(f"/api/matches/{old}/analysis", **cookie)[0] == 200


@pytest.mark.parametrize("rated", [0, 1])
def test_watchers_talk_reaches_only_a_casual_games_players(server, rated):
    black, _, id = server.pair(f"8 rated={rated}")
    watcher = server.enter()
    watcher.ask(f"watch {id}", "start")
    watcher.ask(f"say {id} take the corner", "said")
    assert any("corner" in line for line in black.drain()) != rated


@pytest.mark.parametrize(
    "line",
    [
        "tournament new swiss 8 title=Class 5b private=1",
        "tournament correct 1 1 1-0 margin=4",
        "ask 8 rate=1",
        "who me",
    ],
)
def test_unknown_and_misplaced_fields_are_refused(server, line):
    assert refusal(server.enter(), line) == "syntax"


@pytest.mark.parametrize("query", ["plyer=ann", "player=ann&player=bob"])
def test_unknown_and_repeated_parameters_are_refused(server, query):
    assert server.get(f"/api/matches?{query}")[0] == 400


def test_a_forfeit_counts_the_players_own_points_in_buchholz(server):
    players = [server.enter() for _ in range(2)]
    id = create(players[0], "swiss 8 rounds=2 rest=600", players)
    for number, result in ((1, "draw"), (2, "0F-0F")):
        next_round(players[0], id)
        order(players[0], f"correct {id} {number} {result}")
    assert [row["buchholz"] for row in standings(players[0], id).values()] == ["1", "1"]


@pytest.mark.parametrize(
    ("position", "is_drawn"),
    [
        ("4k3/8/8/8/8/8/8/R3K3 w - - 0 1", True),
        ("4k3/4p3/8/8/8/8/8/R3K3 w - - 0 1", False),
        ("4kn2/8/8/8/8/8/8/Q3K3 w - - 0 1", True),
        ("4kn2/8/8/8/8/8/8/R3K3 w - - 0 1", False),
    ],
)
def test_a_fallen_flag_is_a_draw_if_the_other_side_cannot_mate(server, position, is_drawn):
    first, _, _ = server.pair(f"chess clock=0.2s position={parse_game('chess').position(position)}")
    end = fields(first.expect("end"))
    assert (end["reason"], "winner" not in end) == ("timeout", is_drawn)


def test_a_bot_that_picks_from_the_legal_moves_can_capture():
    position = parse_game("kropki:5:zagram").start()
    for move in ("b1", "b2", "a2", "e5", "c2", "e4"):
        position = position.play(move)
    assert {position.play(move).scores for move in position.legal_moves() if str(move).startswith("B3")} == {
        (0, 0),
        (1, 0),
    }


def test_a_guest_who_registers_keeps_their_games(server):
    guest = server.enter("guest")
    old = guest.ask("ask 8b to=builtin:random", "start").split()[1]
    guest.ask(f"resign {old}", "result")
    running = guest.ask("ask 8b to=builtin:random", "start").split()[1]
    cookie = {"Cookie": f"plyhall-session={guest.token}"}
    form = {"name": "grown", "password": "secret"}
    httpx.post(server.addresses["web"] + "register", data=form, headers=cookie, trust_env=False)
    assert "PB[grown]" in server.get("/api/matches.ggf?player=grown")[1]
    server.enter("login grown secret").ask(f"move {running} 0 f5", "moved")


def test_download_all_gives_every_game(server):
    peer = server.enter()
    for game in ("8", "kropki:5:russian", "free:3x3"):
        peer.ask(f"resign {peer.ask(f'ask {game} to=builtin:random', 'start').split()[1]}", "result")
    data = httpx.get(f"{server.addresses['web']}api/matches.ggf?player={peer.name}", trust_env=False).content
    assert zipfile.is_zipfile(io.BytesIO(data))
    assert sorted(record.game.family for record in read_records(data)) == ["free", "kropki", "othello"]
