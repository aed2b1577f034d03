"""A class with two written questions, and the commands and pages that mark it."""

import contextlib
import csv
import io
import re
import signal
import subprocess
import sys

from nbformat.v4 import new_markdown_cell

from mlgrader.cli import main
from mlgrader.publishing.assignment import load_assignment
from mlgrader.store.marks import Mark, save_mark
from mlgrader.store.opening import read_folder
from mlgrader.store.records import Record
from tests.grader.mock_class import attempt, cell, run_grade, source_notebook, write_course

WORKING = r"""=== BEGIN SOLUTION ===
secret model: $\bar x = \frac{12}{3}$
=== END SOLUTION ===
=== BEGIN MARK SCHEME ===
- 2: 1 for the sum, 1 for the mean $\bar x$.
- 2: secret scheme.
=== END MARK SCHEME ==="""


def graded_class(root, answers, other_files=None):
    """Grade right code with these written answers, by file name. It is out of 8 + 2 + 4."""
    source = source_notebook()
    source.cells += [
        new_markdown_cell("## Q3: working (4 marks)\n\nFind the mean by hand.", id="ask-working"),
        cell("working", WORKING, make=new_markdown_cell, solution=True, points=4),
    ]
    blank = load_assignment("hw1", write_course(root, source)).blank
    files = {
        name: attempt(blank, **{"why": "Bias.", "working": "It is $12/3$.", **own})
        for name, own in answers.items()
    }
    run_grade(root, files | (other_files or {}))
    return root / "grades"


def give(out, student, comment="", ticks=None, **scores):
    """Store marks as the instructor's page would."""
    folder = read_folder(out)
    record = folder.record(Record(student).key)
    for question, score in scores.items():
        basis = record.answers[question]["basis"]
        save_mark(folder, record.key, question, Mark(score, comment, ticks or {}, basis, at=1))


def run(*arguments):
    """Run an `mlcourse` command, and return what it printed."""
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        main(list(map(str, arguments)))
    return printed.getvalue()


@contextlib.contextmanager
def marking(out):
    """Run `mlcourse mark`, yield its address, and stop it with Ctrl-C."""
    start = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)"
    command = [sys.executable, "-c", f"{start}; from mlgrader.cli import main; main()"]
    with subprocess.Popen(
        [*command, "mark", out, "--no-browser"], stdout=subprocess.PIPE, text=True
    ) as server:
        try:
            yield re.search(r"http://127\.0\.0\.1:\S+", server.stdout.readline())[0]
        finally:
            server.send_signal(signal.SIGINT)
            server.communicate(timeout=60)
    assert server.returncode == 0


def press(page, *keys):
    """Press keys, and wait until the page has saved the marks and shows an answer."""
    for key in keys:
        page.keyboard.press(key)
    page.wait_for_selector("#saving:not(:text('Saving'))", state="attached")
    page.wait_for_selector("#answer[aria-busy=false]")


def read_csv(path, **options):
    with open(path, encoding="utf-8-sig", newline="") as table:
        return list(csv.reader(table, **options))
