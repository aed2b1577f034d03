"""Every kind of table that people bring, through every public function that takes one."""

import inspect
import pickle
from functools import cache
from io import StringIO

import numpy as np
import pandas as pd
import pytest
import scipy
from sklearn.model_selection import train_test_split

import mlcourse as ml
from tests.inputs import registry
from tests.inputs.examples import WORDS, N, X, Y, assert_refused, assert_same, each
from tests.inputs.registry import OF_TABLES, SUPERVISED

METRICS = {name: lambda X, y, f=f: f(y, X["a"] / 10) for name, f in registry.METRICS.items()}
OF_CLASSES = registry.CLASSIFIERS | METRICS
OF_LABELS = OF_CLASSES | registry.OF_GROUPS
OF_PAIRS = OF_LABELS | registry.REGRESSIONS
OF_NEW_ROWS = registry.PREDICTORS | {
    name: lambda X, y, f=f: f(X) for name, f in registry.TRANSFORMS.items()
}


def spoilt(value, rows=(3,)):
    column = X["b"].astype(object if isinstance(value, str) else float)
    return X.assign(b=column.mask(X.index.isin(rows), value))


def read(text):
    return pd.read_csv(StringIO(text))


CLEAN = {
    "nullable": X.astype({"a": "Int64", "b": "Float64", "c": "boolean"}),
    "Arrow": X.astype({"a": "int64[pyarrow]", "b": "double[pyarrow]", "c": "bool[pyarrow]"}),
    "boolean": X.astype({"c": bool}),
    "small integers": X.astype(np.uint8),
    "float32": X.astype(np.float32),
    "objects": X.astype(object),
    "text index": X.set_axis([f"row {i}" for i in range(N)]),
    "repeating index": X.set_axis([7] * N),
    "date index": X.set_axis(pd.date_range("2024", periods=N)),
    "MultiIndex": X.set_axis(pd.MultiIndex.from_product([range(N // 2), ["p", "q"]])),
    "non-ASCII names": X.set_axis(["größe", "体重", "c"], axis=1),
    "integer names": X.set_axis([2, 0, 1], axis=1),
    "markup in names": X.set_axis(["</script><b>", "$x^", "c"], axis=1),
    "array": X.to_numpy(),
    "lists": X.to_numpy().tolist(),
}

REFUSED = {
    "missing": (spoilt(np.nan, [3, 9]), ["'b'", "2 of its 60 rows", "dropna", "fillna"]),
    "nullable missing": (spoilt(np.nan).convert_dtypes(), ["'b'", "1 of its 60 rows", "dropna"]),
    "infinite": (spoilt(np.inf), ["'b'", "infinite", "1 of its 60 rows", "dropna"]),
    "empty rows": (X.reindex(range(N + 2)), ["2 wholly empty rows", "dropna"]),
    "empty column": (X.assign(d=np.nan), ["'d'", "60 rows", "dropna"]),
    "decimal comma": (X.assign(b=["1,5", "2,5"] * 30), ["'b'", "'1,5'", 'decimal=","']),
    "per cent": (X.assign(b=["12%", "7%"] * 30), ["'b'", "'12%'", "converters"]),
    "thousands": (X.assign(b=["1 200", "950"] * 30), ["'b'", "'1 200'", 'thousands=" "']),
    "question mark": (spoilt("?"), ["'b'", "na_values=['?']"]),
    "semicolons": (read(X.to_csv(index=False, sep=";")), ['sep=";"']),
    "tabs": (read(X.to_csv(index=False, sep="\t")), [r'sep="\t"']),
    "title": (read("Survey,,\n" + X.to_csv(index=False)), ["title", "skiprows"]),
    "no header": (read((X + 0.5).to_csv(index=False, header=False)), ["header=None"]),
    "row numbers": (read(X.to_csv()), ["'Unnamed: 0'", "index_col=0"]),
    "names": (X.assign(who=[f"P{i}" for i in range(N)]), ["'who'", "index_col", "drop"]),
    "dates": (X.assign(day=pd.date_range("2024", periods=N)), ["'day'", "index_col", "drop"]),
    "dates as text": (X.assign(day=["1/2/2024", "8/2/2024"] * 30), ["'day'", "dates", "drop"]),
    "no rows": (X.iloc[:0], ["no rows"]),
    "duplicate names": (X.set_axis(["a", "b", "a"], axis=1), ["duplicate", "'a'"]),
    "too large to square": (X.assign(b=X["b"] * 1e160), ["'b'", "units"]),
}


@cache
def of_the_clean_table(f):
    return f(X)


def test_every_public_function_is_in_the_registry_or_takes_no_table():
    public = {
        prefix + name
        for prefix, package in [("", ml), ("plots.", ml.plots), ("", ml.widgets)]
        for name in package.__all__
        if inspect.isfunction(getattr(package, name)) and not name.endswith("_steps")
    }
    tested = OF_TABLES | OF_PAIRS | registry.OF_COLUMNS | registry.OF_MATRICES
    registered = {name.split()[0] for name in tested | registry.LABELLED_PLOTS}
    registered |= set(registry.OF_ONE_INPUT)
    assert public - registered == registry.NO_TABLE


@each("f", OF_TABLES)
@each("table", CLEAN)
def test_another_form_of_the_table_gives_the_same_result(f, table):
    assert_same(f(table), of_the_clean_table(f))


@each("f", OF_TABLES)
@each("case", REFUSED)
def test_a_bad_table_is_refused_with_its_cause_and_mend(f, case):
    table, words = case
    assert_refused(words, f, table)


@each("case", REFUSED)
def test_a_plot_of_two_columns_refuses_the_same_tables(case):
    table, words = case
    assert_refused(words, ml.plots.clusters, table, registry.alternating(table))


@each("f", registry.OF_NUMBERS)
def test_categories_are_refused_where_numbers_are_needed(f):
    assert_refused(["'c'", "get_dummies"], f, X.astype({"c": "category"}))


@each("f", registry.OF_COLUMNS)
def test_a_single_column_is_checked_as_a_table_is(f):
    x = X["b"] / 16
    expected = f(x)
    for form in x.astype("Float32"), x.astype(object), x.to_frame(), x.tolist():
        assert_same(f(form), expected)
    assert_refused(["missing", "1 of its 60 rows"], f, x.mask(x.index == 3))
    assert_refused(["infinite", "1 of its 60 rows"], f, x.mask(x.index == 3, np.inf))
    assert_refused(["'b'", "'12%'"], f, pd.Series(["12%", "7%"] * 30, name="b"))


@each("f", registry.OF_ONE_INPUT)
def test_one_input_is_checked_as_a_table_is(f):
    x, y = (pd.concat([column] * 2, ignore_index=True) for column in (X["a"], Y))
    assert_same(f(x.astype("Int8")[1:], y[:0:-1]), f(x[1:], y[1:]))
    assert_refused(["shuffled"], f, x, y[::-1])
    assert_refused(["missing", "1 of its 120 rows"], f, x.mask(x.index == 3), y)
    assert_refused(["3 terms", "one column"], f, X, Y)


@each("f", registry.OF_MATRICES)
def test_a_matrix_is_checked_as_a_table_is(f):
    A = pd.DataFrame({"a": [3.0, 1.0], "b": [1.0, 2.0]})
    expected = f(A)
    for form in A.astype("Int8"), A.astype(object), A.set_axis(["p", "q"]), A.to_numpy().tolist():
        assert_same(f(form), expected)
    assert_refused(["missing", "'b'"], f, A.assign(b=[1, np.nan]))
    assert_refused(["'b'", 'decimal=","'], f, A.assign(b=["1,5", "2,5"]))
    assert_refused(["3 × 2", "square"], f, A.iloc[[0, 1, 0]])


@each("f", SUPERVISED)
def test_a_regression_codes_categories(f):
    assert_same(f(X.assign(c=X["c"].map({0: "north", 1: "south"})), Y), f(X, Y))
    assert_refused(["'North'", "'north '"], f, X.assign(c=["North", "north ", "south"] * 20), Y)


@each("f", OF_PAIRS)
def test_rows_are_matched_by_label_or_refused(f):
    expected = f(X, Y)
    for y in Y.to_frame(), Y.tolist(), Y.astype("Int8"):
        assert_same(f(X, y), expected)
    assert_same(f(X.set_axis(X.index + 1), Y.set_axis(Y.index + 1)[::-1]), expected)
    with pytest.raises(ml.InputError, match="index"):
        f(X, Y.set_axis(Y.index + 1))
    assert_refused(["59", "60"], f, X, Y.iloc[1:])
    assert_refused(["missing", "1 of its 60 rows"], f, X, Y.mask(Y.index == 3))


@each("f", OF_PAIRS)
def test_row_numbers_against_a_shuffle_of_them_are_refused_and_both_mends_work(f):
    table, y = X.sample(frac=1, random_state=0), Y.sample(frac=1, random_state=0)
    mends = ["shuffled", "to_numpy()", "sort_index()"]
    assert_refused(mends, f, table.reset_index(drop=True), y)
    assert_refused(mends, f, table, Y)
    assert_same(f(table.reset_index(drop=True), y.to_numpy()), f(table, y))
    assert_same(f(X, y.sort_index()), f(X, Y))


@each("f", OF_PAIRS)
def test_rows_that_are_split_sorted_or_filtered_together_are_paired(f):
    table, _, y, _ = train_test_split(X, Y, random_state=0)
    order, kept = X.sort_values("b").index, X["b"] > 1
    for rows, labels in (table, y), (X.loc[order], Y.loc[order]), (X[kept], Y[kept]):
        assert_same(f(rows, labels), f(rows.reset_index(drop=True), labels.to_numpy()))


@each("f", SUPERVISED)
def test_an_array_is_paired_by_position_unless_y_is_shuffled(f):
    table, _, y, _ = train_test_split(X, Y, random_state=0)
    assert_same(f(table.to_numpy(), y), f(table, y))
    assert_refused(["shuffled"], f, X.to_numpy(), Y.sample(frac=1, random_state=0))


@pytest.mark.parametrize("form", [np.asarray, scipy.sparse.csr_array])
@pytest.mark.parametrize("name", ["plots.biplot", "biplot_stepper groups"])
def test_groups_are_paired_with_an_array_by_position_unless_shuffled(name, form):
    f = registry.OF_GROUPS[name]
    assert_same(f(form(X), Y.set_axis(Y.index + 100)), f(form(X), Y.to_numpy()))
    assert_refused(["shuffled"], f, form(X), Y.sample(frac=1, random_state=0))


def test_results_from_an_array_do_not_pass_their_row_numbers_off_as_labels():
    table, y = X.sample(frac=1, random_state=0), Y.sample(frac=1, random_state=0)
    array = table.to_numpy()
    clusters = ml.fit_kmeans(array, 2).labels
    assert_refused(["shuffled"], ml.silhouette, table, clusters)
    assert_refused(["shuffled"], ml.adjusted_rand_index, clusters, y)
    assert_refused(["shuffled"], ml.fit_logistic, ml.standardize(array), y)
    assert_refused(["shuffled"], ml.fit_logistic, ml.fit_pca(array).scores[["PC1"]], y)
    fit = ml.fit_logistic(table, y)
    assert_refused(["shuffled"], ml.roc_curve, y, fit.predict_proba(array))
    assert_refused(["shuffled"], ml.confusion_matrix, y, fit.predict(array))


@pytest.mark.parametrize("through", [lambda Z: Z, lambda Z: pickle.loads(pickle.dumps(Z))])
def test_a_saved_result_from_an_array_pairs_as_the_array_would(through):
    Z, y = through(ml.standardize(X.to_numpy())), Y.set_axis(3 * Y.index[::-1])
    fit = ml.fit_logistic(Z, y)
    assert_same(fit.coef, ml.fit_logistic(Z, y.to_numpy()).coef)
    predicted = through(fit.predict(Z))
    assert ml.confusion_matrix(y, predicted).accuracy == np.mean(y.to_numpy() == predicted)
    assert_refused(["shuffled"], ml.fit_logistic, Z, Y[::-1])


@each("f", OF_LABELS)
def test_labels_spelt_two_ways_are_listed(f):
    assert_refused(["'Yes'", "'yes '", "'No'"], f, X, WORDS.mask(Y.index == 3, "yes "))


@each("f", OF_CLASSES)
def test_one_class_is_listed(f):
    assert_refused(["one class", "7"], f, X, Y * 0 + 7)


def test_three_classes_need_a_positive_one():
    y = WORDS.mask(Y.index < 9, "Maybe")
    assert_refused(["'Maybe'", "'No'", "'Yes'", "positive"], ml.fit_logistic, X, y)


@pytest.mark.parametrize("y", [WORDS, WORDS.astype("category")], ids=["text", "categories"])
def test_an_ordinal_response_needs_an_order(y):
    assert_refused(["ordered Categorical"], ml.fit_ordinal, X, y)


@each("fit", OF_NEW_ROWS)
def test_new_rows_are_aligned_by_name(fit):
    f = fit(X, Y)
    expected = f(X)
    assert_same(f(X[["c", "a", "b"]].assign(note="extra")), expected)
    assert_same(f(X.to_numpy()), expected)
    assert_same(f(X.iloc[5]), expected.iloc[[5]])
    assert f(X.iloc[[9, 2]]).index.tolist() == [9, 2]
    assert_refused(["lacks", "'b'"], f, X.rename(columns={"b": "B"}))
    assert_refused(["2 columns", "3"], f, X.to_numpy()[:, :2])
    assert_refused(["missing", "'b'"], f, spoilt(np.nan))
    assert_refused(["'b'", "'?'"], f, spoilt("?"))


@each("fit", registry.PREDICTORS)
def test_an_unseen_category_is_named(fit):
    f = fit(X.assign(c=["north", "south"] * 30), Y)
    assert_refused(["'c'", "'west'", "'north', 'south'"], f, X.assign(c="west"))


@pytest.mark.parametrize(
    ("call", "argument"),
    [
        (lambda: ml.fit_kmeans(X, N + 1), "k"),
        (lambda: ml.fit_kmeans(X, 2.5), "k"),
        (lambda: ml.fit_bisecting_kmeans(X, N + 1), "k"),
        (lambda: ml.fit_hierarchical(X).cut(k=N + 1), "k"),
        (lambda: ml.fit_dbscan(X, 0, 3), "eps"),
        (lambda: ml.fit_dbscan(X, 1, 0), "min_points"),
        (lambda: ml.fit_pca(X, 4), "n_components"),
        (lambda: ml.fit_logistic(X, Y, l2=-1), "l2"),
        (lambda: ml.widgets.kmeans_stepper(X[:5], 6), "k"),
        (lambda: ml.widgets.bisecting_stepper(X[:5], 6), "k"),
        (lambda: ml.widgets.dbscan_stepper(X, 0, 3), "eps"),
        (lambda: ml.widgets.dbscan_stepper(X, 1, 0), "min_points"),
        (lambda: ml.widgets.hierarchical_stepper(X, linkage="Ward"), "linkage"),
        (lambda: ml.widgets.ica_stepper(X, 4), "n_components"),
        (lambda: ml.widgets.logistic_stepper(X, Y, l2=-1), "l2"),
    ],
)
def test_a_bad_argument_is_named(call, argument):
    with pytest.raises(ml.InputError, match=rf"\b{argument}\b"):
        call()
