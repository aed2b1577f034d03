"""The player in Chromium: on a saved page, and on every page of the built site."""

import json
from pathlib import Path

import pandas as pd
import pytest

import mlcourse as ml
from tests.widgets.hands import caption, picture, press

ROOT = Path(__file__).parents[2]
STEPPER_COUNTS = {
    path.relative_to(ROOT).with_suffix(".html").as_posix(): count
    for path in sorted(ROOT.glob("book/**/*.ipynb"))
    if ".ipynb_checkpoints" not in path.parts
    and (
        count := sum(
            "<Stepper" in "".join(output.get("data", {}).get("text/plain", ""))
            for cell in json.loads(path.read_text(encoding="utf-8"))["cells"]
            for output in cell.get("outputs", [])
        )
    )
}


@pytest.fixture
def visit(browser):
    """Open a file in a new page; a script's error fails the test."""
    contexts, errors = [], []

    def visit(path, **options):
        contexts.append(browser.new_context(**{"reduced_motion": "reduce", **options}))
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: errors.append(error))
        page.on("console", lambda message: message.type == "error" and errors.append(message.text))
        page.goto(path.as_uri())
        return page

    yield visit
    for context in contexts:
        context.close()
    assert not errors


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    stepper = ml.widgets.kmeans_stepper(ml.datasets.make_shape("blobs")[0], 4, start="random")
    path = tmp_path_factory.mktemp("player") / "kmeans.html"
    stepper.to_html(path)
    return path, stepper.scene


def test_buttons_slider_and_keys_move_through_the_captions(visit, saved):
    path, scene = saved
    page = visit(path)
    first = picture(page)
    for action, step in [
        (lambda: press(page, "Next"), 1),
        (lambda: page.keyboard.press("ArrowRight"), 2),
        (lambda: page.keyboard.press("ArrowLeft"), 1),
        (lambda: page.get_by_label("Step", exact=True).fill("4"), 4),
        (lambda: page.keyboard.press("ArrowRight"), 5),
        (lambda: press(page, "Back"), 4),
        (lambda: press(page, "Reset"), 0),
    ]:
        action()
        assert caption(page) == scene.captions[step]
        assert (picture(page) == first) == (step == 0)


def test_play_runs_to_the_end_and_stops(visit, saved):
    path, scene = saved
    page = visit(path)
    page.clock.install()
    press(page, "Play")
    assert page.get_by_role("button", name="Pause").is_visible()
    page.clock.run_for(60_000)
    assert caption(page) == scene.captions[-1]
    assert page.get_by_role("button", name="Play").is_visible()


@pytest.mark.parametrize(("motion", "moves"), [("reduce", False), ("no-preference", True)])
def test_marks_glide_unless_motion_is_reduced(visit, saved, motion, moves):
    page = visit(saved[0], reduced_motion=motion)
    picture(page)
    page.clock.install(time=0)
    page.clock.pause_at(10**6)
    page.get_by_label("Step", exact=True).fill("2")
    at_once = picture(page)
    page.clock.run_for(1000)
    assert (picture(page) != at_once) == moves


def test_it_follows_the_theme_and_prints_its_still_frame(visit, saved):
    path, scene = saved
    page = visit(path, color_scheme="dark")
    paper = "getComputedStyle(document.querySelector('.mlcourse-stepper')).backgroundColor"
    assert page.evaluate(paper) == "rgb(24, 29, 37)"
    page.evaluate("document.documentElement.dataset.theme = 'light'")
    assert page.evaluate(paper) == "rgb(255, 255, 255)"
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    assert caption(page) == scene.captions[scene.still]


def test_without_scripts_the_captions_show(visit, saved):
    path, scene = saved
    page = visit(path, java_script_enabled=False)
    assert page.locator(".mlcourse-stepper li").all_text_contents() == list(scene.captions)


def test_labels_stay_text_and_a_point_names_its_row(visit, tmp_path):
    label = "</script><b>$x^ <!--"
    X = pd.DataFrame({label: [0, 1, 8, 9], "y": [0, 1, 0, 1]}, index=[label, "b", "c", "d"])
    ml.widgets.kmeans_stepper(X, 2).to_html(tmp_path / "page.html")
    page = visit(tmp_path / "page.html")
    picture(page)
    assert page.locator("svg text", has_text=label).count() == 1
    dots = page.locator(".mls-canvas svg svg g path").first.bounding_box()
    page.mouse.move(dots["x"], dots["y"] + dots["height"])
    assert page.locator(".mls-tip").first.text_content() == label
    assert page.locator("b").count() == 0


def test_a_run_that_is_refused_shows_why(visit, tmp_path):
    ml.widgets.kmeans_stepper([0, 0, 1, 1], 2).to_html(tmp_path / "page.html")
    page = visit(tmp_path / "page.html")
    page.get_by_label("k", exact=True).select_option(label="3")
    assert "distinct rows" in page.get_by_role("alert").text_content()


@pytest.mark.parametrize(("name", "count"), STEPPER_COUNTS.items())
def test_every_stepper_on_the_site_answers_to_touch_keys_and_controls(visit, site, name, count):
    page = visit(site / name, viewport={"width": 360, "height": 740}, has_touch=True)
    roots = page.locator(".mlcourse-stepper").all()
    assert len(roots) == count
    for root in roots:
        start = picture(root), caption(root)
        assert root.locator("input[type=range]").first.get_attribute("aria-label") == "Step"
        assert root.evaluate("root => root.scrollWidth <= root.clientWidth")
        press(root, "Next", "tap")
        assert picture(root) != start[0] and caption(root) != start[1]
        root.press("ArrowLeft")
        assert caption(root) == start[1] and name in page.url
        assert root.evaluate(UNCHANGED_BY) == []


# Tries each option of each control at three frames, and lists the controls that change nothing.
UNCHANGED_BY = """root => {
  const [step, ...controls] = root.querySelectorAll("input[type=range], select");
  const set = (input, value) => { input.value = value; input.dispatchEvent(new Event("input")); };
  const run = () => [0, 1, step.max].map(t => {
    set(step, t);
    return root.textContent + [...root.querySelectorAll("path")].map(p => p.getAttribute("d"));
  }).join();
  return controls.filter(control => {
    const [first, seen] = [control.value, new Set()];
    const readout = control.nextElementSibling;
    readout?.remove();
    for (let i = 0; i < (control.length ?? +control.max + 1); i++) {
      set(control, i);
      seen.add(run());
    }
    set(control, first);
    return seen.size < 2;
  }).map(control => control.ariaLabel);
}"""
