"""Being told on any page, and pressing things twice."""

import re

from playwright.sync_api import expect

from support.server import fields


def test_a_challenge_a_turn_and_a_refusal_reach_any_page(server, person):
    me, rival = person(), server.enter()
    me.register("reader")
    me.page.add_init_script("""
        localStorage.sound = localStorage.notification = "on";
        document.hasFocus = () => false;
        window.heard = [];
        window.Notification = class { static permission = "granted"; constructor(_, {body}) { heard.push(body); } };
        const {start} = OscillatorNode.prototype;
        OscillatorNode.prototype.start = function () { heard.push("chime"); start.call(this); };
    """)
    with me.page.expect_websocket() as opened:
        me.page.goto("/archive")
    opened.value.wait_for_event("framereceived", lambda line: line == "ok option")
    rival.send("ask 8b clock=3d/move to=reader")
    me.sees(f"A challenge from {rival.name}")
    expect(me.page).to_have_title(re.compile("^● A challenge"))
    assert me.page.evaluate("heard") == ["chime", f"A challenge from {rival.name}"]
    me.press("Accept")
    me.arrives()
    me.page.goto("/ratings")
    rival.send(f"move {me.match}.0 0 f5")
    me.sees(f"Your turn against {rival.name}")
    expect(me.page).to_have_title(re.compile("^● Your turn"))
    me.press("Close")
    expect(me.page).not_to_have_title(re.compile("^●"))

    me.fill_form(opponent="player", player=rival.name)
    me.press("Challenge")
    while fields(offer := rival.expect("offer"))["from"] != "reader":
        pass
    me.page.reload()  # which the offer outlasts
    me.sees(f"Waiting for {rival.name}")
    rival.send(f"decline {offer.split()[1]}")
    me.sees(f"{rival.name} has declined your challenge.")

    me.context.request.post("/logout")
    me.sees("Log in", "header")


def test_a_double_click_starts_one_game_and_posts_one_form(server, person):
    me, onlooker = person(), server.enter()
    me.register("hasty")
    me.page.locator(".tile:enabled").first.dblclick(delay=30)
    me.arrives()
    first = me.page.url
    me.press("Hint")
    expect(me.page.locator(".advised")).to_have_count(1)
    me.press("Resign")
    me.press("Yes, resign")
    me.button("Rematch").dblclick(delay=30)
    expect(me.page).not_to_have_url(first)
    onlooker.send("matches")
    assert sum(line.startswith("match ") and "hasty" in line for line in onlooker.drain()) == 1

    me.page.goto("/account")
    posts = []
    me.page.route("**/preferences", lambda route: (posts.append(route.request.post_data), route.fulfill(status=204)))
    me.button("Dark").evaluate("button => button.dataset.confirm = 'Really?'")
    me.press("Dark")
    me.sees("Really?", "dialog")
    me.press("Cancel")
    me.press("Dark")
    with me.page.expect_response("**/preferences"):
        me.press("Yes")
    me.press("Light")
    me.page.wait_for_timeout(100)
    assert [post.rpartition("&")[2] for post in posts] == ["theme=dark"]
