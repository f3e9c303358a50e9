"""A narrow screen, fingers, and a connection that comes and goes."""

from playwright.sync_api import expect

from support.browser import PHONE


def box(person, selector):
    return person.page.locator(selector).first.bounding_box()


def overlap(one, other):
    return all(
        one[a] < other[a] + other[b] and other[a] < one[a] + one[b] for a, b in (("x", "width"), ("y", "height"))
    )


def test_a_game_by_touch_and_pinch_through_a_suspended_tab(server, person):
    me, rival = person(**PHONE), server.enter()
    me.register("Konstantyna_Wielkopolska")
    rival.send("ask kropki:39x32:russian seat=2 to=Konstantyna_Wielkopolska")
    me.button("Accept").tap()
    me.arrives()
    me.waits_for_turn()
    expect(me.panel()).to_be_in_viewport(ratio=1)
    assert me.page.locator(".side .player").evaluate_all("names => names.every(n => n.scrollWidth <= n.clientWidth)")

    finger = me.point("AH31")
    me.page.touchscreen.tap(*finger)
    expect(me.button("Play AH31")).to_be_visible()
    sights, frame = box(me, ".aim"), box(me, ".surface")
    assert abs(sights["x"] + sights["width"] / 2 - finger[0]) < 3 > abs(sights["y"] + sights["height"] / 2 - finger[1])
    assert overlap(box(me, ".columns-ruler"), frame) and overlap(box(me, ".rows-ruler"), frame)
    me.page.touchscreen.tap(*finger)
    me.has_piece("AH31")

    device = me.context.new_cdp_session(me.page)
    magnified, y = box(me, ".board")["width"], frame["y"] + 150
    for kind, gap in (("touchStart", 150), ("touchMove", 120), ("touchMove", 90), ("touchMove", 60), ("touchEnd", 0)):
        points = [{"x": 195 + side * gap, "y": y, "id": side + 1} for side in (-1, 1) if gap]
        device.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    assert frame["width"] <= box(me, ".board")["width"] < 0.7 * magnified
    assert me.pieces() == {"AH31"}

    device.send("Page.setWebLifecycleState", {"state": "frozen"})
    rival.ask(f"move {me.match}.0 1 C3'are you there?'", f"moved {me.match}.0 1")
    rival.ask(f"draw {me.match}", "proposed")
    device.send("Page.setWebLifecycleState", {"state": "active"})
    me.has_piece("C3")
    me.sees(f"{rival.name} (C3) are you there?", "#said")
    expect(me.button("Accept")).to_be_in_viewport(ratio=1)
    assert not any(overlap(box(me, "#tray"), clock.bounding_box()) for clock in me.page.locator(".clock").all())
    me.button("Accept").tap()
    me.sees("A draw", "#result")


def test_a_typed_bid_outlasts_a_socket_that_died_unnoticed(server, person):
    me, rival, sockets = person(**PHONE), server.enter(), []
    me.page.route_web_socket("**/ws", lambda socket: sockets.append((socket, socket.connect_to_server())))
    me.register("bidder")
    rival.send("ask 4k to=bidder")
    me.press("Accept")
    me.arrives()
    me.play("B1")
    me.page.fill("[name=bid]", "-7.5")
    typed_into, (socket, _) = me.page.locator("[name=bid]").element_handle(), sockets[-1]
    socket.on_message(lambda message: None)
    me.page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    me.page.wait_for_function("old => !old.isConnected && document.querySelector('[name=bid]')", arg=typed_into)
    me.press("Play B1 with this bid")
    me.sees("Your bid is sealed")
    rival.send(f"move {me.match}.0 0 A2'Bid-9'")
    me.sees("bidder bid -7.5")


def test_nothing_is_cut_off_in_russian(server, person):
    me = person(locale="ru-RU", **PHONE)
    me.page.goto("/")
    me.page.locator("[data-opponent=link]").tap()
    assert me.page.evaluate(
        """[...document.querySelectorAll("header a, .segments label")].every(each =>
            each.getBoundingClientRect().right <= 390 && each.scrollWidth <= each.clientWidth + 1)"""
    )
