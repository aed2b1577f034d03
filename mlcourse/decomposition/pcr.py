"""Principal components regression: least squares on the first few components' scores."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from .._base.arguments import whole_number
from .._base.messages import counted
from .._inputs import Coding, Data, Table, design_table, numeric_vector
from ..core import Vector
from ._centered import Centered
from .pca import PCAFit, pca_of_table


@dataclass(frozen=True, eq=False, repr=False)
class PCRFit:
    """A linear model fitted on principal components, and written in terms of the columns.

    Attributes
    ----------
    coef : Series
        The coefficients in the caller's units, `Intercept` first.
    n_components : int
        How many components the model uses.
    cv_error : Series or None
        The cross-validated mean squared error with 0, 1, 2, … components. None if `n_components`
        was given.
    cv_se : Series or None
        Its standard error over the rows.
    folds : Series or None
        The fold, from 0, in which each row was held out.
    pca : PCAFit
        The components of the whole table.
    """

    coef: pd.Series
    n_components: int
    cv_error: pd.Series | None
    cv_se: pd.Series | None
    folds: pd.Series | None
    pca: PCAFit
    _coding: Coding
    _mean_y: float

    def predict(self, X: Data) -> pd.Series:
        """Return the predicted response of each row.

        Examples
        --------
        >>> import mlcourse as ml
        >>> fit = ml.fit_pcr([[0, 0], [1, 1], [2, 2]], [1, 3, 5], 1)
        >>> fit.predict([[3, 3]]).round(6).tolist()
        [7.0]
        """
        table, _ = design_table(X, like=self._coding)
        slopes = self.coef.to_numpy()[1:]
        predicted = self._mean_y + (table.values - self.pca.center.to_numpy()) @ slopes
        return pd.Series(predicted, table.index, name="prediction")

    def __repr__(self) -> str:
        chosen = "" if self.cv_error is None else ", chosen by cross-validation"
        return f"<PCRFit: {counted(self.n_components, 'component')}{chosen}>"


def fit_pcr(
    X: Data,
    y: Data,
    n_components: int | None = None,
    *,
    scale: bool = False,
    folds: int | None = None,
    seed: int = 0,
) -> PCRFit:
    """Regress a numeric response on the first few principal components of X.

    Parameters
    ----------
    X : table
        The inputs. A categorical column gets treatment coding.
    y : vector
        The response.
    n_components : int, optional
        How many components to use. The default is the number with the least cross-validated
        error. Each fold's centre, scale and components come from its training rows alone.
    scale : bool
        Whether to give each column standard deviation 1 first.
    folds : int, optional
        How many folds: by default 10, or one for each row if there are fewer.
    seed : int
        Decides which rows share a fold.

    Examples
    --------
    >>> import mlcourse as ml
    >>> fit = ml.fit_pcr([[0, 0], [1, 1], [2, 2], [3, 3]], [1, 3, 5, 7])
    >>> fit
    <PCRFit: 1 component, chosen by cross-validation>
    >>> fit.coef.round(6).to_dict()
    {'Intercept': 1.0, 'x1': 1.0, 'x2': 1.0}
    """
    table, coding = design_table(X)
    y = numeric_vector(y, table)
    n = len(y)
    k = min(10, n) if folds is None else whole_number(folds, "folds", low=2, high=n)
    rng = np.random.default_rng(whole_number(seed, "seed", low=0))
    pca = pca_of_table(table, None, scale)

    cv_error = cv_se = fold_of_row = None
    if n_components is None:
        fold_of_row = pd.Series(rng.permutation(n) % k, table.index, name="fold")
        most = min(pca.rank, n - 1 - (fold_of_row == 0).sum())  # fold 0 is the largest
        errors = np.vstack(
            [_held_out_errors(table, y, fold_of_row.to_numpy() == f, most, scale) for f in range(k)]
        )
        sizes = pd.RangeIndex(most + 1, name="n_components")
        cv_error = pd.Series(errors.mean(axis=0), sizes, name="cv_error")
        cv_se = pd.Series(errors.std(axis=0, ddof=1) / np.sqrt(n), sizes, name="cv_se")
        # Errors that differ by rounding alone are a tie, which the smaller model wins.
        m = int(np.argmax(cv_error <= cv_error.min() * (1 + 1e-9) + 1e-20 * y.var()))
    else:
        m = whole_number(n_components, "n_components", low=0, high=pca.rank)

    slopes = pca.loadings.to_numpy()[:, :m] @ _score_slopes(pca, y, m) / pca.scale.to_numpy()
    intercept = y.mean() - pca.center.to_numpy() @ slopes
    coef = pd.Series([intercept, *slopes], ["Intercept", *table.columns], name="coef")
    return PCRFit(coef, m, cv_error, cv_se, fold_of_row, pca, coding, float(y.mean()))


def _score_slopes(pca: PCAFit, y: Vector, m: int) -> Vector:
    """The scores are uncorrelated, so each slope is that of y on one component alone."""
    Z = pca.scores.to_numpy()[:, :m]
    return Z.T @ (y - y.mean()) / np.einsum("ij,ij->j", Z, Z)


def _held_out_errors(
    table: Table, y: Vector, held_out: np.ndarray, most: int, scale: bool
) -> np.ndarray:
    """Return each held-out row's squared error with 0 to `most` components of the other rows."""
    X, X_new = table.values[~held_out], table.values[held_out]
    y, y_new = y[~held_out], y[held_out]
    terms = np.zeros((len(y_new), most + 1))
    terms[:, 0] = y.mean()

    varies = np.ptp(X, axis=0) > 0  # a rare category may be wholly in the held-out rows
    if varies.any():
        training = Table(X.compress(varies, axis=1), table.index[~held_out], table.columns[varies])
        pca = pca_of_table(training, None, scale)
        m = min(most, pca.rank)
        A_new = Centered(X_new[:, varies], pca.center.to_numpy(), pca.scale.to_numpy())
        terms[:, 1 : m + 1] = (A_new @ pca.loadings.to_numpy()[:, :m]) * _score_slopes(pca, y, m)
    return (y_new[:, None] - terms.cumsum(axis=1)) ** 2
