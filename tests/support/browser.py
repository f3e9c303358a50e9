"""People at a real browser. They see and click what a person would."""

import re
from contextlib import contextmanager

from playwright.sync_api import expect, sync_playwright

from support import needs

PATIENCE_MS = 45_000
PHONE = {"viewport": {"width": 390, "height": 780}, "has_touch": True, "is_mobile": True}
_FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]

expect.set_options(timeout=PATIENCE_MS)


@contextmanager
def chromium():
    program = needs.program("chromium")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=_FLAGS)
        yield browser
        browser.close()


class Person:
    def __init__(self, browser, server, **options):
        self.address = server.addresses["web"].rstrip("/")
        options = {"viewport": {"width": 1280, "height": 800}, "reduced_motion": "reduce", "locale": "en-GB"} | options
        self.is_touch = options.get("has_touch", False)
        self.context = browser.new_context(base_url=self.address, **options)
        self.context.set_default_timeout(PATIENCE_MS)
        self.problems = []
        self.page = self.new_tab()

    def new_tab(self):
        page = self.context.new_page()
        page.on("console", lambda message: message.type == "error" and self.problems.append(message.text))
        page.on("pageerror", lambda error: self.problems.append(error.stack))
        page.on("dialog", lambda dialog: (self.problems.append("a script opened a dialog"), dialog.dismiss()))
        page.on("request", lambda sent: sent.url.startswith(self.address) or self.problems.append(sent.url))
        return page

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def press(self, name):
        self.button(name).click()

    def sees(self, text, where="main"):
        expect(self.page.locator(where)).to_contain_text(text, use_inner_text=True)

    def register(self, name):
        self.page.goto("/register")
        self.page.fill("[name=name]", name)
        self.page.fill("[name=password]", "secret")
        self.page.locator("main button.primary").click()
        self.page.wait_for_url("/")

    def fill_form(self, opener="Challenge a friend", **fields):
        self.page.goto("/")
        self.press(opener)
        for name, value in fields.items():
            control = self.page.locator(f"#new-game [name={name.replace('_', '-')}]")
            if name == "family":
                self.page.check(f"[name=family][value={value}]")
            elif isinstance(value, bool):
                control.set_checked(value)
            elif control.evaluate("control => control.tagName") == "SELECT":
                control.select_option(value)
            else:
                control.fill(value)

    def challenge(self, friend, **fields):
        """Start a match by a link. Returns the two in the order in which they move."""
        self.fill_form(**fields)
        self.press("Create the link")
        expect(self.page.locator("#address")).to_have_value(re.compile("/challenges/"))
        friend.page.goto(self.page.input_value("#address"))
        friend.press("Accept the challenge")
        for each in (self, friend):
            each.arrives()
        return (self, friend) if self.panel().locator(".side.to-move").count() and self._is_first() else (friend, self)

    def _is_first(self):
        return "to-move" in self.panel().locator(".side").last.get_attribute("class")

    def arrives(self):
        self.page.wait_for_url(re.compile(r"/matches/\d+$"))
        expect(self.page.locator(".side").first).to_be_visible()
        self.match = self.page.url.rpartition("/")[2]

    def panel(self, board=0):
        return self.page.locator(".panel").nth(board)

    def waits_for_turn(self, board=0):
        expect(self.panel(board).locator(".surface.active")).to_be_visible()

    def point(self, space, board=0):
        """Where a space is, by the labels of its column and row."""
        return self.panel(board).evaluate(
            """(panel, names) => {
                panel.querySelector(".surface").scrollIntoView({block: "nearest"});
                const labels = [...panel.querySelectorAll(".labels text")];
                const boxOf = name => labels.find(each => each.textContent === name).getBoundingClientRect();
                const [a, b] = names.map(boxOf);
                return [a.x + a.width / 2, b.y + b.height / 2];
            }""",
            re.findall(r"[A-Z]+|\d+", space),
        )

    def click(self, *spaces, board=0):
        for space in spaces:
            x, y = self.point(space, board)
            (self.page.touchscreen.tap if self.is_touch else self.page.mouse.click)(x, y)

    def play(self, *spaces, board=0):
        self.waits_for_turn(board)
        self.click(*spaces, board=board)

    def pieces(self, board=0):
        spaces = self.panel(board).locator("g[data-space]")
        return set(spaces.evaluate_all("pieces => pieces.map(piece => piece.dataset.space)"))

    def has_piece(self, space, board=0):
        expect(self.panel(board).locator(f"g[data-space={space}]")).to_be_attached()

    def take_a_hint(self):
        """Click a hinted cell, if there is one, and wait until the disc is there."""
        for board in range(self.page.locator(".panel").count()):
            hints = self.panel(board).locator(".hint").evaluate_all("hints => hints.map(hint => hint.dataset.space)")
            if hints:
                self.click(hints[0], board=board)
                self.has_piece(hints[0], board)

    def result(self):
        return self.page.locator("#result").text_content()


def play_out(*people):
    """Play Othello by the hints until the match is over."""
    while not all(person.result() for person in people):
        for person in people:
            person.take_a_hint()
        people[0].page.wait_for_timeout(30)
