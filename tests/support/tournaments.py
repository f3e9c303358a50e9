"""Running a tournament over the line protocol."""

from support.server import fields


def create(organiser, text, players=()):
    id = organiser.ask(f"tournament new {text}", "tournament").split()[1]
    organiser.expect("ok tournament")
    for player in players:
        player.ask(f"join {id}", "ok join")
    return id


def listing(peer, line, word):
    peer.drain()
    peer.send(line)
    lines = list(iter(peer.read, f"ok {line.split()[0]}"))
    return [each for each in lines if each.startswith(word + " ")]


def standings(peer, id):
    return {line.split()[2]: fields(line) for line in listing(peer, f"standings {id}", "standing")}


def pairings(peer, id):
    return {int(line.split()[2]): fields(line) for line in listing(peer, f"pairings {id}", "pairing")}


def order(peer, text):
    peer.drain()
    peer.send(f"tournament {text}")
    summary = peer.expect("tournament")
    peer.expect("ok tournament")
    return fields(summary)


def refusal(peer, line):
    return peer.ask(line, "error").split()[1]


def next_round(organiser, id):
    organiser.send(f"tournament start {id}")
    number = fields(organiser.expect(f"news {id} round"))["round"]
    return {n: each for n, each in pairings(organiser, id).items() if each["round"] == number}


def decide(games, players):
    """Whoever comes earlier in `players` wins."""
    for game in games.values():
        if "result" not in game:
            loser = [each for each in players if each.name in game["players"].split(",")][-1]
            loser.ask(f"resign {game['match']}", f"result {game['match']} ")


def points(peer, id):
    return {name: float(row["points"]) for name, row in standings(peer, id).items()}
