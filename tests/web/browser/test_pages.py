"""The lobby, the viewer and accounts; and that users' text stays text."""

from playwright.sync_api import expect

MARKUP = "<img src=x onerror=alert(1)><b id=planted>"


def test_markup_in_a_name_a_chat_line_or_an_upload_does_nothing(person):
    me, friend = person(), person()
    me.page.goto("/register")
    me.page.fill("[name=name]", '"><b id=planted>')
    me.page.fill("[name=password]", "secret")
    me.press("Register")
    me.sees("<b id=planted>", ".notice[role=alert]")
    expect(me.page.locator("#planted")).to_have_count(0)
    assert "400" in me.problems.pop()

    me.register("Żółć_Ёж")
    me.challenge(friend)
    me.page.fill("#say input", MARKUP)
    me.press("Send")
    friend.sees(f"Żółć_Ёж {MARKUP}", "#said")
    expect(friend.page.locator("#planted")).to_have_count(0)

    sgf = f"(;GM[40]SZ[9]PB[{MARKUP}]PW[b]EV[{MARKUP}]C[{MARKUP}];B[cc])" * 2
    me.page.goto("/view")
    me.page.set_input_files("#file", {"name": f"{MARKUP}.sgf", "mimeType": "text/html", "buffer": sgf.encode()})
    for where in ("#boards", "#facts", "#comment", "#games"):
        me.sees(MARKUP, where)
    expect(me.page.locator("#planted")).to_have_count(0)


def test_the_viewer_follows_variations_and_says_what_it_cannot_read(person):
    me = person()
    me.page.goto("/view")
    me.page.fill("#text", "no game at all")
    me.press("Show")
    me.sees("there is no game here")
    me.page.fill("#text", "(;GM[40]SZ[9];B[cc](;W[dd]C[solid];B[ee])(;W[ff]C[too far];B[gg]))")
    me.press("Show")
    expect(me.page.locator("#moves button")).to_have_count(3)
    for key in ("ArrowRight", "ArrowRight"):
        me.page.keyboard.press(key)
    me.sees("solid", "#comment")
    me.page.keyboard.press("ArrowDown")
    me.sees("too far", "#comment")
    me.page.keyboard.press("End")
    assert me.pieces() == {"C3", "F6", "G7"}


def test_the_form_spells_every_kind_of_name(person):
    me = person()
    me.fill_form(board="14", synchro=True, komi=True, anti=True, random=True, discs="54")
    name = me.page.locator("#new-game [name=name]")
    expect(name).to_have_value("s14kr54a")
    me.sees("Othello 14×14 · synchro · komi · random 54 · anti", "dialog")
    me.page.check("[name=family][value=kropki]")
    expect(name).to_have_value("kropki:20x20:russian:cross")
    me.page.click("#game-fields summary")
    me.page.uncheck("[name=Stop]")
    expect(name).to_have_value("kropki:20x20:kropki.dl.pl:cross")
    me.page.check("[name=Pass]")
    tags = "Punish=0,Holes=1,AddTurn=0,MustSurr=1,MinArea=1,Pass=1,Stop=0,LastSafe=0,ScoreTerr=0,InstantWin=0"
    expect(name).to_have_value(f"kropki:20x20:{tags}:cross")
    name.fill("9")
    me.sees("Othello has no board", "dialog")


def test_a_correspondence_offer_waits_for_an_opponent_who_reads_polish(person):
    me, other = person(), person(locale="pl-PL")
    me.fill_form("Offer a game to anyone", clock="3d/move", colour="b")
    me.press("Post the offer")
    me.sees("Waiting for an opponent")
    me.page.goto("/archive")
    other.page.goto("/")
    other.sees("3 dni na ruch", "#offers")
    other.press("Graj")
    other.arrives()
    me.page.goto("/")
    me.sees("Your turn: 1", "#my-games")
    other.press("Русский")
    other.sees("Сдаться")
