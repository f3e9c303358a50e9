from playwright.sync_api import expect

from support.browser import PHONE

TITLE = "Winter <img src=x onerror=alert(1)> Open"


def test_a_private_tournament_from_the_form_to_a_corrected_result(server, person):
    teacher, pupil = person(), person(**PHONE)
    teacher.register("teacher")
    teacher.page.goto("/tournaments")
    teacher.page.get_by_role("link", name="New tournament").click()
    teacher.page.fill("[name=title]", TITLE)
    teacher.page.check("[value=round-robin]")
    teacher.page.check("[name=private]")
    teacher.page.uncheck("[name=rated]")
    teacher.press("Create the tournament")
    teacher.sees(TITLE, "h1")
    link = teacher.page.get_by_label("The link for your players").input_value()
    assert server.get("tournaments/1")[0] == 404

    pupil.page.goto(link)
    with pupil.page.expect_websocket() as opened:
        pupil.press("Join the tournament")  # as a guest
    pupil.sees("You are in")
    teacher.sees("guest-", "#standings")  # without a reload
    rival = server.enter()
    rival.ask(f"join 1 {link.partition('?')[2]}", "ok join")
    opened.value.wait_for_event("framereceived", lambda line: line.startswith("pong"))
    teacher.press("Start the next round")
    pupil.arrives()
    rival.send(f"resign {pupil.match}")
    teacher.sees("finished")
    expect(teacher.page.locator("#standings tbody tr").first).to_contain_text("guest-")

    teacher.page.get_by_text("Change the result").click()
    teacher.page.select_option("[name=result]", "0-1")
    teacher.press("Set the result")
    teacher.sees("corrected", "#pairings")
    expect(teacher.page.locator("#standings tbody tr").first).to_contain_text(rival.name)
