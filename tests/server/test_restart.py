import time

from support.server import fields

WIPEOUT = ["D3", "C3", "B3", "D2", "E1", "D6", "D7", "E3", "F4"]


def test_a_game_survives_kill_9_with_no_time_lost(own_server):
    *players, id = own_server.pair("8b clock=60s")
    for ply in range(5):
        players[ply % 2].ask(f"move {id}.0 {ply} {WIPEOUT[ply]}", f"moved {id}.0 {ply}")
    turn = players[1].expect("turn")
    own_server.kill()
    own_server.start()
    time.sleep(0.3)  # the clocks wait for the players
    players = [own_server.enter(f"login {players[0].name} secret"), own_server.enter(f"resume {players[1].token}")]
    assert players[1].drain()[1:] == [*(f"moved {id}.0 {ply} {WIPEOUT[ply]}" for ply in range(5)), turn]
    for ply in range(5, 9):
        players[ply % 2].ask(f"move {id}.0 {ply} {WIPEOUT[ply]}", f"moved {id}.0 {ply}")
    assert fields(players[1].expect("end")) == {"winner": players[0].name, "result": "64", "reason": "played"}
    assert int(own_server.pair("8")[2]) > int(id)


def test_a_bid_and_a_synchro_move_stay_hidden_through_a_restart(own_server):
    matches = [(*own_server.pair("8k"), "F5'Bid+4'", "held"), (*own_server.pair("s8"), "F5", "moved")]
    answers = [black.ask(f"move {id}.0 0 {move}", answer) for black, _, id, move, answer in matches]
    own_server.kill()
    own_server.start()
    for (black, white, *_), answer in zip(matches, answers, strict=True):
        assert answer in own_server.enter(f"resume {black.token}").drain()
        assert "F5" not in str(own_server.enter(f"resume {white.token}").drain())
