"""Set down what a student gave for each question, and what the instructor should know of it."""

import re
import sys
from dataclasses import replace
from importlib.machinery import PathFinder
from typing import Any

from mlgrader.intake.answers import Work
from mlgrader.intake.notebooks import Cell
from mlgrader.publishing.allowed import read_allowed
from mlgrader.publishing.assignment import Assignment, is_solution, is_test
from mlgrader.publishing.signs import (
    defined_names,
    fingerprint,
    has_prose,
    is_only_comments,
    is_similar,
)
from mlgrader.publishing.tasks import read_tests
from mlgrader.runner.protocol import CRASHED, PASSED, TIMED_OUT
from mlgrader.running.scoring import Score
from mlgrader.store.records import Answer, Part, Record, crash_remarks, digest

NUMBER = re.compile(r"^#+ \D*(\d+(?:\.\d+)+)", re.MULTILINE)  # the 2.4 of "### Question 2.4"
# The errors that follow from a statement that did not run, in any cell and in a test.
UNDEFINED = re.compile(r"NameError|UnboundLocalError|NotInstalled")
NOT_IMPORTED = re.compile(r"ImportError|ModuleNotFoundError|module '.*' has no attribute")
PYTHON = "Python {}.{}".format(*sys.version_info)


def transcribe(
    old: Record, work: Work, score: Score, assignment: Assignment, limits: list[float]
) -> Record:
    """The record after a run. A person's marks still hold where their basis is unchanged."""
    answers, judged = {}, {}
    for name, points in assignment.points.items():
        if verdict := score.verdicts.get(name):
            cells = _tested(name, work, score, assignment)
            parts = [part for cell in cells for part in _parts(cell, score)]
            parts.append(Part(is_code=True, source="", output=verdict.output))
            outcome, detail = verdict.outcome, verdict.detail
            auto: float | None = points if outcome == PASSED else 0
        else:
            cells, others = under(name, work, assignment), elsewhere(name, work, assignment)
            parts = [part for cell in cells for part in _parts(cell, score)]
            parts += [p | {"elsewhere": True} for cell in others for p in _parts(cell, score)]
            cells, outcome, detail = cells + others, "", ""
            auto = None if parts else 0
        judged[name], basis = _basis(old, name, cells, [points, outcome or None])
        answers[name] = Answer(auto=auto, outcome=outcome, parts=parts, detail=detail, basis=basis)
        if asked := _earlier_question(name, work, assignment):
            answers[name]["asked"] = asked
    for name, allowed in read_allowed(assignment).items():
        verdict = score.verdicts[name]
        if verdict.outcome == PASSED and (calls := allowed.excess(verdict.calls)):
            listed = ", ".join(calls[:5])
            answers[name]["caution"] = f"{name} uses {listed}, which its task does not allow"
    tests = {verdict.outcome for verdict in score.verdicts.values()}
    outcomes = tests | {reply.outcome for reply in score.cells.values()}
    missing = {name.partition(".")[0] for reply in score.cells.values() for name in reply.missing}
    lacked = sorted(name for name in missing if not is_installed(name))
    return replace(
        old,
        answers=answers,
        judged=judged,
        remarks=_remarks(work, score, answers, assignment),
        lacked=lacked if any(map(_lacked_a_name, answers.values())) else [],
        unread_by=PYTHON if _unread_questions(score, answers, assignment) else "",
        limits_hit=limits if score.setbacks and outcomes & {TIMED_OUT, CRASHED} else [],
        timed_out=TIMED_OUT in score.setbacks and tests != {PASSED},
    )


def is_installed(library: str) -> bool:
    return library.isidentifier() and PathFinder.find_spec(library) is not None


def _basis(old: Record, name: str, cells: list[Cell], worth: list) -> tuple[dict[str, Any], str]:
    """What a mark rests on. Only a new notebook changes an answer, and not a new reading of it."""
    answer = digest(
        [(cell.source, [] if cell.is_code else cell.saved["figures"]) for cell in cells]
    )
    before = old.judged.get(name)
    if before and old.content == old.graded_content:
        answer = before["answer"]
    judged = {"answer": answer, "worth": worth}
    return judged, old.answers[name]["basis"] if judged == before else digest(judged)[:16]


def _tested(name: str, work: Work, score: Score, assignment: Assignment) -> list[Cell]:
    """The student's cells that made what a test judged, or else their attempt at it."""
    own = work.between(0, len(assignment.source.cells))
    attempt = [work.answers[place] for place in assignment.spans[name] if place in work.answers]
    return [cell for cell in score.code_behind(name) if cell in own] or attempt


def under(name: str, work: Work, assignment: Assignment) -> list[Cell]:
    """A written answer, with the cells added beside it and any figure that it is about."""
    span = assignment.spans[name]
    first = min(place for place in span if is_solution(assignment.source.cells[place]))
    return work.between(first, span[-1])


def elsewhere(name: str, work: Work, assignment: Assignment) -> list[Cell]:
    """The cells that may answer a written question from another part of the notebook."""
    blank, spans = assignment.blank.cells, assignment.spans
    beneath = {q: under(q, work, assignment) for q in spans if not is_test(blank[spans[q][-1]])}
    claimed = {cell for cells in beneath.values() for cell in cells}
    added = {cell for cells in work.added.values() for cell in cells}
    own = work.between(0, len(blank))
    words = {cell for cell in own if not cell.is_code or is_only_comments(cell.source)}
    prose = words | {cell for cell in added if has_prose(cell.source)}
    numbers = [number for place in spans[name] for number in NUMBER.findall(blank[place].source)]
    mention = re.compile(rf"(?<![\d.]){re.escape(numbers[-1])}(?!\d)" if numbers else "(?!)")
    naming = {cell for cell in own if mention.search(cell.source)}
    if spans[name][-1] - 1 not in work.places.values():
        found = prose | naming  # the question is gone, so its answer could be anywhere
    elif beneath[name]:  # it may say "see below"
        found = (words & naming) | ((words & added) - claimed)
    else:  # nothing gets 0 unseen if there is any sign of an answer
        nearby = {cell for place in spans[name] for cell in work.added.get(place - 1, [])}
        found = (words & naming) | (added & (prose | naming | nearby))
    return [cell for cell in own if cell in found and cell not in beneath[name]]


def _parts(cell: Cell, score: Score) -> list[Part]:
    """A cell with what it gave here, and the figures that the student saved if those are lost."""
    if not cell.is_code:
        return [Part(is_code=False, source=cell.source, output=cell.saved)]
    reply = score.cells[cell]
    parts = [Part(is_code=True, source=cell.source, output=reply.output)]
    if cell.saved["figures"] and not (reply.outcome == PASSED and reply.output["figures"]):
        parts.append(Part(is_code=True, source="# The output that was saved", output=cell.saved))
    return parts


def _remarks(
    work: Work, score: Score, answers: dict[str, Answer], assignment: Assignment
) -> list[str]:
    """Signs that a notebook deserves other marks than the tests have given it."""
    remarks = crash_remarks({name: answer["outcome"] for name, answer in answers.items()})
    saved = "\n".join(cell.saved["text"] for cell in work.cells)
    if ticked := [
        test.name
        for test in read_tests(assignment)
        if f"✓ {test.check}: passed" in saved and answers[test.name]["outcome"] != PASSED
    ]:
        remarks.append(
            f"the saved notebook shows ✓, but there are no marks for {', '.join(ticked)}"
        )
    missing = sorted({module for reply in score.cells.values() for module in reply.missing})
    harmed = [name for name, answer in answers.items() if _lacked_a_name(answer)]
    if missing and harmed:
        remarks.append(
            f"{', '.join(missing)} could not be imported, which may have cost marks "
            f"in {', '.join(harmed)}"
        )
    if unread := _unread_questions(score, answers, assignment):
        remarks.append(
            f"{PYTHON} cannot read a line, which may have cost marks in {', '.join(unread)}. "
            "If it is newer syntax and no slip, grade again with a newer Python"
        )
    remarks += [answer["caution"] for answer in answers.values() if "caution" in answer]
    if replaced := [name for name, answer in answers.items() if "asked" in answer]:
        remarks.append(f"this notebook asks an earlier question for {', '.join(replaced)}")
    return remarks


def _lacked_a_name(answer: Answer) -> bool:
    texts = [part["output"]["text"] for part in answer["parts"] if not part.get("elsewhere")]
    tested = [answer["detail"], *texts[-1:]] if answer["outcome"] else []
    signs = [*map(UNDEFINED.search, [answer["detail"], *texts]), *map(NOT_IMPORTED.search, tested)]
    return answer["outcome"] != PASSED and any(signs)


def _unread_questions(
    score: Score, answers: dict[str, Answer], assignment: Assignment
) -> list[str]:
    """The questions that may have lost marks to a line which this Python could not read."""
    unread = [cell.source for cell, reply in score.cells.items() if reply.unread]
    names = set().union(*map(defined_names, unread))
    undefined = {test.name for test in read_tests(assignment) if names.intersection(test.asked)}
    return [
        name
        for name, answer in answers.items()
        if unread and answer["outcome"] != PASSED and (name in undefined or _lacked_a_name(answer))
    ]


def _earlier_question(name: str, work: Work, assignment: Assignment) -> str:
    """A written question as the student's copy has it, if it has been replaced since."""
    blank, place = assignment.blank.cells, assignment.spans[name][-1]
    theirs = next((cell for cell, paired in work.places.items() if paired == place - 1), None)
    if is_test(blank[place]) or theirs is None or theirs.is_code:
        return ""
    was_ours = fingerprint(theirs.source) in assignment.wordings
    is_replaced = was_ours and not is_similar(theirs.source, blank[place - 1].source)
    return theirs.source if is_replaced else ""
