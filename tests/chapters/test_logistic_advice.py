"""Advice in Part I that no cell demonstrates, tried on the tables or seeds that it speaks of."""

from itertools import islice

import numpy as np
import pytest
from sklearn.datasets import load_breast_cancer
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression

import mlcourse as ml


def test_liblinear_drags_a_rare_class_towards_one_half_unless_the_intercept_is_freed():
    cards = ml.datasets.load_default().sample(1000, random_state=0)
    Z, y = ml.standardize(cards[["balance", "income"]]), cards["default"] == "Yes"
    dragged, freed = (
        LogisticRegression(C=0.01, solver="liblinear", intercept_scaling=scaling)
        .fit(Z, y)
        .predict_proba(Z)[:, 1]
        .mean()
        for scaling in (1, 100)
    )
    assert y.mean() < 0.04
    assert dragged > 0.13
    assert freed == pytest.approx(y.mean(), abs=0.002)


def test_scikit_learns_default_runs_out_of_steps_on_unscaled_inputs():
    X, y = load_breast_cancer(return_X_y=True)
    with pytest.warns(ConvergenceWarning):
        default = LogisticRegression(C=np.inf).fit(X[:, :10], y)
    exact = ml.fit_logistic(X[:, :10], y).coef.to_numpy()[1:]
    assert np.abs(default.coef_[0] / exact - 1).max() > 0.5


@pytest.mark.parametrize("seed", range(3))
def test_1000_rows_overstate_the_slopes_of_200_inputs(seed):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(1000, 200))
    y = rng.random(1000) < ml.sigmoid(0.15 * X.sum(axis=1))
    assert ml.fit_logistic(X, y).coef.iloc[1:].mean() > 1.15 * 0.15


@pytest.mark.parametrize("seed", range(3))
def test_newton_does_less_work_than_bfgs_on_100_correlated_columns(seed):
    rng = np.random.default_rng(seed)
    X = ml.standardize(rng.normal(size=(1000, 99)).cumsum(axis=1)).to_numpy()
    f = ml.logistic_objective(X, rng.random(1000) < ml.sigmoid(X[:, 50]))
    lowest = ml.minimize(f, np.zeros(100)).value

    def passes(method):
        """Count the points at which the loss is found, and 100 more for each Hessian."""
        points, hessians = set(), []
        counted = ml.Objective(
            lambda x: points.add(x.tobytes()) or f.value(x),
            f.gradient,
            lambda x: hessians.append(x) or f.hessian(x),
        )
        assert any(s.value < lowest + 1e-4 for s in islice(method(counted, np.zeros(100)), 900))
        return len(points) + 100 * len(hessians)

    assert passes(ml.damped_newton_steps) < passes(ml.bfgs_steps)


def test_five_equal_bands_would_hide_the_threshold_among_95_percent_of_the_rows():
    cards = ml.datasets.load_default()
    train = cards.sample(frac=0.5, random_state=0)
    model = ml.fit_logistic(train[["balance", "student"]], train["default"])
    assert round((model.predict_proba(cards.drop(train.index)) < 0.2).mean(), 2) == 0.95


def test_damping_mends_the_three_traps():
    traps = [
        (lambda x: x**4 / 4 - x**2 / 2, lambda x: x**3 - x, lambda x: 3 * x**2 - 1),
        (lambda x: np.hypot(1, x), lambda x: x / np.hypot(1, x), lambda x: np.hypot(1, x) ** -3),
        (lambda x: x - np.log(x), lambda x: 1 - 1 / x, lambda x: 1 / x**2),
    ]
    ends = [
        ml.minimize(ml.Objective(*trap), start, method=ml.damped_newton_steps).x
        for trap, start in zip(traps, [0.3, 1.5, 3], strict=True)
    ]
    assert ends == pytest.approx([1, 0, 1], abs=1e-6)
