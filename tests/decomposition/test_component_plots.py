"""The PCA plots draw the fit's numbers, and their labels can be read."""

from itertools import combinations

import matplotlib
import numpy as np
import pandas as pd
import pytest
from matplotlib import pyplot as plt
from numpy.testing import assert_allclose

import mlcourse as ml


@pytest.fixture(autouse=True)
def book_style():
    plt.switch_backend("agg")
    with plt.rc_context():
        ml.plots.use_style()
        yield
    plt.close("all")


@pytest.fixture(scope="module")
def fit():
    return ml.fit_pca(ml.datasets.load_usarrests(), scale=True)


def readable_names(ax):
    """Return the names on a plot, having checked that none touches another or leaves the frame."""
    ax.set_title("A title, added after the names were placed")
    ax.figure.draw_without_rendering()
    boxes = {text.get_text(): text.get_window_extent() for text in ax.texts if text.get_text()}
    assert [(a, b) for a, b in combinations(boxes, 2) if boxes[a].overlaps(boxes[b])] == []
    assert all(ax.bbox.padded(3).contains(*at) for box in boxes.values() for at in box.corners())
    return set(boxes)


@pytest.mark.parametrize("pair", [(1, 2), (1, 3), ("PC3", "PC2"), (4, 1)])
def test_all_fifty_states_can_be_read(fit, pair):
    assert readable_names(ml.plots.biplot(fit, pair)) == {*fit.scores.index, *fit.loadings.index}


def names_apart(fit, size):
    """Return the rows whose names do not stand beside their points; a line must join each."""
    ax = ml.plots.biplot(fit, ax=plt.subplots(figsize=size)[1])
    ax.figure.draw_without_rendering()
    boxes = {text.get_text(): text.get_window_extent() for text in ax.texts}
    ends = ax.transData.transform(np.vstack([line.get_xydata() for line in ax.lines]))
    points = ax.transData.transform(fit.scores[["PC1", "PC2"]])
    apart = []
    for state, point in zip(fit.scores.index, points, strict=True):
        if not boxes[state].padded(boxes[state].height).contains(*point):
            assert np.hypot(*(ends - point).T).min() < 3, state
            apart.append(state)
    return apart


@pytest.mark.skipif(matplotlib.__version_info__ < (3, 11), reason="its text is wider")
def test_in_the_books_figure_every_state_name_stands_beside_its_point(fit):
    assert names_apart(fit, (8.4, 6.4)) == []


@pytest.mark.parametrize("size", [(7.6, 6.2), (8.4, 6.4), (9, 7)])
def test_few_names_need_a_line_to_their_points(fit, size):
    assert len(names_apart(fit, size)) <= 5


@pytest.mark.needs_data("nyt")
def test_only_the_strongest_of_thousands_of_words_are_drawn():
    X, classes = ml.datasets.load_nyt()
    fit = ml.fit_pca(X, 2)
    strongest = (fit.loadings**2).sum(axis=1).nlargest(15).index
    assert readable_names(ml.plots.biplot(fit, groups=classes)) == set(strongest)


def test_points_are_scores_and_arrows_read_as_loadings_on_their_own_axes(fit):
    ax = ml.plots.biplot(fit, (3, 1), label=[])
    ax.figure.draw_without_rendering()
    assert_allclose(ax.collections[0].get_offsets(), fit.scores[["PC3", "PC1"]])
    assert ax.get_aspect() == 1
    tips = ax.transData.transform([text.xy for text in ax.texts if not text.get_text()])
    top, right = (side.transData.inverted().transform(tips) for side in ax.child_axes)
    assert_allclose(top[:, 0], fit.loadings["PC3"])
    assert_allclose(right[:, 1], fit.loadings["PC1"])


def test_groups_are_matched_by_label_and_differ_in_colour_and_shape(fit):
    groups = (fit.scores["PC1"] > 0).map({False: "low", True: "high"})[::-1]
    high, low = ml.plots.biplot(fit, groups=groups, label=[]).collections
    assert low.get_offsets()[:, 0].max() < 0 < high.get_offsets()[:, 0].min()
    assert (high.get_facecolor() != low.get_facecolor()).any()
    assert len(high.get_paths()[0]) != len(low.get_paths()[0])


def test_placement_is_repeatable(fit):
    first, second = ([t.get_position() for t in ml.plots.biplot(fit).texts] for _ in range(2))
    assert first == second


def test_labels_stay_text():
    names = ["$x^$", "_b", r"$\oops$"]
    fit = ml.fit_pca(pd.DataFrame([[1, 2, 0], [3, 1, 1], [0, 0, 5]], names, names))
    biplot, bars = ml.plots.biplot(fit, groups=names), ml.plots.loadings(fit)
    for ax, texts in (biplot, biplot.get_legend().texts), (bars, bars.get_yticklabels()):
        ax.figure.draw_without_rendering()  # mathematics this bad would raise
        assert {text.get_text().replace(r"\$", "$") for text in texts} == set(names)


def test_sparse_and_kernel_fits_have_only_the_arrows_that_exist():
    X = ml.datasets.load_usarrests()
    sparse = ml.fit_sparse_pca(X, n_nonzero=1)
    assert readable_names(ml.plots.biplot(sparse, label=[])) == {"Assault", "UrbanPop"}
    assert readable_names(ml.plots.biplot(ml.fit_kernel_pca(X), label=["Ohio"])) == {"Ohio"}


def test_scree_and_cumulative_plots(fit):
    left, right = plt.subplots(1, 2)[1]
    assert ml.plots.scree(fit, ax=left) is left
    assert ml.plots.cumulative_pve(fit, targets=[0.5, 0.9, 1], ax=right) is right
    assert_allclose(left.lines[0].get_xydata(), np.column_stack([[1, 2, 3, 4], fit.pve]))
    assert_allclose(right.lines[0].get_ydata(), fit.cumulative_pve)
    assert readable_names(right) == {"50% with 1", "90% with 3", "100% with 4"}


def test_loading_bars_are_the_largest_in_size(fit):
    ax = ml.plots.loadings(fit, 2, n_variables=2)
    assert [text.get_text() for text in ax.get_yticklabels()] == ["Murder", "UrbanPop"]
    assert_allclose([bar.get_width() for bar in ax.patches], [-0.418, 0.873], atol=1e-3)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"components": (0, 1)}, "no component 0"),
        ({"components": (1, 1)}, "two different"),
        ({"label": ["Atlantis"]}, "Atlantis"),
        ({"groups": ["a", "b"]}, "groups"),
    ],
)
def test_refusals_name_the_cause(fit, options, message):
    with pytest.raises(ml.InputError, match=message):
        ml.plots.biplot(fit, **options)


def test_a_biplot_of_plain_tables_is_that_of_the_fit():
    fit = ml.fit_pca(ml.datasets.load_usarrests(), scale=True)
    ours = ml.plots.biplot(fit, (1, 3), label=[])
    theirs = ml.plots.biplot(fit.scores, (1, 3), loadings=fit.loadings.iloc[:, ::-1], label=[])
    assert theirs.get_ylabel() == "PC3 score"
    assert (theirs.collections[0].get_offsets() == ours.collections[0].get_offsets()).all()
    tips = [[text.xy for text in ax.texts if hasattr(text, "xy")] for ax in (ours, theirs)]
    assert tips[0] == tips[1] and len(tips[0]) >= 4
    with pytest.raises(ml.InputError, match="loadings"):
        ml.plots.biplot(fit.scores, loadings=fit.loadings.T)
