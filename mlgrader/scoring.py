"""Put one student's answers into a fresh copy of the assignment, and run its tests."""

import threading
from collections.abc import Callable

from nbgrader.utils import is_solution

from mlgrader.answers import Work
from mlgrader.assignment import Assignment, grade_id, is_test
from mlgrader.errors import ClassroomError
from mlgrader.execution import PASSED, TIMED_OUT, Run, Step, execute
from mlgrader.helpers import bound_names, find_helpers, may_matter, read_names, statements
from mlgrader.notebooks import Cell, clean_output
from mlgrader.sandbox import Sandbox


def score(work: Work, assignment: Assignment, sandbox: Sandbox, stop: threading.Event) -> Run:
    """Run the answers with their helpers but without scratch work.

    If a test or an answer fails, and what was left out could be the reason, run again with every
    added cell: part of an answer may lie there. A cell that passes either way has passed.
    """
    added = {
        cell: statements(cell.source)
        for cells in work.added.values()
        for cell in cells
        if cell.is_code
    }
    everything = [statement for cell in added.values() for statement in cell]
    wanted, owned = set(), set()
    for place, cell in enumerate(assignment.source.cells):
        if cell.cell_type == "code" and (place in work.answers or not is_solution(cell)):
            code = work.answers[place].source if place in work.answers else cell.source
            wanted |= read_names(code)
            owned |= set() if is_test(cell) else bound_names(code)
    helpers = find_helpers(everything, wanted, owned)

    # A helper that was left at the foot of the notebook serves the answers above it too.
    early = [Step(s.code) for s in everything if s in helpers and (s.is_import or s.is_definition)]
    steps = _steps(work, assignment, lambda cell: [s.code for s in added[cell] if s in helpers])
    run = execute(early + steps, sandbox, stop)

    failed = [place for place in run.shown if run.result(place).outcome != PASSED]
    if failed and may_matter(everything, helpers, wanted):
        again = execute(early + _steps(work, assignment, lambda c: [c.source]), sandbox, stop)
        for place in failed:
            if again.result(place).outcome == PASSED:
                run.shown[place] = again.shown[place]
                if place in run.tests:
                    run.tests[place] = again.tests[place]
    return run


def check_solution(assignment: Assignment, sandbox: Sandbox) -> None:
    """Stop unless the instructor's own answers run and pass every test in the sandbox."""
    cells = assignment.source.cells
    answers = {
        place: Cell(True, cell.source, "", "", clean_output("", []))
        for place, cell in enumerate(cells)
        if is_solution(cell)
    }
    run = score(Work(answers, {}), assignment, sandbox, threading.Event())
    for place, result in [*run.shown.items(), *run.tests.items()]:
        if result.outcome != PASSED:
            advice = (
                "Raise --timeout."
                if result.outcome == TIMED_OUT
                else "Mend the source. It has no network, only its own folder's files, and "
                "--memory gigabytes; a hidden test cannot use what another hidden test defined."
            )
            raise ClassroomError(
                "nothing was graded, because the solution does not get full marks: cell "
                f"{grade_id(cells[place]) or place + 1} {result.outcome}.\n"
                f"{result.output['text'][-1000:]}{advice}"
            )


def _steps(work: Work, assignment: Assignment, use: Callable[[Cell], list[str]]) -> list[Step]:
    """The assignment's code cells in order, with the parts of added cells that `use` picks."""

    def added_after(place: int) -> list[Step]:
        cells = work.added.get(place, [])
        return [Step(code) for cell in cells if cell.is_code for code in use(cell)]

    steps = added_after(-1)
    code_cells = [cell for cell in assignment.source.cells if cell.cell_type == "code"]
    defined = tuple({name for cell in code_cells for name in bound_names(cell.source)})
    pairs = zip(assignment.source.cells, assignment.blank.cells, strict=True)
    for place, (source, blank) in enumerate(pairs):
        if source.cell_type == "code":
            code = work.answers[place].source if place in work.answers else blank.source
            test = (source.source or "pass") if is_test(source) else ""
            steps.append(Step(code, place, not is_solution(source), test, defined))
        steps += added_after(place)
    return steps
