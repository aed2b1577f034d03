"""Which of a notebook's words are the student's, and which question they reach."""

import copy
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_raw_cell

from mlgrader.intake.answers import find_work
from mlgrader.publishing.assignment import is_written, load_assignment
from mlgrader.store.transcript import elsewhere, under
from tests.grader.mock_class import position

ASSIGNMENT = load_assignment("pca", Path(__file__).parents[2])
WRITTEN = [cell.id for cell in ASSIGNMENT.source.cells if is_written(cell)]
QUESTION = position(ASSIGNMENT.blank, "meaning") - 1


@pytest.fixture(params=["tagged", "bare"])
def read(request):
    """What reaches the marker of each written question, with or without the cells' metadata."""

    def read(notebook):
        for cell in notebook.cells if request.param == "bare" else []:
            cell.metadata = {}
            del cell["id"]
        work = find_work(nbformat.v4.writes(notebook).encode(), ASSIGNMENT)
        found = {q: under(q, work, ASSIGNMENT) + elsewhere(q, work, ASSIGNMENT) for q in WRITTEN}
        return {name: [cell.source for cell in cells] for name, cells in found.items() if cells}

    return read


@pytest.fixture
def notebook():
    return copy.deepcopy(ASSIGNMENT.blank)


@pytest.mark.parametrize(
    ("old", "new"),
    [("person", "persn"), ("a high", "a very high"), (" and where does it fail?", ""), (" ", "  ")],
)
def test_another_wording_of_a_question_is_no_answer(notebook, read, old, new):
    notebook.cells[QUESTION].source = notebook.cells[QUESTION].source.replace(old, new)
    assert read(notebook) == {}


@pytest.mark.parametrize("words", ["Size.", "PC1 is overall size, and PC2 is shape."])
def test_what_is_typed_under_the_question_in_its_own_cell_is_an_answer(notebook, read, words):
    notebook.cells[QUESTION].source += f"\n\n{words}"
    assert read(notebook)["meaning"] == [words]


@pytest.mark.parametrize(
    "cell",
    [
        new_markdown_cell("Nine, six and three. Size. Two."),
        new_raw_cell("Nine, six and three. Size. Two."),
        new_code_cell("# Nine, six and three.\n'''Size.\nTwo.'''"),
        new_code_cell("print('1.2 nine, 1.3 size, 2.4 four, 2.5 bulk, 3.3 two')"),
        new_code_cell("print('The roots are nine, six and three.')"),
        new_code_cell("answers = ['第一主成分表示体型大小']"),
        new_code_cell("%%latex\n$\\lambda=9$"),
    ],
    ids=["markdown", "raw", "comments", "printed", "unnumbered", "chinese", "typeset"],
)
@pytest.mark.parametrize("keep_cells", [True, False])
def test_gathered_answers_reach_every_question(notebook, read, cell, keep_cells):
    kept = [ours for ours in notebook.cells if keep_cells or not is_written(ours)]
    notebook.cells = [*kept, copy.deepcopy(cell)]
    assert read(notebook) == {name: [cell.source] for name in WRITTEN}


def test_scratch_work_at_the_foot_is_no_answer(notebook, read):
    notebook.cells.append(new_code_cell("import math\nfor row in loadings:\n    print(row)"))
    assert list(read(notebook)) == []


def test_one_answer_cell_may_answer_other_questions_by_their_numbers(notebook, read):
    notebook.cells[position(notebook, "advice")].source = "Q2.5: bulk. Q3.3: two, at 11.25%."
    assert list(read(notebook)) == ["meaning", "advice"]


def test_an_answer_that_points_to_the_foot_is_shown_with_it(notebook, read):
    notebook.cells[position(notebook, "meaning")].source = "See below."
    notebook.cells.append(new_markdown_cell("Bulk."))
    assert read(notebook)["meaning"] == ["See below.", "Bulk."]


@pytest.mark.parametrize("place", [1, 3, 99])
def test_without_the_questions_any_words_may_answer_any_of_them(notebook, read, place):
    notebook.cells = [cell for cell in notebook.cells if cell.cell_type == "code"]
    notebook.cells.insert(place, new_markdown_cell("Nine, six and three. Size. Two."))
    assert read(notebook) == {name: ["Nine, six and three. Size. Two."] for name in WRITTEN}


def test_cells_of_ours_that_were_merged_are_no_answer(notebook, read):
    notebook.cells[0].source += f"\n\n{notebook.cells.pop(1).source}"
    assert read(notebook) == {}
