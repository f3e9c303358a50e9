"""What the line protocol has for the page: links, rematches, lasting offers, diagrams and previews."""

import json

from plyhall._protocol import MAX_LINE
from plyhall._protocol.pictures import json_lines, picture_json
from plyhall._rules import parse_game
from support.server import fields


def preview(peer, board, ply, move):
    return json.loads(peer.ask(f"preview {board} {ply} {move}", "preview").split()[4])


def test_a_link_is_only_for_its_holders_and_waits_for_its_maker(server):
    maker, friend = server.enter(), server.enter()
    offer = maker.ask("ask 8 link=1", "offer")
    key = fields(offer)["link"]
    assert not [line for line in friend.drain() if line.startswith("offer")]
    friend.ask(f"accept {offer.split()[1]}", "error no-such-offer")
    maker.ask("quit", "ok quit")
    while f"player {maker.name}" in (friend.send("who"), friend.drain())[1]:
        pass
    friend.ask(f"claim {key}", "error away")
    assert fields(server.enter(f"resume {maker.token}").expect("offer"))["link"] == key
    match = friend.ask(f"claim {key}", "start").split()[1].removesuffix(".0")
    server.enter().ask(f"claim {key}", "error no-such-offer")
    assert f"/api/matches/{match}.ggf" in server.get(f"/challenges/{key}")[1]


def test_correspondence_offers_and_links_outlive_a_crash_and_others_do_not(own_server):
    asker = own_server.enter()
    for terms in ("8 clock=3d/move", "6 clock=5m", "4 clock=1d/move", "10 link=1"):
        offer = asker.ask(f"ask {terms}", "offer")
        if terms.startswith("4"):
            asker.ask(f"cancel {offer.split()[1]}", "withdrawn")
    own_server.kill()
    own_server.start()
    other = own_server.enter()
    (left,) = (line for line in other.drain() if line.startswith("offer"))
    assert fields(left)["clock"] == "3d/move"
    other.ask(f"accept {left.split()[1]}", "start")
    own_server.kill()
    own_server.start()
    offers = [line for line in own_server.enter(f"resume {asker.token}").drain() if line.startswith("offer")]
    assert [fields(line)["link"] for line in offers] == [fields(offer)["link"]]


def test_a_rematch_swaps_the_colours_and_keeps_a_chosen_position(server):
    position = "----/-O*-/-*O*/----:O"
    black, white, match = server.pair(f"4b clock=7m position={position}")
    black.ask(f"rematch {match}", "error not-now")
    black.ask(f"resign {match}", "result")
    server.enter().ask(f"rematch {match}", "error not-playing")
    assert fields(black.ask(f"rematch {match}", "offer"))["rematch"] == match
    start = fields(white.ask(f"rematch {match}", "start"))
    assert (start["players"], start["clock"], start["position"]) == (f"{white.name},{black.name}", "7m", position)


def test_diagrams_and_previews_keep_a_synchro_move_hidden(server):
    black, white, match = server.pair("s8b", "diagram=on")
    black.ask(f"move {match}.0 0 F5", "moved")
    assert json.loads(black.expect("diagram").split()[4])["pieces"]["F5"] == [[0, "", 0]]
    white.send(f"watch {match}")
    assert "F5" not in str(white.drain())
    for ply in (0, 1):
        assert preview(white, f"{match}.0", ply, "F6")["illegal"] == "Illegal-NotYourTurn"
    assert preview(white, f"{match}.1", 0, "A1") == {
        "illegal": "Illegal-NoFlip",
        "why": "a disc on A1 would flip nothing",
    }
    assert preview(white, f"{match}.1", 0, "D3")["picture"]["scores"] == [4, 1]


def test_a_preview_offers_the_chains_and_plays_nothing(server):
    black, _, match = server.pair("kropki:4:szkrab position=.X../XOX./..../....:X")
    assert preview(black, match, 0, "B3")["chains"] == ["B1:C2:B3:A2:B1"]
    assert preview(black, match, 0, "b3!")["picture"]["scores"] == [1, 0]
    black.ask(f"move {match} 0 D4", "moved")


def test_the_largest_diagram_is_cut_into_lines_that_fit():
    game = parse_game("kropki:52:zagram")
    full = game.set_up(((point, point % 2) for point in game.paper.spaces), 0)
    text = picture_json(type(full)(game, full.field.take(0, game.paper.all), 0))
    lines = json_lines("diagram 1.0 2704", text).split("\n")
    assert [line.split()[3] for line in lines] == ["1", "0"]
    assert max(map(len, lines)) < MAX_LINE
    assert len(json.loads("".join(line.split()[4] for line in lines))["pieces"]) == 52 * 52
