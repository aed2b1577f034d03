"""What a reader has done to a stepper outlasts a reload, and travels in a link."""

import pytest
from playwright.sync_api import expect

from mlcourse.widgets.encoding import playable
from tests.hands_on.hosting import hosted
from tests.widgets.examples import DRAGGABLE
from tests.widgets.hands import caption, drag, handle, opened, press, settled, write_page


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    steppers = DRAGGABLE["newton"][0](), DRAGGABLE["kmeans"][0]()
    around = '{}<a href="#end">On</a><p id="end"></p>'
    path = tmp_path_factory.mktemp("links") / "page.html"
    write_page(path, *steppers, around=around)
    with hosted(path.parent) as host:  # as the site must be, for anything to be dragged
        yield host.address + path.name


def test_work_outlasts_another_stepper_a_link_to_a_section_and_a_reload(browser, address):
    with opened(browser, address) as page:
        newton, kmeans = page.locator(".mlcourse-stepper").all()
        book = caption(newton)
        newton.get_by_label("f", exact=True).fill("x^4 - 3*log(x) + 1")
        page.keyboard.press("Enter")
        drag(page, handle(newton, "Start"), (-60, 0))
        drag(page, handle(kmeans, "Starting centroid"), (30, 30))
        page.get_by_role("link").click()
        work = caption(newton), caption(kmeans)
        page.reload()
        settled(page)
        assert (caption(newton), caption(kmeans)) == work
        press(newton, "Reset")
        page.reload()
        assert caption(newton) == book


def test_a_copied_link_opens_that_run_and_no_cut_of_it_opens_another(browser, address):
    with opened(browser, address, permissions=["clipboard-read", "clipboard-write"]) as page:
        newton, kmeans = page.locator(".mlcourse-stepper").all()
        book = caption(kmeans)
        drag(page, handle(kmeans, "Starting centroid"), (30, 30))
        press(newton, "Next")
        press(kmeans, "Copy link")
        expect(kmeans.get_by_role("button", name="Copied")).to_be_visible()
        link, shown = page.evaluate("navigator.clipboard.readText()"), caption(kmeans)
    with opened(browser, link) as page:
        kmeans = page.locator(".mlcourse-stepper").last
        settled(page)
        assert caption(kmeans) == shown
        for end in range(link.index("hand."), len(link), 9):
            page.goto(link[:end])
            expect(kmeans.get_by_role("alert")).to_contain_text("cut short")
            assert caption(kmeans) == book


@pytest.mark.parametrize(
    ("fragment", "shown"),
    [  # as the release at commit 3086fbc wrote them
        ("stepper=1&method=damped+Newton&hand.start=20.5&step=0", "At x₀ = 20.5,"),
        ("stepper=1&f=x%5E2&slope=2*x&curvature=2&step=1", "At x₁ = 0,"),
        ("stepper=2&k=3&hand.start=;0,0;1,1;2,-2", "3 centroids, at the places that you gave"),
    ],
)
def test_a_link_from_an_earlier_release_opens(browser, address, fragment, shown):
    with opened(browser, f"{address}#{fragment}") as page:
        expect(page.get_by_text(shown)).to_be_visible()
        assert not page.get_by_role("alert").count()


def test_a_mounted_stepper_is_private_unless_it_is_given_a_name(browser, address):
    data = playable("Mine", DRAGGABLE["newton"][0]().scene)
    mount = "([data, options]) => mlcourseStepper.mount(window.end, data, options)"
    traces = "[location.hash, sessionStorage.length, localStorage.length]"
    with opened(browser, address) as page:
        for options, left in [({}, ["", 0, 0]), ({"shareAs": "a"}, ["#stepper=a&step=1", 1, 0])]:
            page.evaluate(mount, [data, options])
            mine = page.get_by_role("group", name="Mine")
            press(mine, "Next")
            assert page.evaluate(traces) == left
            assert mine.get_by_role("button", name="Copy link").count() == len(options)
