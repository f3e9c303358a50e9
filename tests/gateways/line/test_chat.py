def test_a_tell_reaches_only_its_player(server):
    ann, bob, other = server.enter(), server.enter(), server.enter()
    ann.ask(f"tell {bob.name.upper()} grüß\x1b dich", "ok tell")
    assert bob.drain() == [f"told {ann.name} grüß  dich"]
    assert other.drain() == []
    ann.send("tell nobody hello")
    ann.send(f"tell {bob.name} {'x' * 2001}")
    assert [line.split()[1] for line in ann.drain()] == ["no-such-player", "too-long"]


def test_a_channel_reaches_those_who_listen(server):
    ann, bob, other = server.enter(), server.enter(), server.enter()
    ann.ask("listen Club", "ok listen")
    bob.ask("listen .club", "ok listen")
    ann.ask("post club hello", f"posted club {ann.name} hello")
    assert bob.drain() == [f"posted club {ann.name} hello"]
    bob.ask("unlisten club", "ok unlisten")
    ann.ask("post club again", "posted")
    assert bob.drain() == []
    other.send("post club let me in")
    assert [line.split()[1] for line in other.drain()] == ["bad-channel"]


def test_players_and_watchers_talk_during_a_match_and_just_after(server):
    black, white, id = server.pair("8")
    watcher, other = server.enter(), server.enter()
    watcher.ask(f"watch {id}", "start")
    black.send(f"say {id} good luck")
    for peer in (black, white, watcher):
        assert peer.expect("said") == f"said {id} {black.name} good luck"
    white.ask(f"resign {id}", "result")
    watcher.send(f"say {id}.0 that was quick")
    for peer in (black, white, watcher):
        assert peer.expect("said") == f"said {id} {watcher.name} that was quick"
    other.send(f"say {id} hello")
    assert [line.split()[1] for line in other.drain()] == ["not-playing"]
