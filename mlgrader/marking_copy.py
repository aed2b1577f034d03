"""The notebook that a marker sees: answers, test results and the mark scheme."""

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from mlgrader.answers import Work
from mlgrader.assignment import Assignment, is_written
from mlgrader.execution import PASSED, Result, Run
from mlgrader.feedback import pictures
from mlgrader.notebooks import Cell, Output, clean_output


def marking_copy(work: Work, run: Run, assignment: Assignment) -> NotebookNode:
    """The grading page runs any script in a notebook, so a student's words go in as text."""
    cells = _added(work.added.get(-1, []))
    for place, source in enumerate(assignment.source.cells):
        blank, answer = assignment.blank.cells[place], work.answers.get(place)
        nbgrader = source.metadata.get("nbgrader")
        metadata = {"nbgrader": nbgrader} if nbgrader else {}
        if source.cell_type == "code":
            code = answer.source if answer else (source if place in run.tests else blank).source
            result = run.result(place)
            if not (result.output["text"] or result.output["figures"]):
                result = Result(result.outcome, run.shown[place].output)
            cells.append(_code(code, result.output, result.outcome, metadata))
            # Their own cells may have changed the figure that their words describe.
            if answer and answer.saved["figures"] and (work.added or not result.output["figures"]):
                cells.append(_code("# The output that the student saved", answer.saved, PASSED, {}))
        else:
            text = _as_text(answer) if answer else blank.source
            cells.append(new_markdown_cell(text, metadata=metadata))
            cells[-1].attachments = blank.get("attachments", {})
        cells += _added(work.added.get(place, []))
        if is_written(source):
            cells.append(_model_answer(source))
    return new_notebook(cells=cells, metadata={"language_info": {"name": "python"}})


def _model_answer(source: NotebookNode) -> NotebookNode:
    """A quotation of the source's cell, with the figures that it drew."""
    model = source.source
    if source.cell_type == "code":
        bundles = (output.get("data", {}) for output in source.outputs)
        figures = [bundle["image/png"] for bundle in bundles if "image/png" in bundle]
        model = f"{pictures(clean_output('', figures))}\n\n```python\n{model}\n```"
    lines = ("" if "=== " in line else line for line in model.splitlines())
    quoted = "\n".join(f"> {line}" for line in lines)
    return new_markdown_cell(f"> **Model answer and mark scheme**\n>\n{quoted}")


def _added(cells: list[Cell]) -> list[NotebookNode]:
    label = "# The student's own cell, with the output that they saved\n"
    return [
        _code(label + cell.source, cell.saved, PASSED, {})
        if cell.is_code
        else new_markdown_cell(_as_text(cell))
        for cell in cells
    ]


def _code(source: str, output: Output, outcome: str, metadata: dict) -> NotebookNode:
    outputs = [new_output("stream", text=output["text"])] if output["text"] else []
    outputs += [new_output("display_data", {"image/png": png}) for png in output["figures"]]
    if outcome != PASSED:
        outputs.append(new_output("stream", name="stderr", text=f"This cell {outcome}."))
    return new_code_cell(source, outputs=outputs, metadata=metadata)


def _as_text(cell: Cell) -> str:
    """One line of HTML, with every character that Markdown acts on written as a number.

    The page still typesets the mathematics in it, with MathJax in safe mode.
    """
    text = "".join(c if c.isalnum() or c == " " else f"&#{ord(c)};" for c in cell.source)
    style = "white-space: pre-wrap; text-align: left"
    return f'<div class="own" style="{style}">{text}</div>{pictures(cell.saved)}'
