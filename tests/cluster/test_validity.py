import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.spatial.distance import pdist, squareform
from sklearn.metrics import adjusted_rand_score, silhouette_samples

import mlcourse as ml
from mlcourse._base import blocks
from tests.cluster.examples import blobs, for_many_seeds, r_table
from tests.r_cases import assert_matches, each_case


def widths_by_scikit_learn(X, labels, metric="euclidean"):
    return silhouette_samples(squareform(pdist(X, metric)), labels, metric="precomputed")


@each_case("silhouette")
def test_silhouette_agrees_with_r(case):
    widths = ml.silhouette(r_table(case), case["params"]["labels"])
    assert_matches(widths, case["expected"]["widths"], case["tol"])


@pytest.mark.parametrize("metric", ["euclidean", "cosine", "correlation"])
@for_many_seeds(15)
def test_silhouette_agrees_with_scikit_learn_however_clusters_fall_across_tiles(metric, seed):
    rng = np.random.default_rng(seed)
    X = blobs(rng, n=400, p=rng.integers(3, 8))
    labels = rng.integers(rng.choice([2, 5, 60]), size=len(X))
    labels[1] = labels[0]  # the peer refuses a cluster for every row
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(blocks, "CELLS", 192 * rng.integers(64, 100))
        widths = ml.silhouette(X, labels, metric=metric)
    assert_allclose(widths, widths_by_scikit_learn(X, labels, metric), atol=1e-10)


@pytest.mark.parametrize("unit", [1e-60, 1, 1e60])
def test_silhouette_sees_tight_structure_inside_distant_groups(unit):
    rng = np.random.default_rng(0)
    X = (blobs(rng, 900, 6) + 1e9 * rng.integers(1, 3, size=(900, 1))) * unit
    labels = ml.fit_kmeans(X, 5, restarts=1).labels
    assert_allclose(ml.silhouette(X, labels), widths_by_scikit_learn(X, labels), atol=1e-9)


def test_noise_has_width_zero_and_moves_no_other_width():
    widths = ml.silhouette([3, 0, 1, 5, 6, 3.5], [-1, 0, 0, 1, 1, -1])
    assert widths.tolist() == [0, *ml.silhouette([0, 1, 5, 6], [0, 0, 1, 1]), 0]


def test_singletons_and_coinciding_clusters_have_width_zero():
    assert ml.silhouette([0, 1, 2], ["a", "b", "c"]).tolist() == [0, 0, 0]
    assert ml.silhouette([4, 4, 4, 4], [0, 0, 1, 1]).tolist() == [0, 0, 0, 0]


@pytest.mark.parametrize("labels", [[0, 0, 0], [0, 0, -1], [-1, -1, -1]])
def test_silhouette_needs_two_clusters(labels):
    with pytest.raises(ml.InputError, match="at least 2 clusters"):
        ml.silhouette([0, 1, 2], labels)


@for_many_seeds(40)
def test_adjusted_rand_index_agrees_with_scikit_learn(seed):
    rng = np.random.default_rng(seed)
    n = rng.choice([1, 2, 3, 30, 200_000 if seed % 8 == 0 else 300])
    a, b = (rng.integers(-1, rng.integers(6), size=n) for _ in range(2))
    b = np.where(rng.random(n) < rng.random(), a, b)
    assert ml.adjusted_rand_index(a, b) == pytest.approx(adjusted_rand_score(a, b), abs=1e-12)


def test_labels_are_matched_by_index():
    X = pd.Series([0, 1, 5, 7], index=list("wxyz"))
    labels = pd.Series([0, 0, 1, 1], X.index)
    shuffled = labels[list("wyxz")]
    assert ml.adjusted_rand_index(labels, shuffled) == 1
    assert ml.silhouette(X, shuffled).equals(ml.silhouette(X, labels))
    with pytest.raises(ml.InputError, match="other"):
        ml.adjusted_rand_index([0, 1], [0, 1, 1])
