"""`play --server` with several unfinished games."""

import os

from support.command import plyhall


def test_one_is_chosen_from_the_list_or_by_its_id_or_another_is_started(server):
    me, rival = server.enter(), server.enter()
    for ask in ("8w", "6b"):
        rival.send(f"accept {me.ask(f'ask {ask} clock=3d/move to={rival.name}', 'offer').split()[1]}")
        me.expect("start")

    def play(typed, *arguments):
        login = ["--server", server.addresses["line"], "--name", me.name]
        done = plyhall("play", *login, *arguments, input=typed, env=os.environ | {"PLYHALL_PASSWORD": "secret"})
        assert done.returncode == 0, done.stderr
        return done.stdout

    shown = play("game 9\ngame 2\nsay it is lost\nresign\n")
    assert f"2: 6b against {rival.name}, your turn\n1: 8w against {rival.name}\n" in shown
    assert "no unfinished game '9'" in shown and f"Match 2: {rival.name} won" in shown
    assert rival.expect("said") == f"said 2 {me.name} it is lost"
    assert "Match 3: builtin:basic won" in play("resign\n", "4", "--seat", "black")
    rival.ask("move 1.0 0 f5", "moved 1.0")
    assert "Match 1:" in play("resign\n", "--match", "1")
