"""Run a student's notebook as it is. If that loses marks, try what else might earn them."""

import threading
from collections import defaultdict
from dataclasses import dataclass, field

from mlgrader.errors import ClassroomError
from mlgrader.intake.answers import Work
from mlgrader.intake.notebooks import Cell
from mlgrader.publishing.assignment import Assignment, grade_id, is_solution
from mlgrader.publishing.tasks import read_tests
from mlgrader.runner.protocol import FAILED, PASSED, TIMED_OUT
from mlgrader.running.execution import Plan, Run, Step, Verdict, execute
from mlgrader.running.sandbox import Sandbox
from mlgrader.running.session import Reply


@dataclass
class Score:
    """The best that came of each of a student's code cells, and of each test."""

    steps: dict[Cell, Step]
    answers: list[Cell]  # those of the cells that are answers
    cells: dict[Cell, Reply] = field(default_factory=dict)
    verdicts: dict[str, Verdict] = field(default_factory=dict)

    def include(self, run: Run) -> None:
        """Keep the first result that passed, or else the first that had time to finish."""
        for cell, step in self.steps.items():
            if step in run.cells and _is_better(run.cells[step], self.cells.get(cell)):
                self.cells[cell] = run.cells[step]
        for name, verdict in run.verdicts.items():
            if _is_better(verdict, self.verdicts.get(name)):
                self.verdicts[name] = verdict

    @property
    def setbacks(self) -> set[str]:
        """The outcomes that may have cost marks: of the tests, and of answers such as figures."""
        tests = {verdict.outcome for verdict in self.verdicts.values()}
        return tests.union(self.cells[cell].outcome for cell in self.answers) - {PASSED}

    def code_behind(self, test: str) -> list[Cell]:
        return [cell for cell, step in self.steps.items() if step in self.verdicts[test].steps]


def _is_better(new: Reply | Verdict, old: Reply | Verdict | None) -> bool:
    return old is None or old.outcome == TIMED_OUT or new.outcome == PASSED != old.outcome


def score(
    work: Work,
    assignment: Assignment,
    sandbox: Sandbox,
    stop: threading.Event,
    modules: dict[str, str],
) -> Score:
    """Run the student's cells in their order, beside their own `modules`, past any failure.

    If that loses marks, and it could make a difference, run them as Jupyter would, where a failure
    ends its cell; and then within a fresh copy of the assignment.
    """
    tests = read_tests(assignment)
    answers = [cell for cell in work.answers.values() if cell.is_code]
    best = Score({c: _step(c, work, assignment) for c in work.cells if c.is_code}, answers)

    def attempt(steps: list[Step], **how: bool) -> Run:
        best.include(run := execute(Plan(steps, modules, **how), tests, sandbox, stop))
        return run

    theirs = list(best.steps.values())
    own = {best.steps[cell] for cell in answers} | {step for step in theirs if step.added}
    first = attempt(theirs).cells
    if best.setbacks and any(first[s].outcome == FAILED or first[s].missing for s in own):
        attempt(theirs, literal=True)
    afresh = _afresh(work, best, assignment)
    differs = [step.code for step in afresh] != [step.code for step in theirs]
    if best.setbacks and (differs or any(reply.meddled for reply in first.values())):
        attempt(afresh, undo=True)
    return best


def _step(cell: Cell, work: Work, assignment: Assignment) -> Step:
    """How to run a cell. A blank answer counts as added, since the real one may be elsewhere."""
    if (place := work.places.get(cell)) is None:
        return Step(cell.source, added=True)
    if is_solution(assignment.blank.cells[place]):
        return Step(cell.source, added=place not in work.answers)
    ours = _given(place, assignment)
    return ours if ours.code == cell.source else Step(cell.source, added=True)


def _given(place: int, assignment: Assignment) -> Step:
    """One of the assignment's own cells. A test that calls no check is checked where it stands."""
    cell = assignment.blank.cells[place]
    unchecked = {test.name for test in read_tests(assignment) if not test.check}
    test = grade_id(cell) if grade_id(cell) in unchecked else ""
    return Step(cell.source, test=test, drawn=bool(test))


def _afresh(work: Work, best: Score, assignment: Assignment) -> list[Step]:
    """The assignment's own cells in its own order, with the student's other cells among them."""
    following, place = defaultdict(list), -1
    for cell in work.cells:
        place = work.places.get(cell, place)
        if cell.is_code and (best.steps[cell].added or cell is work.answers.get(place)):
            following[place].append(best.steps[cell])
    steps = following[-1]
    for place, ours in enumerate(assignment.blank.cells):
        if ours.cell_type == "code" and not is_solution(ours):
            steps.append(_given(place, assignment))
        steps += following[place]
    # An answer may have failed for want of a helper that comes below it.
    if any(cell.is_code for cells in work.added.values() for cell in cells):
        steps += [best.steps[cell] for cell in best.answers if best.cells[cell].outcome != PASSED]
    return steps


def check_solution(assignment: Assignment, sandbox: Sandbox) -> None:
    """Stop unless the instructor's own answers run and pass every test in the sandbox."""
    names = {}
    for place, cell in enumerate(assignment.source.cells):
        if cell.cell_type == "code":
            step = Step(cell.source) if is_solution(cell) else _given(place, assignment)
            names[step] = grade_id(cell) or str(place + 1)
    run = execute(Plan(list(names)), read_tests(assignment), sandbox, threading.Event())
    results = [(names[s], reply.outcome, reply.output["text"]) for s, reply in run.cells.items()]
    results += [(name, verdict.outcome, verdict.detail) for name, verdict in run.verdicts.items()]
    for name, outcome, text in results:
        if outcome != PASSED:
            advice = (
                "Raise --timeout."
                if outcome == TIMED_OUT
                else "Mend the source. It has no network, only its own folder's files, and "
                "--memory gigabytes; a hidden test cannot use what another hidden test defined."
            )
            raise ClassroomError(
                "nothing was graded, because the solution does not get full marks: cell "
                f"{name} {outcome}.\n{text[-1000:]}{advice}"
            )
