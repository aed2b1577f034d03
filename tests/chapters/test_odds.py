"""What the chapters on odds, the likelihood and the optimisers claim, and their steppers show."""

from itertools import islice

import numpy as np
import pytest
from scipy.optimize import approx_fprime

import mlcourse as ml

STEPPERS = [ml.widgets.odds_stepper, ml.widgets.likelihood_stepper, ml.widgets.race_stepper]


@pytest.fixture(scope="module")
def heights():
    people = ml.datasets.load_bdims()
    return people[["height"]], people["sex"]


def race(heights, inputs, show):
    stepper = ml.widgets.race_stepper(*heights)
    stepper.controls["inputs"].value, stepper.controls["methods"].value = inputs, show
    return np.array([step.gaps[0] for step in stepper.scene.steps])


def test_a_six_has_odds_of_one_to_five():
    assert np.exp(ml.logit(1 / 6)) == pytest.approx(1 / 5)


def test_a_centimetre_multiplies_the_odds_by_the_same_factor_everywhere(heights):
    fit = ml.fit_logistic(*heights)
    pi = fit.predict_proba(np.arange(150.0, 191)).to_numpy()
    odds = pi / (1 - pi)
    assert odds[1:] / odds[:-1] == pytest.approx(np.exp(-0.2729), abs=1e-4)
    assert pi[25] == pytest.approx(0.269, abs=5e-4)


def test_the_derivatives_agree_with_finite_differences(heights):
    f, beta = ml.logistic_objective(*heights), np.array([20, -0.1])
    assert f.gradient(beta) == pytest.approx(approx_fprime(beta, f.value), rel=1e-5)
    assert f.hessian(beta) == pytest.approx(approx_fprime(beta, f.gradient), rel=1e-5)


def test_the_sweep_is_convex_for_log_loss_and_not_for_squared_error(heights):
    stepper = ml.widgets.likelihood_stepper(*heights)
    bends = {}
    for cost in stepper.controls["cost"].options:
        stepper.controls["cost"].value = cost
        bends[cost] = np.diff([step.value for step in stepper.scene.steps], 2).min()
    assert bends["squared error"] < 0 < bends["log loss"]


def test_newton_is_indifferent_to_units_and_gradient_descent_is_not(heights):
    units = ["standardised", "centred", "raw"]
    first, *others = (race(heights, inputs, "damped Newton") for inputs in units)
    assert all(gaps == pytest.approx(first, abs=1e-6) for gaps in others)
    scaled, centred, raw = (race(heights, inputs, "gradient descent")[-1] for inputs in units)
    assert scaled < 1e-6 < centred < 10 < raw


def test_conjugate_gradient_finishes_the_exercises_quadratic_in_two_steps():
    H = np.diag([1.0, 9.0])
    f = ml.Objective(lambda x: x @ H @ x / 2, lambda x: H @ x)
    _, first, second = islice(ml.conjugate_gradient_steps(f, np.array([9.0, 1.0])), 3)
    assert first.x == pytest.approx([7.2, -0.8], abs=0.02)  # the search is exact to 1%
    assert second.x == pytest.approx([0, 0], abs=0.15)


def test_newton_finishes_the_race_despite_a_wild_height(heights):
    X, sex = heights
    stepper = ml.widgets.race_stepper(np.append(X, 1e6), np.append(sex == "female", False))
    assert stepper.scene.steps[-1].gaps[-1] < 1e-6


def test_the_loss_is_level_along_each_contour_of_the_race(heights):
    f = ml.logistic_objective(ml.standardize(heights[0]), heights[1])
    lines = ml.widgets.race_stepper(*heights).scene.panels[0].marks[0].xy
    assert len(lines) > 5
    assert max(np.ptp([f.value(at) for at in line]) for line in lines) < 1


@pytest.mark.parametrize("stepper", STEPPERS)
@pytest.mark.parametrize(
    ("x", "y", "l2"),
    [
        ([0, 0, 1, 1], [0, 1, 0, 1], 0),
        (np.arange(4) + 1e9, [0, 1, 0, 1], 0),
        ([0, 1, 2, 3], [0, 0, 1, 1], 1),
    ],
    ids=["no effect", "far from zero", "separated, with a penalty"],
)
def test_awkward_data_gives_a_run_for_every_control(stepper, x, y, l2):
    made = stepper(x, y, l2=l2)
    for control in made.controls.values():
        for option in control.options:
            control.value = option
            assert not made.error
            assert len(set(made.scene.captions)) == len(made.scene.captions) > 1
