"""The editor, and what Run does with code that goes wrong in every way."""

import json

import nbformat
import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.browser import PHONE, visit
from tests.hands_on.hosting import hosted
from tests.hands_on.sample import (
    ATTEMPT,
    CHAPTER,
    RIGHT,
    STARTER,
    WRONG,
    code_in,
    downloaded,
    editor,
    press_run,
    run,
    verdict_in,
)


@pytest.fixture(scope="module")
def exercise(browser, small_site):
    """One page for the tests that only run code, as Python takes a while to start."""
    with hosted(small_site) as host, visit(browser, host.address + CHAPTER) as (page, faults):
        yield page.locator(".mlcourse-exercise")
        assert faults == []


def test_a_wrong_answer_is_named_and_drawn_and_a_right_one_passes(exercise):
    assert run(exercise, WRONG).startswith("✗")
    wrong = exercise.locator(".mlcourse-stepper").inner_html()
    assert run(exercise, RIGHT).startswith("✓")
    assert exercise.locator(".mlcourse-stepper").inner_html() != wrong
    expect(exercise.get_by_role("status")).to_contain_text("✓")
    audit = Axe().run(exercise.page, ".mlcourse-exercise", {"preload": False})
    assert audit.response["violations"] == []


def test_a_solution_keeps_its_verdict_but_not_its_picture(exercise):
    solution = exercise.page.locator("details.solution")
    assert "passed" in solution.text_content()
    expect(solution.locator(".mlcourse-stepper")).to_have_count(0)


@pytest.mark.parametrize(
    ("code", "says"),
    [
        ("def sigmoid(z):\n    a = 1\n    return np.linalg.inv(z)", "line 3: return np.linalg.inv"),
        ("def sigmoid(z):\n    return (1 +", "line 2: return (1 +"),
        ("def sigmoid(z):\n    return sigmoid(z)", "RecursionError"),
        ("import pandas", "not the other libraries"),
        ("input()", "EOFError"),
        ("def sigmoid(z):\n    while True: pass", "line 2: while True"),
    ],
)
def test_an_error_shows_the_readers_line_and_python_lives_on(exercise, code, says):
    assert says in run(exercise, code)
    assert run(exercise, RIGHT).startswith("✓")
    assert exercise.page.evaluate("performance.getEntriesByName('python-start').length") == 1


def test_what_the_code_prints_stays_text(exercise):
    run(exercise, f"print('<b>bold</b>')\n{RIGHT}")
    expect(exercise.locator(".exercise-printed")).to_have_text("<b>bold</b>")


def test_the_standard_library_that_a_reader_may_want_is_there(exercise):
    modules = "collections, decimal, fractions, functools, heapq, itertools, math, operator, "
    modules += "pprint, random, statistics, typing, numpy.fft, numpy.ma, numpy.polynomial, "
    modules += "numpy.typing, contourpy"
    assert run(exercise, f"import {modules}\n{RIGHT}").startswith("✓")


def test_a_loop_that_python_cannot_stop_costs_a_restart(browser, host):
    with visit(browser, host.address + CHAPTER) as (page, _):
        page.clock.install()
        exercise = page.locator(".mlcourse-exercise")
        assert run(exercise, RIGHT).startswith("✓")
        press_run(exercise, "import itertools\nsum(itertools.repeat(0))")
        page.clock.fast_forward("00:30")
        assert verdict_in(exercise).startswith("✗ Python was stopped")
        assert run(exercise, RIGHT).startswith("✓")


def test_work_is_kept_until_start_again_which_can_be_undone(browser, host):
    with visit(browser, host.address + CHAPTER, viewport=PHONE, has_touch=True) as (page, faults):
        exercise = page.locator(".mlcourse-exercise")
        assert code_in(exercise) == STARTER
        editor(exercise).fill(f"{WRONG}  # {'a long line ' * 9}")
        assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
        editor(exercise).fill(WRONG)
        page.reload()
        assert code_in(exercise) == WRONG
        exercise.get_by_role("button", name="Start again").tap()
        assert code_in(exercise) == STARTER
        exercise.get_by_role("button", name="Undo").tap()
        assert code_in(exercise) == WRONG
        exercise.get_by_role("button", name="Start again").tap()
        page.reload()
        assert code_in(exercise) == STARTER
        assert faults == []


def test_a_verdict_is_kept_and_says_when_the_code_or_the_task_has_changed(browser, host):
    with visit(browser, host.address + CHAPTER) as (page, faults):
        exercise = page.locator(".mlcourse-exercise")
        status, passed = exercise.locator(".exercise-verdict"), run(exercise, RIGHT)
        page.reload()
        expect(status).to_have_text(passed)
        expect(exercise).not_to_contain_class("exercise-edited")
        editor(exercise).fill(WRONG)
        page.reload()
        expect(exercise).to_contain_class("exercise-edited")
        exercise.get_by_role("button", name="Start again").click()
        expect(status).to_be_empty()
        exercise.get_by_role("button", name="Undo").click()
        expect(status).to_have_text(passed)

        digest = json.loads(exercise.get_attribute("data-task"))["digest"]
        changed = (host.site / CHAPTER).read_text("utf-8").replace(digest, "another")
        page.route(f"**/{CHAPTER}", lambda to: to.fulfill(body=changed, content_type="text/html"))
        page.reload()
        expect(status).to_contain_text("it has changed since")
        assert code_in(exercise) == WRONG
        assert faults == []


def test_an_editor_follows_another_tab_and_is_cleared_by_forgetting(browser, host):
    with visit(browser, host.address + CHAPTER) as (page, _):
        other = page.context.new_page()
        other.goto(page.url)
        editor(other.locator(".mlcourse-exercise")).fill("x = 1")
        exercise = page.locator(".mlcourse-exercise")
        expect(editor(exercise)).to_have_text("x = 1")
        page.evaluate("mlcourseProgress.forget()")
        assert code_in(exercise) == STARTER
        assert page.evaluate("mlcourseProgress.list('code')") == []


def test_the_download_holds_the_readers_code_with_one_last_line(browser, host):
    with visit(browser, host.address + CHAPTER) as (page, faults):
        blank, odd = downloaded(page), f"# é \\n $& https://site.invalid/\n{WRONG}"
        for typed, source in [(odd, odd + ATTEMPT), (RIGHT + ATTEMPT, RIGHT + ATTEMPT)]:
            editor(page.locator(".mlcourse-exercise")).fill(typed)
            notebook = downloaded(page)
            nbformat.validate(notebook)
            assert [cell.source for cell in notebook.cells if cell not in blank.cells] == [source]
        assert faults == []


def test_pasted_no_break_spaces_become_spaces(exercise):
    editor(exercise).fill("")
    editor(exercise).evaluate(
        """(box, text) => {
            const clipboardData = new DataTransfer();
            clipboardData.setData("text/plain", text);
            box.dispatchEvent(new ClipboardEvent("paste", { clipboardData }));
        }""",
        RIGHT.replace(" ", "\u00a0"),
    )
    assert code_in(exercise) == RIGHT


def test_tab_passes_through_an_editor_until_the_reader_works_in_it(exercise):
    keyboard, run_button = exercise.page.keyboard, exercise.get_by_role("button", name="Run")
    editor(exercise).fill("x")
    run_button.focus()
    keyboard.press("Shift+Tab")
    expect(editor(exercise)).to_be_focused()
    keyboard.press("Tab")
    expect(run_button).to_be_focused()
    for key in ("Shift+Tab", "Home", "Tab"):
        keyboard.press(key)
    assert code_in(exercise) == "    x"


def test_the_keyboard_indents_runs_and_leaves(exercise):
    keyboard = exercise.page.keyboard
    editor(exercise).fill("def sigmoid(z):")
    keyboard.press("Enter")
    keyboard.type("return 1 / (1 + np.exp(-z))")
    assert code_in(exercise) == RIGHT
    keyboard.press("Shift+Enter")
    assert verdict_in(exercise).startswith("✓")
    keyboard.press("Escape")
    keyboard.press("Tab")
    expect(exercise.get_by_role("button", name="Run")).to_be_focused()
