"""The input check itself. `test_contract.py` holds every public function to it."""

import tracemalloc
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
import scipy

from mlcourse import InputError
from mlcourse._base.arguments import one_of, real_number, whole_number
from mlcourse._inputs import (
    class_labels,
    design_table,
    group_labels,
    numeric_table,
    numeric_vector,
)

ROWS = [[1, 2], [3, 5], [4, 0]]
FRAME = pd.DataFrame(ROWS, columns=["a", "b"], index=["p", "q", "r"])
MIXED = pd.DataFrame({"u": [1.5, 2, 3, 4], "town": list("cabc"), "v": [True, False, True, True]})


@pytest.mark.parametrize(
    "X",
    [
        ROWS,
        tuple(map(tuple, ROWS)),
        np.array(ROWS, dtype=np.uint8),
        np.array(ROWS, dtype=object),
        np.ma.array(ROWS),
        scipy.sparse.csr_array(ROWS),
        FRAME.to_dict("list"),
        FRAME.to_dict("records"),
        FRAME.to_records(index=False),
        FRAME.map(Decimal),
        FRAME.astype(pd.SparseDtype(float, 0)),
        FRAME.set_axis(pd.MultiIndex.from_product([["mean"], ["a", "b"]]), axis=1),
        FRAME.set_axis(pd.MultiIndex.from_arrays([[1, 1, 2], list("aba")])),
    ],
    ids=lambda X: type(X).__name__,
)
def test_every_container_gives_the_same_values(X):
    for table in numeric_table(X), design_table(X)[0]:
        np.testing.assert_array_equal(table.values, np.array(ROWS, dtype=float), strict=True)
        assert not table.values.flags.writeable


@pytest.mark.parametrize("wrap", [np.asarray, lambda X: X[:, ::2], pd.DataFrame])
def test_a_clean_table_is_not_copied(wrap):
    X = wrap(np.random.default_rng(0).normal(size=(50_000, 20)))
    tracemalloc.start()
    table = design_table(X)[0]
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert np.shares_memory(table.values, X) and peak < table.values.size  # not even a mask


@pytest.mark.parametrize(
    ("X", "says"),
    [
        ([[1, 2], [3]], "differ in length"),
        ({"a": [1, 2], "b": [3]}, "differ in length"),
        (np.zeros((4, 3, 2)), r"shape \(4, 3, 2\).*reshape"),
        (None, "got None"),
        ("flats.csv", "pd.read_csv"),
        ([], "no rows"),
        (FRAME[[]], "no columns"),
        ([[1, None], [2, 3]], "missing.*1 of its 2 rows.*'x2'"),
        (np.ma.masked_equal(ROWS, 5), "missing.*'x2'"),
        ([1j, 2], "complex"),
        ([1e160, 1], "'x1'.*1e\\+160"),
        ([[1, 1e-170], [2, 3e-170]], "'x2'.*3e-170"),
        ([10**400, 1], "'x1'"),
        ([["1.5", "2"], ["3", "4"]], "numbers written as text"),
        (pd.Series([[1], [2]]), "lists"),
        (pd.Series(pd.to_timedelta([1, 2], "D")), "dates or times"),
        (pd.Series(pd.period_range("2024", periods=2, freq="Q")), "dates or times"),
        (scipy.sparse.coo_array((10**6, 10**4)), "80.0 GB"),
    ],
)
def test_what_is_no_table_of_numbers_is_named(X, says):
    for check in numeric_table, design_table:
        with pytest.raises(InputError, match=says):
            check(X)


@pytest.mark.parametrize(
    "dates",
    ["2024-03-0{}", "0{}/03/2024", "{}.3.24", "{} March 2024", "Mar {}, 2024", "2024-0{}"],
)
def test_repeated_dates_are_not_categories(dates):
    with pytest.raises(InputError, match="dates or times"):
        design_table([dates.format(day) for day in [1, 2, 3] * 10])


@pytest.mark.parametrize(
    "names",
    [
        [0, 1, 2, 3],
        [7, 3, 5, 1],
        ["0", "1", "2", "3"],
        ["2019", "2020", "2022", "2025"],
        ["400.5", "402.1", "404.0", "405.8"],
        [0.5, 1.0, 2.0, 4.0],
        ["x", "y", "n", "t"],
        ["x", "id", "index", "no"],
        ["acid", "COVID", "weight; kg", "0.5"],
    ],
)
def test_unusual_names_raise_no_false_alarm(names):
    values = np.column_stack([range(8), np.random.default_rng(0).integers(0, 4, (8, 3))])
    assert numeric_table(pd.DataFrame(values, columns=names)).columns.tolist() == names


@pytest.mark.parametrize(
    "levels",
    [
        ["1st", "2nd", "3rd"],
        ["<18", "18-64", "65+"],
        ["Q1", "Q2"],
        ["+", "-"],
        ["May", "June"],
        ["none", "unknown", "some"],
        ["smoker", "non-smoker"],
        ["</script><b>", "$x^"],
    ],
)
def test_unusual_categories_raise_no_false_alarm(levels):
    table, _ = design_table(pd.Series(levels * 3, name="smoker"))
    assert table.columns.tolist() == [f"smoker[{level}]" for level in sorted(levels)[1:]]


def test_categories_are_coded_in_place():
    table, _ = design_table(MIXED)
    assert table.columns.tolist() == ["u", "town[b]", "town[c]", "v"]
    np.testing.assert_array_equal(table.values[:, 1:3], pd.get_dummies(MIXED["town"])[["b", "c"]])


def test_a_categorical_keeps_its_order_and_loses_unused_categories():
    table, _ = design_table(pd.Series(pd.Categorical([1, 3, 2], [9, 3, 2, 1]), name="g"))
    assert table.columns.tolist() == ["g[2]", "g[1]"]
    assert table.values.tolist() == [[0, 1], [0, 0], [1, 0]]


@pytest.mark.parametrize(
    ("X", "says"),
    [
        (MIXED.assign(town=["a", None, "b", "a"]), "missing.*'town'"),
        (MIXED.assign(town=["é", "e\u0301", "b", "b"]), "differ only"),
        (MIXED.assign(town="a"), "'town' is 'a' in every row"),
        (MIXED.assign(**{"town[b]": 1}), r"named 'town\[b\]'"),
        (MIXED.assign(Intercept=1), "named 'Intercept'"),
        (pd.Categorical(range(1001)), "limit is 1,000"),
        (pd.Categorical(np.arange(300_000) % 1000), "2.4 GB"),
    ],
)
def test_unusable_categories_are_named(X, says):
    with pytest.raises(InputError, match=says):
        design_table(X)


@pytest.mark.parametrize(
    "row",
    [
        MIXED.iloc[[2], ::-1].assign(note="extra", gap=np.nan),
        MIXED.iloc[2],
        {"v": True, "u": 3, "town": "b"},
        [3, "b", True],
        [[3, "b", True]],
    ],
)
def test_one_new_row_is_coded_as_the_fit_was(row):
    assert design_table(row, like=design_table(MIXED)[1])[0].values.tolist() == [[3, 1, 0, 1]]


def test_new_data_for_a_fit_of_one_column():
    like = pd.Index(["a"])
    assert numeric_table(7, like=like).values.tolist() == [[7]]
    assert numeric_table([7, 8], like=like).values.tolist() == [[7], [8]]
    assert numeric_table(FRAME.loc["q"], like=like).values.tolist() == [[3]]
    with pytest.raises(InputError, match=r"lacks 1 column.*'a'"):
        numeric_table(FRAME["b"], like=like)


def test_labels_are_matched_to_rows_by_index():
    y = pd.Series([0, 30, 10], index=["r", "p", "q"], name="price")
    assert numeric_vector(y, numeric_table(FRAME)).tolist() == [30, 10, 0]
    labels = class_labels(y.to_frame(), numeric_table(FRAME))
    assert labels.classes[labels.codes].tolist() == [30, 10, 0] and labels.name == "price"


def test_equal_indexes_may_repeat_but_unequal_ones_may_not():
    rows = numeric_table(FRAME.set_axis([1, 1, 2]))
    assert numeric_vector(pd.Series([4, 5, 6], [1, 1, 2]), rows).tolist() == [4, 5, 6]
    with pytest.raises(InputError, match="one to one"):
        numeric_vector(pd.Series([4, 5, 6], [1, 2, 1]), rows)


def test_an_array_pairs_by_position_unless_y_reorders_its_row_numbers():
    rows = numeric_table(ROWS)
    assert numeric_vector(pd.Series([4, 5, 6], [40, 7, 12]), rows).tolist() == [4, 5, 6]
    with pytest.raises(InputError, match=r"to_numpy.*sort_index"):
        numeric_vector(pd.Series([4, 5, 6], [2, 0, 1]), rows)


@pytest.mark.parametrize(
    ("y", "says"),
    [
        ([1, "1", 0], "differ only"),
        (["Yes", "yes", "no"], "'Yes', 'yes'"),
        (["a", "", "b"], "missing value"),
        ([0, np.inf, 1], "infinite"),
        (np.eye(3), r"one column.*\(3, 3\)"),
        (np.linspace(0, 1, 50), "measurement"),
        (pd.Categorical(["a", "a"], ["a", "b"]), "only one class, 'a'"),
    ],
)
def test_unusable_classes_are_named(y, says):
    with pytest.raises(InputError, match=says):
        class_labels(y, None)


@pytest.mark.parametrize("dtype", ["float16", "Float32", "bool[pyarrow]", "category", object])
def test_classes_of_any_type_are_sorted(dtype):
    assert class_labels(pd.Series([1, 0, 1]).astype(dtype), None).codes.tolist() == [1, 0, 1]


def test_groups_may_be_one():
    assert group_labels(["a", "a"], None).codes.tolist() == [0, 0]


@pytest.mark.parametrize("value", [None, "3", True, np.nan, np.inf, [3], -1])
def test_a_bad_argument_is_named(value):
    with pytest.raises(InputError, match="k must be a whole number of at least 1"):
        whole_number(value, "k")
    with pytest.raises(InputError, match="eps must be a finite number greater than 0"):
        real_number(value, "eps", low=0, strict=True)
    with pytest.raises(InputError, match="metric must be one of 'cosine'"):
        one_of(value, "metric", {"cosine"})
