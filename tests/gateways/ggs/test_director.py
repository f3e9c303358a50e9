import re

from support.ggs import GgsPeer, enter, play_out


def td(peer, command):
    """The director's answer."""
    (answer,) = (text for text in peer.do(f"tell /td {command}") if text.startswith("/td: "))
    return answer.removeprefix("/td: ")


def test_a_tournament_from_creation_to_rankings(server):
    director, first, second = enter(server), enter(server, "open 0"), enter(server, "open 0")
    director.do("chann + .tourney")
    id = re.fullmatch(r"new: tournament (\d+) created", td(director, "new r /os s8r18 5:00 1 30"))[1]
    assert f"\n|to play: tell /td join {id}\n" in first.expect(".chat /td: ")
    for peer in (first, second):
        assert td(peer, f"join {id}") == f"join: {peer.name} joins tournament {id}"
    assert td(first, f"j {id}") == "ERR 22: join: you are already in the tournament"
    assert td(first, f"st {id}") == "ERR 2: st: can't issue command before tournament starts"
    assert td(first, f"cancel {id}") == "ERR 8: cancel: command restricted to tournament director"
    assert f"|players  : 2 {first.name} {second.name}\n|round 1 begins in " in td(first, f"f {id}")
    assert re.search(rf"\| +{id} +{director.name}   /os   2   0/  1 [\d:]+ +05:00//02:00 +s8r18", td(first, "t"))

    server.enter(f"login {director.name} secret").ask(f"tournament start {id}", "ok tournament")
    assert director.expect(".tourney") == f".tourney /td: starting round 1 of tournament {id}"
    assert second.expect("/os: + match").endswith(" s8r18 T")
    assert first.os("break", "abort")[-2:] == [
        "ERR you can not adjourn tournament game.",
        "ERR you can not abort tournament game.",
    ]
    # Leaving stores nothing, and the match is there on coming back.
    second.send("quit")
    second.rest()
    second = GgsPeer(server).log_in(second.name)
    assert [message.split()[1] for message in second.greeting] == ["+", "join", "join"]
    for peer in (first, second):
        peer.send("tell /os moves")
    one, two, result = re.search(r"\d (\S+) \d+ (\S+) s8r18 T (\S+)", play_out(first, second)[0]).groups()
    assert director.expect(".tourney").startswith(f".tourney /td: tournament {id} is over.")
    margin = float(result)
    points = 0.5 if not margin else float(margin > 0)
    fraction = (1 - points + (margin / 64 + 1) / 2) / 2
    counts = f"{points == 1:2} {points == 0.5:2} {points == 0:2}"
    assert f"|{points:4.1f} ({counts}) {{ {margin:6.2f} }} {one:>8} [{fraction:.4f}]" in td(first, f"r {id}").split(
        "\n"
    )
    for command in (f"st {id}", f"sr {id} 1", f"sp {id} {two}"):
        assert td(first, command).split("\n")[1:] == [f"|  1.1 {one:>8} {two:>8} {margin:+7.1f}"]
    assert td(first, f"sr {id} 2") == "ERR 18: sr: round does not exist"


def test_what_the_director_refuses(server):
    peer, guest, line = enter(server), GgsPeer(server).log_in("visitor"), server.enter()
    ids = [
        line.ask(f"tournament new swiss {rest}", "tournament ").split()[1]
        for rest in ("kropki:20:russian", "8 private=1", "8 rated=1")
    ]
    for id in (*ids[:2], "999"):
        assert td(peer, f"rankings {id}") == "ERR 16: rankings: tournament id does not exist"
    assert td(peer, "join") == "ERR 15: join: need tournament id"
    assert td(guest, f"join {ids[2]}") == "ERR 11: join: you need to be registered"
    assert td(peer, f"withdraw {ids[2]}") == "ERR 4: withdraw: player is not in the tournament"
    td(peer, f"join {ids[2]}")
    assert td(peer, f"withdraw {ids[2]}") == f"withdraw: {peer.name} withdrawn from tournament {ids[2]}"
    assert td(peer, "frob") == "ERR 1: frob: unknown command - type help or ? for help"
    assert td(peer, "new s /os 7 5:00 3 1") == "ERR 0: new: illegal board type"
