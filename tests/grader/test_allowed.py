"""The marker is told of a right answer that calls more than its task allows, and of no other."""

import re
from pathlib import Path

import pytest
from nbformat.v4 import new_markdown_cell

from mlgrader.publishing.allowed import read_allowed
from mlgrader.publishing.assignment import assignment_names, load_assignment
from mlgrader.publishing.tasks import read_tests
from mlgrader.store.opening import read_folder
from tests.grader.mock_class import attempt, position, run_grade, source_notebook, write_course
from tests.sandboxing import needs_sandbox

ROOT = Path(__file__).parents[2]
SPREAD = "def spread(values):\n    return {}"
VAR = SPREAD.format("var(values, ddof=1)")
BORROWED = {
    "barred": ("import numpy as xp\n" + SPREAD.format("xp.var(values, ddof=1)"), "numpy.var"),
    "renamed": (
        "from scipy.stats import tvar as mine\n" + SPREAD.format("mine(values)"),
        "scipy.stats.tvar",
    ),
    "starred": (f"from numpy import *\ndel sum\n{VAR}", "numpy.var"),
    "inside": (VAR.replace("\n", "\n    from numpy import var\n"), "numpy.var"),
    "itself": ("from scipy.stats import tvar as spread", "scipy.stats.tvar"),
    "package": (
        "import mlcourse as ml\n"
        + SPREAD.format("round(max(ml.fit_pca([[v, 2 * v] for v in values]).variance) / 5, 9)"),
        "mlcourse.fit_pca",
    ),
    "object": (
        "import scipy.stats\ntool = [scipy.stats.tvar]\ntool = tool[0]\n"
        + SPREAD.format("tool(values)"),
        "scipy.stats.tvar",
    ),
    "file": ("import helpers\n" + SPREAD.format("helpers.outer(values)"), "numpy.var"),
}
OWN = {
    "allowed": "import numpy as np\nfrom _operator import truediv\n"
    + SPREAD.format("truediv(np.square(centre(values)).sum(), len(values) - 1)"),
    "checked": "from numpy import var\nvalues = var([1, 3])\n"
    + SPREAD.format("sum(v * v for v in centre(values)) / (len(values) - 1)")
    + "\nprint(spread([1, 3]), var([1, 3], ddof=1))",
    "wrong": "from numpy import var\n" + SPREAD.format("var(values)"),
}
HELPERS = "import numpy\ndef outer(v): return inner(v)\ndef inner(v): return numpy.var(v, ddof=1)"


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    root, source = tmp_path_factory.mktemp("course"), source_notebook()
    rule = new_markdown_cell("## Spread\n\n**May use:** `numpy`, but not `np.var` or `np.std`.")
    source.cells.insert(position(source, "spread"), rule)
    source.cells[position(source, "ask-total")].source = "## Total\n\nAdd up `X`."
    blank = load_assignment("hw1", write_course(root, source)).blank
    answers = OWN | {name: code for name, (code, _) in BORROWED.items()}
    total = "import pandas\ntotal = pandas.Series(X).sum()"  # its task states no rule
    files = {f"{name}/hw1.ipynb": attempt(blank, spread=code) for name, code in answers.items()}
    files["allowed/hw1.ipynb"] = attempt(blank, spread=OWN["allowed"], total=total)
    return run_grade(root, files | {"file/helpers.py": HELPERS}), read_folder(root / "grades")


@needs_sandbox
@pytest.mark.parametrize("student", BORROWED)
def test_a_borrowed_answer_keeps_its_marks_and_the_marker_is_told(graded, student):
    rows, folder = graded
    record = folder.record(student)
    caution = record.answers["test_spread"]["caution"]
    assert re.findall(r"uses (.*), which", caution) == [BORROWED[student][1]]
    assert (rows[student]["test_spread"], record.remarks) == ("4", [caution])
    assert "does not allow" not in folder.feedback(record).read_text()


@needs_sandbox
@pytest.mark.parametrize("student", OWN)
def test_nothing_is_said_of_any_other(graded, student):
    assert graded[0][student]["test_spread"] == ("0" if student == "wrong" else "4")
    assert graded[1].record(student).remarks == []


@pytest.mark.parametrize("name", assignment_names(ROOT))
def test_every_task_states_a_rule_that_bars_a_ready_made_fit(name):
    assignment = load_assignment(name, ROOT)
    rules = read_allowed(assignment)
    assert set(rules) == {test.name for test in read_tests(assignment)}
    fits = ["sklearn.decomposition.KernelPCA", "mlcourse.fit_pca", "statsmodels.api.GLM"]
    assert all(rule.excess([*fits, "numpy.sum"]) == fits for rule in rules.values())
