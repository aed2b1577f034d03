"""The slides' machinery, on the sample book: the remote, the handout, and the check itself."""

import pytest
from playwright.sync_api import expect
from pypdf import PdfReader

from scripts.decks import PROJECTOR, open_deck, print_handout, slide_faults
from tests.browser import visit
from tests.building import build, small_book
from tests.hands_on.hosting import hosted
from tests.hands_on.sample import drag
from tests.site.sample import sample_pages

WHERE = """() => [
    Reveal.getIndices().h + 1,
    Reveal.getCurrentSlide().querySelector(".mlcourse-stepper")?.stepper.step ?? null,
]"""


@pytest.fixture
def deck(browser, sample_site):
    """Open the sample deck at a slide."""
    with visit(browser, (sample_site / "slides/index.html").as_uri()) as (page, faults):

        def at(slide):
            open_deck(page, f"{(sample_site / 'slides/task.html').as_uri()}#/{slide}")
            return page

        yield at
    assert faults == []


def press(page, key, times=1):
    """Return the slide and the stepper's frame after each press."""
    seen = []
    for _ in range(times):
        page.keyboard.press(key)
        seen.append(tuple(page.evaluate(WHERE)))
    return seen


def last_frame(page):
    return page.locator(".present .mlcourse-stepper").evaluate("root => root.stepper.last")


def test_a_derivation_and_a_vote_wait_for_the_remote(deck):
    page = deck(3)
    for hidden in ("second row", "third row"):
        expect(page.locator(".reason", has_text=hidden)).to_be_hidden()
        press(page, "PageDown")
        expect(page.locator(".reason", has_text=hidden)).to_be_visible()
    assert press(page, "PageDown") == [(4, None)]
    odd, even = page.locator(".vote li").all()
    plain = odd.evaluate("choice => getComputedStyle(choice).backgroundColor")
    expect(even).to_have_css("background-color", plain)
    expect(page.locator(".vote .answer")).to_be_hidden()
    press(page, "PageDown")
    expect(even).not_to_have_css("background-color", plain)
    expect(page.locator(".vote .answer")).to_be_visible()


def test_the_remote_goes_through_the_frames_and_on_and_back(deck):
    page = deck(5)
    frames = [(5, frame) for frame in range(last_frame(page) + 1)]
    assert len(frames) > 5
    assert press(page, "PageDown", len(frames)) == [*frames[1:], (6, 1)]
    assert press(page, "PageUp", len(frames) + 1) == [*reversed(frames), (4, None)]


def test_a_deck_can_choose_the_run_and_its_stops(deck):
    page = deck(6)
    expect(page.locator(".present select option:checked", has_text="damped")).to_have_count(1)
    last = last_frame(page)
    assert press(page, "PageDown", 4) == [(6, 3), (6, 4), (6, last), (7, None)]


def test_while_the_room_predicts_each_frame_takes_two_presses(deck):
    page = deck(5)
    slide = page.locator("section.present")
    caption = slide.locator("[aria-live]").first
    answer = caption.text_content()
    slide.get_by_role("button", name="Predict").click()
    expect(caption).not_to_have_text(answer)
    assert press(page, "PageDown") == [(5, 0)]
    expect(caption).to_have_text(answer)
    assert press(page, "PageDown", 3) == [(5, 1), (5, 1), (5, 2)]
    slide.get_by_role("button", name="Next").click()
    assert press(page, "PageDown") == [(5, 3)]


def test_a_handle_can_be_dragged_on_a_scaled_slide_and_the_remote_plays_that_run(
    browser, sample_site
):
    with (
        hosted(sample_site) as host,
        visit(browser, f"{host.address}slides/task.html#/5") as (page, faults),
    ):
        slide = page.locator("section.present")
        drag(slide, -100, 0)
        start = slide.get_by_label("Start", exact=True).locator("option:checked")
        expect(slide.locator(".mlcourse-stepper")).to_have_attribute("aria-busy", "false")
        last = last_frame(page)
        assert page.evaluate(WHERE) == [5, last]
        assert press(page, "PageUp") == [(5, last - 1)]
        expect(start).to_have_text("by hand")
        assert press(page, "PageDown", 2) == [(5, last), (6, 1)]
    assert faults == []


def test_after_a_drag_the_arrows_leave_in_a_few_presses_and_the_handout_is_the_decks_own(
    browser, sample_site
):
    with (
        hosted(sample_site) as host,
        visit(browser, f"{host.address}slides/task.html#/6") as (page, faults),
    ):
        slide = page.locator(".slides > section").nth(5)
        caption = slide.locator("[aria-live]")
        slide.get_by_role("slider").first.fill(str(last_frame(page)))
        result = caption.text_content()
        slide.get_by_role("button", name="Predict").click()
        drag(slide, -40, 0)
        expect(slide.locator(".mlcourse-stepper")).to_have_attribute("aria-busy", "false")
        asked, last = caption.text_content(), last_frame(page)
        page.evaluate("dispatchEvent(new Event('beforeprint'))")
        assert caption.text_content() == result
        assert not slide.locator("option:checked", has_text="by hand").count()
        page.evaluate("dispatchEvent(new Event('afterprint'))")
        assert caption.text_content() == asked
        frames = [(6, frame) for frame in (0, 1, 3, 4, last)]
        assert press(page, "ArrowRight", 6) == [*frames, (7, None)]
    assert faults == []


@pytest.mark.parametrize("used", ["button.mls-next", ".mls-scrub input"])
def test_the_arrows_stay_the_decks_after_a_click_in_a_stepper(deck, used):
    page = deck(6)
    page.locator(f".present {used}").click()
    assert (7, None) in press(page, "ArrowRight", 4)


def test_a_run_can_be_skipped(deck):
    page = deck(5)
    page.locator(".present").get_by_role("button", name="Skip the run").click()
    assert page.evaluate(WHERE) == [6, 1]
    assert press(page, "Shift+PageDown") == [(7, None)]


def test_the_remote_carries_on_from_where_the_pointer_left_off(deck):
    page = deck(6)
    slide = page.locator("section.present")
    slide.get_by_role("button", name="Next").click()
    assert page.evaluate(WHERE) == [6, 2]
    assert press(page, "PageDown") == [(6, 3)]
    slide.get_by_label("Method", exact=True).select_option(index=0)
    slide.get_by_role("slider").first.fill("3")
    assert press(page, "PageDown", 2) == [(6, 4), (6, last_frame(page))]
    expect(slide.get_by_label("Method", exact=True).locator("option:checked")).to_contain_text(
        "plain"
    )


def test_a_reload_keeps_the_slide_and_the_frame(deck):
    page = deck(5)
    press(page, "PageDown", 2)
    page.wait_for_url("**/task.html#/5/1/1")
    page.reload()
    page.wait_for_function(f"window.Reveal?.isReady() && ({WHERE})().join() === '5,2'")


def test_the_speakers_view_shows_the_notes_and_drives_the_stepper(deck):
    page = deck(1)
    with page.expect_popup() as opened:
        page.keyboard.press("s")
    notes = opened.value.locator(".speaker-controls-notes")
    expect(notes).to_contain_text("1.5 min, from minute 0 of 3.5", timeout=60_000)
    expect(notes).to_contain_text("Ask the room.")
    expect(notes.locator("math msup")).to_have_count(1)
    page.evaluate("Reveal.slide(4)")
    expect(notes).not_to_contain_text("Ask the room.")
    opened.value.wait_for_function("document.querySelector('#current-slide iframe')")
    opened.value.frames[1].wait_for_function("Reveal.getIndices().h === 4")
    opened.value.keyboard.press("PageDown")
    page.wait_for_function(f"({WHERE})().join() === '5,1'")


def test_the_speakers_view_never_moves_the_lecture_by_itself(deck):
    page = deck(6)  # another run has more stops than the speaker's copy knows of
    page.locator(".present").get_by_label("Method", exact=True).select_option(label="plain Newton")
    page.locator(".present").get_by_label("Step", exact=True).fill("6")
    page.evaluate("addEventListener('message', (e) => window.told ||= /setState/.test(e.data))")
    with page.expect_popup() as opened:
        page.evaluate("Reveal.getPlugin('notes').open()")
    page.wait_for_function("window.told", timeout=60_000)
    assert page.evaluate(WHERE) == [6, 6]
    opened.value.frames[1].wait_for_function("Reveal.getIndices().h === 5")
    opened.value.keyboard.press("PageUp")
    page.wait_for_function(f"({WHERE})().join() === '6,4'")  # the deck's stop before 6


def test_cells_are_taken_in_part(deck):
    page = deck(7)
    assert page.locator(".present pre").all_text_contents() == ["print(1)\nprint(1 + 1)", "2"]
    source = page.locator("section", has_text="Source").locator("pre").text_content()
    assert source.startswith("def standardize") and "newton_steps" not in source


def test_the_handout_has_a_page_to_a_slide_with_everything_revealed(browser, sample_site, tmp_path):
    with browser.new_page() as page:
        print_handout(page, sample_site / "slides/task.html", tmp_path / "task.pdf")
    text = [" ".join(s.extract_text().split()) for s in PdfReader(tmp_path / "task.pdf").pages]
    assert len(text) == 9
    assert "third row" in text[2] and "It halves." in text[3] and "Later" in text[6]
    assert "parabola" in text[4] and "Ask the room" not in text[0]
    assert "Converged" in text[5] and "x^4" in text[5].replace(" ", "")
    assert b"file:" not in (tmp_path / "task.pdf").read_bytes()


def test_later_pictures_come_when_the_lecture_begins_or_is_printed(browser, sample_site, tmp_path):
    loaded = "[...document.images].map(image => image.naturalWidth > 0).join() === '%s'"
    with hosted(sample_site) as host:
        for begin in (lambda p: p.keyboard.press("PageDown"), lambda p: p.pdf(path=tmp_path / "a")):
            with visit(browser, f"{host.address}slides/task.html") as (page, faults):
                page.wait_for_function(loaded % "true,false,false")
                begin(page)
                page.wait_for_function(loaded % "true,true,true")
            assert faults == []
    assert len(PdfReader(tmp_path / "a").pages[-1].images) == 1


def test_the_check_passes_good_slides_and_sees_each_kind_of_fault(deck):
    def faults():
        return "\n".join(f for slide in slide_faults(page) for f in slide if "no notes" not in f)

    page = deck(1)
    assert faults() == ""
    page.add_style_tag(
        content="""figure { max-height: 300px } .reason { font-size: 20px !important }
            .vote { height: 1200px } .language-text { width: 2000px }"""
    )
    found = faults()
    assert "(A figure): figure labels of" in found
    assert "(A derivation): text of 20.0 px" in found
    assert "(A vote): overflows downwards" in found
    assert "(Code): overflows sideways" in found


@pytest.mark.heavy
def test_each_fault_in_a_deck_fails_the_build_and_names_its_line(tmp_path):
    faults = {
        "{{ figure gone }}": "task.ipynb has no cells tagged name:gone. Its names are: line, run",
        "{{ stepper line }}": "that cell shows no stepper",
        "{{ output source gone }}": "but not gone",
        "{{ output sum rows=9 }}": "only 2 rows",
        "{{ stepper run stops=a }}": "write a list of numbers",
        "{{ stepper run method=gone }}": 'stores no run for method="gone"',
        "{{ picture line }}": "cannot read {{ picture line }}",
        "{{ figure nowhere/line }}": "no notebook or page named nowhere",
        "{{ figure exam/line }}": "the assignment exam is not in _toc.yml",
        "![key](../../key.svg)": "or a picture under book/",
        "[typo](../othr.md)": "../othr.md is not a page",
        "[typo](../other.md#sum)": "has no heading #sum",
        ":::{vote}": "a vote needs two or more choices",
    }
    files = {"slides/task.md": "\n\n".join(["# Faults", *faults]), "slides/stray.md": "# Stray"}
    book = small_book(tmp_path, sample_pages() | files)
    (book / "key.svg").write_text("<svg/>")
    (book / "book/assignments").mkdir(exist_ok=True)
    (book / "book/assignments/exam.ipynb").write_text(sample_pages()["task.ipynb"])
    result = build(book, tmp_path, {})
    assert result.returncode != 0
    complaints = result.stderr.splitlines()
    for i, words in enumerate(faults.values()):
        assert any(f"task.md:{2 * i + 3}:" in line and words in line for line in complaints), words
    assert "a deck is named after its chapter" in result.stderr


def test_without_npm_a_deck_scrolls_and_search_is_sphinxs_own(browser, tmp_path):
    book = small_book(tmp_path, sample_pages())
    (book / "node_modules").unlink()
    (book / "package.json").unlink()
    result = build(book, book, {})
    assert result.returncode == 0, result.stderr
    site = book / "_build/html"
    with visit(browser, (site / "slides/task.html").as_uri(), viewport=PROJECTOR) as (page, faults):
        expect(page.get_by_role("heading", name="A lecture")).to_be_in_viewport()
        page.get_by_text("third row").scroll_into_view_if_needed()
        expect(page.get_by_role("heading", name="A derivation")).to_be_visible()
        page.goto(f"{(site / 'search.html').as_uri()}?q=filler")
        expect(page.locator('#search-results a[href*="task.html"]')).to_be_visible()
    assert faults == []
