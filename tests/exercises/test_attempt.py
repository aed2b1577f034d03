"""What `attempt` does in a notebook, and what the site's stand-in for a cell does."""

import json
import sys

import numpy as np
import pytest
from in_page import exercises as page

from mlcourse.classroom import attempt
from mlcourse.classroom.exercises import EXERCISES, loops
from mlcourse.widgets.scene import Axis, Panel, Scene

RIGHT = "def sigmoid(z): return 1 / (1 + np.exp(-z))"


def in_the_page(code):
    request = {"name": "sigmoid", "functions": ["sigmoid"], "code": code}
    return json.loads(page.answer(json.dumps(request)))


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(loops, "SECONDS", 0.05)


def test_a_notebook_gets_the_sites_verdict_and_picture(capsys):
    def sigmoid(z):
        return 1 / (1 + np.exp(z))

    attempt("sigmoid", sigmoid)
    reply = in_the_page("def sigmoid(z): return 1 / (1 + np.exp(z))")
    assert (
        capsys.readouterr().out == f"{reply['verdict']}\n<Stepper: {reply['picture']['title']}>\n"
    )


def test_a_picture_that_cannot_be_drawn_leaves_the_verdict(monkeypatch, capsys):
    axis = Axis("x", np.nan, np.nan)
    scene = Scene([Panel("Nowhere", axis, axis, [])], [""], [0])
    monkeypatch.setitem(
        EXERCISES, "sigmoid", (EXERCISES["sigmoid"][0], lambda answer: (scene, False))
    )
    attempt("sigmoid", lambda z: z)
    reply = in_the_page("sigmoid = lambda z: z")
    assert reply["verdict"].startswith("✗") and reply["picture"] is None
    assert capsys.readouterr().out == f"{reply['verdict']}\n"


def test_an_unknown_name_lists_the_exercises(capsys):
    attempt("sigmod", abs)
    assert "sigmoid" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("code", "line"),
    [
        ("while True: pass", "line 1: while True: pass"),
        ("def sigmoid(z):\n    while True: pass", "line 2"),
        ("def helper():\n    while 1: np.ones(9)\ndef sigmoid(z): helper()", "line 2"),
        ("def sigmoid(z):\n    while 1:\n        try: z += 1\n        except Exception: 0", "line"),
    ],
)
def test_an_endless_loop_is_stopped_at_its_line(impatient, code, line):
    before = sys.gettrace()
    verdict = in_the_page(code)["verdict"]
    assert verdict.startswith("✗") and "never end" in verdict and line in verdict
    assert sys.gettrace() is before


def test_a_flood_of_printing_is_cut():
    printed = in_the_page("for i in range(5000): print(i)")["printed"]
    assert printed.startswith("0\n1\n") and printed.endswith("…")
    assert len(printed) == page.MOST_PRINTED + 2


@pytest.mark.parametrize(
    ("code", "says"),
    [
        ("", "no function called sigmoid"),
        ("sigmoid = 3", "A function is needed"),
        ("a = 1\nb = a / 0", "line 2: b = a / 0"),
        ("def sigmoid(z): return np.e ^ z", "**, not ^"),
        ("def sigmoid(z): return 2.0 ^ 3", "**, not ^"),
        ("import math\ndef sigmoid(z): return math.exp(z)", "For arrays use NumPy's"),
        ("def sigmoid(z): return 1 / ...", "still to be replaced"),
        ("raise SystemExit", "SystemExit"),
        ("def sigmoid(z):\nreturn z", "line 2: return z"),
        ("def sigmoid(z):\n    return 1 − z", "minus sign (−). Type - in its place"),
        ("def sigmoid(z):\n\u00a0   return z", "no-break space. Type a space in its place"),
        ("print(“a”)", 'Type " in its place'),
        ("a = 2 € 3", "euro sign (€)"),
        ("plt.plot([1])", "not the other libraries"),
    ],
)
def test_code_that_cannot_run_gets_a_verdict_that_says_why(code, says):
    reply = in_the_page(code)
    assert reply["verdict"].startswith("✗") and says in reply["verdict"]
    assert reply["picture"] is None


def test_one_run_leaves_no_name_for_the_next():
    in_the_page("def sigmoid(z): return z")
    assert "no function called" in in_the_page("")["verdict"]


@pytest.mark.parametrize(
    ("code", "says"),
    [
        ("np.exp = 3", "replaces numpy.exp"),
        ("del np.exp", "replaces numpy.exp"),
        ("np.random.seed = 0\n1 / 0", "replaces numpy.random.seed"),
        ("import builtins\nbuiltins.abs = 3", "replaces builtins.abs"),
        ("def sigmoid(z):\n    np.exp = 3\n    return z", "replaces numpy.exp"),
        (f"np.seterr(all='raise')\nnp.set_printoptions(precision=1)\n{RIGHT}", "✓"),
    ],
)
def test_one_run_leaves_the_libraries_as_they_were(code, says):
    def libraries():
        return np.exp, np.random.seed, abs, np.geterr(), np.get_printoptions()

    before = libraries()
    assert says in in_the_page(code)["verdict"]
    assert libraries() == before
    assert in_the_page(RIGHT)["verdict"].startswith("✓")


@pytest.mark.parametrize(
    ("last", "printed"),
    [
        ("sigmoid(np.zeros(2))", "array([0.5, 0.5])\n"),
        ("'a'\nattempt('sigmoid', sigmoid)", "'a'\n"),
        ("1 + 1;", ""),
        ("print(2)", "2\n"),
        ("1\nx = 2", ""),
    ],
)
def test_a_last_expression_is_shown_as_in_jupyter(last, printed):
    reply = in_the_page(f"{RIGHT}\n{last}")
    assert reply["verdict"].startswith("✓") and reply["printed"] == printed


def test_work_in_place_is_refused_only_if_it_would_spoil_a_second_call():
    def verdict(change, result):
        return in_the_page(f"def sigmoid(z):\n    {change}\n    return {result}")["verdict"]

    assert verdict("z[:] = 1 / (1 + np.exp(-z))", "z") == "✓ sigmoid: passed."
    assert "a second call gives another result" in verdict("z *= -1", "1 / (1 + np.exp(z))")


def test_a_harmless_change_to_an_argument_passes_with_a_warning(capsys):
    def probabilities(eta):
        eta -= eta.max(axis=1, keepdims=True)
        return np.exp(eta) / np.exp(eta).sum(axis=1, keepdims=True)

    attempt("softmax", probabilities)
    assert capsys.readouterr().out.startswith("✓ softmax: passed.\nIt changes its argument eta")
