"""Whatever a student passes to a check, it prints a verdict and never raises."""

import subprocess
import sys

import numpy as np
import pytest

from mlcourse.classroom import check, passed
from mlcourse.classroom.verdicts import CHECKS

JUNK = [0, "done", [], [1, [2, 3]], {"a": 1}, (1, 2), (None, 1), np.nan, 1j, 10**400, len]
JUNK += [np.zeros(shape) for shape in [(0, 2), (2,), (3, 3), (2, 2, 2)]]


@pytest.mark.parametrize("name", CHECKS)
def test_junk_never_passes_and_never_raises(name, capsys):
    for junk in JUNK:
        for answer in (junk, lambda *_, junk=junk: junk, lambda *_, junk=junk: (junk, junk)):
            check(name, answer)
            assert capsys.readouterr().out.startswith(f"✗ {name}: ")


@pytest.mark.parametrize("blank", [None, ...])
@pytest.mark.parametrize("name", CHECKS)
def test_a_blank_is_not_attempted(name, blank, capsys):
    check(name, blank)
    assert capsys.readouterr().out == f"○ {name}: not attempted.\n"


def test_an_exception_is_shown_with_the_students_own_line(capsys):
    def answer(beta, X, y):
        return np.linalg.inv(X)

    check("logistic.hessian", answer)
    verdict = capsys.readouterr().out
    assert "LinAlgError" in verdict
    line = answer.__code__.co_firstlineno + 1
    assert verdict.endswith(f"line {line}: return np.linalg.inv(X)\n")


def test_exit_does_not_end_the_notebook(capsys):
    check("logistic.loss", lambda *_: sys.exit(1))
    assert "SystemExit" in capsys.readouterr().out


def test_changing_an_argument_is_reported_and_spoils_no_later_check(capsys):
    seen = []

    def answer(beta, X, y):
        seen.append(X.copy())
        X -= 1
        return 0.0

    for _ in range(2):
        check("logistic.loss", answer)
        assert "changes one of its arguments" in capsys.readouterr().out
    np.testing.assert_array_equal(*seen)


def test_warnings_stay_out_of_the_notebook(recwarn):
    check("logistic.loss", lambda *_: np.log(0.0))
    assert not recwarn


def test_an_unknown_name_lists_the_checks(capsys):
    check("logistic.los", len)
    assert "logistic.loss" in capsys.readouterr().out


def test_passed_follows_the_latest_verdict(capsys):
    name = "nyt.components_needed"
    check(name, lambda _, fraction: {0.8: 3, 0.75: 2, 0.3: 1, 0.99: 5}[fraction])
    assert passed(name)
    check(name, None)
    assert not passed(name)
    assert capsys.readouterr().out.endswith(f"to pass: {name}.\n")


def test_the_checks_load_with_numpy_alone():
    others = {"pandas", "scipy", "matplotlib", "nbformat"}
    code = f"import sys, mlcourse.classroom; print({others} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
