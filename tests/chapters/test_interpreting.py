"""What the chapters from Interpreting a fit onwards say, beyond their outputs."""

import re

import numpy as np
import pytest
from sklearn.datasets import load_breast_cancer

import mlcourse as ml


@pytest.fixture(scope="module")
def launches():
    return ml.datasets.load_orings()


@pytest.fixture(scope="module")
def penguins():
    return ml.datasets.load_penguins().dropna(subset="bill_length_mm")


def test_the_threshold_prompts():
    cards = ml.datasets.load_default()
    train = cards.sample(frac=0.5, random_state=0)
    test = cards.drop(train.index)
    pi = ml.fit_logistic(train[["balance", "student"]], train["default"]).predict_proba(test)
    cuts = {c.threshold: c for c in ml.widgets.threshold_stepper(test["default"], pi).scene.steps}
    assert [(round(cuts[t].rates[1], 2), cuts[t].fp) for t in (0.5, 0.05)] == [
        (0.35, 26),
        (0.85, 519),
    ]
    assert [min(cuts, key=lambda t: cuts[t].cost(miss)) for miss in (9, 19)] == [0.15, 0.05]


def test_the_threshold_stepper_takes_the_first_class_as_positive():
    cuts = ml.widgets.threshold_stepper(["a", "b", "b"], [0.9, 0.2, 0.1], positive="a").scene.steps
    counts = [[cut.tn, cut.fp, cut.fn, cut.tp] for cut in cuts]
    assert counts == [[2, 0, 1, 0], [2, 0, 0, 1], [1, 1, 0, 1], [0, 2, 0, 1]]


def test_the_steppers_refuse_what_they_cannot_draw():
    with pytest.raises(ml.InputError, match="from 0 to 1"):
        ml.widgets.threshold_stepper([0, 1], [20, 80])
    with pytest.raises(ml.InputError, match="at most 20"):
        ml.widgets.multinomial_stepper(range(210), np.arange(210) % 21)


@pytest.mark.parametrize("seed", range(3))
def test_wald_intervals_on_23_rows_cover_but_miss_only_on_the_gentle_side(launches, seed):
    stepper = ml.widgets.sampling_stepper(launches[["temperature"]], launches["damaged"], seed=seed)
    truth, *samples = stepper.scene.steps
    z = np.array([(sample.slope - truth.slope) / sample.se for sample in samples])
    covered, fitted = map(
        int, re.search(r"(\d+) of (\d+) cover", stepper.scene.captions[-1]).groups()
    )
    assert np.nanmin(z) > -1.96
    assert 0.93 < covered / fitted < 0.99


def test_in_sample_5_temperature_seems_not_to_matter(launches):
    stepper = ml.widgets.sampling_stepper(launches[["temperature"]], launches["damaged"])
    assert abs(stepper.scene.steps[5].slope) < 0.01


def test_the_launches_separate_by_hand_and_a_penalty_or_one_row_mends_them(launches):
    stepper = ml.widgets.logistic_stepper(launches[["temperature"]], launches["damaged"])
    points = launches[["temperature", "damaged"]].to_numpy(dtype=float)
    strays = (points[:, 0] >= 66) & (points[:, 1] == 1)
    assert sorted(points[strays, 0]) == [70, 70, 75]
    points[strays, 0] = 64

    def ending(points, penalty):
        state = stepper.session.choose(stepper.session.first, "penalty", penalty)
        return stepper.session.run(state | {"byHand": {"points": points}}).captions[-1]

    assert "separated" in ending(points, "0")
    assert "Converged" in ending(points, "0.1")
    assert "Converged" in ending([*points, [55, 0]], "0")


def test_the_thirty_measurements_separate_the_tumours_completely():
    X, y = load_breast_cancer(return_X_y=True)
    assert (ml.fit_logistic(X, y, l2=1e-10, scale=True).predict(X) == y).all()


def test_an_unrelated_input_enlarges_the_treatments_slope():
    frail, treated = np.repeat([[1, 1, 0, 0], [0, 1, 0, 1]], 10, axis=1)
    recovered = np.concatenate([np.arange(10) < k for k in (1, 5, 5, 9)])
    alone = ml.fit_logistic(treated, recovered)
    both = ml.fit_logistic(np.column_stack([treated, frail]), recovered)
    assert np.exp([alone.coef.iloc[1], both.coef.iloc[1]]) == pytest.approx([49 / 9, 9])


def test_bill_depth_and_body_mass_split_off_gentoo(penguins):
    X = ml.standardize(penguins[["bill_depth_mm", "body_mass_g"]])
    gentoo = penguins["species"] == "Gentoo"
    assert (ml.fit_logistic(X, gentoo, l2=1e-4).predict(X) == gentoo).all()


@pytest.mark.parametrize("penalty", ["0", "100"])
def test_the_baseline_moves_no_region(penguins, penalty):
    X = penguins[["bill_length_mm", "flipper_length_mm"]]
    stepper = ml.widgets.multinomial_stepper(X, penguins["species"])
    stepper.controls["penalty"].value = penalty
    centres = []
    for baseline in ["Adelie", "Gentoo"]:
        stepper.controls["baseline"].value = baseline
        centres.append([region.mean(axis=0) for region in stepper.scene.panels[0].marks[0].xy[-1]])
    assert np.allclose(*centres)


def test_the_threshold_stepper_draws_every_row_of_a_rare_class():
    y = np.arange(50_000) < 12
    stepper = ml.widgets.threshold_stepper(y, np.random.default_rng(0).random(len(y)))
    drawn = [len(mark.xy) for mark in stepper.scene.panels[0].marks if mark.kind == "points"]
    assert drawn == [1000, 12]
