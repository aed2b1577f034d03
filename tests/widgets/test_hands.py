"""Handles, tools and free controls in Chromium, with this process as the page's Python."""

import re

import numpy as np
import pytest
from playwright.sync_api import expect

import mlcourse as ml
from mlcourse.widgets.scene import Axis, Panel, Scene
from mlcourse.widgets.stepper import Stepper
from scripts.chromium import settle
from tests.widgets.examples import DRAGGABLE
from tests.widgets.hands import (
    PHONE,
    caption,
    centre,
    drag,
    handle,
    opened,
    picture,
    press,
    settled,
    stroke,
    write_page,
)


@pytest.fixture(scope="module")
def pages(tmp_path_factory):
    folder = tmp_path_factory.mktemp("hands")
    return {
        name: write_page(folder / f"{name}.html", make()).as_uri()
        for name, (make, _) in DRAGGABLE.items()
    }


def chosen(page, label):
    return page.get_by_label(label, exact=True).locator(":checked").text_content()


def hold_answers(page):
    page.evaluate("void (window.gate = new Promise((open) => (window.release = open)))")


@pytest.mark.parametrize("name", [name for name, (_, handles) in DRAGGABLE.items() if handles])
def test_every_handle_moves_by_mouse_touch_and_keys_and_reset_undoes_it(browser, pages, name):
    for options, ways in [({}, ["mouse", "keys"]), (PHONE, ["touch"])]:
        with opened(browser, pages[name], **options) as page:
            book = caption(page), picture(page)
            for label, how in [(label, how) for label in DRAGGABLE[name][1] for how in ways]:
                drag(page, handle(page, label), (25, -35), how)
                assert page.evaluate("asked.at(-1).move.name") == label
                assert caption(page) != book[0] and picture(page) != book[1], (label, how)
                assert not page.get_by_role("alert").count()
                press(page, "Reset")
                settle(page)  # other ticks resize the plot, which is redrawn in the next frame
                assert (caption(page), picture(page)) == book


@pytest.mark.parametrize("how", ["mouse", "touch", "keys"])
def test_a_stroke_paints_points_and_another_erases_them(browser, pages, how):
    def points():
        page.get_by_label("Step", exact=True).fill("0")
        return int(caption(page).split()[2])

    with opened(browser, pages["dbscan"], **PHONE if how == "touch" else {}) as page:
        counts = []
        for tool in ("Paint", "Erase"):
            press(page, tool)
            if how == "keys":
                handle(page, tool).press("Enter")
                settled(page)
            else:
                stroke(page, centre(page.locator(".mls-surface").first), (20, 0), how)
            counts.append(points())
        assert counts[0] > counts[1] == 100


def test_a_moving_handle_shows_the_end_and_stale_moves_are_dropped(browser, pages):
    with opened(browser, pages["kmeans"]) as page:
        knob = handle(page, "Starting centroid")
        x, y = centre(knob)
        hold_answers(page)
        page.mouse.move(x, y)
        page.mouse.down()
        page.mouse.move(x + 10, y + 20, steps=20)
        assert centre(knob) == pytest.approx((x + 10, y + 20), abs=1)
        page.evaluate("release()")
        settled(page)
        assert page.evaluate("asked.length") == 2
        assert "k-means stops" in caption(page) and chosen(page, "Start") == "by hand"


def test_stored_runs_play_while_python_loads_and_its_late_answer_is_ignored(browser, pages):
    with opened(browser, pages["kmeans"]) as page:
        hold_answers(page)
        page.get_by_label("k", exact=True).select_option(label="9")
        press(page, "Next")
        assert caption(page).startswith("Assign")
        page.get_by_label("k", exact=True).select_option(label="3")
        page.evaluate("release()")
        page.get_by_label("Start", exact=True).select_option(label="random")
        page.evaluate("pythonAnswer(JSON.stringify(asked[0]))")  # by now the first is back too
        assert caption(page).startswith("Start with 3") and chosen(page, "k") == "3"
        page.get_by_label("k", exact=True).select_option(label="9")
        settled(page)
        assert caption(page).startswith("Start with 9")


def test_a_phone_shows_the_wait_for_python_beside_whichever_panel_is_dragged(browser, pages):
    with opened(browser, pages["logistic"], **PHONE) as page:
        page.evaluate("void (mlcoursePython.warm = (status) => status.append('Loading'))")
        last = page.locator(".mlcourse-handle").last
        last.evaluate("knob => document.body.style.paddingBottom = '100vh'")
        drag(page, last, (10, 0), "touch")
        expect(page.get_by_text("Loading")).to_be_in_viewport(ratio=0.9)
        expect(page.locator(".mls-heading")).not_to_be_in_viewport()


def test_when_python_is_lost_the_controls_go_back_to_the_run_on_show(browser, pages):
    with opened(browser, pages["kmeans"]) as page:
        page.evaluate("void (mlcoursePython.ask = async () => { throw new Error('Stopped.') })")
        page.get_by_label("k", exact=True).select_option(label="9")
        assert page.get_by_role("alert").text_content() == "Stopped."
        assert chosen(page, "k") == "4" and caption(page).startswith("Start with 4")


def test_without_python_only_stored_runs_are_offered_and_a_line_says_why(browser, pages):
    with opened(browser, pages["kmeans"] + "#stepper=1&k=9&hand.start=;0,0", python=False) as page:
        options = page.get_by_label("k", exact=True).locator("option").all_text_contents()
        assert options == ["3", "4", "5"] and caption(page).startswith("Start with 4")
        assert not page.locator(".mlcourse-handle").count()
        assert "make serve" in page.locator(".mls-hint").text_content()


def test_a_link_opens_the_dragged_run_at_its_frame_and_fills_no_history(browser, pages):
    with opened(browser, pages["newton"]) as page:
        length = page.evaluate("history.length")
        drag(page, handle(page, "Start"), (-60, 0))
        page.get_by_label("Method", exact=True).select_option(label="damped Newton")
        settled(page)
        page.get_by_label("Step", exact=True).fill("2")
        page.wait_for_url("**#*&step=2")
        assert page.evaluate("history.length") == length
        link, shown = page.url, caption(page)
    with opened(browser, link) as page:
        settled(page)
        assert caption(page) == shown
        assert (chosen(page, "Start"), chosen(page, "Method")) == ("by hand", "damped Newton")


def test_a_link_to_painted_points_is_short_plain_and_opens_the_same_run(browser, pages):
    with opened(browser, pages["kmeans"]) as page:
        x, y = centre(page.locator(".mls-surface").first)
        for tool, start, by in [
            ("Paint", (x - 150, y), (300, 0)),
            ("Erase", (x + 90, y), (0, 120)),
        ]:
            press(page, tool)
            stroke(page, start, by)
        press(page, "Back")
        step = page.get_by_label("Step", exact=True).input_value()
        page.wait_for_url(f"**#*erased=*&step={step}")
        link, shown = page.url, (caption(page), picture(page))
    assert re.fullmatch(r"[\w=&.,;-]{300,1200}", link.partition("#")[2])
    with opened(browser, link) as page:
        settled(page)
        settle(page)
        assert (caption(page), picture(page)) == shown


def test_a_link_goes_to_its_stepper_but_back_goes_to_where_the_reader_was(browser, tmp_path):
    around = '{}<p style="margin: 200vh 0"><a href="#end">On</a></p><p id="end">End</p>'
    path = write_page(tmp_path / "page.html", DRAGGABLE["newton"][0](), around=around)
    with opened(browser, path.as_uri()) as page:
        press(page, "Next")
        page.wait_for_url("**#stepper=1&step=1")
        page.get_by_role("link").click()
        page.wait_for_url("**#end")
        page.evaluate("""() => new Promise((done) => {
          addEventListener("hashchange", () => location.hash === "#end" || done());
          history.back();
        })""")
        expect(page.get_by_role("link")).to_be_in_viewport()
        page.evaluate("location.hash = 'stepper=1&step=2'")
        expect(page.locator(".mls-caption")).to_be_in_viewport()


@pytest.mark.parametrize(
    "fragment",
    ["f=__import__('os').getcwd()", "hand.start=;1,2;3", "hand.start=x&step=x", "hand.start=1,2"],
)
def test_a_bad_link_gets_a_sentence_and_reset_mends_it(browser, pages, fragment):
    with opened(browser, pages["newton"]) as page:
        page.goto(f"{pages['newton']}#stepper=1&{fragment}")
        assert re.search("cannot be|must be", page.get_by_role("alert").text_content())
        press(page, "Reset")
        assert caption(page).startswith("At x₀ = 47") and page.locator(".mls-caption").is_visible()


def test_typed_formulas_are_minimised(browser, pages):
    with opened(browser, pages["newton"]) as page:
        for label, text in {"f": "(x - 2)^2", "f′": "2*(x - 2)", "f″": "2"}.items():
            page.get_by_label(label, exact=True).fill(text)
            page.keyboard.press("Enter")
            settled(page)
            assert page.locator(".mls-remark").is_visible() == (label != "f″")
        assert "lowest at x₁ = 2." in caption(page)


def test_predict_holds_back_the_jump_and_the_ending_until_next(browser, tmp_path):
    f = ml.Objective(lambda x: np.log(np.cosh(x)), np.tanh, lambda x: np.cosh(x) ** -2)
    address = write_page(tmp_path / "page.html", ml.widgets.newton_stepper(f, 1.2)).as_uri()
    with opened(browser, address) as page:
        told, drawn = caption(page), picture(page)
        press(page, "Predict")
        assert "x₁" in told and "x₁" not in caption(page) and len(picture(page)) < len(drawn)
        assert not page.get_by_text("No minimum is found").is_visible()
        press(page, "Next")
        assert (caption(page), picture(page)) == (told, drawn)
        while page.evaluate("document.querySelector('.mlcourse-stepper').stepper.next()"):
            pass
        assert page.get_by_text("No minimum is found").is_visible()


def test_a_drag_gives_nothing_away_while_the_room_predicts(browser, pages):
    with opened(browser, pages["newton"]) as page:
        press(page, "Predict")
        asked, drawn = caption(page), picture(page)
        x, y = centre(handle(page, "Start"))
        page.mouse.move(x, y)
        page.mouse.down()
        page.mouse.move(x - 60, y)
        settled(page)
        assert (caption(page), picture(page)) == (asked, drawn)
        page.mouse.up()
        settled(page)
        assert caption(page) != asked
        assert caption(page).startswith("At x₀") and caption(page).endswith("?")


def test_the_hint_speaks_of_the_tool_in_hand(browser, pages):
    with opened(browser, pages["kmeans"]) as page:
        hint = page.locator(".mls-hint")
        rings = hint.text_content()
        for way_back in ("Move", "Reset"):
            press(page, "Erase")
            assert hint.text_content().startswith("Erase:")
            press(page, way_back)
            assert hint.text_content() == rings


def test_a_picture_with_one_frame_and_no_controls_has_no_buttons_to_step_it(browser, tmp_path):
    panel = Panel("Still", Axis("x", 0, 1), Axis("y", 0, 1), [])
    scenes = [Scene([panel], captions, captions) for captions in (["one"], ["one", "two"])]
    steppers = [Stepper("", lambda scene=scene: scene) for scene in scenes]
    with opened(browser, write_page(tmp_path / "page.html", *steppers).as_uri()) as page:
        bars = page.locator(".mls-bar").all()
        assert [bar.is_visible() for bar in bars] == [False, True]


SMALLEST_TYPE = """() => Math.min(...[...document.querySelectorAll(".mlcourse-stepper *")]
  .filter((node) => node.checkVisibility() && [...node.childNodes].some((c) => c.data?.trim()))
  .map((node) => parseFloat(getComputedStyle(node).fontSize)))"""


def test_full_screen_fills_a_projector_with_large_type(browser, pages):
    with opened(browser, pages["kmeans"], viewport={"width": 1920, "height": 1080}) as page:
        press(page, "Full screen")
        page.wait_for_function(f"({SMALLEST_TYPE})() >= 24")
        root = page.locator(".mlcourse-stepper")
        assert root.evaluate("root => [root.scrollWidth, root.scrollHeight]") == [1920, 1080]
        press(page, "Exit full screen")
        assert root.bounding_box()["width"] < 900


def test_a_handle_stays_under_the_pointer_on_a_scaled_slide(browser, tmp_path):
    slide = '<div class="mlcourse-stage" style="width: 1700px; height: 820px; scale: 0.5; '
    slide += 'transform-origin: 0 0">{}</div>'
    path = write_page(tmp_path / "slide.html", DRAGGABLE["logistic"][0](), around=slide)
    with opened(browser, path.as_uri()) as page:
        knob = handle(page, "Start")
        x, y = centre(knob)
        stroke(page, (x, y), (-40, 30))
        assert centre(knob) == pytest.approx((x - 40, y + 30), abs=2)
        assert page.url == path.as_uri() and page.evaluate(SMALLEST_TYPE) >= 24
