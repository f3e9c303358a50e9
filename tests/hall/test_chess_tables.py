import asyncio
import threading
from random import Random

import pytest

from plyhall import IllegalMove, parse_game, parse_move
from plyhall._games.chess import judges
from plyhall._hall.hall import open_hall
from plyhall._referee import Setup, parse_clock
from plyhall._rules import definition_to_word
from support.server import Server, fields


def play(players, match, moves, first=0):
    for ply, move in enumerate(moves.split(), first):
        players[ply % 2].expect(f"turn {match}.0 {ply}")
        players[ply % 2].send(f"move {match} {ply} {move}")


def test_short_spellings_refusals_and_promotion(server):
    white, black, match = server.pair("chess position=7k/1P4pp/8/8/8/8/8/4K2R_w_K_-_0_1", "legal=on")
    assert "E1:G1&H1:F1" in white.expect("legal").split()
    assert white.ask(f"move {match} 0 E1:E3", "refused").endswith("E1:E3'Illegal-Move'")
    assert white.ask(f"move {match} 0 E1:G1", "moved") == f"moved {match}.0 0 E1:G1&H1:F1"
    black.expect("turn")
    black.send(f"move {match} 1 H7:H6")
    play((white, black), match, "G1:G2 H6:H5 G2:G3 H5:H4 G3:H4 H8:H7 B7:B8(Q)", 2)
    assert black.expect(f"moved {match}.0 8").endswith("B7:B8(Q)")


def test_a_designers_game_ends_by_repetition_across_a_restart(tmp_path):
    server = Server(tmp_path / "data")
    try:
        word = definition_to_word("[camels:chess]\nknight = -\ncustomPiece1 = n:C\npromotionPieceTypes = q")
        white, black, match = server.pair(f"chess:camels definition={word}")
        shuffle = "B1:C4 B8:C5 C4:B1 C5:B8"
        play((white, black), match, shuffle)
        white.expect(f"moved {match}.0 3")
        server.kill()
        server.start()
        players = [server.enter(f"resume {each.token}") for each in (white, black)]
        play(players, match, shuffle, 4)
        assert fields(players[0].expect("end")) == {"reason": "played"}
    finally:
        server.stop()


@pytest.mark.parametrize("definition", ["[x:chess]\nmaxRank = 3", "[chess]\n[x:chess]", "[x:\0]"])
def test_a_bad_definition_is_only_an_error(server, definition):
    peer = server.enter()
    assert peer.ask(f"ask chess:x definition={definition_to_word(definition)}", "error").startswith("error bad-game")


@pytest.fixture
async def hall(tmp_path):
    async with open_hall(tmp_path) as hall:
        yield hall


def sit(hall, clock):
    game = parse_game("chess:kingofthehill")  # chess itself never asks the judge
    return hall.tables.open(Setup(game.start(), ("a", "b"), (parse_clock(clock),) * 2, (0, 1)), False)


async def test_the_loop_runs_and_no_flag_falls_while_a_move_is_judged(hall, monkeypatch):
    table, gate, ask = sit(hall, "1s"), threading.Event(), judges.ask
    monkeypatch.setattr(judges, "ask", lambda *request: gate.wait(30) and ask(*request))
    table.match.start_clocks(0)
    table.match.pause(400)
    moving = asyncio.create_task(hall.slow_games.play(table, 0, 0, 0, parse_move("E2:E4")))
    await asyncio.sleep(1)
    assert not (table.match.result or moving.done())
    gate.set()
    await moving
    assert table.match.boards[0].plies[0].spent == 400


async def test_moves_and_undo_never_ask_the_judge_from_the_loop(hall, monkeypatch):
    table, threads, ask = sit(hall, "1h"), set(), judges.ask
    monkeypatch.setattr(judges, "ask", lambda *request: threads.add(threading.current_thread()) or ask(*request))
    rng = Random(0)
    for ply in range(16):
        move = rng.choice(table.match.boards[0].position.legal_moves())
        with pytest.raises(IllegalMove):
            await hall.slow_games.play(table, ply % 2, 0, ply, parse_move("A1:H8"))
        await hall.slow_games.play(table, ply % 2, 0, ply, move)
    for player in (0, 1):
        table.propose(player, "undo")
    assert len(table.match.boards[0].plies) == 15
    assert table.match.boards[0].position.legal_moves()
    assert threads
    assert threading.current_thread() not in threads


async def test_a_move_sent_twice_at_once_is_played_once(hall):
    table = sit(hall, "1h")
    await asyncio.gather(*(hall.slow_games.play(table, 0, 0, 0, parse_move("E2:E4")) for _ in range(2)))
    assert len(table.match.boards[0].plies) == 1
