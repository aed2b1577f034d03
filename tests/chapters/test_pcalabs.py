"""The arrests, tennis and newspaper labs, and the biplot stepper that they use."""

import numpy as np
import pandas as pd
import pytest
import scipy
from sklearn.model_selection import StratifiedKFold

import mlcourse as ml


def test_the_biplot_names_every_state_and_the_extremes_along_an_arrow():
    arrests = ml.datasets.load_usarrests()
    scene = ml.widgets.biplot_stepper(arrests, scale=True).scene
    (points,) = (mark for mark in scene.panels[0].marks if mark.kind == "points")
    fit = ml.fit_pca(arrests, scale=True)
    assert points.labels == arrests.index.tolist()
    np.testing.assert_allclose(points.xy, fit.scores[["PC1", "PC2"]])
    for column, caption in zip(arrests, scene.captions[1:], strict=True):
        rebuilt = fit.reconstruct(2)[column]
        assert f"Highest: {rebuilt.idxmax()};" in caption
        assert f"Lowest: {rebuilt.idxmin()};" in caption


def test_a_wide_biplot_draws_a_few_arrows_that_point_apart_from_dense_or_sparse_input():
    X = np.random.default_rng(0).poisson(0.1, (40, 500)).astype(float)
    scene = ml.widgets.biplot_stepper(X).scene
    assert ml.widgets.biplot_stepper(scipy.sparse.csr_array(X)).scene.captions == scene.captions
    loadings = ml.fit_pca(X, 2).loadings
    arrows = loadings.loc[[step.variable for step in scene.steps[1:]]].to_numpy()
    lengths = np.hypot(*arrows.T)
    cosines = arrows @ arrows.T / np.outer(lengths, lengths)
    assert len(arrows) == 6
    assert lengths[0] == pytest.approx(np.hypot(*loadings.to_numpy().T).max())
    assert cosines[np.triu_indices(6, 1)].max() <= np.cos(np.pi / 6)


def test_a_constant_column_gets_no_arrow():
    X = pd.DataFrame({"a": [0, 1, 5, 2], "flat": 0.1, "b": [3, 1, 2, 7]})
    steps = ml.widgets.biplot_stepper(X).scene.steps
    assert [step.variable for step in steps] == [None, "a", "b"]


@pytest.mark.parametrize("X", [[[1], [2], [4]], [[1, 2], [2, 4], [4, 8]], [[1, 2], [3, 1]]])
def test_a_biplot_refuses_rows_that_lie_on_a_line(X):
    with pytest.raises(ml.InputError, match="only one direction"):
        ml.widgets.biplot_stepper(X)


def test_correcting_maryland_barely_moves_the_components():
    old, new = (ml.fit_pca(ml.datasets.load_usarrests(c), scale=True) for c in (False, True))
    assert new.pve[:2].round(4).tolist() == [0.6230, 0.2444]
    assert round((new.loadings - old.loadings).abs().max().max(), 3) == 0.012


@pytest.mark.needs_data("tennis")
def test_the_first_tennis_component_is_length_and_the_table_has_faults():
    matches = ml.datasets.load_tennis()
    X = matches.iloc[:, 9:]
    pc1 = ml.fit_pca(X.fillna(0), scale=True).scores["PC1"]
    assert round(pc1.corr(matches["FNL1"] + matches["FNL2"]), 2) == 0.86
    assert round(((pc1 < 0) == (matches["Gender"] == "M")).mean(), 4) == 0.2354
    assert X.isna().sum().sum() == 1526
    pc2 = ml.fit_pca(X.fillna(0), scale=True).loadings["PC2"]
    assert set(pc2.nlargest(2).index) == {"TPW.1", "TPW.2"}
    for chances, won in [("BPC.1", "BPW.1"), ("NPA.1", "NPW.1")]:
        swapped = (X[won] > X[chances]).groupby([matches["Tournament"], matches["Gender"]]).any()
        assert (swapped.sum(), len(swapped)) == (5, 8)


@pytest.mark.needs_data("nyt")
def test_the_newspaper_folds_separate_with_many_components_and_a_penalty_fits_them():
    X, classes = ml.datasets.load_nyt()
    train, _ = next(StratifiedKFold(10, shuffle=True, random_state=0).split(X, classes))
    Z, y = ml.fit_pca(X.iloc[train]).scores, classes.iloc[train]
    assert ml.fit_logistic(Z.iloc[:, :10], y).converged
    with pytest.raises(ml.SeparationError):
        ml.fit_logistic(Z.iloc[:, :20], y)
    assert ml.fit_logistic(Z.iloc[:, :20], y, l2=0.01).converged
