"""A table that is right is fitted, and no advice damages one."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.linear_model import LogisticRegression

import mlcourse as ml
from tests.inputs.examples import N, X, Y, assert_refused, assert_same

GENOTYPES = ["AA", "Aa", "aa"]
LEVELS = [
    ["10mg", "20mg", "placebo"],
    ["2.5 mg", "5 mg", "10 mg"],
    ["0", "10", "20", "placebo"],
    ["2WD", "4WD", "AWD"],
    ["0", "1", "2", "3+"],
    ["36 months", "60 months"],
    ["<1", "1", "2", "3 or more"],
    ["1:10", "1:20", "1:40"],
    ["1/2", "3/4", "1"],
    ["1st", "2nd", "3rd"],
    ["18-24", "25-64", "65+"],
    ["$0-10", "$10-50"],
    ["1A", "1B", "2"],
    ["yes", "no", "?"],
    ["+", "-"],
]
NAMES = [
    ["0.25", "0.5", "1", "2", "5", "10"],
    [0.25, 0.5, 1.0, 2.0, 5.0, 10.0],
    ["4000.5", "3998.6", "3996.7", "3994.8", "3992.9", "3991.0"],
    ["ID_mm", "OD_mm", "id", "index", "no", "case"],
    ["2019", "2021", "2020", "7", "3", "5"],
    ["weight; kg", "a, b", "a|b", "größe", "0.5", "Total"],
]


@pytest.mark.parametrize("levels", LEVELS, ids=" ".join)
def test_labels_that_hold_digits_are_categories(levels):
    column = pd.Series(np.resize(levels, N), name="g")
    expected = ml.fit_logistic(pd.get_dummies(column, drop_first=True), Y).coef
    assert_same(ml.fit_logistic(column, Y).coef, expected)


@pytest.mark.parametrize("levels", [GENOTYPES, ["1,5", "2,5", "?"], ["2024-01", "2024-02", " "]])
def test_a_categorical_is_taken_as_declared(levels):
    column = pd.Series(np.resize(levels, N), name="g")
    assert_refused(['"category"'], ml.fit_logistic, column, Y)
    assert_refused(['"category"'], ml.fit_multinomial, X, column)
    assert len(ml.fit_logistic(column.astype("category"), Y).coef) == 3
    assert set(ml.fit_multinomial(X, column.astype("category")).classes) == set(levels)


def test_advice_that_loses_something_comes_last_and_says_so():
    with pytest.raises(ml.InputError, match=r'"category".*lower\(\).*is lost'):
        ml.fit_logistic(np.resize(GENOTYPES, N), Y)
    with pytest.raises(ml.InputError, match=r"rewrite it.*na_values=\['<0.5'\] would discard"):
        ml.fit_logistic(["<0.5", *map(str, range(1, N))], Y)


@pytest.mark.parametrize("marker", ["?", "Unknown", "n.d.", "not available"])
def test_a_marker_among_a_few_numbers_is_no_category(marker):
    assert_refused(["na_values", marker], ml.fit_logistic, np.resize(["1.5", "2", marker], N), Y)


def test_rising_rows_tell_a_lost_header_from_maturities():
    rng = np.random.default_rng(0)
    heights = rng.uniform(5, 9, (N, 6)).cumsum(axis=1).round(1)
    assert_refused(
        ["header=None"], ml.fit_pca, pd.DataFrame(heights[1:], None, heights[0].astype(str))
    )
    yields = rng.uniform(0, 12, (N, 1)) + rng.uniform(0, 0.5, (N, 6)).cumsum(axis=1)
    assert_same(ml.fit_pca(pd.DataFrame(yields, columns=NAMES[0])).pve, ml.fit_pca(yields).pve)


def test_whole_numbers_under_a_name_like_id_are_data():
    counts = pd.DataFrame({"ID_mm": [12, 15, 19, 25], "id": [0, 3, 1, 7], "ego": [2, 0, 5, 1]})
    assert ml.tf_idf(counts).shape == ml.fit_pca(counts).scores.shape == (4, 3)


SUCCESSES, DOSE = np.array([1, 4, 9, 13, 18]), np.arange(1, 6)


@pytest.mark.parametrize("doses", [DOSE.tolist(), pd.DataFrame({"dose": DOSE}, index=[7] * 5)])
@pytest.mark.parametrize("n", [20, np.full(5, 20)])
@pytest.mark.parametrize(
    "y",
    [
        SUCCESSES.tolist(),
        SUCCESSES / 20,
        np.column_stack([SUCCESSES, 20 - SUCCESSES]),
        pd.DataFrame({"dead": SUCCESSES, "alive": 20.0 - SUCCESSES}),
    ],
    ids=["counts", "proportions", "two columns", "a table"],
)
def test_grouped_counts_come_with_a_line_that_expands_them(doses, y, n):
    with pytest.raises(ml.InputError, match="grouped counts") as caught:
        ml.fit_logistic(doses, y)
    assert "multinomial" not in str(caught.value)
    names = {"np": np, "pd": pd, "X": doses, "y": y, "n": n}
    exec(str(caught.value).splitlines()[1].strip(), names)
    assert ml.fit_logistic(names["X"], names["y"]).coef.round(4).tolist() == [-3.8312, 1.169]


@pytest.mark.parametrize("classes", [[0, 1, 2], [4, 6, 8], range(10)])
def test_numbered_classes_are_not_taken_for_counts(classes):
    assert_refused(["positive", "fit_multinomial"], ml.fit_logistic, X, np.resize(classes, N))


@st.composite
def good_tables(draw):
    """Numbers under odd names, types and indexes; and the same numbers as an array."""
    rng = np.random.default_rng(draw(st.integers(0, 999)))
    n = draw(st.integers(12, 40))
    values = np.column_stack([rng.permutation(n) for _ in range(6)])
    kinds = st.sampled_from(["int8", "float32", "Int64", "Float64", "double[pyarrow]", object])
    frame = pd.DataFrame(values).astype({j: draw(kinds) for j in range(6)})
    indexes = [range(n), rng.permutation(n), [0] * n, pd.date_range("2024", periods=n)]
    frame.index, frame.columns = draw(st.sampled_from(indexes)), draw(st.sampled_from(NAMES))
    return frame, values


@settings(max_examples=60, derandomize=True, deadline=None, database=None)
@given(good_tables(), st.sampled_from(LEVELS), st.sampled_from(LEVELS[:-2]))
def test_a_table_built_to_be_valid_is_fitted(table, levels, classes):
    frame, values = table
    assert_same(ml.fit_pca(frame).scores, ml.fit_pca(values).scores)
    assert_same(ml.fit_kmeans(frame, 2).centroids, ml.fit_kmeans(values, 2).centroids)

    groups = np.resize(levels, len(frame))
    y = pd.Series(np.resize(classes[:2], len(frame)), frame.index)
    mixed = frame.assign(group=groups)
    coded = np.column_stack([values, pd.get_dummies(groups, drop_first=True)])
    peer = LogisticRegression(solver="newton-cholesky", tol=1e-10).fit(coded, y)
    found = ml.fit_logistic(mixed, y, l2=1).predict_proba(mixed)
    np.testing.assert_allclose(found, peer.predict_proba(coded)[:, 1], atol=1e-6)
