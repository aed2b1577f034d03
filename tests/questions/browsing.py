"""A reader at the questions of Newton's method, on the site opened from the disk."""

from question_bank import Number
from question_bank.catalogue import FOLDER, questions_in

from scripts.chromium import settle
from scripts.contents import ROOT

CHAPTER = "book/logistic/newton.html"
STEP, ERRORS, *_ = QUESTIONS = questions_in(ROOT / FOLDER / "newton.py")


def go(page, site, address):
    page.goto((site / address).as_uri())
    settle(page)


def reload(page):
    page.reload()
    settle(page)


def card_of(page, question):
    return page.locator(f".mlcourse-question[data-id='{question.id}']")


def press(scope, name):
    scope.get_by_role("button", name=name, exact=True).click()


def answer(card, variant, **others):
    """Give the right answers, or for a=… and b=… those, press Check, and return the verdict."""
    for letter, part, field in zip(
        "abcd", variant.parts, card.locator(".question-part").all(), strict=False
    ):
        if isinstance(part, Number):
            field.get_by_role("textbox").fill(others.get(letter, part.answer))
        else:
            field.get_by_role("radio").nth(others.get(letter, part.position)).check()
    press(card, "Check")
    return card.get_by_role("status").inner_text()


def another(card):
    body = card.locator(".question-text").element_handle()
    press(card, "Another")
    body.wait_for_element_state("hidden")


def standing(card):
    return card.locator(".question-standing").inner_text()


def master(card, question):
    first, second, *_ = question.on_the_site()
    answer(card, first)
    another(card)
    answer(card, second)
