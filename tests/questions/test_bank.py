"""Every question of the bank, on 200 seeds, against a solver that sees only what a reader sees."""

import importlib
import json
import re
from pathlib import Path

import pytest
from myst_parser.mdit_to_docutils.base import default_slugify
from question_bank import Choice, trial
from question_bank.catalogue import FOLDER, all_questions, files, questions_in

from scripts.contents import ROOT, pages
from tests.questions.reading import Shown, as_on_paper

QUESTIONS = all_questions(ROOT / FOLDER)


def solvers(chapter):
    return importlib.import_module(f"tests.questions.solvers.{chapter.replace('-', '_')}")


def prose(page):
    cells = json.loads((ROOT / f"{page}.ipynb").read_bytes())["cells"]
    return "\n\n".join("".join(c["source"]) for c in cells if c["cell_type"] == "markdown")


def aims_of(page):
    box = re.search(r"(?s)\{admonition\} What you will learn(.*?)\n:::", prose(page))
    return re.findall(r"(?m)^- (.*)", box[1]) if box else []


TEACHING = {Path(p).name: p for p in pages() if (ROOT / f"{p}.ipynb").exists() and aims_of(p)}


def check_against_solver(question, variant):
    solve = getattr(solvers(question.chapter), question.make.__name__)
    alt = variant.figure.alt if variant.figure else ""
    options = [list(part.options) if isinstance(part, Choice) else [] for part in variant.parts]
    shown = Shown(variant.text, alt, [part.prompt for part in variant.parts], options)
    exact, rounded = solve(shown, lambda x: x), solve(shown, as_on_paper)
    for part, answer, rough in zip(variant.parts, exact, rounded, strict=True):
        if isinstance(part, Choice):
            whole = [answer] if answer in part.options else []
            assert (whole or [o for o in part.options if answer in o]) == [part.right], shown
            assert rough == answer, f"rounding changes the choice: {shown}"
        else:
            assert answer == pytest.approx(part.value, abs=part.margin / 20 + 1e-9), shown
            assert part.accepts(round(rough, part.places or 0)), f"rounding is refused: {shown}"
            for message, slip in part.slips.items():
                assert not part.accepts(round(slip, part.places or 0)), (message, shown)


@pytest.mark.parametrize("question", QUESTIONS, ids=lambda question: question.id)
def test_a_question_keeps_the_laws_and_agrees_with_its_solver(question):
    variants = [question.draw(seed) for seed in range(1, trial.SEEDS + 1)]
    assert list(trial.faults(variants)) == []
    for variant in [*variants, *question.on_the_site()]:
        check_against_solver(question, variant)
    assert question.draw(1).fingerprint == variants[0].fingerprint, "it draws from another source"


@pytest.mark.parametrize("chapter", files(ROOT / FOLDER))
def test_every_aim_of_a_page_has_a_question_or_a_reason(chapter):
    """A solvers' file lists, as UNTESTED, the aims that no short question can test, with why."""
    page, questions = TEACHING[chapter], questions_in(files(ROOT / FOLDER)[chapter])
    claimed = [aim for question in questions for aim in question.aims]
    excused = getattr(solvers(chapter), "UNTESTED", {})
    aims = aims_of(page)
    for opening in [*claimed, *excused]:
        assert sum(aim.startswith(opening) for aim in aims) == 1, f"no one aim starts {opening!r}"
    assert [aim for aim in aims if not aim.startswith((*claimed, *excused))] == []
    headings = re.findall(r"(?m)^#{2,3} (.*)", prose(page))
    assert {question.section for question in questions} <= set(map(default_slugify, headings))


def test_every_page_that_promises_something_has_questions_and_a_third_judge_output():
    assert set(TEACHING) == set(files(ROOT / FOLDER))
    assert 3 * sum(question.kind == "output" for question in QUESTIONS) >= len(QUESTIONS) >= 60
