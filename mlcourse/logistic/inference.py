"""Tests and intervals for a fitted logistic model."""

from dataclasses import dataclass

import numpy as np
import scipy

from .._base.messages import InputError, listing
from .estimation import Fit


@dataclass(frozen=True, eq=False, repr=False)
class LikelihoodRatioTest:
    """The outcome of `likelihood_ratio_test`.

    Attributes
    ----------
    statistic : float
        The fall in deviance.
    df : int
        The number of extra coefficients.
    p_value : float
        The chance of so large a fall if they were all zero, from the χ² distribution.
    """

    statistic: float
    df: int
    p_value: float

    def __repr__(self) -> str:
        statistic = f"χ² = {self.statistic:.3f} on {self.df} df"
        return f"<Likelihood ratio: {statistic}, p = {self.p_value:.3g}>"


def likelihood_ratio_test(smaller: Fit, larger: Fit) -> LikelihoodRatioTest:
    """Test whether the larger model's extra terms improve the fit by more than chance would.

    Parameters
    ----------
    smaller, larger : fits
        Unpenalised fits of one kind to the same rows. The larger must contain the smaller.

    Returns
    -------
    LikelihoodRatioTest

    Examples
    --------
    >>> import mlcourse as ml
    >>> X = [[0, 1], [1, 0], [2, 0], [3, 1], [4, 1], [5, 0], [6, 0], [7, 1]]
    >>> y = [0, 0, 1, 0, 1, 0, 1, 1]
    >>> smaller = ml.fit_logistic([row[0] for row in X], y)
    >>> ml.likelihood_ratio_test(smaller, ml.fit_logistic(X, y)).df
    1
    """
    if not isinstance(smaller, Fit) or type(smaller) is not type(larger):
        raise InputError("Pass two fits of the same kind, such as two from ml.fit_logistic.")
    if smaller.l2 or larger.l2:
        raise InputError("The test is not valid for a penalised fit. Refit with l2=0.")
    if not (smaller.converged and larger.converged):
        raise InputError("A fit did not converge. Refit it with the default method.")
    small, large = smaller._design, larger._design
    rows = np.arange(len(small.index))
    if large.index.is_unique:
        rows = large.index.get_indexer(small.index)
    if (
        len(small.index) != len(large.index)
        or not large.index[rows].equals(small.index)
        or not _same_classes(smaller._labels.codes, larger._labels.codes[rows])
    ):
        raise InputError(
            "The two fits have different rows or outcomes. Drop incomplete rows once, "
            "then fit both models to that table."
        )
    df = len(larger._gamma) - len(smaller._gamma)
    if df <= 0:
        raise InputError("The second fit must have more terms than the first: smaller, larger.")
    Z = large.Z[rows]
    outside = (small.Z - Z @ np.linalg.lstsq(Z, small.Z, rcond=None)[0]).std(axis=0)[1:] > 1e-6
    if outside.any():
        raise InputError(
            f"The models are not nested: the larger lacks {listing(small.terms[outside])}, "
            "or holds other values there. Compare their aic instead."
        )
    statistic = max(smaller.deviance - larger.deviance, 0.0)
    return LikelihoodRatioTest(statistic, df, float(scipy.special.chdtrc(df, statistic)))


def _same_classes(a: np.ndarray, b: np.ndarray) -> bool:
    """Tell whether the codes agree, in the same order or in reverse."""
    return np.array_equal(a, b) or np.array_equal(a, b.max() - b)
