"""Grade a download: collect it, check the solution, run what has changed, and report."""

import os
import shutil
import tempfile
import threading
from collections import Counter
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import astuple, replace
from pathlib import Path

import nbformat
import psutil
from nbgrader.api import Gradebook
from nbgrader.utils import is_grade
from tqdm import tqdm

from mlgrader.answers import Work, find_work
from mlgrader.archive import list_files
from mlgrader.assignment import Assignment, grade_id
from mlgrader.collection import Submission, collect
from mlgrader.errors import ClassroomError, Unreadable
from mlgrader.execution import CRASHED, PASSED, TIMED_OUT, Run
from mlgrader.feedback import shown_cells
from mlgrader.gradebook import enter_assignment, enter_scores, open_gradebook
from mlgrader.marking_copy import marking_copy
from mlgrader.records import Folder, Record, digest, folder_for, locked, write
from mlgrader.report import write_report
from mlgrader.sandbox import Limits, Sandbox, require_bubblewrap
from mlgrader.scoring import check_solution, score
from mlgrader.staging import stage_data


def grade(
    assignment: Assignment, download: Path, out: Path, limits: Limits, *, sandboxed: bool = True
) -> Counter[str]:
    """Grade every submission that is new or has changed, and count the students by status."""
    if sandboxed:
        require_bubblewrap()
    folder = folder_for(out, assignment)
    with tempfile.TemporaryDirectory() as scratch:
        files = list_files(download, Path(scratch), skip=out)
        if not files:
            raise ClassroomError(f"{download} holds no submissions.")
        private = Path.cwd(), Path.home(), assignment.folder, download, out, Path(scratch)
        sandbox = Sandbox(Path(scratch, "stage").resolve(), limits, private, sandboxed)
        stage_data(assignment, sandbox.stage)
        tqdm.write("Running the solution…")
        check_solution(assignment, sandbox)
        with locked(out):
            folder.save_header()
            try:
                _receive(collect(files, assignment), folder)
                _grade_changed(assignment, folder, sandbox)
            finally:
                statuses = write_report(folder)
    return statuses


def _receive(submissions: Iterable[Submission], folder: Folder) -> None:
    """Store each student's notebook. Those who were in an earlier download stay as they are."""
    known = {record.key for record in folder.records()}
    for submission in submissions:
        sender = submission.sender
        record = Record(sender.student)
        record = folder.record(record.key) if record.key in known else record
        record.lms_id, record.late = sender.lms_id, sender.late
        record.file, record.notes = submission.file, submission.notes
        if submission.content is None:
            _set_aside(record, folder)
        else:
            record.content = digest(submission.content)
            write(folder.notebook("submitted", record), submission.content)
        folder.save(record)


def _set_aside(record: Record, folder: Folder) -> None:
    """Take an unreadable submission off the grading page. Earlier marks stay in the gradebook."""
    record.content = record.graded_source = ""
    shutil.rmtree(folder.notebook("autograded", record).parent, ignore_errors=True)


def _grade_changed(assignment: Assignment, folder: Folder, sandbox: Sandbox) -> None:
    limits = list(astuple(sandbox.limits))
    pending = [
        record.key
        for record in folder.records()
        if record.content and not (folder.is_current(record) and record.limits_hit in ([], limits))
    ]
    stop, storing = threading.Event(), threading.Lock()

    def grade_one(key: str) -> None:
        record = folder.record(key)
        try:
            work = find_work(folder.notebook("submitted", record).read_bytes(), assignment)
        except Unreadable as error:  # the source has changed past recognition
            record.notes = [f"{record.file} {error}"]
            _set_aside(record, folder)
        else:
            run = score(work, assignment, sandbox, stop)
            with storing:
                record = _store(record, work, run, assignment, folder, gradebook)
                gradebook.db.remove()
            outcomes = {run.result(place).outcome for place in run.shown}
            record.limits_hit = limits if outcomes & {TIMED_OUT, CRASHED} else []
            record.timed_out = TIMED_OUT in outcomes and set(record.outcomes.values()) != {PASSED}
        folder.save(record)  # last, so that an interruption leaves the student to be graded again

    with open_gradebook(folder) as gradebook, ThreadPoolExecutor(_jobs(sandbox.limits)) as pool:
        enter_assignment(gradebook, assignment)
        try:
            jobs = as_completed([pool.submit(grade_one, key) for key in pending])
            for job in tqdm(jobs, "Grading", len(pending), unit=" students"):
                job.result()
        finally:
            stop.set()
            pool.shutdown(cancel_futures=True)


def _store(
    old: Record, work: Work, run: Run, assignment: Assignment, folder: Folder, gradebook: Gradebook
) -> Record:
    """Enter a run in the gradebook and on the grading page, and return the new record."""
    scores: dict[str, float | None] = {}
    outcomes, judged, stale, start = {}, {}, set(), 0
    for place, cell in enumerate(assignment.source.cells):
        if not is_grade(cell):
            continue
        name = grade_id(cell)
        points = assignment.points[name]
        if place in run.tests:
            outcomes[name] = run.tests[place].outcome
            scores[name] = points if outcomes[name] == PASSED else 0
            own = [work.answers[other] for other in range(start, place) if other in work.answers]
        else:
            own = work.between(start, place)  # a figure is marked with the question below it
            scores[name] = None if own else 0
        answer = digest([(c.source, [] if c.is_code else c.saved["figures"]) for c in own])
        judged[name] = {"answer": answer, "worth": [points, outcomes.get(name)]}
        before = old.judged.get(name, judged[name])
        resubmitted = old.content != old.graded_content and before["answer"] != answer
        if resubmitted or before["worth"] != judged[name]["worth"]:
            stale.add(name)
        start = place + 1
    notebook = nbformat.v4.writes(marking_copy(work, run, assignment))
    write(folder.notebook("autograded", old), notebook.encode())
    enter_scores(gradebook, assignment.name, old.key, scores, stale)
    return replace(
        old,
        graded_content=old.content,
        graded_source=folder.source,
        outcomes=outcomes,
        judged=judged,
        shown=shown_cells(work, run, assignment),
    )


def _jobs(limits: Limits) -> int:
    """One for each core, as far as the free memory allows."""
    cores = len(os.sched_getaffinity(0)) if psutil.LINUX else os.cpu_count() or 1
    return max(1, min(cores, psutil.virtual_memory().available // limits.memory))
