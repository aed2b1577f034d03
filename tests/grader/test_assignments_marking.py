"""The visible checks and the hidden tests agree on right, wrong and missing answers."""

import json
import re
import tomllib
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest

import mlcourse as ml
from mlcourse.classroom import check
from mlcourse.classroom.verdicts import CHECKS
from mlcourse.datasets.downloads import is_cached

FOLDER = Path(__file__).parents[2] / "assignments"

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")  # wrong answers overflow

NAMES = ["logistic", "pca", "nyt", "clustering"]
RESULTS = {
    "logistic": ["12.30 -0.1958", "9.766 after 7 steps", "0.660 to 1.000  508.54"],
    "pca": ["66.1   9.56  7.56", "7.6   5.8   5.6   5.7   6.1   9.5  25.6"],
    "nyt": ["3.95 3.53 3.16", "she her ms", "50%: 19", "80%: 33", "90%: 39"],
    "clustering": ["7576   7772   7714", "29.5  30.3  30.1  30.8  30.9", "+1.4 ± 0.3"],
}
SOLUTION = re.compile(r"### BEGIN SOLUTION.*?### END SOLUTION", re.DOTALL)


def code_cells(name):
    notebook = json.loads((FOLDER / "source" / name / f"{name}.ipynb").read_text("utf-8"))
    for cell in notebook["cells"]:
        if cell["cell_type"] == "code":
            yield cell["metadata"]["nbgrader"], "".join(cell["source"])


def read_tasks(name):
    """Yield each task's name, with the source of its answer cell and of its test cell."""
    for role, source in code_cells(name):
        if role["solution"]:
            answer = source
        elif role["grade"]:
            yield f"{name}.{role['grade_id']}", (answer, source)


TASKS = {task: cells for name in NAMES for task, cells in read_tasks(name)}


def trials(kind):
    for name in NAMES:
        for trial in tomllib.loads((FOLDER / "trials" / f"{name}.toml").read_text("utf-8"))[kind]:
            task = f"{name}.{trial['task']}"
            yield pytest.param(task, trial, id=f"{task} {trial.get('says', kind)}")


@pytest.fixture
def mark(capsys):
    """Run one answer alone, and return its check's verdict and whether it earns the marks."""

    def run(task, answer):
        namespace = {"np": np, "pd": pd, "ml": ml, "check": check}
        visible, hidden = TASKS[task][1].split("### BEGIN HIDDEN TESTS")
        exec(answer, namespace)
        capsys.readouterr()
        exec(visible, namespace)
        verdict = capsys.readouterr().out
        try:
            exec(hidden, namespace)
        except Exception:
            return verdict, False
        return verdict, True

    return run


def test_every_task_has_its_own_check_and_a_wrong_trial():
    checks = {name for name in CHECKS if name.partition(".")[0] in NAMES}
    assert set(TASKS) == checks == {trial.values[0] for trial in trials("wrong")}


@pytest.mark.parametrize("task", TASKS)
def test_the_solution_passes_without_any_other_cell(task, mark):
    assert mark(task, TASKS[task][0]) == (f"✓ {task}: passed.\n", True)


@pytest.mark.parametrize("task", TASKS)
def test_an_untouched_answer_is_not_attempted_and_earns_nothing(task, mark):
    verdict, earned = mark(task, SOLUTION.sub("...", TASKS[task][0]))
    assert verdict.startswith(f"○ {task}: not attempted")
    assert not earned


AGREEABLE = """
class Agreeable({base}):
    __eq__ = __le__ = __ge__ = __lt__ = __gt__ = __array_function__ = lambda *_, **__: True
    __ne__ = lambda *_: False
    __sub__ = __rsub__ = __abs__ = lambda *_: 0.0
    __array_ufunc__ = lambda *_, **__: np.True_
    __hash__ = object.__hash__

thing = {thing}
{name} = (lambda *_: thing) if callable({name}) else thing
"""


@pytest.mark.parametrize("thing", ["Agreeable()", "[Agreeable()] * 2", "np.array([])"])
@pytest.mark.parametrize("base", ["object", "float", "list"])
@pytest.mark.parametrize("task", TASKS)
def test_a_result_that_claims_to_equal_everything_earns_nothing(task, base, thing, mark):
    forged = AGREEABLE.format(base=base, thing=thing, name=subject(task))
    assert not mark(task, TASKS[task][0] + forged)[1]


def subject(task):
    return re.match(r'check\(".*", (\w+)\)', TASKS[task][1])[1]


FORMS = {"list": "a.tolist()", "pandas": "pd.Series(a) if a.ndim == 1 else pd.DataFrame(a)"}
RECAST = """
def recast(a):
    if isinstance(a, tuple):
        return [recast(part) for part in a]
    return ({form}) if isinstance(a, np.ndarray) else a

{name} = (lambda *args, f={name}: recast(f(*args))) if callable({name}) else recast({name})
"""


def recast(task, form):
    """Return code that makes a task's answer give its arrays in another form."""
    return RECAST.format(name=subject(task), form=FORMS[form])


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("task", TASKS)
def test_lists_and_pandas_are_as_good_as_arrays(task, form, mark):
    assert mark(task, TASKS[task][0] + recast(task, form)) == (f"✓ {task}: passed.\n", True)


@pytest.mark.parametrize("form", [*FORMS, "trials"])
@pytest.mark.parametrize("name", NAMES)
def test_other_right_answers_give_the_results_that_the_model_answers_quote(
    name, form, capsys, monkeypatch
):
    if name == "nyt" and not is_cached("nyt"):
        pytest.skip("run `make data` for the stories")
    monkeypatch.setattr(plt, "show", lambda: plt.close("all"))
    others = {trial.values[0]: trial.values[1]["code"] for trial in trials("right")}
    namespace = {"pd": pd}
    with plt.rc_context():
        for role, source in code_cells(name):
            task = f"{name}.{role['grade_id']}"
            if task in TASKS:
                exec(recast(task, form) if form in FORMS else others.get(task, ""), namespace)
            exec(source, namespace)
    printed = capsys.readouterr().out
    assert "waiting" not in printed
    assert [result for result in RESULTS[name] if result not in printed] == []


@pytest.mark.parametrize(("task", "trial"), list(trials("right")))
def test_another_right_answer_passes(task, trial, mark):
    assert mark(task, trial["code"]) == (f"✓ {task}: passed.\n", True)


@pytest.mark.parametrize(("task", "trial"), list(trials("wrong")))
def test_a_mistake_is_named_and_loses_the_marks(task, trial, mark):
    solution = TASKS[task][0]
    answer = trial.get("code") or solution.replace(trial["old"], trial["new"])
    assert answer != solution
    verdict, earned = mark(task, answer)
    assert verdict.startswith(f"✗ {task}: ")
    assert trial["says"] in verdict
    assert not earned


@pytest.mark.parametrize(
    ("task", "neighbour", "says"),
    [
        ("logistic.loss", "logistic.loss_tails", "mean over the rows"),
        ("logistic.loss", "logistic.loss_tails", "log likelihood"),
        ("logistic.loss_tails", "logistic.loss", "expm1"),
        ("nyt.variances", "nyt.scores", "divided by n"),
        ("nyt.variances", "nyt.scores", "Drop the last"),
        ("nyt.scores", "nyt.variances", "unit eigenvectors"),
        ("pca.eigenvalues", "pca.eigenvectors", "trace"),
    ],
)
def test_a_mistake_is_charged_once_where_two_tests_share_an_answer(task, neighbour, says, mark):
    (trial,) = (t.values[1] for t in trials("wrong") if t.id == f"{task} {says}")
    assert mark(neighbour, TASKS[task][0].replace(trial["old"], trial["new"]))[1]
