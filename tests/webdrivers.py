"""Firefox and WebKit, driven by Selenium: Playwright drives only its own builds of them."""

import os
import shutil
import subprocess
from contextlib import contextmanager

import pytest
from selenium import webdriver
from selenium.common.exceptions import StaleElementReferenceException
from selenium.webdriver import ActionChains
from selenium.webdriver.common.actions.action_builder import ActionBuilder
from selenium.webdriver.common.actions.pointer_input import PointerInput
from selenium.webdriver.support.wait import WebDriverWait

from tools import jupyterlab

NEEDS = {
    "firefox": "Firefox and geckodriver on PATH: `apt install firefox-esr`, and geckodriver from "
    "conda-forge or from Mozilla",
    "webkit": "WebKitWebDriver and Xvfb on PATH: `apt install webkit2gtk-driver xvfb`",
}


def program(browser, *names):
    path = next(filter(None, map(shutil.which, names)), None)
    if not path:
        pytest.fail(f"{names[0]} is missing. This test needs {NEEDS[browser]}.", pytrace=False)
    return path


@contextmanager
def firefox():
    options = webdriver.FirefoxOptions()
    options.binary_location = program("firefox", "firefox", "firefox-esr")
    options.add_argument("-headless")
    options.set_preference("network.dns.disabled", True)  # so nothing leaves this machine
    service = webdriver.FirefoxService(program("firefox", "geckodriver"))
    with webdriver.Firefox(options, service) as driver:
        yield driver


@contextmanager
def webkit():
    path, options = program("webkit", "WebKitWebDriver"), webdriver.WebKitGTKOptions()
    # It has no headless mode. Xvfb prints the number of the display that it has taken.
    command = [program("webkit", "Xvfb"), "-displayfd", "1", "-screen", "0", "1600x1400x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as screen:
        try:
            display = {"DISPLAY": f":{screen.stdout.readline().strip()}", "GDK_BACKEND": "x11"}
            service = webdriver.WebKitGTKService(path, env=os.environ | display)
            with webdriver.WebKitGTK(options, service) as driver:
                yield driver
        finally:
            screen.terminate()


#: What a page gets of an iPad's screen, under Safari's bars.
SIZES = {"upright": (820, 1106), "sideways": (1180, 746), "laptop": (1440, 900)}
LISTEN = """
    window.problems = [];
    addEventListener("error", (event) => problems.push(event.message));
    addEventListener("unhandledrejection", (event) => problems.push(`${event.reason}`));
    console.error = (...parts) => problems.push(parts.join(" "));"""
#: Of what a selector names, all that sticks out of the window, or is cut off by its own box.
TOO_WIDE = """
    return [...document.querySelectorAll(arguments[0])]
        .filter((e) => e.getBoundingClientRect().right > innerWidth + 1
            || e.scrollWidth > e.clientWidth + 1)
        .map((e) => `${e.className || e.tagName}: ${e.scrollWidth} in ${e.clientWidth}`);"""


class Page:
    """Real clicks and key presses, each of which waits for its element."""

    def __init__(self, driver, screenshots):
        self.driver, self.run, self.screenshots = driver, driver.execute_script, screenshots

    def until(self, holds, what=""):
        seconds = jupyterlab.TIMEOUT_MS / 1000
        wait = WebDriverWait(self.driver, seconds, 0.1, [StaleElementReferenceException])
        return wait.until(lambda _: holds(), what)

    def find(self, selector, text=""):
        """The first that is shown, and holds the text."""
        script = """return [...document.querySelectorAll(arguments[0])]
            .filter((e) => e.checkVisibility({visibilityProperty: true}))
            .find((e) => e.textContent.includes(arguments[1]))"""
        return self.until(lambda: self.run(script, selector, text), f"{selector} {text}")

    def click(self, selector, text=""):
        self._click(self.find(f":is({selector}):not(:disabled)", text), "() => [0.5, 0.5]")

    def click_cell(self, era, name):
        x, y = ord(name[0]) - ord("A") + 0.5, int(name[1:]) - 0.5
        share = f"({{viewBox: {{baseVal: b}}}}) => [({x} - b.x) / b.width, ({y} - b.y) / b.height]"
        self._click(self.find(f'[data-era="{era}"] .kh-map'), share)

    def _click(self, element, share):
        """`share` is a script: how far across and down the element the point lies."""
        script = f"""
            const [e] = arguments, [across, down] = ({share})(e);
            e.scrollIntoView({{block: "center", behavior: "instant"}});
            const box = e.getBoundingClientRect();
            const [x, y] = [box.x + across * box.width, box.y + down * box.height];
            return e.contains(document.elementFromPoint(x, y)) && [x, y].map(Math.round);"""
        points = [None]

        def at_rest():
            points.append(self.run(script, element))
            return points[-1] == points[-2] and points[-1]

        point = self.until(at_rest, "It is not where its box says, or something lies over it.")
        actions = ActionBuilder(self.driver, PointerInput("mouse", "mouse"), duration=0)
        actions.pointer_action.move_to_location(*point).click()
        actions.perform()

    def press(self, key):
        self.click(f'[data-key="{key}"]')

    def type(self, *keys):
        ActionChains(self.driver).send_keys(*keys).perform()

    def after(self, moves):
        self.find(f'.timesim[data-played="{moves}"]')

    def resize(self, size):
        """To a size of the page, without the browser's own bars."""
        for _ in range(2):
            window, inner = (
                self.driver.get_window_size(),
                self.run("return [innerWidth, innerHeight]"),
            )
            width, height = (
                a - b + c
                for a, b, c in zip(
                    SIZES[size], inner, (window["width"], window["height"]), strict=True
                )
            )
            self.driver.set_window_size(width, height)
        self.until(lambda: self.run("return innerWidth") == SIZES[size][0])

    def fits(self, name, selector):
        """At each size nothing is too wide, and a screenshot is kept. It ends upright."""
        for size in reversed(SIZES):
            self.resize(size)
            self.driver.execute_async_script("setTimeout(arguments[0], 1200)")  # for animations
            self.run("arguments[0].scrollIntoView({behavior: 'instant'})", self.find(selector))
            self.driver.save_screenshot(self.screenshots / f"{name}-{size}.png")
            assert self.run(TOO_WIDE, f"html, {selector}") == [], size
