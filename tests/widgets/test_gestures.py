"""A drag sets what it seems to set, and a finger that scrolls sets nothing."""

import re

import pytest
from playwright.sync_api import expect

import mlcourse as ml
from scripts.chromium import settle
from tests.widgets.examples import DRAGGABLE, HYPERBOLA
from tests.widgets.hands import (
    PHONE,
    caption,
    centre,
    handle,
    opened,
    press,
    settled,
    stroke,
    touch,
    write_page,
)

MAKERS = {name: make for name, (make, _) in DRAGGABLE.items()}
MAKERS["hyperbola"] = lambda: ml.widgets.newton_stepper(HYPERBOLA, 1.5)
BIRDS = ml.datasets.load_penguins().dropna().select_dtypes("number").iloc[::4, :2]
MAKERS["named"] = lambda: ml.widgets.kmeans_stepper({"a": BIRDS.rename(str), "b": -BIRDS}, 3)
LONG_PAGE = '<div style="margin: 200vh 0">{}</div>'
VIEW = "document.querySelector('.mlcourse-stepper').stepper.describe()"


@pytest.fixture
def address(tmp_path):
    return lambda name: write_page(tmp_path / "a.html", MAKERS[name](), around=LONG_PAGE).as_uri()


def start_of(page):
    return float(re.search(r"hand.start=([^&]+)", page.evaluate(VIEW))[1])


@pytest.mark.parametrize(("name", "start"), [("hyperbola", 1.5), ("newton", 47)])
def test_from_any_frame_a_short_drag_moves_the_start_a_little(browser, address, name, start):
    with opened(browser, address(name)) as page:
        slider = page.get_by_label("Step", exact=True)
        for step in ("0", "1", "3", slider.get_attribute("max")):
            press(page, "Reset")
            slider.fill(step)
            settle(page)
            stroke(page, centre(handle(page, "Start")), (-5, 0))
            assert 0.9 * start < start_of(page) < start, step


def test_a_drag_shows_the_value_that_it_sets_and_any_wait_beside_the_hand(browser, address):
    with opened(browser, address("hyperbola")) as page:
        page.evaluate("void (mlcoursePython.warm = (status) => status.append('Loading'))")
        x, y = centre(handle(page, "Start"))
        page.mouse.move(x, y)
        page.mouse.down()
        page.mouse.move(x - 150, y)
        written = page.locator(".mls-value").first.text_content()
        wait = page.get_by_text("Loading").bounding_box()
        assert wait["x"] < x - 150 < wait["x"] + wait["width"] and 0 < y - wait["y"] < 80
        page.mouse.up()
        settled(page)
        assert float(written.replace("−", "-")) == start_of(page) < 0
        expect(page.locator(".mls-value").first).to_be_hidden()


def test_while_a_question_is_open_the_axes_do_not_answer_it(browser, address):
    def ticks():
        return page.locator(".mls-panel").first.locator(".mls-tick").all_text_contents()

    with opened(browser, address("hyperbola")) as page:
        press(page, "Predict")
        for _ in range(3):
            asked = ticks()
            press(page, "Next")
            answered = ticks()
            press(page, "Next")
            assert asked != answered == ticks()


@pytest.mark.parametrize(
    ("name", "target"),
    [
        ("projection", ".mls-small"),
        ("kmeans", ".mls-large"),
        ("dbscan", ".mls-slider input"),
        ("dbscan", ".mls-scrub input"),
    ],
)
def test_a_swipe_scrolls_and_changes_nothing_but_a_sideways_drag_does(
    browser, address, name, target
):
    with opened(browser, address(name), **PHONE) as page:
        part = page.locator(target).first
        for by in [(0, -160), (50, 160)]:
            x, y = centre(part)
            before = page.evaluate("scrollY")
            touch(page, (x + 4, y), by)
            page.wait_for_function(f"Math.abs(scrollY - {before}) > 60")
            settled(page)
            assert page.evaluate(VIEW) == "" and not page.evaluate("asked.length")
            page.reload()  # to stop the page from coasting
        touch(page, centre(part), (45, 10))
        settled(page)
        assert page.evaluate(VIEW)


def test_on_a_phone_a_tap_sets_a_slider_and_the_step_is_numbered(browser, address):
    with opened(browser, address("dbscan"), **PHONE) as page:
        slider = page.get_by_label("Step", exact=True)
        slider.tap()
        assert int(slider.input_value()) > 0
        expect(page.locator(".mls-count")).to_be_in_viewport()
        expect(page.locator(".mls-count")).to_contain_text(f"{slider.input_value()} /")


@pytest.mark.parametrize("width", [390, 760])
def test_the_plot_stays_where_it_is_while_it_is_painted(browser, address, width):
    with opened(browser, address("named"), viewport={"width": width, "height": 900}) as page:
        press(page, "Paint")
        plot = page.locator(".mls-surface").first
        x, y = centre(plot)
        before = plot.bounding_box(), caption(page)
        stroke(page, (x, y), (10, 0))
        settle(page)
        assert plot.bounding_box() == pytest.approx(before[0], abs=1) and caption(page) != before[1]
        expect(page.get_by_label("Find")).to_be_visible()
