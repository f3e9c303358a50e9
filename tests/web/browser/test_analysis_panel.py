from playwright.sync_api import expect

from plyhall import _native
from support.needs import missing


def test_a_finished_game_is_analysed_and_its_mistake_can_be_visited(server, person):
    _native.find("othello") or missing("the native othello kernel")
    black, white, match = server.pair("4b")
    for ply, move in enumerate(["B1", "C1", "D1"]):
        mover = (black, white)[ply % 2]
        mover.expect("turn")
        mover.send(f"move {match}.0 {ply} {move}")
    white.expect("turn")
    white.ask(f"resign {match}", "result")

    me = person()
    me.page.goto(f"/matches/{match}")
    me.press("Analyse this game")
    mistake = me.page.locator(".analysis tbody tr").first
    expect(mistake.locator("td")).to_have_text(["2. C1", white.name, "24", "A1"])
    mistake.get_by_role("button").click()
    expect(me.page.locator("g[data-space]")).to_have_count(6)
    me.page.locator(".analysis .graph").click(position={"x": 2, "y": 40})
    expect(me.page.locator("g[data-space]")).to_have_count(4)

    me.page.reload()
    expect(mistake).to_be_visible()
