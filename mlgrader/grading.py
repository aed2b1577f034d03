"""Grade a download: collect it, check the solution, run what has changed, and report."""

import os
import tempfile
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import astuple, replace
from functools import partial
from pathlib import Path

import psutil
from tqdm import tqdm

from mlgrader.errors import ClassroomError, Unreadable
from mlgrader.intake.answers import find_work
from mlgrader.intake.archive import list_files
from mlgrader.intake.owners import collect
from mlgrader.marking.photographs import shrink, unseen_files
from mlgrader.publishing.assignment import Assignment
from mlgrader.returning.report import write_report
from mlgrader.running.sandbox import Limits, Sandbox, require_bubblewrap
from mlgrader.running.scoring import check_solution, score
from mlgrader.running.staging import stage_data
from mlgrader.store.opening import folder_for
from mlgrader.store.paper import save_paper
from mlgrader.store.receiving import await_other_files, receive
from mlgrader.store.records import Folder, Record, locked
from mlgrader.store.transcript import PYTHON, is_installed, transcribe


def grade(
    assignment: Assignment, download: Path, out: Path, limits: Limits, *, sandboxed: bool = True
) -> Counter[str]:
    """Grade every submission that is new or has changed, and count the students by status."""
    if sandboxed:
        require_bubblewrap()
    folder = folder_for(out, assignment)
    assignment = replace(assignment, graded_before=frozenset(folder.wordings))
    with tempfile.TemporaryDirectory() as scratch:
        files = list_files(download, Path(scratch), skip=out)
        if not files:
            raise ClassroomError(f"{download} holds no submissions.")
        submissions = collect(files, assignment, {record.student for record in folder.records()})
        private = Path.cwd(), Path.home(), assignment.folder, download, out, Path(scratch)
        sandbox = Sandbox(Path(scratch, "stage").resolve(), limits, private, sandboxed)
        stage_data(assignment, sandbox.stage)
        tqdm.write("Running the solution…")
        check_solution(assignment, sandbox)
        with locked(out):
            folder.save_header()
            save_paper(folder, assignment.source.cells)
            try:
                receive(submissions, download.stat().st_mtime, folder, assignment)
                _grade_changed(assignment, folder, sandbox)
            finally:
                statuses = write_report(folder)
    return statuses


def _grade_changed(assignment: Assignment, folder: Folder, sandbox: Sandbox) -> None:
    limits = list(astuple(sandbox.limits))
    pending = [record.key for record in folder.records() if _is_due(record, folder, limits)]
    stop = threading.Event()

    def grade_one(key: str) -> None:
        record = folder.record(key)
        try:
            work = find_work(folder.notebook("submitted", record).read_bytes(), assignment)
        except Unreadable as error:  # the source has changed past recognition
            record.notes, record.content = [f"{record.file} {error}"], ""
        else:
            best = score(work, assignment, sandbox, stop, record.modules)
            record = transcribe(record, work, best, assignment, limits)
            record.graded_content, record.graded_source = record.content, folder.source
            await_other_files(record, folder, assignment)
        folder.save(record)

    with ThreadPoolExecutor(_jobs(sandbox.limits)) as pool:
        try:
            jobs = as_completed([pool.submit(grade_one, key) for key in pending])
            for job in tqdm(jobs, "Grading", len(pending), unit=" students", disable=not pending):
                job.result()
            list(pool.map(partial(shrink, sandbox=sandbox), unseen_files(folder)))
        finally:
            stop.set()
            pool.shutdown(cancel_futures=True)


def _is_due(record: Record, folder: Folder, limits: list[float]) -> bool:
    """Whether the notebook, the assignment, or what held its last run back has changed."""
    is_freed = record.limits_hit not in ([], limits) or any(map(is_installed, record.lacked))
    is_freed |= record.unread_by not in ("", PYTHON)
    return bool(record.content) and (is_freed or not folder.is_current(record))


def _jobs(limits: Limits) -> int:
    """One for each core, as far as the free memory allows."""
    cores = len(os.sched_getaffinity(0)) if psutil.LINUX else os.cpu_count() or 1
    return max(1, min(cores, psutil.virtual_memory().available // limits.memory))
