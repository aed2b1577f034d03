"""What a chapter owes its readers and its lecturer. A page of notes owes none of it."""

import re

import nbformat
from nbformat.v4 import new_markdown_cell, new_notebook

from scripts.contents import DECKS, ROOT, pages
from scripts.refresh import SOLUTION_HEADING
from tests.book.notebooks import NOTEBOOKS, each, name, prose

ANSWERS = ROOT / "assignments/problems"
PROBLEM = re.compile(r"(?m)^(### Problem .*)\n?")


def is_chapter(path):
    """A chapter stands in the folder of a part, and says what the reader will learn."""
    in_a_part = path.parent.name in ("logistic", "pca", "clustering")
    return in_a_part and "{admonition} What you will learn" in prose(path)


CHAPTERS = [path for path in NOTEBOOKS if name(path) in pages() and is_chapter(path)]
CASES = [path for path in NOTEBOOKS if name(path) in pages() and path.parent.name == "cases"]


def test_a_page_of_notes_is_not_a_chapter_even_in_a_part(tmp_path):
    path = tmp_path / "pca/notes.ipynb"
    path.parent.mkdir()
    for text, expected in [("", False), (":::{admonition} What you will learn\nPCA\n:::", True)]:
        nbformat.write(new_notebook(cells=[new_markdown_cell(f"# Notes\n\n{text}")]), path)
        assert is_chapter(path) == expected


def test_the_contents_list_no_page_twice():
    assert len(pages()) == len(set(pages()))


@each(CHAPTERS)
def test_a_chapter_has_four_exercises_and_solves_each(path):
    exercises = re.split(r"(?m)^### Exercise", prose(path))[1:]
    assert len(exercises) >= 4
    assert all(exercise.count(SOLUTION_HEADING) == 1 for exercise in exercises)


@each(CHAPTERS + CASES)
def test_a_chapter_ends_with_questions_that_explain_every_answer(path):
    questions = re.split(r"(?m)^\*\*\d+\.", prose(path).partition("## Check yourself")[2])[1:]
    assert len(questions) >= 3
    for question in questions:
        verdicts = re.findall(r"\{dropdown\} .+\s+\*\*(Right|No)\.\*\*\s+[^:\s]", question)
        assert len(verdicts) == question.count("{dropdown}") >= 3, question
        assert verdicts.count("Right") == 1, question


@each(CHAPTERS + CASES)
def test_a_chapter_sets_three_problems_whose_answers_only_instructors_have(path):
    section = prose(path).partition("\n## Problems\n")[2].partition("\n## ")[0]
    problems = PROBLEM.findall(section)
    assert len(problems) >= 3
    assert SOLUTION_HEADING not in section
    cells = nbformat.read(ANSWERS / path.name, as_version=4).cells
    _, *parts = PROBLEM.split("\n\n".join(cell.source for cell in cells))
    assert parts[::2] == problems
    assert all(len(answer.split()) >= 20 for answer in parts[1::2])


@each(CHAPTERS + CASES)
def test_a_chapter_has_a_deck_with_a_vote(path):
    assert ":::{vote}" in (DECKS / f"{path.stem}.md").read_text(encoding="utf-8")
