"""What the chapters on odds, the likelihood and the optimisers claim, and their steppers show."""

from itertools import islice
from pathlib import Path

import numpy as np
import pytest
from scipy.optimize import approx_fprime
from sklearn.datasets import load_breast_cancer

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


def test_the_sweep_is_convex_for_log_loss_and_not_for_squared_error():
    cells, benign = load_breast_cancer(return_X_y=True, as_frame=True)
    ten = cells["mean radius"].sample(10, random_state=23)
    stepper = ml.widgets.likelihood_stepper(ten, benign[ten.index] == 0)
    assert (
        "slope 0.667"
        in min(zip((s.value for s in stepper.scene.steps), stepper.scene.captions, strict=True))[1]
    )
    assert "6.40. The worst row costs 6.16" in stepper.scene.captions[-1]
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


def test_newton_trails_at_step_3_of_the_race_because_its_first_jump_overshoots(heights):
    steps = ml.widgets.race_stepper(*heights).scene.steps
    descent, *_, newton = np.transpose([step.gaps for step in steps])
    assert newton[3] > descent[3]
    assert newton[5] < 1e-6 < newton[4]

    f = ml.logistic_objective(ml.standardize(heights[0]), heights[1])
    (start,) = ml.widgets.race_stepper(*heights).scene.panels[0].handles[0].xy.reshape(1, 2)
    d = -np.linalg.solve(f.hessian(start), f.gradient(start))
    assert f.value(start + d) - 194.7932 == pytest.approx(newton[1], abs=1e-3)
    assert f.gradient(start + d) @ d > 0


def test_the_worked_bfgs_update():
    s, u = np.array([1, 1]), np.array([1, 9])
    V = np.eye(2) - np.outer(u, s) / (s @ u)
    text = (Path(__file__).parents[2] / "book/logistic/optimizers.ipynb").read_text("utf-8")
    for matrix in (V, V.T @ V + np.outer(s, s) / (s @ u)):
        assert all(
            f" {left:.2f} & {right:.2f} ".replace("0 ", " ") in text for left, right in matrix
        )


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
