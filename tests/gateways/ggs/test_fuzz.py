"""Seeded nonsense from several clients at once. Every line gets its READY, and nothing fails inside the server."""

import re
from collections import defaultdict
from random import Random

import pytest

from plyhall._gateways.ggs import session  # noqa: F401 (it registers the commands)
from plyhall._gateways.ggs.director import td_command
from plyhall._gateways.ggs.hub import hub_command
from plyhall._gateways.ggs.session import GgsSession
from support.ggs import GgsPeer, enter

_ODD = ["", "+", "-", "%", "*", "$", "$x", "\\", ";", ",", ".", "..", ".0", ".1.2.3", "0", "1", "-1", "2.5", "9" * 30]
_ODD += ["nan", "inf", "1e999", "é٣", "\x00", "\x1b[2J", "\r", "\u2028", "READY", "{}", "%s", "'", "]", "a", "o", "/os"]
_ODD += ["8", "8r", "s", "4", "s4", "4k", "s4k", "4kr5", "88", "5:00", "0:00", "1,N/,/", "f5/x", "T", "size<9", ".chat"]
_CELLS = [f"{column}{row}" for column in "abcd" for row in "1234"] + ["pa"]


def _line(rng, names, ids):
    id = rng.choice(ids[-3:] or [".1"])
    words = " ".join(rng.choice(rng.choice([_ODD, _ODD, names, [id, f"{id}.1"]])) for _ in range(rng.randrange(4)))
    roll = rng.random()
    if roll < 0.5:  # enough sense to get matches going
        board = id + rng.choice(["", ".0", ".1"])
        return rng.choice(
            [
                *[f"tell /os play {board} {rng.choice(_CELLS)}/{rng.randrange(-9, 9)}/{rng.random()}"] * 8,
                f"tell /os ask {rng.choice(['4', 's4', '4k', 's4k', '4kr5'])} {rng.choice(names)}",
                f"tell /os {rng.choice(['accept', 'watch +', 'undo', 'break', 'ask', 'look', 'moves'])} {id}",
                f"tell /os {rng.choice(['open 9', 'aform T', 'continue', 'ignore %', 'rated +'])}",
            ]
        )
    if roll < 0.82:
        return f"tell /os {rng.choice(list(GgsSession.services['/os']))} {words}"
    if roll < 0.9:
        return f"tell /td {rng.choice(list(td_command))} {words}"
    return f"{rng.choice([*sorted(hub_command.keys() - {'quit', 'verbose'}), 'ts', 'x', *_ODD])} {words}"


@pytest.mark.parametrize("seed", range(2))
def test_random_commands(server, seed):
    rng = Random(seed)
    peers = [enter(server, "open 9", "aform T", "rated +") for _ in range(3)] + [GgsPeer(server).log_in(f"gg{seed}")]
    names, ids, updates = [peer.name for peer in peers], defaultdict(list), 0
    for _ in range(300):
        peer = rng.choice(peers)
        lines = [_line(rng, names, ids[peer]) for _ in range(10)]
        peer.send(*lines)
        text = "\n".join(peer.lines()) + "\n"
        assert "the server failed" not in text, (lines, server.errors())
        assert not re.search("[\x00-\x09\x0b-\x1f]|.READY|READY.", text), lines
        bare = re.sub(r"(?m)^\n[^:\n].*\n(\|.*\n)*READY\n", "", text)
        assert bare.count("READY\n") >= len(lines), lines
        ids[peer] += re.findall(r"/os: \+ (?:match)? *(\.\d+)", text)
        updates += text.count("/os: update")
    assert updates > 5
    assert "ERROR" not in server.errors()
