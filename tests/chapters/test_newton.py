"""What the Newton chapter's prompts promise is what its steppers show."""

import numpy as np
import pytest
from sklearn.datasets import load_breast_cancer

import mlcourse as ml

HYPERBOLA = ml.Objective(
    lambda x: np.sqrt(1 + x**2), lambda x: x / np.sqrt(1 + x**2), lambda x: (1 + x**2) ** -1.5
)


@pytest.fixture
def tumours():
    cells, benign = load_breast_cancer(return_X_y=True, as_frame=True)
    return ml.widgets.logistic_stepper(cells["mean radius"], benign == 0)


def ending_from(stepper, start):
    """The last caption, once the start has been dragged to here."""
    return stepper.session.run(stepper.shown["state"] | {"byHand": {"start": start}}).captions[-1]


def test_on_the_hyperbola_divergence_begins_at_one():
    stepper = ml.widgets.newton_stepper(HYPERBOLA, 1.5)
    assert ["Diverged" in ending_from(stepper, [x]) for x in (0.95, 1.05)] == [False, True]


def test_plain_newton_survives_gentle_slopes_and_not_steep_ones(tumours):
    tumours.controls["method"].value = "plain Newton"
    for level in (-1.5, -0.5, 0.5):
        converged = ["Converged" in ending_from(tumours, [level, b]) for b in (0, 0.3, 0.8, 2.8)]
        assert converged == [True, True, True, False]


def test_damping_halves_the_first_two_jumps_on_the_hyperbola():
    stepper = ml.widgets.newton_stepper(HYPERBOLA, 1.5)
    stepper.controls["method"].value = "damped Newton"
    x = np.array([step.x for step in stepper.scene.steps])
    full_jumps = -(x[:-1] ** 3) - x[:-1]
    assert np.diff(x) / full_jumps == pytest.approx([0.5, 0.5, 1, 1])


def test_too_steep_a_start_reverses_the_slope_and_damping_takes_a_quarter(tumours):
    tumours.controls["start"].value = "too steep"
    damped = tumours.scene
    tumours.controls["method"].value = "plain Newton"
    plain = tumours.scene
    start, landing = (step.x for step in plain.steps[:2])

    assert landing[1] < 0 < start[1]
    assert "left the picture" in plain.captions[1]
    assert "Diverged" in plain.captions[-1]
    assert damped.steps[1].x == pytest.approx(start + (landing - start) / 4)
    assert ["α =" in caption for caption in damped.captions[:4]] == [False, True, False, False]
    assert "α = 0.25 " in damped.captions[1]
