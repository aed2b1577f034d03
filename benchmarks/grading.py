"""Time `mlcourse grade` against plain `nbgrader autograde`, on one made-up class.

Run from the top folder: python -m benchmarks.grading [--students N] [--assignment NAME]
"""

import argparse
import copy
import csv
import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbgrader.api import Gradebook

from mlgrader.publishing.assignment import Assignment, is_solution, load_assignment

PROGRAMS = Path(sys.executable).parent


def timed(program: str, *words: object, cwd: Path) -> float:
    """The seconds by the clock that a command takes."""
    env = os.environ | {"PATH": f"{PROGRAMS}{os.pathsep}{os.environ['PATH']}"}
    start = time.perf_counter()
    result = subprocess.run(
        [PROGRAMS / program, *map(str, words)], cwd=cwd, env=env, capture_output=True, text=True
    )
    if result.returncode:
        sys.exit(result.stderr)
    return time.perf_counter() - start


def attempt(release: NotebookNode, assignment: Assignment, rng: random.Random) -> NotebookNode:
    """A student who gets five answers in six, and leaves one cell of scratch work."""
    notebook = copy.deepcopy(release)
    for cell, source in zip(notebook.cells, assignment.source.cells, strict=True):
        if is_solution(cell) and rng.random() < 5 / 6:
            cell.source = source.source
    scratch = rng.choice(["print(1 + 1)", "trial = [1, 2, 3]\nsum(trial)"])
    notebook.cells.insert(rng.randrange(len(notebook.cells)), nbformat.v4.new_code_cell(scratch))
    return notebook


def write_class(course: Path, assignment: Assignment, students: int) -> None:
    """Lay out a course for nbgrader. Its submitted/ is also a plain folder for mlcourse."""
    name = assignment.name
    shutil.copytree(assignment.folder, course / "source" / name)
    (course / "nbgrader_config.py").write_text(
        "c.ClearMarkScheme.enforce_metadata = False\n"
        "c.ClearSolutions.code_stub = {'python': '...'}\n"
    )
    timed("nbgrader", "generate_assignment", name, cwd=course)
    release = nbformat.read(course / "release" / name / f"{name}.ipynb", 4)
    for student in range(students):
        folder = course / "submitted" / f"student{student:03}" / name
        folder.mkdir(parents=True)
        nbformat.write(
            attempt(release, assignment, random.Random(student)), folder / f"{name}.ipynb"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=200)
    parser.add_argument("--assignment", default="pca")
    args = parser.parse_args()
    name = args.assignment
    with tempfile.TemporaryDirectory() as folder:
        course = Path(folder)
        write_class(course, load_assignment(name, Path()), args.students)
        grade = "mlcourse", "grade", name, course / "submitted", "--out", course / "out"
        ours, rerun = timed(*grade, cwd=Path()), timed(*grade, cwd=Path())
        theirs = timed("nbgrader", "autograde", name, cwd=course)
        with (
            open(course / "out/grades.csv", encoding="utf-8-sig") as table,
            Gradebook(f"sqlite:///{course}/gradebook.db") as gradebook,
        ):
            agree = sum(
                float(row["score"]) == gradebook.find_submission(name, row["student"]).score
                for row in csv.DictReader(table)
            )
    print(f"{args.students} submissions of {name}, on {os.cpu_count()} cores\n")
    print("| command | seconds | share of nbgrader's |\n| --- | --- | --- |")
    for label, seconds in (
        ("nbgrader autograde", theirs),
        ("mlcourse grade", ours),
        ("mlcourse grade, with nothing changed", rerun),
    ):
        print(f"| {label} | {seconds:.1f} | {seconds / theirs:.2f} |")
    print(f"\nThe two give the same score to {agree} of {args.students} students.")


if __name__ == "__main__":
    main()
