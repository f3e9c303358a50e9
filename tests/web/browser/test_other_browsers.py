"""A game in Firefox against one in WebKit, each through its WebDriver."""

import json
import os
import subprocess
from contextlib import ExitStack
from pathlib import Path

import pytest
from selenium import webdriver
from selenium.common import StaleElementReferenceException
from selenium.webdriver.common.actions.action_builder import ActionBuilder
from selenium.webdriver.support.ui import WebDriverWait

from support import needs

# Run in the page, which may replace an element at any time.
POINT = """
    const element = document.querySelector(arguments[0]);
    if (!element || element.disabled) return null;
    element.scrollIntoView({block: "nearest"});
    const {x, y, width, height} = element.getBoundingClientRect();
    return width ? [Math.round(x + width / 2), Math.round(y + height / 2)] : null;
"""


def firefox():
    options = webdriver.FirefoxOptions()
    options.binary_location = needs.program("firefox-esr")
    options.add_argument("-headless")
    options.set_preference("network.proxy.type", 0)
    options.set_preference("network.dns.disabled", True)  # it would call its makers
    return webdriver.Firefox(options, webdriver.FirefoxService(needs.program("geckodriver")))


def webkit(stack):
    driver = needs.program("WebKitWebDriver")
    screen = subprocess.Popen(
        [needs.program("Xvfb"), "-displayfd", "1", "-screen", "0", "1280x1000x24", "-nolisten", "tcp"],
        stdout=subprocess.PIPE,
        text=True,
    )
    stack.enter_context(screen)
    stack.callback(screen.terminate)
    options = webdriver.WebKitGTKOptions()
    options.binary_location = str(next(Path("/usr/lib").glob("*/webkit2gtk-*/MiniBrowser")))
    options.add_argument("--automation")
    environment = os.environ | {"DISPLAY": f":{screen.stdout.readline().strip()}", "no_proxy": "127.0.0.1,localhost"}
    return webdriver.WebKitGTK(options, webdriver.WebKitGTKService(driver, env=environment))


class Driven:
    def __init__(self, driver):
        self.driver = driver
        driver.set_window_size(1200, 900)

    def until(self, script, *arguments):
        wait = WebDriverWait(self.driver, 45, 0.05, [StaleElementReferenceException])
        return wait.until(lambda driver: driver.execute_script(script, *arguments), f"{script} {arguments}")

    def click(self, selector):
        actions = ActionBuilder(self.driver, duration=0)
        actions.pointer_action.move_to_location(*self.until(POINT, selector)).click()
        actions.perform()

    def text(self, selector):
        return self.driver.execute_script("return document.querySelector(arguments[0])?.textContent", selector)


@pytest.fixture
def rivals():
    with ExitStack() as stack:
        yield [Driven(stack.enter_context(driver())) for driver in (firefox, lambda: webkit(stack))]


def test_firefox_plays_webkit(server, rivals):
    fox, kit = rivals
    fox.driver.get(f"{server.addresses['web']}?game=4b")
    fox.until("return document.querySelector('#name-title').textContent && !document.querySelector('.tile').disabled")
    fox.click("#create")
    kit.driver.get(fox.until("return document.querySelector('#address')?.value"))
    kit.click("#accept")
    for each in rivals:
        each.until("return document.querySelector('.side')")
    kit.driver.find_element("css selector", "#say input").send_keys("hello, fox")
    kit.click("#say button")
    fox.until("return document.querySelector('#said').textContent.includes('hello, fox')")
    while not all(each.text("#result") for each in rivals):
        for each in rivals:
            if space := each.driver.execute_script("return document.querySelector('.hint')?.dataset.space"):
                each.click(f".hint[data-space={space}]")
                each.until(f"return document.querySelector('g[data-space={space}]')")
    assert json.loads(server.get("/api/matches/1")[1])["result"]["reasons"] == ["played"]
    assert fox.text("#result") == kit.text("#result")
    for each in rivals:
        each.until("return document.querySelector('#tally').textContent.includes('In all')")
