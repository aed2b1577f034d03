"""Right notebooks in the styles of real students. Each must get all its marks for code."""

import contextlib
import copy
import re
import textwrap
from pathlib import Path, PurePosixPath

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_output
from portable.notebook import portable
from portable.places import Places

from mlgrader.cli import main
from mlgrader.publishing.assignment import is_written, load_assignment
from mlgrader.store.opening import read_folder
from tests.grader.mock_class import position, read_grades, write_zip
from tests.sandboxing import needs_sandbox

pytestmark = needs_sandbox

ROOT = Path(__file__).parents[2]
ASSIGNMENT = load_assignment("logistic", ROOT)
SOLUTIONS = {
    cell.id: re.sub(r" *### (BEGIN|END) SOLUTION\n?", "", cell.source).rstrip()
    for cell in ASSIGNMENT.source.cells
    if cell.id.endswith("_code")
}
MEAN = "def mean_count(beta, X):\n    return exp(X @ beta)"
HELPERS = f"from numpy import exp\n{MEAN}"
WRONG = "def hessian(beta, X, y):\n    return 'first attempt'"
DRAW = "    plt.close(plt.figure())"
GATHERED = "1.1: by the chain rule.\n\n2.3: it is flat.\n\n3.2: the count.\n\n3.3: do not launch."


class Notebook:
    """The assignment with right answers. Its analysis is left out, which saves time."""

    def __init__(self, blank=ASSIGNMENT.blank, analysis=False):
        self.node = copy.deepcopy(blank)
        for name, code in SOLUTIONS.items():
            self.cell(name).source = code
        if not analysis:
            self.drop("fit", "comparison")

    def cell(self, name):
        return self.node.cells[position(self.node, name)]

    def edit(self, name, change):
        self.cell(name).source = change(self.cell(name).source)
        return self

    def add(self, *sources, after=None, make=new_code_cell):
        place = position(self.node, after) + 1 if after else len(self.node.cells)
        self.node.cells[place:place] = map(make, sources)
        return self

    def drop(self, *names):
        self.node.cells = [cell for cell in self.node.cells if cell.id not in names]
        return self

    def helped(self, *sources, after="setup"):
        """Make three answers depend on `mean_count`, and add the cells that define it."""
        for name in ("loss_code", "gradient_code", "hessian_code"):
            self.edit(name, lambda code: code.replace("np.exp(X @ beta)", "mean_count(beta, X)"))
        return self.add(*sources, after=after)

    def bare(self):
        for cell in self.node.cells:
            cell.metadata = {}
            del cell["id"]
        return self


def downloaded():
    page = PurePosixPath("book/assignments/logistic.ipynb")
    return nbformat.reads(portable(page, Places(ROOT, site="https://example.org/")), 4)


def one_cell():
    notebook = Notebook()
    notebook.node.cells = [new_code_cell("\n\n".join(["import numpy as np", *SOLUTIONS.values()]))]
    return notebook


def figure_window():
    notebook = Notebook().edit("iterate_code", lambda code: code.replace(":\n", f":\n{DRAW}\n", 1))
    notebook.node.cells.insert(0, new_code_cell("import matplotlib\nmatplotlib.use('TkAgg')"))
    return notebook


def own_names():
    notebook = Notebook()
    notebook.node.cells = [notebook.cell("setup")]
    for name, code in SOLUTIONS.items():
        task = name.removesuffix("_code")
        notebook.add(code.replace(f"def {task}", "def mine"), f"check('logistic.{task}', mine)")
        notebook.add(*["check('logistic.loss_tails', mine)"] * (task == "loss"))
    return notebook


RIGHT = {
    "magics": lambda: Notebook().helped(
        "import sys\n! pip install scipy\n!{sys.executable} -m no_such_installer\nfiles = !ls\n"
        f"?lstsq\nnp.exp??\n%load_ext autoreload\n%autoreload 2\n{HELPERS}"
    ),
    "indented": lambda: Notebook().helped(textwrap.indent(HELPERS, "    ")),
    "two-in-a-cell": lambda: (
        Notebook()
        .edit("gradient_code", lambda code: f"{code}\n\n{SOLUTIONS['hessian_code']}")
        .drop("hessian_code")
        .bare()
    ),
    "one-cell": one_cell,
    "missing-libraries": lambda: (
        Notebook()
        .edit("loss_code", "import no_seaborn as sns\nsns.set_theme()\n{}".format)
        .edit("iterate_code", "from google.colab import drive\n%matplotlib widget\n{}".format)
        .edit("damped_step_code", lambda code: code.replace(":\n", ":\n    import no_jax\n", 1))
        .edit("hessian_code", "%%time\nimport no_jax\nno_jax.start()\n{}".format)
        .helped(f"import no_torch, numpy\nexp = numpy.exp\n{MEAN}")
    ),
    "foot": lambda: (
        Notebook()
        .helped("mean_count = lambda beta, X: np.exp(X @ beta)", "Z = 1.96", after=None)
        .edit("risk_interval_code", lambda code: code.replace("1.96", "Z"))
        .edit("iterate_code", lambda code: code.replace("max_steps)", "max_steps=Z)", 1))
    ),
    "corrected": lambda: (
        Notebook()
        .edit("hessian_code", lambda _: f"import math\n{WRONG}")
        .add(SOLUTIONS["hessian_code"].replace("mu = ", "mu = math.cos(0) * "), after="iterate")
    ),
    "renamed-and-reused": lambda: (
        Notebook()
        .edit("loss_code", lambda code: code.replace("def loss", "def my_loss"))
        .edit("loss", lambda _: "for n in ('loss', 'loss_tails'): check(f'logistic.{n}', my_loss)")
        .add("gradient = gradient(np.zeros(2), design, damaged)", after="gradient")
        .add("check('logistic.iterate', print)", "%reset -f")
    ),
    "newer-python": lambda: Notebook().helped(f"print(f'{{1 +* 2}}')\nif:\n  1\n{HELPERS}"),
    "scratch": lambda: Notebook().helped(
        f"import os\nos.kill(os.getpid(), 9)\nwhile True: pass\ninput()\nexit()\n{HELPERS}",
        "import asyncio, warnings\nawait asyncio.sleep(0)\nwarnings.simplefilter('error')",
    ),
    "never-reached": lambda: (
        Notebook()
        .edit("hessian_code", lambda code: f"{code}\nraise SystemExit\n{WRONG}")
        .helped(HELPERS, "b = [b0, b1]\nmean_count = 3", "exp = 2\nprint exp")
        .add("import no_jax\nmean_count = lambda *a: no_jax.exp(*a)", after="derivation")
    ),
    "tasks": lambda: Notebook().helped(
        f"import asyncio\nt = asyncio.create_task(asyncio.sleep(0, np.exp))\nexp = await t\n{MEAN}"
    ),
    "workers": lambda: Notebook().helped(
        "from concurrent.futures import ThreadPoolExecutor\npool = ThreadPoolExecutor(1)\n"
        f"exp = lambda eta: pool.submit(np.exp, eta).result()\n{MEAN}"
    ),
    "figure-window": figure_window,
    "own-names": own_names,
    "portable": lambda: Notebook(downloaded(), analysis=True),
    "module": lambda: Notebook().helped("from mine import mean_count"),
    "installs-if-missing": lambda: Notebook().helped(
        "try:\n    import no_seaborn, numpy as xp\nexcept ImportError:\n    !echo pip install\n"
        f"    import no_seaborn, numpy as xp\nexp = xp.exp\n{MEAN}"
    ),
    "warns-if-missing": lambda: Notebook().helped(
        "try:\n    import no_seaborn\n    from numpy import exp\n"
        f"except ImportError:\n    print('install seaborn')\n{MEAN}"
    ),
    "falls-back": lambda: Notebook().helped(
        "import no_seaborn\ntry:\n    import no_cupy as xp\nexcept ImportError:\n"
        f"    import numpy as xp\nexp = xp.exp\n{MEAN}"
    ),
    "would-prefer": lambda: Notebook().helped(
        f"{HELPERS}\ntry:\n    import no_jax\n    from math import exp\nexcept ImportError: pass"
    ),
    "decorates-and-draws": lambda: Notebook().helped(
        "import no_seaborn as sns\nfrom no_numba import njit\nif __name__ == '__main__':\n"
        "    sns.set_theme()\n    @njit(cache=True)\n    def exp(eta):\n"
        f"        sns.histplot(eta).set(title='eta')\n        return np.exp(eta)\n{MEAN}"
    ),
    "writes-a-module": lambda: Notebook().helped(
        f"%%writefile made.py\nimport no_seaborn\n{HELPERS}", "from made import mean_count"
    ),
    "module-lacks-a-library": lambda: Notebook().helped("from mine import *"),
    "runs-a-file": lambda: Notebook().helped("%run mine.py"),
    "package": lambda: Notebook().helped("from src.counts import mean_count"),
    "on-the-path": lambda: Notebook().helped(
        "import sys\nsys.path.append('../lib')\nfrom mine import mean_count"
    ),
    "asks-about-stdout": lambda: Notebook().helped(
        "import sys\ndef exp(eta):\n    'μ'.encode(sys.stdout.encoding, sys.stderr.errors)\n"
        f"    return np.exp(eta)\nexp(0)\n{MEAN}"
    ),
    "gathered": lambda: Notebook().add(GATHERED, make=new_markdown_cell),
}
UNTIDY = f"import no_seaborn as sns\nsns.set_theme()\nprint 'new'\n{HELPERS}"
MODULES = {
    "module/mine.py": HELPERS,
    "module/old/mine.py": "mean_count = None",
    "module-lacks-a-library/mine.py": f"from __future__ import annotations\n{UNTIDY}".replace(
        "beta, X", "beta: sns.Array, X"
    ),
    "runs-a-file/mine.py": UNTIDY,
    "package/src/__init__.py": "import no_seaborn",
    "package/src/counts.py": f"from .maths import exp\n{MEAN}",
    "package/src/maths.py": "from numpy import exp",
    "on-the-path/lib/mine.py": HELPERS,
}


def with_saved_tick(notebook, task):
    notebook.cell(task).outputs = [new_output("stream", text=f"✓ logistic.{task}: passed.\n")]
    return notebook


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    scratch = tmp_path_factory.mktemp("styles")
    notebooks = {name: make() for name, make in RIGHT.items()}
    notebooks["elsewhere"] = with_saved_tick(
        Notebook().helped(f"from no_jax import exp\n{MEAN}"), "gradient"
    )
    notebooks["unreadable-line"] = Notebook().edit(
        "hessian_code", lambda code: code.replace("    mu =", "    print(f'{1 +* 2}')\n    mu =")
    )
    files = {f"{name}/logistic.ipynb": notebook.node for name, notebook in notebooks.items()}
    download = write_zip(scratch / "class.zip", files | MODULES)
    with contextlib.chdir(ROOT):
        main(["grade", "logistic", str(download), "--out", str(scratch / "out"), "--timeout=10"])
    return read_grades(scratch / "out"), read_folder(scratch / "out")


def sources(graded, student, question):
    return [part["source"] for part in graded[1].record(student).answers[question]["parts"]]


@pytest.mark.parametrize("style", RIGHT)
def test_it_gets_full_marks_for_code(graded, style):
    assert graded[0][style]["score"] == "29"
    assert graded[1].record(style).remarks == []


def test_the_code_on_show_is_the_code_that_earned_the_marks(graded):
    code, check = sources(graded, "corrected", "hessian")
    assert ("math.cos(0)" in code, check) == (True, "")
    assert "def hessian" in sources(graded, "two-in-a-cell", "hessian")[0]
    assert "def my_loss" in sources(graded, "renamed-and-reused", "loss")[0]
    assert "mean_count = lambda" in sources(graded, "foot", "loss")[1]
    assert sources(graded, "gathered", "iterate") == [SOLUTIONS["iterate_code"], ""]
    for style in RIGHT:
        page = graded[1].feedback(graded[1].record(style)).read_text()
        assert "(no answer)" not in page.split('id="loss"')[1].split('id="damping"')[0]
        assert all(f"✓ logistic.{task}" in page for task in ("loss", "hessian", "iterate"))


def test_answers_gathered_at_the_foot_reach_the_marker(graded):
    assert graded[0]["gathered"]["to_mark"] == "4"
    for cell in filter(is_written, ASSIGNMENT.source.cells):
        assert sources(graded, "gathered", cell.id) == [GATHERED]


def test_nothing_that_the_site_adds_is_taken_for_an_answer(graded):
    assert (graded[0]["portable"]["status"], graded[0]["portable"]["notes"]) == ("graded", "")


def test_the_notes_tell_of_marks_that_the_student_seemed_to_have(graded):
    notes = graded[0]["elsewhere"]["notes"]
    assert "shows ✓, but there are no marks for gradient;" in notes
    assert "no_jax could not be imported, which may have cost marks in loss, loss_tails" in notes


def test_a_line_that_this_python_cannot_read_is_noted_only_where_it_cost_marks(graded):
    notes = graded[0]["unreadable-line"]["notes"]
    assert re.search(r"Python 3\.\d+ cannot read a line, .* marks in hessian\. ", notes)
    assert graded[0]["newer-python"]["notes"] == ""
