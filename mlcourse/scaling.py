"""Column means, standard deviations and z-scores."""

import numpy as np
import pandas as pd

from ._base.blocks import blocks
from ._base.messages import InputError, columns_have
from ._inputs import Data, Table, numeric_table
from .core import Matrix, Vector


def standardize(X: Data, *, like: Data | None = None) -> pd.DataFrame:
    """Give every column mean 0 and standard deviation 1, dividing by n − 1.

    Parameters
    ----------
    X : table
        Numbers.
    like : table, optional
        Use this table's columns, means and standard deviations, as for test rows that must be on
        the scale of the training rows. Pass the training rows as they were before scaling.

    Examples
    --------
    >>> import mlcourse as ml
    >>> import pandas as pd
    >>> train = pd.DataFrame({"x1": [1, 2, 3], "x2": [10, 30, 50]})
    >>> ml.standardize(train)
        x1   x2
    0 -1.0 -1.0
    1  0.0  0.0
    2  1.0  1.0
    >>> ml.standardize(pd.DataFrame({"x1": [4], "x2": [20]}), like=train)
        x1   x2
    0  2.0 -0.5
    """
    source = numeric_table(X) if like is None else numeric_table(like, name="like")
    table = source if like is None else numeric_table(X, like=source.columns)
    means = column_means(source.values)
    z = table.values - means
    z -= (source.values - means).mean(axis=0)  # a mean near 10⁹ is itself rounded, at about 10⁻⁷
    z /= column_scales(source)
    return pd.DataFrame(z, index=table.index, columns=table.columns, copy=False)


def is_near_zero(values: Matrix) -> bool:
    """Whether a long table lies within a few spreads of zero, so that it can be summed uncentred.

    That costs about one digit, and saves a pass. Medians judge it, so that no outlier can.
    """
    if len(values) < 1000:
        return False
    low, middle, high = np.sort(values[:: len(values) // 100][:100], axis=0)[25::25]
    return bool((abs(middle) <= 3 * (high - low)).all())


def column_means(values: Matrix) -> Vector:
    """The mean of each column, accurate however far the data lies from zero."""
    if is_near_zero(values):
        return np.ones(len(values)) @ values / len(values)
    first = values[0]  # differences from one row are small, so their sum loses no digits
    differences = (values[rows] - first for rows in blocks(*values.shape))
    return first + sum(np.ones(len(d)) @ d for d in differences) / len(values)


def column_scales(table: Table) -> Vector:
    """The standard deviation of each column. A constant column is an InputError."""
    values = table.values
    if len(values) < 2:
        raise InputError("X has 1 row, and scaling needs at least 2 to measure a spread.")
    means = column_means(values)
    deviations = (values[rows] - means for rows in blocks(*values.shape))
    scales = np.sqrt(sum(np.einsum("ij,ij->j", d, d) for d in deviations) / (len(values) - 1))
    # 0.1 + 0.2 and 0.3 differ by rounding alone, which scaling would blow up into a signal.
    constant = scales <= 2 * np.finfo(float).eps * np.abs(means)
    if constant.any():
        raise InputError(
            f"{columns_have(table.columns[constant])} the same value in every row, and a constant "
            "cannot be scaled to standard deviation 1. Leave it out with X.drop(columns=[...]), "
            "or do not scale."
        )
    return scales
