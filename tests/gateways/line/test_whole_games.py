"""Whole games through a real server."""

import socket
import subprocess
import sys
from random import Random

import pytest

from plyhall._records.formats import read_records
from support import needs
from support.command import check
from support.server import fields


def replay(server, record, ask, last_move=None):
    *players, id = server.pair(ask)
    moves = [(each.seat, each.move) for each in record.moves] + ([last_move] if last_move else [])
    for ply, (seat, move) in enumerate(moves):
        players[seat].expect(f"turn {id}.0 {ply} ")
        assert players[seat].ask(f"move {id}.0 {ply} {move}", f"moved {id}.0 {ply} ") == f"moved {id}.0 {ply} {move}"
    ends = {player.expect("end") for player in players}
    assert len(ends) == 1
    return id, fields(ends.pop())


def checked_download(server, tmp_path, id, extension):
    status, text = server.get(f"/api/matches/{id}.{extension}")
    assert status == 200
    (tmp_path / "download").write_text(text, "utf-8")
    return [(report["status"], report["computed"]) for report in check(tmp_path / "download")]


def test_real_ggs_games(server):
    records = read_records(needs.data("othello/ggf/ggs-real.ggf").read_bytes())
    records = [record for record in records if record.game.name == "othello:8"]
    assert len(records) == 9
    for record in records:
        _, end = replay(server, record, "8")
        assert (float(end["result"]), end["reason"]) == (record.result.margin, "played")


@pytest.mark.parametrize(
    ("file", "ask", "last_move", "margin"),
    [
        ("szkrab-1295.sgf", "kropki:30:szkrab", None, 17),
        ("notago-1693942648.sgf", "kropki:39x32:russian:cross", (0, "()'Stop'"), 1),
    ],
)
def test_real_kropki_games(server, tmp_path, file, ask, last_move, margin):
    (record,) = read_records(needs.data(f"kropki/{file}").read_bytes())
    id, end = replay(server, record, ask, last_move)
    assert end["result"] == str(margin)
    for extension in ("sgf", "txt"):
        assert checked_download(server, tmp_path, id, extension) == [("ok", margin)]
    assert server.get(f"/api/matches/{id}.ggf")[0] == 404


@pytest.mark.parametrize("game", ["S8R18", "88KR20", "6A", "12R10"])
def test_each_type_to_the_end_with_nothing_seen_early(server, tmp_path, game):
    rng = Random(game)
    *players, id = server.pair(game, "legal=on state=on")
    watcher = server.enter(options="legal=on state=on")
    watcher.ask(f"watch {id}", "start")
    while True:
        news = {player: player.drain() for player in (*players, watcher)}
        if any(line.startswith("result") for line in news[watcher]):
            break
        due = [(player, line.split()) for player in players for line in news[player] if line.startswith("legal")]
        for number, (player, (_, board, ply, *moves)) in enumerate(due):
            so_far = number + 1 < len(due) and int(ply) < 3 and server.get(f"/api/matches/{id}.txt")
            move = rng.choice(moves).replace("Bid+0", f"Bid+{number + 3}.25")
            player.send(f"move {board} {ply} {move}")
            if number + 1 < len(due):
                assert player.read() in (f"moved {board} {ply} {move}", f"held {board} 0")
                assert due[1][0].drain() == watcher.drain() == []
                assert not so_far or (so_far[0] == 200 and server.get(f"/api/matches/{id}.txt") == so_far)
                watcher.send(f"watch {id}")
                seen = watcher.drain()
                assert not [line for line in seen if line.startswith(f"moved {board} {ply} ")]
                assert [line for line in seen if line.startswith(f"state {board} {ply} ")]
            else:
                player.socket.recv(1, socket.MSG_PEEK)  # peek, until the move has been taken
    ends = sorted(line for line in watcher.heard if line.startswith("end"))
    margins = [float(fields(line)["result"]) for line in dict.fromkeys(ends)]
    assert checked_download(server, tmp_path, id, "ggf") == [("ok", margin) for margin in margins]
    mean = margins[0] if len(margins) == 1 else (margins[0] - margins[1]) / 2
    assert fields(watcher.heard[-2])["margins"] == f"{mean + 0:g},{0 - mean:g}"


@pytest.mark.parametrize("game", ["s6kr8", "kropki:6:szkrab"])
@pytest.mark.parametrize("bot", ["builtin:random", "builtin:basic"])
def test_the_built_in_players_accept_and_finish(server, game, bot):
    player = server.enter("guest", "legal=on")
    player.send(f"ask {game} clock=20s+0.1s to={bot}")
    while not (line := player.read()).startswith("result"):
        assert not line.startswith(("error", "refused"))
        if line.startswith("legal"):
            player.send("move " + " ".join(line.split()[1:4]))
    assert {fields(line)["reason"] for line in player.heard if line.startswith("end")} == {"played"}


def test_the_example_bot(server):
    command = [sys.executable, needs.ROOT / "examples" / "bot.py", server.addresses["line"], "s6k"]
    assert "the winner is" in subprocess.run(command, capture_output=True, text=True, check=True).stdout
