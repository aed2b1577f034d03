"""Questions at the end of a chapter and on the Practice page."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

from scripts.chromium import settle, unfold
from tests.browser import PHONE, visit
from tests.questions.browsing import (
    CHAPTER,
    ERRORS,
    QUESTIONS,
    STEP,
    another,
    answer,
    card_of,
    go,
    press,
    reload,
    standing,
)

READ = """cases => cases.map(([typed, unit]) => {
    try { return mlcoursePractice.readNumber(typed, unit) } catch (error) { return error.message }
})"""
TRY = Path(__file__).with_name("try_variants.js").read_text(encoding="utf-8")
GOOD = {
    0.25: ["0.25", ".25", "0,25", ",25", "1/4", " 1 / 4 ", "2.5e-1", "2,5E-1", "+0.25", "0,250"],
    -3: ["-3", "−3", "– 3", "\u20113", "-3.", "-6/2", "6/−2"],
    0.0025: ["2.5e-3", "2.5e−3", "2.5 × 10^-3", "2.5*10^(-3)", "= 0.0025"],
    1.25: ["1.250", "1,25", "1,2500"],
    1250.5: ["1,250.5", "1.250,5", "1 250,5", "1\u202f250.5", "1'250.5"],
    1250000: ["1,250,000", "1.250.000"],
}
NOT_NUMBERS = ["abc", "1 1/2", "1½", "1/0", "1/2/3", "1.2.3", "0x10", "1e", "--1", "%", "9" * 99]


@pytest.fixture
def page(browser, site):
    with visit(browser, (site / CHAPTER).as_uri(), reduced_motion="reduce") as (page, faults):
        yield page
        assert faults == []


def test_numbers_are_read_as_people_type_them(page):
    for value, spellings in GOOD.items():
        assert page.evaluate(READ, [[text, ""] for text in spellings]) == [value] * len(spellings)
    for message in page.evaluate(READ, [[text, ""] for text in NOT_NUMBERS]):
        assert str(message).startswith("Type one number")
    shares = [["7%", "proportion"], ["7 %", "percent"], ["7", "percent"], ["1/4", "percent"]]
    assert page.evaluate(READ, shares) == [0.07, 7, 7, 25]
    ambiguous, misplaced = page.evaluate(READ, [["1,250", ""], ["25%", ""]])
    assert "1250 or 1.250" in ambiguous and "not a percentage" in misplaced


def test_a_slip_is_named_and_only_unaided_answers_master_a_question(page):
    card, variants = card_of(page, STEP), STEP.on_the_site()
    unread = answer(card, variants[0], a="1,250")
    assert unread[0] not in "✓✗" and standing(card) == "Not tried yet"
    slip = variants[0].parts[0].slips["You left out the curvature, as gradient descent does."]
    verdict = answer(card, variants[0], a=f"{slip:.2f}")
    assert verdict.startswith("✗") and "left out the curvature" in verdict
    assert answer(card, variants[0]).startswith("✓") and standing(card) == "To try again"

    another(card)
    press(card, "Show solution")
    assert variants[1].parts[0].answer in card.locator(".question-solution").inner_text()
    assert card.get_by_role("link").get_attribute("href").endswith("newton.html#the-update")
    reload(page)  # which must not make the answer that was just seen count
    assert answer(card, variants[1]).startswith("✓") and standing(card) == "To try again"

    for variant, state in [(variants[2], "Right once"), (variants[3], "Mastered")]:
        another(card)
        assert card.get_by_role("status").inner_text() == ""
        answer(card, variant)
        answer(card, variant)
        assert standing(card) == state
    reload(page)
    assert card.get_by_role("status").inner_text().startswith("✓")
    assert card.get_by_role("textbox").first.input_value() == variants[3].parts[0].answer


def test_a_choice_is_made_by_keyboard_and_a_wrong_one_is_told_why(page):
    card, (part,) = card_of(page, ERRORS), ERRORS.on_the_site()[0].parts
    wrong = (part.position + 1) % len(part.options)
    card.locator("form").evaluate("form => form.scrollIntoView(false)")
    card.get_by_role("radio").nth(wrong).focus()
    for key in ("Space", "Tab", "Enter"):
        page.keyboard.press(key)
    assert list(part.options.values())[wrong] in card.get_by_role("status").inner_text()
    expect(card.get_by_role("status")).to_be_in_viewport(ratio=0.9)


def test_the_practice_page_puts_first_what_was_missed_and_then_the_longest_unseen(page, site):
    answer(card_of(page, STEP), STEP.on_the_site()[0])
    press(card_of(page, ERRORS), "Show solution")
    page.set_viewport_size(PHONE)
    go(page, site, "book/practice.html")
    card, order = page.locator(".mlcourse-question"), []
    for _ in QUESTIONS:
        order.append(card.get_attribute("data-id"))
        assert card.get_by_role("status").inner_text() == "", "it comes with new numbers"
        press(page, "Next question")
        page.wait_for_selector(f".mlcourse-question:not([data-id='{order[-1]}'])")
    assert (order[0], order[-1]) == (ERRORS.id, STEP.id)
    assert sorted(order) == sorted(question.id for question in QUESTIONS)

    press(page, "Next question")
    page.wait_for_selector(f".mlcourse-question[data-id='{order[1]}']")
    press(card, "Show solution")
    card.get_by_role("link").click()
    page.go_back()
    settle(page)
    assert card.get_attribute("data-id") == order[1]
    assert card.locator(".question-solution").is_visible()

    page.get_by_text("Chapters:").click()
    press(page, "None")
    page.get_by_text("Pick at least one chapter").wait_for()
    page.get_by_role("checkbox", name="Newton").check()
    card.wait_for()
    reload(page)
    assert "Chapters: 1 of" in page.locator(".practice-mixer summary").inner_text()


def test_new_numbers_and_the_cursor_stay_put_through_a_reload_and_another_tabs_work(page, site):
    press(card_of(page, STEP), "Show solution")
    go(page, site, "book/practice.html")
    card = page.locator(".mlcourse-question")
    numbers = card.locator("form").inner_text()
    reload(page)
    assert card.locator("form").inner_text() == numbers

    card.get_by_role("textbox").first.focus()
    go(other := page.context.new_page(), site, "book/practice.html")
    other.evaluate("mlcourseProgress.set('code', 'a#b', '1')")
    page.wait_for_function("mlcourseProgress.get('code', 'a#b')")
    settle(page)
    assert card.locator("form").inner_text() == numbers
    assert page.evaluate("document.activeElement.type") == "text"
    assert answer(card, STEP.on_the_site()[1]).startswith("✓")
    reload(page)
    assert card.get_by_role("status").inner_text().startswith("✓")


def test_a_first_answer_on_the_practice_page_does_not_narrow_the_mix(page, site):
    go(page, site, "book/practice.html")
    picked = page.locator(".practice-mixer summary").inner_text()
    press(page, "Show solution")
    reload(page)
    assert page.locator(".practice-mixer summary").inner_text() == picked


def test_a_chapter_is_printed_with_the_solutions_and_without_the_buttons(page):
    page.emulate_media(media="print")
    unfold(page)
    assert page.locator(".question-solution:visible").count() == len(QUESTIONS)
    assert page.locator(".mlcourse-question button:visible").count() == 0


def test_every_question_fits_a_phone_takes_its_key_and_names_its_slips(browser, site):
    url = (site / "book/practice.html").as_uri()
    with visit(browser, url, viewport=PHONE, reduced_motion="reduce") as (page, faults):
        ids = page.evaluate("mlcourseProgress.questions().map(question => question.id)")
        for name in ids:
            faults += page.evaluate(TRY, [name, 1])
    assert len(ids) >= 60 and not faults, "\n".join(faults)
