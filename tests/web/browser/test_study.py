"""The analysis board, the review, the explorer, the search and the trainer, as people use them."""

import re

import pytest
from playwright.sync_api import expect

from plyhall import _native, parse_game, solve
from support.browser import PHONE
from support.command import plyhall
from support.needs import missing

GAME = '[Event "{}"]\n[Black "{}"]\n[White "{}"]\n[Date "{}"]\n[Result "{}"]\n\n1. {}\n\n'
ARCHIVE = (
    GAME.format("Paris", "Tastet Marc", "Żółć Łukasz", "1999", "40-24", "f5 d6 c3 d3 c4 f4")
    + GAME.format("Ghent", "Żółć Łukasz", "Tastet Marc", "2005", "32-32", "c4 e3 f6 e6 f5 c5")
    + GAME.format("Ghent", "Ann", "Bob", "2005.03.12", "20-44", "f5 f6")
)


@pytest.fixture(autouse=True)
def kernels():
    (_native.find("othello") and _native.find("kropki")) or missing("the native kernels")


def is_at(me, ending):
    expect(me.page).to_have_url(re.compile(re.escape(ending) + "$"))


def test_a_study_is_played_edited_saved_shared_and_played_on(person):
    me, friend = person(), person(**PHONE)
    me.register("scholar")
    me.page.goto("/analysis?game=4")
    expect(me.page.locator(".note.exact")).to_have_text(["-10"] * 4)
    for space in ("B1", "C1"):
        me.play(space)
        me.has_piece(space)
    me.press("One move back")
    is_at(me, "/analysis?game=4&moves=B1/C1#1")
    expect(me.page.locator(".note.best")).to_have_attribute("data-move", "A1")
    me.play("A1")
    is_at(me, "moves=B1/A1")
    me.page.fill("#note", "<b>the corner</b>")
    me.press("Promote")
    me.press("Polski")
    expect(me.page.locator("#variations button")).to_have_text(["A1", "C1"])
    expect(me.page.locator("#note")).to_have_value("<b>the corner</b>")
    me.press("English")
    me.page.locator("#variations button").last.click()
    me.press("Delete from here")
    expect(me.page.locator("#moves")).not_to_contain_text("↳")
    me.press("Put it back")
    me.press("Save and share")
    me.page.fill("#name", "Corners")
    me.press("Save")
    me.sees("Saved.")
    with me.page.expect_download() as download:
        me.press("SGF")
    assert "(;W[a1]C[<b>the corner</b>])\n(;W[c1])" in download.value.path().read_text()

    friend.page.goto(me.page.input_value("#link"))
    friend.has_piece("C1")
    friend.sees("Corners", "h1")
    friend.press("Edit the position")
    friend.click("D4")
    friend.press("Done")
    is_at(friend, "position=-*O-/-*O-/-*O-/---*:*")
    friend.page.click("#play-on[href]")
    expect(friend.page.locator("#new-game [name=position]")).to_have_value("-*O-/-*O-/-*O-/---*:*")


def test_a_game_is_reviewed_beside_the_board_and_its_mistake_tried_again(server, person):
    black, white, match = server.pair("4b")
    me = person()
    me.page.goto(f"/matches/{match}")
    for ply, move in enumerate(["B1", "C1", "D1"]):
        (black, white)[ply % 2].ask(f"move {match}.0 {ply} {move}", f"moved {match}.0 {ply}")
    me.has_piece("D1")
    white.ask(f"resign {match}", "result")
    me.press("Analyse this game")
    mistake = me.page.locator(".analysis tbody tr").first
    expect(mistake.locator("td")).to_have_text(["2. C1", "24", "Try again"])
    me.sees("lost 24", ".totals")
    for part in (me.page.locator(".analysis .graph"), mistake):
        expect(part).to_be_in_viewport(ratio=1)
    expect(me.page.locator(".analysis polygon.black")).to_be_attached()
    me.press("2. C1")
    is_at(me, f"/matches/{match}#2")
    expect(me.page.locator(".note.better")).to_have_attribute("data-move", "A1")
    mistake.get_by_role("button", name="Try again").click()
    me.play("A3")
    me.sees("Look again")
    me.play("A1")
    me.sees("Yes, A1 is best")
    me.page.evaluate("location.hash = '0'")
    expect(me.page.locator("g[data-space]")).to_have_count(4)
    before = me.point("A1")
    me.press("Turn the board round")
    assert all(new > old for new, old in zip(me.point("A1"), before, strict=True))
    me.page.get_by_role("link", name="Analysis board").click()
    me.sees(black.name, "#boards")
    me.press("Review")
    expect(mistake).to_be_visible()


def test_an_imported_archive_is_explored_and_searched(server, person):
    me = person()
    me.register("archivist")
    assert me.page.request.get("/archive/import").status == 403
    assert plyhall("admin", "grant", "archivist", "--data", server.folder).returncode == 0
    me.page.goto("/analysis?game=8")
    me.sees("WTHOR", "#explorer")
    me.page.get_by_role("link", name="Import an archive").click()
    files = [("games.pgn", ARCHIVE), ("../odd.pgn", GAME.format(*"abcd", "*", "f5 a1"))]
    me.page.set_input_files("#files", [{"name": n, "mimeType": "text/plain", "buffer": t.encode()} for n, t in files])
    me.press("Import")
    me.sees("Imported: 3. Already there: 0. Left out: 1.")
    me.page.goto("/analysis?game=8&moves=d3")
    rows = me.page.locator("#explored tbody tr")
    expect(rows).to_have_text([re.compile("C5267%25%"), re.compile("C3133%100%")])
    rows.first.click()
    me.sees("Perpendicular", "#opening")
    me.page.click("#narrowing summary")
    me.page.fill("[name=player]", "marc tastet")
    me.page.select_option("[name=colour]", "White")
    me.sees("Games: 1", "#explored")
    me.page.locator("#explored .listing a").click()
    is_at(me, "#2")
    me.page.goto("/archive")
    me.page.fill("[name=name]", "lukasz zolc")
    me.press("Search")
    expect(me.page.locator(".listing a > :last-child")).to_have_text(["Ghent · 2005", "Paris · 1999"])


def test_a_puzzle_shows_why_a_wrong_answer_fails(person):
    me = person(**PHONE)
    with me.page.expect_response("**/puzzles/next") as posed:
        me.page.goto("/puzzles?game=6")
    position = parse_game("6").position(posed.value.json()["frames"]["origin"]["position"])
    best = solve(position).move
    me.play(str(next(move for move in position.legal_moves() if move != best)))
    me.sees("worse than the best move", "#verdict")
    me.sees("Level 1", "#level")
    me.press("To the end")
    expect(me.page.locator(".ending")).to_be_visible()
    me.press("Try again")
    me.play(str(best))
    me.sees("Right!", "#verdict")


def test_the_viewer_searches_a_long_file_keeps_it_open_and_reviews_it(person):
    filler = "(;GM[2]SZ[4]PB[Ann]PW[Bob];B[ba])"
    last = "(;GM[40]SZ[5]HA[2]XY[z]PB[Łukasz]RE[B+R];B[cc](;W[dd];B[ee])(;W[bb]))"
    me = person()
    me.page.goto("/view")
    me.page.set_input_files(
        "#file", {"name": "a.sgf", "mimeType": "text/plain", "buffer": (filler * 150 + last).encode()}
    )
    expect(me.page.locator("#games option")).to_have_count(151)
    me.page.fill("#finding", "lukasz")
    me.page.keyboard.press("Enter")
    me.sees("Handicap", "#facts")
    expect(me.page.locator("#facts")).not_to_contain_text("SGF_")
    expect(me.page.locator("#games")).to_be_focused()
    me.press("To the end")
    me.sees("by resignation", ".prompt")
    me.press("One move back")
    me.press("B2")
    expect(me.page.locator(".ending")).to_have_count(0)
    is_at(me, "/view#2,2.1")
    me.press("Polski")
    me.has_piece("B2")
    me.press("English")
    me.sees("Handicap", "#facts")
    me.page.click("#opening summary")
    me.page.fill("#text", "d3c3b3d2e1d6d7e3f4")
    me.press("Show")
    expect(me.page.locator("#moves button")).to_have_count(9)
    me.press("To the end")
    me.sees("Black wins by 64", ".prompt")
    me.sees("Black +64", "#graph")
    me.press("Analyse this game")
    me.sees("lost", ".totals")


def test_the_address_follows_the_second_board(server, person):
    black, white, match = server.pair("s4")
    for peer, board, move in ((black, 0, "B1"), (white, 1, "A2")):
        peer.send(f"move {match}.{board} 0 {move}")
    black.expect(f"moved {match}.1 0")
    for board in (0, 1):
        white.send(f"resign {match}.{board}")
    white.expect("result")
    me = person()
    me.page.goto(f"/matches/{match}#2:0")
    expect(me.button("Board 2")).to_have_attribute("aria-pressed", "true")
    me.press("One move on")
    is_at(me, "#2:1")
