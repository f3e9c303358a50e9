"""Whole games, by clicking."""

import json
import re

from playwright.sync_api import expect

from support.browser import PHONE, play_out


def stored(server, match):
    return json.loads(server.get(f"/api/matches/{match}")[1])


def alternate(first, second, moves):
    for number, move in enumerate(moves.split()):
        (second if number % 2 else first).play(*move.split(":"))
        for each in (first, second):
            each.has_piece(move.split(":")[-1])


def test_othello_against_a_bot_is_one_click_away(server, person):
    me = person()
    me.page.goto("/")
    me.page.locator(".tile").first.click()
    me.arrives()
    me.play("A1")
    me.sees("A disc there would flip nothing.")
    play_out(me)
    result = stored(server, me.match)["result"]
    assert result["reasons"] == ["played"]
    assert me.result() == (
        f"{result['winner']} wins by {result['margins'][0].lstrip('-')}" if result["winner"] else "A draw"
    )

    me.page.reload()
    expect(me.page.locator("#graph")).to_be_visible()
    me.page.keyboard.press("Home")
    assert me.pieces() == {"D4", "D5", "E4", "E5"}
    me.page.keyboard.press("ArrowRight")
    assert len(me.pieces()) == 5
    with me.page.expect_download() as download:
        me.page.get_by_role("link", name="GGF").click()
    assert "GM[Othello]" in download.value.path().read_text()


def test_synchro_hides_a_move_until_both_boards_have_moved(server, person):
    one, other = person().challenge(person(), board="4", synchro=True)
    watcher = person()
    watcher.page.goto(one.page.url)
    watcher.arrives()
    one.play("B1")
    one.sees("Your move stays hidden")
    other.page.reload()
    other.waits_for_turn(1)
    assert len(other.pieces(0)) == len(watcher.pieces(0)) == 4
    other.click("A2", board=1)
    for each in (other, watcher):
        each.has_piece("B1", 0)
    play_out(one, other)
    assert stored(server, one.match)["result"]["reasons"] == ["played", "played"]
    watcher.sees(one.result(), "#result")


def test_komi_is_bid_with_the_first_move_and_a_rematch_follows(server, person):
    low, high = person().challenge(person(), board="4", komi=True)
    for each, move, bid in ((low, "A2", "-3"), (high, "B1", "2")):
        each.play(move)
        each.page.fill("[name=bid]", bid)
        each.press(f"Play {move} with this bid")
        each.sees("Your bid is sealed" if each is low else "komi -0.5")
    low.has_piece("B1")
    assert "A2" not in low.pieces()
    play_out(low, high)
    assert stored(server, low.match)["result"]["margins"][0].endswith(".5")

    old = low.page.url
    low.press("Rematch")
    high.sees("wants a rematch")
    high.press("Accept")
    for each in (low, high):
        expect(each.page).not_to_have_url(old)
        each.sees("Your bid")


def test_russian_kropki_ends_in_a_stop_that_was_previewed(server, person):
    black, white = person().challenge(person(), family="kropki", size="9x9", start="empty")
    alternate(black, white, "C2 C3 B3 G7 D3 G6 C4")
    expect(white.page.locator(".base")).to_have_count(1)
    white.play("C3")
    white.sees("That point is inside a base.")
    white.press("Stop…")
    white.sees(re.compile(r"Dots that you lose: 2\. Result: guest-\d+ wins by 3"))
    assert stored(server, black.match)["result"] is None
    white.press("Stop the game")
    black.sees("wins by 3", "#result")
    assert stored(server, black.match)["result"]["margins"] == ["3", "-3"]


def test_szkrab_enclosures_are_drawn_or_picked_and_then_counted(server, person):
    black, white = person().challenge(person(), family="kropki", preset="szkrab", size="9x9", start="empty")
    alternate(black, white, "C2 C3 B3 G6 D3 F7 D4 H7 G7 A9")
    black.play("C4")
    black.press("Draw a chain")
    black.click("C2", "D3", "C4", "C2")
    black.sees("A chain must be a closed loop")
    black.press("Draw a chain")
    black.click("C2", "D3", "D4", "C4", "B3", "C2")
    black.press("Enclose")
    expect(white.page.locator(".base")).to_have_count(1)

    white.play("G8")
    white.button("Chain at G6").click()
    white.press("Play without enclosing")
    black.play("A1")
    white.play("B9")  # a chain once declined is not asked about again
    black.play("B1")
    white.waits_for_turn()
    white.press("Draw a chain")
    white.click("C9")
    white.press("Enclose")
    expect(black.page.locator(".base")).to_have_count(2)

    black.press("Count")
    white.sees("proposes to count now: A draw")
    white.press("Accept")
    black.sees("A draw", "#result")
    record = server.get(f"/api/matches/{black.match}.txt")[1]
    assert "C4&C2:D3:D4:C4:B3:C2" in record
    assert "C9&G6:H7:G8:F7:G6" in record


def test_a_restart_and_a_second_tab_put_the_players_back(own_server, person):
    black, white = person(own_server).challenge(person(own_server), board="4")
    alternate(black, white, "B1")
    own_server.kill()
    white.sees("The connection is lost")
    own_server.start()
    first_tab, white.page = white.page, white.new_tab()
    white.page.goto("/")
    white.sees("Your turn: 1")
    white.page.locator("#mine .tile").click()
    play_out(black, white)
    expect(first_tab.locator("#result")).to_have_text(black.result())
    assert stored(own_server, black.match)["result"]["reasons"] == ["played"]
    for each in (black, white):  # the browser itself reports each attempt to reach a server that is down
        each.problems[:] = [text for text in each.problems if not text.startswith("WebSocket connection to")]


def test_a_large_kropki_field_on_a_phone(server, person):
    me = person(**PHONE)
    me.fill_form(
        "Another game or other rules…", family="kropki", size="39x32", start="empty", opponent="builtin:random"
    )
    me.press("Challenge")
    me.arrives()
    me.waits_for_turn()
    target = next(space for space in ("AB20", "AB21") if space not in me.pieces())
    me.click(target)
    assert target not in me.pieces()  # the first tap only aims, and magnifies
    assert me.point("B1")[0] - me.point("A1")[0] > 24
    assert me.page.evaluate("document.documentElement.scrollWidth") == PHONE["viewport"]["width"]
    me.button(f"Play {target}").tap()
    me.has_piece(target)
    me.button("Stop…").tap()
    me.button("Stop the game").tap()
    me.sees("builtin:random wins by 1", "#result")


def test_chess_pieces_are_moved_dragged_dropped_and_promoted(server, person):
    white, black = person().challenge(person(), family="chess", variant="crazyhouse")
    white.waits_for_turn()
    white.page.mouse.move(*white.point("A2"))
    white.page.mouse.down()
    white.page.mouse.move(*white.point("A4"), steps=4)
    white.page.mouse.up()
    alternate(black, white, "B7:B5 A4:B5 H7:H6 B5:B6 H6:H5 B6:A7 H5:H4")
    white.play("A7", "B8")
    white.press("A7:B8(Q)")
    black.play("A8", "B8")
    white.waits_for_turn()
    white.press("N in hand: 1")
    white.click("E5")
    black.has_piece("E5")
    white.press("Undo")
    black.press("Accept")
    expect(black.page.locator("g[data-space=E5]")).to_have_count(0)
    black.press("Resign")
    black.press("Yes, resign")
    white.sees("by resignation")
    assert "axb8=Q" in server.get(f"/api/matches/{white.match}.pgn")[1]


def test_the_free_board_and_the_keyboard(server, person):
    first, second = person().challenge(person(), family="free", free_size="5x5", clock="3d/move")
    first.waits_for_turn()
    first.page.fill("[name=piece]", "r")
    first.panel().locator(".surface").focus()
    for key in ("ArrowUp", "ArrowUp", "Enter"):
        first.page.keyboard.press(key)
    second.has_piece("C4")
    second.waits_for_turn()
    second.page.fill("[name=piece]", "Q")
    second.click("C4", "A1")
    first.has_piece("A1")
    first.press("Draw")
    second.press("Accept")
    first.sees("A draw", "#result")
    assert re.search(r"C4\(R\)\W+C4:A1\(Q\)", server.get(f"/api/matches/{first.match}.txt")[1])


def test_two_passes_end_kropki_and_a_silent_players_flag_falls(server, person):
    me, other = person(), server.enter()
    me.register("passer")
    tags = "Punish=0,Holes=1,AddTurn=0,MustSurr=1,MinArea=1,Pass=1,Stop=0,LastSafe=0,ScoreTerr=1,InstantWin=0"
    other.send(f"ask kropki:9:{tags}:komi=0.5 to=passer")
    me.press("Accept")
    board, _, players = other.expect("start").split()[1:4]
    is_first = players.startswith("players=passer")
    if is_first:
        me.press("Pass")
    other.expect("turn")
    other.send(f"move {board} {int(is_first)} ()")
    if not is_first:
        me.press("Pass")
    me.sees("wins by 0.5", "#result")

    other.send("ask 8w clock=0:01//0:01 to=passer")
    me.press("Accept")
    me.sees(f"{other.name} wins by 64 · on time")
