from support.arena import fake
from support.server import Server


def test_a_seated_engine_goes_on_with_its_game_after_a_restart(tmp_path):
    server = Server(tmp_path / "data", "--bot", fake("good", "name=first"))
    try:
        guest = server.enter("guest")
        board = guest.ask("ask 8b clock=5m to=bot:first", "start").split()[1]
        guest.ask(f"move {board} 0 f5", f"moved {board} 1")
        server.kill()
        server.start()
        guest = server.enter(f"resume {guest.token}", "legal=on")
        move = guest.expect("legal").split()[3]
        assert guest.ask(f"move {board} 2 {move}", f"moved {board} 3")
    finally:
        assert server.stop() == 0
