"""What the book remembers, and how that is saved, merged and forgotten."""

import json
from contextlib import ExitStack
from datetime import datetime, timedelta

import pytest

from tests.browser import visit
from tests.questions.browsing import (
    CHAPTER,
    STEP,
    answer,
    card_of,
    go,
    master,
    press,
    reload,
    standing,
)

PRACTICE = "book/practice.html"
TASK = "logistic/newton#newton_update"
STORED = "localStorage.getItem('mlcourse-progress')"


@pytest.fixture
def device(browser, site):
    """Opens a page in a browser of its own."""

    def open_page(address):
        page, faults = stack.enter_context(
            visit(browser, (site / address).as_uri(), reduced_motion="reduce")
        )
        complaints.append(faults)
        return page

    complaints = []
    with ExitStack() as stack:
        yield open_page
        assert not any(complaints), complaints


def write_code(page, key, code):
    page.evaluate("([key, code]) => mlcourseProgress.set('code', key, code)", [key, code])


def code_in(page, key):
    return page.evaluate("key => mlcourseProgress.get('code', key)", key)


def load(page, path):
    with page.expect_file_chooser() as chooser:
        press(page, "Load progress")
    chooser.value.set_files(path)
    return page.locator(".progress-file [role=status]", has_text=path.name).inner_text()


def test_the_contents_and_the_front_page_show_a_readers_results_and_place(device, site):
    page = device("book/intro.html")
    assert not page.locator(".progress-welcome").is_visible()
    assert page.locator("nav.bd-links a.core-route", has_text="Newton").count() == 1
    go(page, site, CHAPTER)
    master(card_of(page, STEP), STEP)
    choices = page.locator("#check-yourself details summary")
    choices.nth(0).click()
    choices.nth(1).click()
    page.locator("#damping h2").evaluate("heading => heading.scrollIntoView()")
    page.wait_for_function("mlcourseProgress.get('place', 'last').anchor === 'damping'")
    reload(page)
    assert ["✗ Your first answer" in text for text in choices.all_inner_texts()[:2]] == [1, 0]

    go(page, site, "book/reference/glossary.html")
    go(page, site, "book/intro.html")
    assert page.locator("nav.bd-links .progress-badge:visible").inner_text().startswith("2/")
    welcome = page.locator(".progress-welcome")
    assert "Mastered: 1 of" in welcome.inner_text() and "Due" not in welcome.inner_text()
    page.clock.set_fixed_time(datetime.now() + timedelta(days=8))
    reload(page)
    assert "Due again: 1 of" in welcome.inner_text()
    welcome.get_by_role("link", name="Continue").click()
    page.wait_for_url(f"**/{CHAPTER}#damping")
    card = card_of(page, STEP)
    assert standing(card) == "Due again"
    assert answer(card, STEP.on_the_site()[2]).startswith("✓")
    page.clock.set_fixed_time(datetime.now() + timedelta(days=18))
    assert page.evaluate("id => mlcourseProgress.standing(id).state", STEP.id) == "mastered"


def test_a_file_merges_without_losing_newer_work_and_a_damaged_one_changes_nothing(
    device, tmp_path
):
    laptop, phone = device(PRACTICE), device(PRACTICE)
    write_code(phone, "a#old", "the phone's first try")
    for key in ("a#old", "a#new", "a#only"):
        write_code(laptop, key, "the laptop's")
    write_code(phone, "a#new", "the phone's latest")
    with laptop.expect_download() as saving:
        press(laptop, "Save progress")
    saving.value.save_as(file := tmp_path / "progress.json")
    text, before = file.read_text(encoding="utf-8"), phone.evaluate(STORED)

    saved = json.loads(text)
    wrong_inside = saved | {"entries": saved["entries"] | {"attempt": {"x": [1, "right"]}}}
    unreadable = {"showing": {"x": [1, {"variant": "v", "answers": [], "checked": 3}]}}
    damaged = [text[:-9], "", "[]", "null", json.dumps(wrong_inside), '{"format": 2}']
    damaged.append(json.dumps(saved | {"entries": unreadable}))
    for number, content in enumerate(damaged):
        (bad := tmp_path / f"<b>{number}.json").write_text(content, encoding="utf-8")
        assert load(phone, bad).endswith("Nothing was changed.")
    assert phone.evaluate(STORED) == before

    file.write_text(text, encoding="utf-8-sig")  # as Notepad may save it
    assert load(phone, file).startswith("Loaded")
    reload(phone)
    merged = [code_in(phone, key) for key in ("a#old", "a#new", "a#only")]
    assert merged == ["the laptop's", "the phone's latest", "the laptop's"]
    assert "already has everything" in load(phone, file)

    press(phone, "Forget everything")
    press(phone, "No, keep them")
    assert code_in(phone, "a#only")
    press(phone, "Forget everything")
    press(phone, "Yes, erase them")
    assert phone.evaluate(STORED) is None and code_in(phone, "a#only") is None


def test_two_tabs_keep_each_others_work(device, site):
    first = device(PRACTICE)
    second = first.context.new_page()
    go(second, site, PRACTICE)
    write_code(first, "a#one", "1")
    second.wait_for_function("mlcourseProgress.get('code', 'a#one') === '1'")
    write_code(second, "a#two", "2")
    reload(first)
    assert [code_in(first, key) for key in ("a#one", "a#two")] == ["1", "2"]


def test_forgetting_leaves_nothing_to_undo_in_a_tab_that_is_still_open(device, site):
    chapter = device(CHAPTER)
    write_code(chapter, TASK, "private")
    reload(chapter)
    exercise = chapter.locator(".mlcourse-exercise").first
    press(exercise, "Start again")
    assert exercise.get_by_role("button", name="Undo").is_visible()
    answer(card := card_of(chapter, STEP), STEP.on_the_site()[0])
    go(page := chapter.context.new_page(), site, PRACTICE)
    press(page, "Forget everything")
    press(page, "Yes, erase them")
    exercise.get_by_role("button", name="Undo").wait_for(state="hidden")
    assert card.get_by_role("textbox").first.input_value() == ""
    assert standing(card) == "Not tried yet"


def test_code_saved_by_version_0_2_is_still_there(device, site):
    page = device("book/intro.html")
    path = page.evaluate("location.pathname").replace("intro.html", "logistic/newton")
    elsewhere = "mlcourse-exercise /another-course/book/logistic/newton newton_update"
    old = {f"mlcourse-exercise {path} newton_update": "return x / 2", elsewhere: "theirs"}
    page.evaluate("old => Object.assign(localStorage, old)", old)
    go(page, site, CHAPTER)
    assert page.locator(".mlcourse-exercise textarea").first.input_value() == "return x / 2"
    assert page.evaluate("key => localStorage.getItem(key)", elsewhere) == "theirs"


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (
            "for (let n = 2**23; n >= 1; n /= 2) try { localStorage[n] = 'x'.repeat(n) } catch {}",
            "storage is full",
        ),
        (
            "Object.defineProperty(window, 'localStorage', {get() { throw new DOMException("
            "'', 'SecurityError') }})",
            "refuses storage",
        ),
        ("localStorage['mlcourse-progress'] = '{\"format\": 9}'", "a newer edition"),
    ],
)
def test_work_that_cannot_be_kept_is_reported_and_can_be_saved(device, spoil, cause):
    page = device(PRACTICE)
    page.evaluate(f"() => {{ {spoil} }}")
    write_code(page, TASK, "precious " * 20)
    assert cause in page.get_by_role("alert").inner_text()
    with page.expect_download() as saving:
        press(page, "Save it to a file")
    assert "precious" in saving.value.path().read_text(encoding="utf-8")
