"""What the k-means chapters and the wine lab claim, and what their steppers draw."""

import numpy as np
import pandas as pd
import pytest
from matplotlib.path import Path
from sklearn.cluster import BisectingKMeans, KMeans
from sklearn.mixture import GaussianMixture

import mlcourse as ml
from mlcourse.core.bisecting import bisecting_labels
from mlcourse.widgets.scenes.kmeans import MOST_STEPS, STARTS


def birds():
    penguins = ml.datasets.load_penguins()
    return ml.standardize(penguins[["flipper_length_mm", "bill_length_mm"]].dropna())


def shape(name):
    return ml.datasets.make_shape(name)[0]


def drawn_sse(scene):
    return scene.panels[1].marks[0].xy[0][:, 1]


@pytest.mark.parametrize("start", STARTS)
def test_no_half_step_raises_the_sse(start):
    sse = drawn_sse(ml.widgets.kmeans_stepper(birds(), 3, start=start).scene)
    assert (np.diff(sse) < 1e-9).all()
    assert sse[-1] == pytest.approx(205.47 if start == "random" else 157.35, abs=0.005)


def test_a_long_run_skips_to_its_last_step_and_says_so():
    X = np.linspace(0, 1, 1000)[:, None] ** 2
    steps = ml.fit_kmeans(X, 6, init=X[:6]).steps
    scene = ml.widgets.kmeans_stepper(X, 6, start=X[:6]).scene
    assert len(steps) > MOST_STEPS + 5
    assert len(scene.captions) == 2 * MOST_STEPS + 2
    assert f"the last, step {len(steps) - 1}" in scene.note
    assert drawn_sse(scene)[-2:] == pytest.approx([steps[-1].sse] * 2)


def test_k_means_plus_plus_finds_the_blobs_where_half_of_random_starts_fail():
    X = shape("blobs")

    def wins(init):
        return sum(ml.fit_kmeans(X, 4, init=init, restarts=1, seed=s).sse < 61 for s in range(200))

    assert (wins("random"), wins("k-means++")) == (102, 200)


def test_bisecting_is_steadier_even_with_one_trial_for_each_split():
    X = shape("blobs").to_numpy()
    plain, bisecting = (
        max(method(4, init="random", n_init=1, random_state=s).fit(X).inertia_ for s in range(20))
        for method in (KMeans, BisectingKMeans)
    )
    assert bisecting < 66 and plain > 330
    assert max(ml.fit_bisecting_kmeans(X, 4, seed=s).sse for s in range(20)) < 61


def test_bisecting_can_be_worse_than_k_means():
    X = birds()
    halved = ml.fit_bisecting_kmeans(X, 3)
    assert round(halved.sse, 1) == 176.0
    assert round(ml.fit_kmeans(X, 3, init=halved.centroids).sse, 1) == 157.4
    assert "16 points stranded" in ml.widgets.bisecting_stepper(X, 3).scene.captions[-1]


@pytest.mark.parametrize("shift", [0, 1e9])
def test_each_point_lies_in_its_own_cell_after_every_split(shift):
    X = shape("uniform").to_numpy() + shift
    steps = ml.fit_bisecting_kmeans(X, 7).steps
    regions = ml.widgets.bisecting_stepper(X, 7).scene.panels[0].marks[0]
    for t, cells in enumerate(regions.xy[::2]):
        inside = np.array([Path(cell - shift).contains_points(X - shift) for cell in cells])
        assert (inside == (bisecting_labels(X, steps[: t + 1]) == np.arange(t + 1)[:, None])).all()


@pytest.mark.parametrize("name", ["unequal sizes", "unequal densities", "stretched", "rings"])
def test_k_means_fails_with_a_lower_sse_than_the_truth(name):
    X, truth = ml.datasets.make_shape(name)
    fit = ml.fit_kmeans(X, truth.nunique())
    assert fit.sse < ((X - X.groupby(truth).transform("mean")) ** 2).to_numpy().sum()
    assert ml.adjusted_rand_index(truth, fit.labels) < 0.5


def test_raw_wine_is_clustered_on_proline_and_scaled_wine_by_cultivar():
    wine = ml.datasets.load_wine()
    cultivar = wine.pop("cultivar")
    raw, proline, scaled = (
        ml.fit_kmeans(X, 3).labels for X in (wine, wine[["proline"]], ml.standardize(wine))
    )
    assert ml.adjusted_rand_index(raw, proline) == 1
    assert (len(wine), pd.crosstab(cultivar, scaled).max().sum()) == (178, 172)


@pytest.mark.parametrize(
    ("name", "starts"), [("unequal sizes", 20), ("unequal densities", 20), ("stretched", 200)]
)
def test_a_mixture_mends_the_failure_on_another_sample_too(name, starts):
    X, truth = ml.datasets.make_shape(name, seed=1)
    mixture = GaussianMixture(3, n_init=starts, init_params="random_from_data", random_state=0)
    assert ml.adjusted_rand_index(truth, mixture.fit_predict(X.to_numpy())) > 0.95
