"""Several users send the hall seeded random commands, sensible and not, in every verb that it has."""

import asyncio
from random import Random

import pytest

from plyhall._gateways.line.server import VOCABULARY, LineServer
from plyhall._gateways.line.verbs.entrance import OPTIONS
from plyhall._hall.hall import open_hall
from plyhall._hall.limits import Limits
from plyhall._referee.log import parse_entry

NAMES = ["ann", "ben", "cat", "dov"]
GAMES = ["s6", "6k", "s6kr8", "4", "kropki:5:szkrab", "free:3x3:players=3"]
WORDS = [*NAMES, *GAMES, "0", "1", "2", "-1", "on", "off", "new", "admin", "promote", "ban", "f5", "()", "plies=2"]
WORDS += ["", "=", "a=b", "'", "\x00", "\u2028", "é𝄞", "9" * 30, "1e9", "NaN", "%s", "{0}", "../x", ".chat", "swiss"]


class Wire:
    address, is_behind, is_closed = "", False, False

    def __init__(self):
        self.heard = []

    def send(self, text):
        self.heard += text.removesuffix("\n").split("\n")

    def hold(self, held):
        self.is_held = held

    def close(self):
        self.is_closed = True


async def say(session, data):
    session.wire.is_held = False
    session.receive(data + b"\n")
    while session.wire.is_held and not session.wire.is_closed:
        await asyncio.sleep(0.001)
    await session.hall.store.settled()


async def come(hall, greeting):
    session = LineServer(hall).open(Wire())
    await say(session, f"option {' '.join(f'{name}=on' for name in OPTIONS)}\n{greeting}".encode())
    assert session.logged_in, session.wire.heard
    return session


def command(rng, hall, name, number):
    tables, offers, roll = list(hall.tables), list(hall.lobby), rng.random()
    if roll < 0.04 or not (tables or offers):
        return f"ask {rng.choice(GAMES)} clock=1h"
    if offers and (roll < 0.1 or not tables):
        return f"accept {rng.choice(offers).id}"
    table = rng.choice(tables[:3])
    board = rng.choice(table.match.boards)
    place, ply = f"{table.id}.{board.number}", len(board.plies)
    if roll < 0.6 and (moves := board.position.legal_moves()):
        # Whoever it is, and whether or not it is their turn. The message marks this move wherever it shows.
        return f"move {place} {ply} {rng.choice(moves)}'Bid+{number % 9}''Mark{number}.'"
    if roll < 0.66:
        return f"watch {table.id}"
    words = [rng.choice([place, place, str(table.id), str(ply), *WORDS[:10]]), *rng.choices(WORDS, k=rng.randrange(4))]
    verb = rng.choice(sorted(VOCABULARY.verbs.keys() - {"password"}))
    return " ".join([verb, *words[: rng.randrange(5)]])


def mangled(rng, data):
    at = rng.randrange(len(data) + 1)
    return data[:at] + rng.randbytes(rng.randrange(3)).replace(b"\n", b"") + data[at + rng.randrange(3) :]


def secrets_of(match):
    """Each hidden move's owner and mark."""
    hidden = [*match.bids.values()] if match.bidding else [board.plies[-1] for board in match.boards if board.veil]
    return [(match.setup.players[ply.player], mark) for ply in hidden for mark in ply.move.messages if "Mark" in mark]


@pytest.mark.parametrize("seed", range(3))
async def test_nobody_moves_for_another_sees_a_secret_or_becomes_an_admin(tmp_path, seed, caplog):
    rng, secrets_seen, moves_made = Random(seed), 0, 0
    async with open_hall(tmp_path, Random(seed), limits=Limits(rationed=False)) as hall:
        sessions = {name: await come(hall, f"register {name} secret") for name in NAMES}
        for number in range(1500):
            name = rng.choice(NAMES)
            if sessions[name].wire.is_closed or rng.random() < 0.005:
                sessions[name].disconnected()
                sessions[name] = await come(hall, f"login {name} secret")
            before = {table.match: len(table.match.log) for table in hall.tables}
            data = command(rng, hall, name, number).encode()
            await say(sessions[name], mangled(rng, data) if rng.random() < 0.15 else data)
            for match, length in before.items():
                for entry in map(parse_entry, match.log[length:]):
                    assert match.setup.players[entry.player] == name, (data, entry)
                    moves_made += entry.verb == "move"
            for other, session in sessions.items():
                news, session.wire.heard = session.wire.heard, []
                assert not [line for line in news if line.startswith("error internal") or "\r" in line], data
                if other == name and data.startswith(b"admin"):
                    assert not [line for line in news if line.startswith(("admin", "ok admin"))]
                for match in before:
                    for owner, mark in secrets_of(match):
                        secrets_seen += 1
                        assert owner == other or not [line for line in news if mark in line], data
        for session in sessions.values():
            assert not hall.accounts.is_admin(session.account.name)
            session.disconnected()
    assert secrets_seen > 100
    assert moves_made > 30
    assert not [record for record in caplog.records if record.levelname == "ERROR"]
