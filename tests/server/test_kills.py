"""kill -9 at random moments under load. PLYHALL_TEST_KILLS sets how many times."""

import asyncio
import os
from collections import Counter
from contextlib import suppress
from random import Random

import pytest

from plyhall._hall import archive
from plyhall._hall.store import Store
from support.databases import query
from support.server import fields

KILLS = int(os.environ.get("PLYHALL_TEST_KILLS", 4))
GAMES = ["4", "4k", "s4", "s4kr6", "6", "kropki:4:russian"]


class Witness:
    """All that the server has ever acknowledged to anyone. It must never contradict itself."""

    def __init__(self):
        self.moves, self.bids, self.results = {}, {}, {}

    async def play(self, port, player, ask, rng):
        reader, writer = await asyncio.open_connection("127.0.0.1", port)
        writer.write(f"option legal=on\nresume {player.token}\nping back\n".encode())
        matches, sent = set(), {}
        with suppress(ConnectionError):
            while (data := await reader.readline()).endswith(b"\n"):
                line = data.decode().strip()
                verb, *words = line.split()
                assert verb not in ("error", "refused") or "no-such-offer" in line, line
                if verb == "legal":
                    sent[words[0]] = rng.choice(words[2:]).replace("Bid+0", f"Bid+{rng.randrange(9)}")
                    writer.write(f"move {words[0]} {words[1]} {sent[words[0]]}\n".encode())
                elif verb == "moved":
                    assert self.moves.setdefault((words[0], int(words[1])), words[2]) == words[2]
                elif verb == "held" and words[0] in sent:
                    assert self.bids.setdefault((words[0], player.name), sent[words[0]]) == sent[words[0]]
                elif verb == "start":
                    matches.add(words[0].partition(".")[0])
                elif verb == "result":
                    assert self.results.setdefault(int(words[0]), line) == line
                    matches.discard(words[0])
                elif verb == "offer" and not ask:
                    writer.write(f"accept {words[0]}\n".encode())
                if ask and not matches and verb in ("pong", "result"):
                    writer.write(ask.encode())
        writer.close()


@pytest.mark.timeout(120 + 10 * KILLS)
async def test_nothing_acknowledged_is_lost_or_applied_twice(db, start):
    rng, witness, server = Random(9), Witness(), start(db=db)
    pairs = [(server.enter(), server.enter(), game) for game in GAMES * 2]
    seats = [(a, f"ask {game} clock=10m rated=1 to={b.name}\n") for a, b, game in pairs] + [
        (b, "") for _, b, _ in pairs
    ]
    for peer in server.peers:
        peer.close()
    for _ in range(KILLS):
        heard = len(witness.moves)
        load = asyncio.gather(*(witness.play(server.ports["line"], *seat, rng) for seat in seats))
        while len(witness.moves) < heard + 100 and not load.done():
            await asyncio.sleep(0.01)
        await asyncio.sleep(rng.uniform(0, 0.3))
        server.kill()
        await load
        server.start()
    server.stop()
    assert "set aside" not in server.errors()

    store = Store(server.folder, db)
    last = await store.read(archive.last_id)
    finished = await store.read(lambda link: [*filter(None, (archive.finished(link, id + 1) for id in range(last)))])
    unfinished = await store.read(lambda connection: list(archive.unfinished(connection)))
    await store.close()
    matches = {stored.id: stored.replay() for stored in finished + unfinished}
    assert len(matches) == last
    assert witness.bids
    assert witness.results
    for (board, ply), move in witness.moves.items():
        id, number = map(int, board.split("."))
        assert str(matches[id].boards[number].plies[ply].move) == move
    for (board, name), move in witness.bids.items():
        match = matches[int(board.partition(".")[0])]
        assert str(match.bids[match.setup.players.index(name)].move) == move
    for id, line in witness.results.items():
        winner = matches[id].result.winner
        assert fields(line).get("winner") == (None if winner is None else matches[id].setup.players[winner])
    contested = [stored.id for stored in finished if len(matches[stored.id].movers()) == 2]
    rated = Counter((name, id) for id in contested for name in matches[id].setup.players)
    assert Counter(query(server.folder, db, "SELECT name, match FROM rating_changes")) == rated
    played = dict(query(server.folder, db, "SELECT name, wins + draws + losses FROM ratings"))
    assert played == Counter(name for name, _ in rated)
