from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

import mlcourse as ml
from mlcourse.scaling import column_means


def test_z_scores_match_pandas():
    X = ml.datasets.load_usarrests()
    pd.testing.assert_frame_equal(ml.standardize(X), (X - X.mean()) / X.std())


@pytest.mark.parametrize(("shift", "unit"), [(1e12, 1), (0, 1e-90), (0, 1e90)])
def test_z_scores_ignore_shifts_and_units(shift, unit):
    X = np.random.default_rng(0).integers(0, 9, (700, 300))
    np.testing.assert_allclose(ml.standardize(X * unit + shift), ml.standardize(X), atol=1e-8)


def test_means_far_from_zero_are_correctly_rounded():
    values = 1e9 + np.random.default_rng(0).random((40_000, 2))
    exact = [float(sum(map(Fraction, column)) / len(column)) for column in values.T]
    assert column_means(values).tolist() == exact


@pytest.mark.parametrize("constant", [[0.1] * 3, [0] * 3, [0.3, 0.1 + 0.2, 0.3], [1e9 + 0.1] * 3])
def test_a_constant_column_is_named(constant):
    with pytest.raises(ml.InputError, match="Column 'dose' has the same value"):
        ml.standardize(pd.DataFrame({"age": [1, 2, 4], "dose": constant}))


def test_new_rows_take_another_tables_scale_and_columns():
    X = ml.datasets.load_usarrests()
    train, row = X.iloc[:40], X.iloc[[45]]
    found = ml.standardize(row.iloc[:, ::-1].assign(note="extra"), like=train)
    pd.testing.assert_frame_equal(found, (row - train.mean()) / train.std())
