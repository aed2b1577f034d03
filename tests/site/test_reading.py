"""Reading a page: on a phone, with the keyboard, on paper, and over a slow line."""

import gzip
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from scripts.contents import pages
from tests.browser import PHONE, visit
from tests.hands_on.hosting import hosted


@pytest.fixture(scope="module")
def url(sample_site):
    with hosted(sample_site) as host:
        yield host.address


@pytest.fixture
def phone(browser, url):
    with visit(browser, f"{url}book/task.html", viewport=PHONE, has_touch=True) as (page, faults):
        yield page
    assert faults == []


def test_the_top_address_leads_to_the_front_page(browser, url):
    with browser.new_page() as page:
        page.goto(url)
        page.wait_for_url(f"{url}book/front.html")
        expect(page.locator(".bd-article h1")).to_be_visible()


def test_the_menu_opens_on_a_phone(phone):
    link = phone.locator('.bd-links a[href="other.html"]')
    expect(link).not_to_be_in_viewport()
    phone.locator(".bd-header-article .primary-toggle").tap()
    link.tap()
    phone.wait_for_url("**/other.html")


def test_choosing_a_section_closes_the_list_each_time(phone):
    for heading in ("The end", "Start"):
        phone.locator(".bd-header-article .secondary-toggle").tap()
        phone.locator("dialog[open]").get_by_role("link", name=heading).tap()
        expect(phone.locator("dialog[open]")).to_have_count(0)
        expect(phone.locator(".bd-article h2", has_text=heading)).to_be_in_viewport()


def test_back_to_top_keeps_to_the_bar_at_the_top(phone):
    for top in (2000, 1500):
        phone.evaluate("top => scrollTo({ top, behavior: 'instant' })", top)
        phone.evaluate("new Promise(requestAnimationFrame)")
    button = phone.get_by_role("button", name="Back to top")
    expect(button).to_be_visible()
    box, bar = button.bounding_box(), phone.locator(".bd-header-article").bounding_box()
    assert box["y"] + box["height"] <= bar["y"] + bar["height"]
    button.tap()
    expect(phone.locator(".bd-article h1")).to_be_in_viewport()


def test_a_tap_opens_a_figure_at_full_size_with_dots_to_spare(phone):
    figure = phone.get_by_role("button", name="A line rises")
    for _ in range(2):
        figure.tap()
        opened = phone.get_by_role("dialog").get_by_role("img", name="A line rises")
        dots = opened.evaluate("image => image.decode().then(() => image.naturalWidth)")
        assert 1.5 * PHONE["width"] < opened.bounding_box()["width"] < dots / 1.5
        phone.get_by_role("button", name="Close").tap()
        expect(opened).to_have_count(0)
        expect(figure).to_be_in_viewport()


def test_a_box_shows_on_which_side_there_is_more(phone):
    wide = phone.locator(".output pre", has_text="wide wide")
    expect(wide).to_have_class("more-right")
    expect(wide).not_to_have_css("box-shadow", "none")
    wide.evaluate("box => box.scrollLeft = box.scrollWidth")
    expect(wide).to_have_class("more-left")
    expect(phone.locator("pre", has_text="print(1 + 1)")).to_have_css("box-shadow", "none")


def test_punctuation_stays_on_the_line_of_its_formula(phone):
    sentence = phone.locator("p", has_text="Find")
    sentence.evaluate("p => p.style.cssText = 'width: 1px; overflow-wrap: normal'")
    lines = "p => Math.round(p.offsetHeight / parseFloat(getComputedStyle(p).lineHeight))"
    assert sentence.evaluate(lines) == 2  # "Find", and "x²."


def test_the_front_page_shows_its_points_on_a_phone_without_scrolling(browser, site):
    screen = {"viewport": {"width": 390, "height": 720}, "has_touch": True}
    with hosted(site) as host, visit(browser, f"{host.address}{pages()[0]}.html", **screen) as tab:
        expect(tab[0].locator(".mls-surface").first).to_be_in_viewport(ratio=0.9)


def test_the_second_tab_press_offers_the_first_stepper(browser, url):
    with visit(browser, f"{url}book/task.html") as (page, faults):
        for key in ("Tab", "Tab"):
            page.keyboard.press(key)
        expect(page.locator(":focus")).to_have_text("Skip to stepper 1: Newton's method")
        expect(page.locator(":focus")).to_be_in_viewport(ratio=1)
        for key in ("Enter", "ArrowRight"):
            page.keyboard.press(key)
        expect(page.locator(".mlcourse-stepper")).to_have_attribute("data-step", "1")
        expect(page.locator(".mls-caption")).to_be_in_viewport()
    assert faults == []


def test_a_solution_folds_with_its_code_and_output_and_opens_by_keyboard(browser, url):
    with visit(browser, f"{url}book/task.html") as (page, faults):
        hidden = [page.get_by_text(text, exact=True) for text in ("Multiply.", "42.0")]
        hidden.append(page.locator("pre", has_text="6 * 7"))
        for part in hidden:
            expect(part).to_be_hidden()
        expect(page.get_by_role("heading", name="The end")).to_be_visible()
        page.get_by_text("Solution").press("Enter")
        for part in hidden:
            expect(part).to_be_visible()
    assert faults == []


@pytest.mark.parametrize("mode", ["auto", "dark"])
def test_a_dark_page_prints_dark_on_white_and_is_then_as_it_was(browser, url, mode):
    state = """() => [getComputedStyle(document.querySelector("#start p")).color,
        document.querySelector("details.solution").open]"""
    with visit(browser, f"{url}book/task.html", color_scheme="dark") as (page, faults):
        page.evaluate("mode => localStorage.setItem('mode', mode)", mode)
        page.reload()
        page.evaluate(f"addEventListener('beforeprint', () => window.printed = ({state})())")
        page.pdf()
        assert page.evaluate("printed") == ["rgb(34, 39, 46)", True]
        page.wait_for_function(f"({state})().join() === 'rgb(220, 225, 231),false'")
    assert faults == []


def test_the_first_load_of_the_heaviest_page_is_light(browser, site):
    def weight(path):
        return len(gzip.compress(path.read_bytes()))

    heaviest = max(pages(), key=lambda name: weight(site / f"{name}.html"))
    with hosted(site) as host, visit(browser, f"{host.address}{heaviest}.html") as (page, faults):
        loaded = page.evaluate("performance.getEntriesByType('resource').map(r => r.name)")
        files = {site / urlsplit(to.removeprefix(host.address)).path for to in [page.url, *loaded]}
    assert {"tex-chtml.js", "page.css"} <= {path.name for path in files}
    weights = {path.name: weight(path) for path in files}
    assert sum(weights.values()) < 750_000, sorted(weights.items(), key=lambda pair: -pair[1])
    assert faults == []


def test_back_closes_an_enlarged_figure_and_close_leaves_no_step_behind(browser, sample_site):
    with visit(browser, (sample_site / "book/task.html").as_uri()) as (page, faults):
        address, viewer = page.url, page.locator(".figure-viewer")
        page.locator(".figure-opener").first.click()
        page.go_back()
        viewer.wait_for(state="detached")
        assert page.url == address
        page.locator(".figure-opener").first.click()
        viewer.get_by_role("button", name="Close").click()
        page.wait_for_function("!history.state?.figure")
        page.go_back()
        assert page.url == "about:blank"
    assert faults == []
