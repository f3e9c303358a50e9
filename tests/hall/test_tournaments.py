"""Tournaments over the line protocol, on a real server. Games are decided by resigning."""

import pytest

from support.server import fields, open_othello
from support.tournaments import create, decide, listing, next_round, order, pairings, points, refusal, standings


def test_a_double_round_robin_with_a_late_entry(server):
    boss, *players = (server.enter() for _ in range(5))
    id = create(boss, "round-robin kropki:6:russian cycles=2 rest=999 title=Кубок  a=b <i>", players[:3])
    assert f"title {id} Кубок a=b <i>" in boss.heard
    decide(next_round(boss, id), players)
    players[3].ask(f"join {id}", "ok join")
    while order(boss, f"show {id}")["state"] == "running":
        decide(next_round(boss, id), players)
    met = sorted(each["players"] for each in pairings(boss, id).values())
    assert met == sorted(f"{a.name},{b.name}" for a in players for b in players if a is not b)
    assert list(points(boss, id).items()) == [(each.name, n) for each, n in zip(players, (6, 4, 2, 0), strict=True)]
    players[0].ask(f"join {id}", "ok join")  # a bot that comes back joins again
    assert refusal(boss, f"join {id}") == "not-now"


def test_who_leaves_a_round_robin_forfeits_the_rest(server):
    boss, *players = (server.enter() for _ in range(5))
    id = create(boss, "round-robin 4 rest=999", players)
    decide(next_round(boss, id), players)
    players[0].ask(f"withdraw {id}", "ok withdraw")
    while order(boss, f"show {id}")["state"] == "running":
        decide(next_round(boss, id), players)
    assert sorted(each["result"].count("F") for each in pairings(boss, id).values()) == [0, 0, 0, 0, 2, 2]
    assert points(boss, id)[players[0].name] == 1
    assert sum(points(boss, id).values()) == 6


def test_a_swiss_with_byes_a_late_entry_and_a_withdrawal(server):
    boss, *players = (server.enter() for _ in range(7))
    id = create(boss, "swiss 6 rounds=4 rest=999", players[:5])
    for _ in range(2):
        decide(next_round(boss, id), players)
    players[5].ask(f"join {id}", "ok join")
    players[0].ask(f"withdraw {id}", "ok withdraw")
    for _ in range(2):
        games = next_round(boss, id)
        assert {name for each in games.values() for name in each["players"].split(",")} == {p.name for p in players[1:]}
        decide(games, players)
    assert order(boss, f"show {id}")["state"] == "finished"
    met = [frozenset(each["players"].split(",")) for each in pairings(boss, id).values()]
    assert len(met) == len(set(met)) == 12  # no second meeting, and no second bye
    assert sum(points(boss, id).values()) == 12


def test_a_no_show_forfeits_without_losing_rating_and_may_come_back(server):
    boss, absent, *others = (server.enter() for _ in range(4))
    id = create(boss, "swiss 4 rated=1 rounds=3 rest=999 wait=1 clock=0.2s", [absent, *others])
    absent.ask("quit", "ok quit")
    while absent.name in " ".join(listing(boss, "who", "player")).split():
        pass
    next_round(boss, id)
    while "withdrawn" not in standings(boss, id)[absent.name].values():
        boss.expect(f"news {id} result")
    game = pairings(boss, id)[1]
    assert (game["players"], game["result"]) == (f"{absent.name},{others[0].name}", "0F-1F")
    assert not listing(boss, f"ratings {absent.name}", "rating")
    server.enter(f"resume {absent.token}").ask(f"join {id}", "ok join")
    assert absent.name in str(next_round(boss, id))


def test_an_organiser_corrects_and_replays_and_only_the_first_game_is_rated(own_server):
    boss, a, b = (own_server.enter() for _ in range(3))
    id = create(boss, "round-robin 8 rated=1", [a, b])
    games = next_round(boss, id)
    open_othello(*((a, b) if games[1]["players"].startswith(a.name + ",") else (b, a)), games[1]["match"])
    decide(games, [a, b])
    assert order(boss, f"show {id}")["state"] == "finished"
    rating = listing(boss, f"ratings {a.name}", "rating")
    assert refusal(b, f"tournament correct {id} 1 0-1") == "not-allowed"
    order(boss, f"correct {id} 1 draw")
    assert points(boss, id) == {a.name: 0.5, b.name: 0.5}
    assert listing(boss, f"ratings {a.name}", "rating") == rating
    own_server.kill()
    own_server.start()
    boss, a, b = (own_server.enter(f"resume {each.token}") for each in (boss, a, b))
    assert pairings(boss, id)[1]["corrected"] == "1"
    assert order(boss, f"replay {id} 1")["state"] == "running"
    order(boss, f"replay {id} 1")  # calls the first replay off
    decide(pairings(boss, id), [b, a])
    assert list(points(boss, id).items()) == [(b.name, 1), (a.name, 0)]
    assert order(boss, f"show {id}")["state"] == "finished"
    record = fields(listing(boss, f"ratings {a.name}", "rating")[0])
    assert (record["wins"], record["losses"]) == ("1", "0")


def test_a_pause_stops_the_clocks_and_survives_a_restart(own_server):
    boss, a, b = (own_server.enter() for _ in range(3))
    id = create(boss, "swiss 8 clock=10m", [a, b])
    match = next_round(boss, id)[1]["match"]
    order(boss, f"pause {id}")
    own_server.kill()
    own_server.start()
    boss, a, b = (own_server.enter(f"resume {each.token}", "state=on") for each in (boss, a, b))

    def clocks():
        return fields(boss.ask(f"watch {match}", "state"))["clocks"]

    assert order(boss, f"show {id}")["state"] == "paused"
    held = clocks()
    assert boss.ask(f"running {match}", "running") == f"running {match} 0"
    order(boss, f"resume {id}")
    assert boss.ask(f"running {match}", "running") == f"running {match} 1"
    while clocks() == held:
        pass


def test_a_private_tournament_is_for_the_invited_and_those_with_the_key(server):
    boss, invited, keyed, stranger = (server.enter() for _ in range(4))
    id = create(boss, "swiss 8 private=1")
    for line in (f"join {id}", f"join {id} key=ж", f"standings {id}", f"tournament follow {id}"):
        assert refusal(stranger, line) == "no-such-tournament"
    key = order(boss, f"invite {id} {invited.name}")["key"]
    invited.ask(f"join {id}", "ok join")
    keyed.ask(f"join {id} key={key}", "ok join")
    assert refusal(boss, f"tournament add {id} {stranger.name}") == "not-allowed"
    decide(next_round(boss, id), [invited, keyed])
    for peer, sees in ((boss, True), (keyed, True), (stranger, False)):
        assert (id in [line.split()[1] for line in listing(peer, "tournaments", "tournament")]) == sees


def test_an_organiser_cannot_escape_a_rated_loss(server):
    boss, other = server.enter(), server.enter()
    id = create(boss, "swiss 8 rated=1", [boss, other])
    next_round(boss, id)
    for command in (f"cancel {id}", f"finish {id}", f"replay {id} 1", f"correct {id} 1 draw"):
        assert refusal(boss, f"tournament {command}") == "not-now"


def test_closing_and_removing(server):
    boss, early, late = (server.enter() for _ in range(3))
    id = create(boss, "swiss 8 rated=1", [early])
    assert refusal(server.enter("guest"), f"join {id}") == "unrated"
    assert refusal(boss, f"tournament start {id}") == "not-now"
    order(boss, f"close {id}")
    assert refusal(late, f"join {id}") == "closed"
    order(boss, f"remove {id} {early.name}")
    assert refusal(early, f"join {id}") == "not-allowed"
    assert standings(boss, id) == {}
    assert order(boss, f"cancel {id}")["state"] == "cancelled"


def test_a_ladder_pairs_whoever_is_connected(own_server):
    boss, *bots = (own_server.enter() for _ in range(4))
    id = create(boss, "ladder 4 rated=1 rest=999")
    order(boss, f"pause {id}")
    for bot in bots:
        bot.ask(f"join {id}", "ok join")
    boss.ask(f"tournament resume {id}", f"news {id} round")
    decide(pairings(boss, id), bots)
    for _ in range(5):
        decide(next_round(boss, id), bots)
    before = standings(boss, id)
    assert all(3 <= int(row["wins"]) + int(row["losses"]) <= 5 for row in before.values())
    assert next(iter(before)) == bots[0].name
    own_server.kill()
    own_server.start()
    boss, a = (own_server.enter(f"resume {each.token}") for each in (boss, bots[0]))
    assert standings(boss, id) == before
    order(boss, f"start {id}")
    assert len(pairings(boss, id)) == 6
    c = own_server.enter(f"resume {bots[2].token}")
    assert set(fields(c.expect("start"))["players"].split(",")) == {a.name, c.name}


def test_it_starts_at_its_time_and_the_built_in_players_take_part(server):
    boss = server.enter()
    id = create(boss, "round-robin 4 in=0 rest=0 cycles=2")
    boss.send(f"tournament add {id} builtin:random\ntournament add {id} builtin:basic")
    boss.expect(f"news {id} finished")
    assert sum(points(boss, id).values()) == 2


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("knockout 8", "bad-tournament"),
        ("swiss 7", "bad-game"),
        ("swiss 8 rounds=0", "bad-tournament"),
        ("round-robin 8 rounds=3", "syntax"),
        ("swiss 8 clock=5+3", "bad-clock"),
        ("swiss 8 in=999999999999999999", "bad-tournament"),
        ("swiss free:4x4:players=3", "bad-tournament"),
        ("swiss free:4x4 rated=1", "unrated"),
        ("swiss 8 title=a\x1b[2J", "bad-tournament"),
    ],
)
def test_bad_plans(server, text, code):
    assert refusal(server.enter(), f"tournament new {text}") == code
