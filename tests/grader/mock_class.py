"""A small assignment worth 8 + 2 marks, and students' attempts at it."""

import contextlib
import copy
import csv
import zipfile

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from mlgrader.cli import main
from mlgrader.publishing.assignment import load_assignment


def cell(name, source, *, make=new_code_cell, solution=False, points=None):
    roles = {"grade": points is not None, "solution": solution, "locked": not solution}
    marks = {} if points is None else {"points": points}
    nbgrader = {"grade_id": name, "schema_version": 3, "task": False, **roles, **marks}
    return make(source, id=name, metadata={"nbgrader": nbgrader})


CENTRE = "def centre(values):\n    return [v - sum(values) / len(values) for v in values]"
SPREAD = "def spread(values):\n    return sum(v * v for v in centre(values)) / (len(values) - 1)"
TOTAL = "total = sum(X)"
RIGHT = {"centre": CENTRE, "spread": SPREAD, "total": TOTAL}
SECRETS = ["secret_solution", "secret_test", "secret message", "secret model", "secret scheme"]


def source_notebook():
    def function(code):
        head, body = code.split("\n")
        return f"{head}\n    ### BEGIN SOLUTION\n{body}  # secret_solution\n    ### END SOLUTION"

    def test(name, shown, hidden):
        hidden = f"secret_test = {hidden}\nassert secret_test, 'secret message'"
        code = f"print({name!r}, {shown})\n### BEGIN HIDDEN TESTS\n{hidden}\n### END HIDDEN TESTS"
        return cell(f"test_{name}", code, points={"spread": 4}.get(name, 2))

    cells = [
        new_markdown_cell("# Spread\n\nCentre a list, then find its variance.", id="title"),
        cell("setup", "X = [float(line) for line in open('numbers.txt')]"),
        cell("centre", function(CENTRE), solution=True),
        test("centre", "centre([1, 3])", "centre([1001, 1002, 1006]) == [-2, -1, 3]"),
        cell("spread", function(SPREAD), solution=True),
        test("spread", "spread([1, 3])", "spread([1001, 1002, 1006]) == 7"),
        new_markdown_cell("Add up `X`.", id="ask-total"),
        cell(
            "total", f"total = None\n### BEGIN SOLUTION\n{TOTAL}\n### END SOLUTION", solution=True
        ),
        test("total", "total", "total == 12"),
        new_markdown_cell("## Q2: a <why> (2 marks)\n\nWhy divide by $n - 1$?", id="ask-why"),
        cell(
            "why",
            "=== BEGIN SOLUTION ===\nsecret model\n=== END SOLUTION ===\n"
            "=== BEGIN MARK SCHEME ===\nsecret scheme\n=== END MARK SCHEME ===",
            make=new_markdown_cell,
            solution=True,
            points=2,
        ),
    ]
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    return new_notebook(cells=cells, metadata={"kernelspec": kernel})


def write_course(root, source=None):
    folder = root / "assignments/source/hw1"
    folder.mkdir(parents=True, exist_ok=True)
    nbformat.write(source or source_notebook(), folder / "hw1.ipynb")
    (folder / "numbers.txt").write_text("1\n2\n9\n")
    return root


def position(notebook, name):
    return [cell.id for cell in notebook.cells].index(name)


def attempt(blank, before=None, **answers):
    """The blank with right answers, other answers where given, and code added before cells."""
    notebook = copy.deepcopy(blank)
    for name, source in (RIGHT | answers).items():
        notebook.cells[position(notebook, name)].source = source
    for name, source in (before or {}).items():
        notebook.cells.insert(position(notebook, name), new_code_cell(source))
    return notebook


def write_zip(path, files):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            is_notebook = isinstance(content, dict)
            archive.writestr(name, nbformat.v4.writes(content) if is_notebook else content)
    return path


def read_grades(out):
    with open(out / "grades.csv", encoding="utf-8-sig", newline="") as table:
        return {row["student"]: row for row in csv.DictReader(table)}


def run_grade(root, files, *options):
    """Grade a zip of these files from the command line, and return the rows by student."""
    with contextlib.chdir(root):
        write_zip(root / "class.zip", files)
        main(["grade", "hw1", "class.zip", "--out", "grades", *options])
    return read_grades(root / "grades")


def small_assignment(root):
    return load_assignment("hw1", write_course(root))
