"""Step, drag and solve an exercise in Firefox, and in WebKit, which is Safari's engine."""

import os
import shutil
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest
from selenium import webdriver
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.wait import WebDriverWait

from tests.hands_on.sample import CHAPTER

PATIENCE = 120  # seconds
SIZE = 1280, 1400  # the whole page, so that nothing scrolls under the pointer


def program(*names):
    return next(filter(None, map(shutil.which, names)), None) or pytest.skip(f"needs {names[0]}")


@contextmanager
def firefox():
    options = webdriver.FirefoxOptions()
    options.binary_location = program("firefox-esr", "firefox")
    options.add_argument("-headless")
    with webdriver.Firefox(options, webdriver.FirefoxService(program("geckodriver"))) as driver:
        yield driver


@contextmanager
def webkit():
    """It has no headless mode, so it gets a screen of its own."""
    webkit_driver = program("WebKitWebDriver")
    options = webdriver.WebKitGTKOptions()
    options.binary_location = str(next(Path("/usr/lib").glob("*/webkit2gtk-*/MiniBrowser")))
    options.add_argument("--automation")
    command = [program("Xvfb"), "-displayfd", "1", "-screen", "0", "{}x{}x24".format(*SIZE)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as screen:
        try:
            display = f":{screen.stdout.readline().strip()}"
            env = os.environ | {"DISPLAY": display, "WEBKIT_DISABLE_COMPOSITING_MODE": "1"}
            service = webdriver.WebKitGTKService(webkit_driver, env=env)
            with webdriver.WebKitGTK(options, service) as driver:
                yield driver
        finally:
            screen.terminate()


@pytest.mark.parametrize("browser_of", [firefox, webkit])
def test_a_reader_can_step_drag_and_solve(host, browser_of):
    with browser_of() as driver:

        def until(condition):
            return WebDriverWait(driver, PATIENCE, 0.05).until(lambda _: condition())

        def find(selector):
            return until(lambda: driver.find_element("css selector", selector))

        def text(selector):
            return find(selector).get_property("textContent")

        def in_view(selector):
            element = find(selector)
            script = "arguments[0].scrollIntoView({block: 'center', behavior: 'instant'})"
            driver.execute_script(script, element)
            return element

        driver.set_window_size(*SIZE)
        driver.get(host.address + CHAPTER)
        caption = ".mlcourse-stepper [aria-live]"
        opening = until(lambda: text(caption))
        in_view(".mls-next").click()
        until(lambda: text(caption) != opening)

        handle = in_view(".mlcourse-handle")
        ActionChains(driver).drag_and_drop_by_offset(handle, 60, 40).perform()
        until(lambda: "k-means stops" in text(caption))
        assert "by hand" in [o.text for o in driver.find_elements("css selector", "option:checked")]

        in_view(".mlcourse-exercise")
        find(".cm-content").click()
        keys = ActionChains(driver).key_down(Keys.CONTROL).send_keys("a").key_up(Keys.CONTROL)
        keys.send_keys("sigmoid = lambda z: 1 / (1 + np.exp(-z))").perform()
        in_view("button[name=run]").click()
        assert until(lambda: text(".exercise-verdict")).startswith("✓")
        find(".exercise-picture svg")
