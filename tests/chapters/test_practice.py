"""What the chapters on PCA in practice and beyond PCA tell the reader to look for."""

import re
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import mlcourse as ml
from tests.widgets.hands import move

MIXING = np.array([[1.0, 0.8], [0.4, 1.1]])


@pytest.fixture(scope="module")
def people():
    return ml.datasets.load_bdims()


@pytest.fixture(scope="module")
def lengths(people):
    return people.drop(columns=["weight", "age", "sex"])


@pytest.fixture(scope="module")
def sounds():
    t = np.arange(600)
    return ml.standardize(pd.DataFrame({"hum": np.sin(t / 6.1), "buzz": 0.0437 * t % 1})).to_numpy()


def test_the_two_analysts_disagree():
    penguins = ml.datasets.load_penguins().filter(regex="_mm|_g").dropna()
    shares = [ml.fit_pca(penguins, scale=scale).pve["PC1"] for scale in (False, True)]
    assert_allclose(shares, [0.9999, 0.6884], atol=5e-5)


def test_five_people_give_four_components(lengths):
    assert len(ml.fit_pca(lengths.head(5)).pve) == np.linalg.matrix_rank(lengths.head(5).cov()) == 4


def test_pc2_holds_the_signal(people):
    fit = ml.fit_pca(people[["thigh_girth", "wrist_girth"]])
    auc = np.array([ml.roc_curve(people["sex"], z).auc for _, z in fit.scores.items()])
    assert_allclose(np.maximum(auc, 1 - auc), [0.52, 0.98], atol=0.005)
    assert fit.pve["PC1"] == pytest.approx(0.918, abs=5e-4)


def test_cross_validation_beats_both_extremes_on_new_people(people, lengths):
    weighed = people.index % 17 == 0
    X, y = lengths[weighed], people["weight"][weighed]
    fits = [ml.fit_pcr(X, y, m, scale=True) for m in (1, None, 22)]
    misses = [people["weight"][~weighed] - fit.predict(lengths[~weighed]) for fit in fits]
    assert fits[1].n_components == 10
    assert_allclose(np.sqrt(np.mean(np.square(misses), axis=1)), [3.53, 2.75, 3.66], atol=0.005)


def test_other_folds_choose_from_the_same_valley(people, lengths):
    X, y = lengths[::17], people["weight"][::17]
    chosen = {ml.fit_pcr(X, y, scale=True, seed=seed).n_components for seed in range(10)}
    assert len(chosen) > 1 and chosen <= set(range(7, 12))


def test_the_second_component_of_the_ash_tells_two_cultivars_apart():
    wine = ml.datasets.load_wine().query("cultivar != 3")
    fit = ml.fit_pca(wine[["ash", "alcalinity_of_ash"]], scale=True)
    auc = np.array([ml.roc_curve(wine["cultivar"] == 1, z).auc for _, z in fit.scores.items()])
    assert_allclose(np.maximum(auc, 1 - auc), [0.54, 0.93], atol=0.005)


@pytest.mark.parametrize(("width", "least", "most"), [(1.02, 60, 90), (2, 0, 6)])
def test_one_point_swings_the_first_component_only_near_a_tie(width, least, most):
    turn = np.radians(np.arange(0, 360, 30))
    ring = np.column_stack([width * np.cos(turn), np.sin(turn)])
    scenes = [
        move(ml.widgets.projection_stepper(ring), "Point", ring[2] + by, item=2)
        for by in ([0.1, 0.17], [-0.15, -0.26])
    ]
    out, back = (max(scene.steps, key=lambda step: step.kept).angle for scene in scenes)
    assert least < abs((out - back + 90) % 180 - 90) < most


def test_pc3_mends_the_height_of_the_tallest(people, lengths):
    tallest = people["height"].idxmax()
    steps = ml.widgets.reconstruction_stepper(lengths, rows=[tallest], scale=True).scene.steps
    short = [people["height"].max() - step.row[0] for step in steps]
    assert short[1] > 15 and short[3] < short[2] / 2


@pytest.mark.parametrize(
    ("rows", "message"), [(["Atlantis"], "Atlantis"), ([], "from 1 to 8"), (range(9), "got 9")]
)
def test_the_rows_to_follow_are_checked(rows, message):
    with pytest.raises(ml.InputError, match=message):
        ml.widgets.reconstruction_stepper(ml.datasets.load_usarrests(), rows=rows)


def test_a_wide_table_is_cut_down_and_the_note_says_so():
    scene = ml.widgets.reconstruction_stepper(np.random.default_rng(0).normal(size=(60, 80))).scene
    assert scene.steps[-1].m == 50 and len(scene.panels[0].y.ticks) == 24
    assert "24 that vary most" in scene.note and "first 50 of 59" in scene.note


def test_the_first_sparse_component_of_the_wines_is_the_best_of_all():
    wine = ml.standardize(ml.datasets.load_wine().drop(columns="cultivar"))
    fit, S = ml.fit_sparse_pca(wine, 3, n_nonzero=4), wine.cov().to_numpy()
    best = max(combinations(range(13), 4), key=lambda J: np.linalg.eigvalsh(S[np.ix_(J, J)])[-1])
    assert tuple(np.flatnonzero(fit.loadings["PC1"])) == best
    assert fit.cumulative_pve["PC3"] == pytest.approx(0.522, abs=5e-4)


@pytest.mark.parametrize(("gamma", "apart"), [(0.05, False), (1, True), (20, False)])
def test_only_the_middle_kernel_separates_the_rings(gamma, apart):
    rings, ring = ml.datasets.make_shape("rings")
    z = ml.fit_kernel_pca(rings, gamma=gamma).scores["PC1"]
    inner, outer = z[ring == 0], z[ring == 1]
    assert (inner.min() > outer.max() or outer.min() > inner.max()) == apart


@pytest.mark.parametrize("seed", [6, 7])
def test_three_newton_steps_recover_the_sounds(sounds, seed):
    fit = ml.fit_ica(sounds @ MIXING.T, seed=seed)
    found = fit.whitened.to_numpy() @ fit.steps[3].W.T
    assert_allclose(found, sounds[:, ::-1], atol=0.02)
    assert_allclose(fit.mixing, MIXING[:, ::-1], atol=0.005)


def test_one_column_cannot_be_unmixed(sounds):
    with pytest.raises(ml.InputError, match="at least 2"):
        ml.widgets.ica_stepper(sounds[:, :1])


def test_the_last_caption_owns_up_to_a_run_that_did_not_converge(sounds, monkeypatch):
    monkeypatch.setattr("mlcourse.widgets.components.MAX_ICA_STEPS", 2)
    captions = ml.widgets.ica_stepper(sounds @ MIXING.T).scene.captions
    assert "limit of 2 steps" in captions[-1]


def test_the_ica_stepper_spends_no_frames_on_turns_too_small_to_see(sounds):
    captions = ml.widgets.ica_stepper(sounds @ MIXING.T, seed=6).scene.captions
    angles = [float(angle) for angle in re.findall(r"by (\S+)°", " ".join(captions))]
    assert len(angles) == 4 and min(angles) >= 0.01 and "stopped turning" in captions[-1]


def test_the_ica_stepper_seeks_only_the_sources_that_many_columns_hold():
    rng = np.random.default_rng(0)
    X = rng.uniform(size=(300, 3)) @ rng.normal(size=(3, 10))
    assert ml.widgets.ica_stepper(X).scene.steps[-1].W.shape == (3, 3)


def test_a_score_in_small_units_keeps_its_digits():
    captions = ml.widgets.reconstruction_stepper([[0, 5], [0.002, 5], [0.004, 5]]).scene.captions
    assert "score, −0.002," in captions[1] and "score, 0," in captions[2]
