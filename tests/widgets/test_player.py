"""The player in Chromium: on a saved page, and on every page of the built site."""

from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import nbformat
import pandas as pd
import pytest

import mlcourse as ml
from scripts.contents import ROOT, pages
from tests.browser import PHONE
from tests.browser import visit as watched
from tests.widgets.hands import caption, opened, picture, press, write_page

PAGES = [
    f"{page}.html"
    for page in pages()
    if (path := ROOT / f"{page}.ipynb").exists() and "<Stepper" in path.read_text(encoding="utf-8")
]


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
    page.evaluate("dispatchEvent(new Event('afterprint'))")
    assert caption(page) == scene.captions[0] and page.url == path.as_uri()
    page.evaluate("document.documentElement.dataset.theme = 'dark'")
    page.emulate_media(media="print")
    assert page.evaluate(paper) == "rgb(255, 255, 255)"


def test_a_saved_page_opens_at_the_frame_on_show(visit, tmp_path):
    stepper = ml.widgets.dbscan_stepper(ml.datasets.make_shape("blobs", 100)[0], 0.5, 4)
    stepper.controls["min_points"].value = "7"
    stepper.step = 3
    stepper.to_html(tmp_path / "page.html")
    page = visit(tmp_path / "page.html")
    assert caption(page) == stepper.scene.captions[3]
    assert page.get_by_label("min_points").get_attribute("aria-valuetext") == "7"


@pytest.fixture
def served(tmp_path):
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        Thread(target=server.serve_forever).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.mark.parametrize("where", ["disk", "server"])
def test_after_back_each_menu_names_the_run_on_show(browser, tmp_path, served, where):
    matrices = {"symmetric": [[5, 2], [2, 5]], "rotation": [[0, -1], [1, 0]]}
    steppers = [ml.widgets.eigen_stepper(matrices) for _ in range(2)]
    write_page(tmp_path / "page.html", *steppers, around='{}<a href="other.html">On</a>')
    (tmp_path / "other.html").write_text('<link rel="icon" href="data:,">Another page')
    with opened(browser, f"{served if where == 'server' else tmp_path.as_uri()}/page.html") as page:
        roots = page.locator(".mlcourse-stepper").all()
        for root in roots:
            root.get_by_label("Matrix").select_option(label="rotation")
        page.wait_for_url("**#stepper=2*")
        page.get_by_role("link").click()
        page.wait_for_url("**/other.html")
        page.go_back()
        names = [root.locator(":checked").text_content() for root in roots]
        assert names[1] == "rotation"
        for root, name in zip(roots, names, strict=True):
            assert ("Ax = (0, 1)" in caption(root)) == (name == "rotation")


@pytest.mark.parametrize(
    ("sought", "found"), [("40", "#40 art"), ("mel 58", "MELANOMA 58"), ("quebec", "Québec")]
)
def test_a_point_is_found_by_its_name_and_stays_named(visit, tmp_path, sought, found):
    names = ["#402 music", "#40 art", "MELANOMA 5", "MELANOMA 58", "Québec"]
    X = pd.DataFrame({"x": [0, 1, 8, 9, 4], "y": [0, 1, 0, 1, 5]}, index=names)
    ml.widgets.kmeans_stepper(X, 2).to_html(tmp_path / "page.html")
    page = visit(tmp_path / "page.html")
    picture(page)
    page.get_by_label("Find").fill(sought)
    press(page, "Next")
    assert page.locator(".mls-tip:visible").text_content() == found


def test_on_a_small_phone_sliders_keep_their_width_and_next_stays_in_view(visit, tmp_path):
    people = ml.datasets.load_bdims()
    ml.widgets.odds_stepper(people[["height"]], people["sex"]).to_html(tmp_path / "page.html")
    page = visit(tmp_path / "page.html", viewport={"width": 320, "height": 640})
    sliders = page.locator(".mls-choices input[type=range]").all()
    assert min(slider.bounding_box()["width"] for slider in sliders) > 120
    page.locator(".mls-plot").last.scroll_into_view_if_needed()
    assert page.evaluate("scrollY") > 200
    assert 0 <= page.get_by_role("button", name="Next").bounding_box()["y"] < 20
    assert 0 <= page.locator(".mls-caption").bounding_box()["y"] < 80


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


@pytest.fixture(scope="module")
def phone(browser):
    """One tab for all pages, since a new one must compile MathJax again."""
    options = {"viewport": PHONE, "has_touch": True, "reduced_motion": "reduce"}
    with watched(browser, "about:blank", **options) as tab:
        yield tab


@pytest.mark.parametrize("name", PAGES)
def test_every_stepper_on_the_site_answers_to_touch_keys_and_controls(phone, site, name):
    page, faults = phone
    faults.clear()
    page.goto((site / name).as_uri())
    cells = nbformat.read((ROOT / name).with_suffix(".ipynb"), as_version=4).cells
    shown = [cell for cell in cells if "<Stepper" in str(cell.get("outputs"))]
    roots = page.locator(".mlcourse-stepper").all()
    assert len(roots) == sum("attempt(" not in cell.source for cell in shown)  # those await Run
    for root in roots:
        start = picture(root), caption(root)
        assert root.locator("input[type=range]").first.get_attribute("aria-label") == "Step"
        assert root.evaluate("root => root.scrollWidth <= root.clientWidth")
        assert root.evaluate(CROWDED) == []
        press(root, "Next", "tap")
        assert picture(root) != start[0] and caption(root) != start[1]
        root.press("ArrowLeft")
        assert caption(root) == start[1] and name in page.url
        assert root.evaluate(UNCHANGED_BY) == []
        root.evaluate("root => root.scrollIntoView({block: 'end', behavior: 'instant'})")
        header = page.locator(".bd-header-article").bounding_box()
        assert root.locator(".mls-bar").bounding_box()["y"] >= header["height"]
        main = root.locator(".mls-panel:first-child:not(.mls-minor) .mls-plot").all()
        assert all(plot.bounding_box()["height"] > 200 for plot in main), "the picture is squat"
    assert faults == []


# Lists the names up the side of a plot that are closer to the next than their type is high.
CROWDED = """root => [...root.querySelectorAll(".mls-tick[text-anchor=end]")].filter((tick) => {
  const gap = Math.abs(tick.getAttribute("y") - (tick.nextSibling?.getAttribute("y") ?? Infinity));
  return gap < parseFloat(getComputedStyle(tick).fontSize);
}).map((tick) => tick.textContent)"""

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
