import re

from playwright.sync_api import expect

from support.browser import PHONE
from support.tournaments import create, order


def test_a_secretary_founds_a_club_and_runs_its_night_from_a_phone(person, server):
    boss, wall = person(**PHONE), person()
    boss.page.goto(server.addresses["admin"])
    boss.page.fill("[name=name]", "Ewa Lis")
    boss.page.fill("[name=password]", "secret")
    boss.button("Register").dblclick()
    boss.sees("Ewa.Lis administrator")

    boss.page.goto("/admin/new")
    boss.page.fill("[name=class]", "5b")
    content = "imię;nazwisko\r\nMichał;Żółć\r\nŁucja;Wróbel\r\n".encode("cp1250")
    boss.page.set_input_files("#list-file", {"name": "5b.csv", "mimeType": "text/csv", "buffer": content})
    expect(boss.page.locator("[name=list]")).to_have_value(re.compile("Michał"))
    boss.button("Make the accounts").dblclick()
    boss.sees("Michał.Żółć", ".slips")
    with boss.page.expect_download() as download:
        boss.page.get_by_role("link", name="CSV").click()
    assert "Łucja.Wróbel," in download.value.path().read_text("utf-8-sig")

    boss.page.goto("/tournaments/new")
    boss.page.check("[name=otb]")
    boss.button("Create the tournament").dblclick()
    boss.page.fill("[name=names]", "Ann\nBen\nCy\nDot")
    boss.press("Add them")
    boss.sees("Dot", "#standings")
    wall.page.goto("/tournaments")
    expect(wall.page.locator(".events li")).to_have_count(1)
    wall.page.goto("/tournaments/1?layout=screen")
    boss.press("Start the next round")
    boss.page.get_by_label("The discs of Ann").fill("40")
    boss.page.keyboard.press("Enter")
    wall.sees("40–24", "#pairings")
    boss.page.get_by_text("More controls").click()
    boss.press("End the tournament now")
    boss.press("Yes")
    wall.sees("finished")


def test_a_latecomer_is_taken_to_their_game_and_a_reader_of_another_page_is_told(person, server):
    late, reader, organiser = person(), person(), server.enter()
    id = create(organiser, "swiss 8")
    for each, name in ((late, "late"), (reader, "reader")):
        each.register(name)
        each.page.goto(f"/tournaments/{id}")
        each.press("Join the tournament")
        each.sees("You are in")
    late.page.goto("about:blank")
    reader.page.goto("/ratings")
    order(organiser, f"start {id}")
    reader.sees("late", "#challenges")
    late.page.goto(f"/tournaments/{id}")
    late.arrives()
