"""Logistic regression for two classes: logit P(y = 1) = β₀ + β₁x₁ + … + βₚxₚ."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from .._base.arguments import real_number
from .._inputs import Data, Labels, Table, binary_labels, design_table, marked
from ..core.logistic import log_loss, log_loss_gradient, log_loss_hessian
from ..iteration import warn_unconverged
from ..optimize import Method, Objective, damped_newton_steps
from ..optimize.driver import MAX_STEPS
from ._rounding import mirrored
from .design import check_size, standard_design
from .estimation import Fit, estimate
from .likelihood import Formula, binary_objective
from .links import sigmoid


def logistic_objective(
    X: Data, y: Data, *, positive: Hashable | None = None, l2: float = 0.0
) -> Objective:
    """Return the summed log loss as a function of β, the intercept first, in the units of X.

    X, y, `positive` and `l2` are as for `fit_logistic`.

    Examples
    --------
    >>> import mlcourse as ml
    >>> f = ml.logistic_objective([0, 1, 2, 3], [0, 1, 0, 1])
    >>> f.gradient([0, 0]).tolist()
    [0.0, -1.0]
    """
    l2 = real_number(l2, "l2", low=0)
    table, _ = design_table(X)
    labels = binary_labels(y, table, positive)
    check_size(len(table.columns) + 1)
    return binary_objective(table.values, labels.codes, l2)


@dataclass(frozen=True, eq=False, repr=False)
class LogisticFit(Fit):
    """A fitted logistic regression. It also has the attributes of every `Fit`.

    Attributes
    ----------
    coef : Series
        The coefficients, `Intercept` first.
    se : Series
        Their standard errors. With a penalty, they describe only the curvature of the penalised
        loss, and support no test.
    positive : label
        The class whose probability is modelled, which is the second of `classes`.
    """

    coef: pd.Series
    se: pd.Series
    positive: Hashable

    def summary(self, level: float = 0.95) -> pd.DataFrame:
        """Return `estimate`, `se`, `z`, `p`, `lower` and `upper`; if penalised, only the first."""
        return self._wald_table(self.coef, self.se, level)

    def odds_ratios(self, level: float = 0.95) -> pd.DataFrame:
        """Return exp(β) as `odds_ratio`, with `lower` and `upper` unless the fit is penalised.

        The intercept's row holds the odds themselves when every term is zero.
        """
        table = self.summary(level).filter(["estimate", "lower", "upper"])
        with np.errstate(over="ignore"):
            table = table.apply(np.exp).rename(columns={"estimate": "odds_ratio"})
        return table.rename_axis(columns=self._outcome.removeprefix("log "))

    def predict_proba(self, X: Data) -> pd.Series:
        """Return each row's probability of the positive class."""
        Z, index = self._design.new_rows(X)
        pi = pd.Series(sigmoid(Z @ self._gamma), index, name=self.positive)
        return marked(pi, "predict_proba", self.positive)

    def predict(self, X: Data, threshold: float = 0.5) -> pd.Series:
        """Return the positive class where its probability is at least the threshold."""
        threshold = real_number(threshold, "threshold", low=0, high=1)
        pi = self.predict_proba(X)
        return self._named((pi.to_numpy() >= threshold).astype(int), pi.index, self.positive)


def fit_logistic(
    X: Data,
    y: Data,
    *,
    positive: Hashable | None = None,
    l2: float = 0.0,
    scale: bool = False,
    method: Method = damped_newton_steps,
    max_steps: int = MAX_STEPS,
) -> LogisticFit:
    """Fit a logistic regression by maximum likelihood.

    Parameters
    ----------
    X : table
        The inputs, up to 1,999 terms. A text or categorical column gets a term for each category
        but the first.
    y : labels
        The outcome for each row.
    positive : label, optional
        The class to set against all the rest. By default, the second of two.
    l2 : float
        Adds (l2 / 2)‖β‖² to the summed loss, leaving out the intercept.
    scale : bool
        Let the penalty see each term standardised, so that it does not depend on the units. The
        coefficients and predictions stay in the units of X.
    method : generator function
        Any method that `minimize` takes. It works on centred and scaled inputs, from zero. Past
        50,000 rows, the default method starts from a fit to a sample of them.
    max_steps : int
        The most steps to take: by default 1,000.

    Returns
    -------
    LogisticFit

    Raises
    ------
    SeparationError
        If there is no penalty and the inputs separate the classes.

    Examples
    --------
    >>> import mlcourse as ml
    >>> ml.fit_logistic([0, 1, 2, 3], [0, 1, 0, 1]).coef.round(4).to_dict()
    {'Intercept': -1.3623, 'x1': 0.9082}
    """
    fit, _, _ = fit_with_data(
        X, y, positive=positive, l2=l2, scale=scale, method=method, max_steps=max_steps
    )
    warn_unconverged(fit)
    return fit


def fit_with_data(
    X: Data, y: Data, *, positive: Hashable | None, l2: float, scale: bool = False, **options: Any
) -> tuple[LogisticFit, Table, Labels]:
    """Fit without a warning, and return the checked data too."""
    table, coding = design_table(X)
    labels = binary_labels(y, table, positive)
    terms = pd.Index(["Intercept", *table.columns.tolist()])
    check_size(len(terms))
    design = standard_design(table, coding, labels.codes, l2, scale)
    derivatives: list[Formula] = [log_loss_gradient, log_loss_hessian]
    beta, se, fields = estimate(
        [log_loss, *(map(mirrored, derivatives) if l2 else derivatives)],
        lambda beta, X, y: (2 * y - 1) * (X @ beta),
        design,
        labels,
        start=np.zeros(len(terms)),
        to_users_units=design.to_users_units(),
        ridge=design.ridge,
        term_of=np.arange(len(terms)),
        **options,
    )
    positive = labels.classes.tolist()[1]
    named = "" if isinstance(positive, str) else f"{labels.name} = "  # True alone says little
    fit = LogisticFit(
        coef=pd.Series(beta, terms, name="coef", copy=False),
        se=pd.Series(se, terms, name="se", copy=False),
        positive=positive,
        _outcome=f"log odds of {named}{positive}",
        **fields,
    )
    return fit, table, labels
