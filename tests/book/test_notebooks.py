"""What nbval cannot see in the stored notebooks."""

import ast
import re

import nbformat

from mlgrader.publishing.kernel import WIDGET_VIEW
from scripts.refresh import RELEASED, SOLUTION_HEADING
from tests.book.notebooks import NOTEBOOKS, cells, each, prose


@each(NOTEBOOKS)
def test_it_ran_from_top_to_bottom_without_complaint(path):
    code = cells(path, "code")
    assert [cell.execution_count for cell in code] == list(range(1, len(code) + 1))
    outputs = [output for cell in code for output in cell.outputs]
    assert [o for o in outputs if o.output_type == "error" or o.get("name") == "stderr"] == []


@each(NOTEBOOKS)
def test_it_is_light_and_holds_no_widget_state(path):
    assert path.stat().st_size < 1_000_000
    assert "widgets" not in nbformat.read(path, as_version=4).metadata
    assert WIDGET_VIEW not in path.read_text(encoding="utf-8")


@each(NOTEBOOKS)
def test_no_cell_is_excused_from_nbval(path):
    for cell in cells(path, "code"):
        marks = f"{cell.source} {cell.metadata.get('tags')}"
        assert not re.search("(?i)nbval|PYTEST_VALIDATE|raises-exception|skip-execution", marks)


@each(NOTEBOOKS)
def test_every_figure_has_alt_text_of_its_own(path):
    for cell in cells(path, "code"):
        figures = sum("image/png" in output.get("data", {}) for output in cell.outputs)
        alt = cell.metadata.get("mystnb", {}).get("image", {}).get("alt", "")
        assert figures == 0 or (figures == 1 and len(alt.split()) >= 5), cell.source


@each([path for path in NOTEBOOKS if path.parent != RELEASED])
def test_jupyterlab_folds_every_solution(path):
    headings = [cell for cell in cells(path, "markdown") if re.search(r"(?m)^#+ ", cell.source)]
    for cell, following in zip(headings, [*headings[1:], None], strict=True):
        if re.search(r"(?m)^#+ Solution\s*$", cell.source):
            assert cell.source.strip() == SOLUTION_HEADING, "the heading needs a cell to itself"
            assert cell.metadata.get("jp-MarkdownHeadingCollapsed"), "run `make refresh`"
            assert following, "Run All would open a solution that ends the notebook"
            assert re.match("#{2,3} ", following.source), "the next heading must start its cell"


@each(NOTEBOOKS)
def test_no_two_cells_share_a_name(path):
    tags = [tag for cell in cells(path, "code") for tag in cell.metadata.get("tags", [])]
    names = [tag for tag in tags if tag.startswith("name:")]
    assert len(names) == len(set(names))


@each(NOTEBOOKS)
def test_exercises_and_problems_count_up_from_one(path):
    for kind in ("Exercise", "Problem"):
        numbers = re.findall(rf"(?m)^### {kind} (\d+)", prose(path))
        assert numbers == [str(n + 1) for n in range(len(numbers))]


def names(cell, context):
    nodes = ast.walk(ast.parse(cell.source))
    return {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, context)}


@each([path for path in NOTEBOOKS if path.parent != RELEASED])
def test_no_cell_in_sight_needs_a_variable_from_folded_drawing_code(path):
    folded = set()
    for cell in cells(path, "code"):
        if "hide-input" not in cell.metadata.get("tags", []):
            folded -= names(cell, ast.Store) | set(re.findall(r"\bdef (\w+)", cell.source))
            parameters = {n.arg for n in ast.walk(ast.parse(cell.source)) if isinstance(n, ast.arg)}
            assert not folded & (names(cell, ast.Load) - parameters), cell.source
        elif cell.source.startswith("# Draw"):
            folded |= names(cell, ast.Store)
