"""Proportional odds for ordered classes: logit P(y ≤ k) = θₖ − xᵀβ."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pandas as pd

from .._inputs import Data, check_class_count, class_labels, design_table
from ..core import Codes, Matrix, Vector
from ..core.ordinal import bounds, ordinal_gradient, ordinal_hessian, ordinal_loss
from ..iteration import warn_unconverged
from .design import check_size, standard_design
from .estimation import Fit, estimate
from .likelihood import Formula
from .links import logit, sigmoid


@dataclass(frozen=True, eq=False, repr=False)
class OrdinalFit(Fit):
    """A fitted proportional-odds regression. It also has the attributes of every `Fit`.

    Attributes
    ----------
    coef : Series
        The slopes. A positive slope favours the higher classes.
    se : Series
        Their standard errors. With a penalty, they support no test.
    thresholds : Series
        θₖ, labelled by the classes on either side, as in `Low|Medium`.
    threshold_se : Series
        Their standard errors.
    steps : Trace
        Each step's `x` holds the thresholds and then the slopes.
    """

    coef: pd.Series
    se: pd.Series
    thresholds: pd.Series
    threshold_se: pd.Series

    def summary(self, level: float = 0.95) -> pd.DataFrame:
        """Return the table of `LogisticFit.summary` for the slopes."""
        return self._wald_table(self.coef, self.se, level)

    def predict_proba(self, X: Data) -> pd.DataFrame:
        """Return each row's probability of each class."""
        Z, index = self._design.new_rows(X)
        theta, slopes = np.split(self._gamma, [len(self.thresholds)])
        at_most = sigmoid(theta - (Z[:, 1:] @ slopes)[:, None])
        return pd.DataFrame(np.diff(at_most, prepend=0, append=1), index, self.classes)

    def predict(self, X: Data) -> pd.Series:
        """Return each row's most probable class."""
        pi = self.predict_proba(X)
        return self._named(pi.to_numpy().argmax(axis=1), pi.index)


def fit_ordinal(X: Data, y: Data, *, l2: float = 0.0, scale: bool = False) -> OrdinalFit:
    """Fit a proportional-odds regression by maximum likelihood.

    Parameters
    ----------
    X : table
        The inputs, as for `fit_logistic`. The model may have up to 2,000 coefficients.
    y : numbers or an ordered Categorical
        Up to 100 classes.
    l2 : float
        Adds (l2 / 2)‖β‖² to the summed loss, leaving out the thresholds.
    scale : bool
        As for `fit_logistic`.

    Returns
    -------
    OrdinalFit

    Raises
    ------
    SeparationError
        If there is no penalty and the inputs put the classes in order without overlap.

    Examples
    --------
    >>> import mlcourse as ml
    >>> fit = ml.fit_ordinal(range(9), [1, 1, 2, 1, 3, 2, 3, 2, 3])
    >>> fit.predict([0, 4, 8]).tolist()
    [1, 2, 3]
    """
    table, coding = design_table(X)
    labels = class_labels(y, table, ordered=True)
    check_class_count(len(labels.classes))
    cuts, p = len(labels.classes) - 1, len(table.columns)
    check_size(cuts + p)
    design = standard_design(table, coding, labels.codes, l2, scale)
    U = design.to_users_units()
    shares = np.bincount(labels.codes).cumsum()[:-1] / len(labels.codes)
    params, se, fields = estimate(
        [_without_ones(f) for f in (ordinal_loss, ordinal_gradient, ordinal_hessian)],
        _margins,
        design,
        labels,
        start=np.concatenate([logit(shares), np.zeros(p)]),  # the best fit with no inputs
        to_users_units=np.block(
            [[np.eye(cuts), np.tile(-U[0, 1:], (cuts, 1))], [np.zeros((p, cuts)), U[1:, 1:]]]
        ),
        ridge=np.hstack([np.zeros((p, cuts)), design.ridge[:, 1:]]),
        term_of=np.concatenate([np.zeros(cuts, int), np.arange(1, p + 1)]),
    )
    between = [f"{low}|{high}" for low, high in pairwise(labels.classes)]
    fit = OrdinalFit(
        coef=pd.Series(params[cuts:], table.columns, name="coef"),
        se=pd.Series(se[cuts:], table.columns, name="se"),
        thresholds=pd.Series(params[:cuts], between, name="threshold"),
        threshold_se=pd.Series(se[:cuts], between, name="se"),
        _outcome=f"log odds towards {labels.classes[-1]}",
        **fields,
    )
    warn_unconverged(fit)
    return fit


def _without_ones(formula: Formula) -> Formula:
    """Drop the design's first column: the thresholds take the intercept's place."""
    return lambda params, Z, y: formula(params, Z[:, 1:], y)


def _margins(params: Vector, Z: Matrix, y: Codes) -> Matrix:
    """Return a and −b. The search for separation scales each row of Z, its leading 1 included."""
    a, b = bounds(params, Z[:, 1:] / Z[:, :1], y)
    return np.nan_to_num(np.column_stack([a, -b]), posinf=0) * Z[:, :1]
