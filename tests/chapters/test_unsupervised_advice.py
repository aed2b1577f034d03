"""Findings that Parts II and III state, but that their notebooks do not compute."""

import numpy as np
import pytest
from sklearn.mixture import GaussianMixture

import mlcourse as ml


def recovered(truth, labels):
    return ml.adjusted_rand_index(truth, labels) > 0.9


@pytest.mark.parametrize("name", ["unequal sizes", "unequal densities", "stretched"])
def test_the_default_mixture_misses_the_groups_in_most_samples(name):
    wins = 0
    for seed in range(20):
        X, truth = ml.datasets.make_shape(name, seed=seed)
        wins += recovered(truth, GaussianMixture(3, random_state=seed).fit_predict(X.to_numpy()))
    assert wins < 10


def test_k_means_plus_plus_ends_no_lower_than_a_random_start_on_the_wines():
    X = ml.standardize(ml.datasets.load_wine().drop(columns="cultivar")).to_numpy()
    random, spread = (
        np.median([ml.fit_kmeans(X, 3, init=init, restarts=1, seed=s).sse for s in range(40)])
        for init in ["random", "k-means++"]
    )
    assert spread == pytest.approx(random, rel=0.005)


def test_utah_meets_its_near_neighbour_washington_only_at_merge_45():
    tree = ml.fit_hierarchical(ml.standardize(ml.datasets.load_usarrests()))
    assert [tree.cut(50 - t)[["Utah", "Washington"]].nunique() for t in (44, 45)] == [2, 1]
    assert round(tree.heights[44], 2) == 3.09


@pytest.mark.parametrize("linkage", ["single", "complete", "average", "ward"])
def test_twenty_samples_give_each_linkage_the_same_verdicts(linkage):
    for name, expected in {
        "blobs": True,
        "moons": linkage == "single",
        "noisy moons": False,
    }.items():
        for seed in range(20):
            X, truth = ml.datasets.make_shape(name, 150, seed)
            found = ml.fit_hierarchical(X, linkage=linkage).cut(truth.max() + 1)
            assert recovered(truth[truth >= 0], found[truth >= 0]) == expected


def test_two_linkages_often_agree_on_how_to_cut_one_cloud():
    S = ml.datasets.load_usarrests().corr()
    clouds = np.random.default_rng(0).multivariate_normal(np.zeros(4), S, (40, 50))
    cuts = [
        [ml.fit_hierarchical(X, linkage=name).cut(2) for name in ["ward", "complete"]]
        for X in clouds
    ]
    assert sum(ml.adjusted_rand_index(*pair) > 0.7 for pair in cuts) >= 5


def test_the_knee_is_too_low_for_crescents_without_strays():
    for seed in range(5):
        X, truth = ml.datasets.make_shape("moons", seed=seed)
        r = np.sort(ml.k_distances(X, 5))
        knee = r[np.argmax(np.linspace(r[0], r[-1], len(r)) - r)]  # furthest below the chord
        found = [recovered(truth, ml.fit_dbscan(X, eps, 5).labels) for eps in (knee, 1.5 * knee)]
        assert found == [False, True]


def test_every_variance_of_very_wide_noise_is_above_one():
    noise = np.random.default_rng(0).normal(size=(20, 200))
    assert ml.fit_pca(noise, scale=True).variance.min() > 1


@pytest.mark.filterwarnings("ignore::mlcourse.ConvergenceWarning")
def test_ica_mostly_converges_on_gaussian_sources_and_misses_them():
    matches = []
    for hidden in np.random.default_rng(0).normal(size=(30, 600, 2)):
        fit = ml.fit_ica(hidden @ [[1.0, 0.4], [0.8, 1.1]], max_steps=50)
        if fit.converged:
            matches.append(abs(np.corrcoef(hidden[:, 0], fit.sources.T)[0, 1:]).max())
    assert len(matches) > 15 and min(matches) < 0.8


def test_the_cosine_of_two_arrows_can_have_the_wrong_sign_for_their_correlation():
    arrests = ml.datasets.load_usarrests()
    arrows = ml.fit_pca(arrests, 2, scale=True).loadings
    assert (
        arrows.loc["Murder"] @ arrows.loc["UrbanPop"]
        < 0
        < arrests["Murder"].corr(arrests["UrbanPop"])
    )


def test_no_radius_parts_the_touching_species_as_well_as_k_means_does():
    penguins = ml.datasets.load_penguins().dropna(subset="bill_length_mm")
    X = ml.standardize(penguins[["flipper_length_mm", "bill_length_mm"]])
    fits = [ml.fit_kmeans(X, 3), *(ml.fit_dbscan(X, eps / 100, 5) for eps in range(10, 50, 2))]
    rival, *scores = (ml.adjusted_rand_index(penguins["species"], fit.labels) for fit in fits)
    assert max(scores) < rival


def test_cross_validation_beats_both_extremes_for_most_groups_of_thirty():
    people = ml.datasets.load_bdims()
    X, y = people.drop(columns=["weight", "age", "sex"]).to_numpy(), people["weight"].to_numpy()
    rng, wins = np.random.default_rng(0), 0
    for _ in range(20):
        rows = rng.permutation(len(X)) < 30
        fits = [ml.fit_pcr(X[rows], y[rows], M, scale=True) for M in (None, 1, 22)]
        wins += np.argmin([np.mean((y[~rows] - fit.predict(X[~rows])) ** 2) for fit in fits]) == 0
    assert wins > 10
