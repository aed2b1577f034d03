"""Logistic regression for several classes: ln(πₖ / π₁) = xᵀβₖ, where class 1 is the baseline."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from .._inputs import Data, check_class_count, class_labels, design_table
from ..core import Codes, Matrix, Vector
from ..core.softmax import (
    linear_predictors,
    multinomial_gradient,
    multinomial_hessian,
    multinomial_loss,
    softmax,
)
from ..iteration import Trace, warn_unconverged
from ..optimize import Step
from ._rounding import careful_gradient, careful_hessian
from .design import check_size, standard_design
from .estimation import Fit, estimate

PLAIN = multinomial_loss, multinomial_gradient, multinomial_hessian
CAREFUL = multinomial_loss, careful_gradient, careful_hessian


@dataclass(frozen=True, eq=False, repr=False)
class MultinomialFit(Fit):
    """A fitted multinomial regression. It also has the attributes of every `Fit`.

    Attributes
    ----------
    coef : DataFrame
        A row for each term, `Intercept` first, and a column for each class but the baseline.
    se : DataFrame
        Their standard errors. With a penalty, they support no test.
    steps : Trace
        Each step's `x` has the shape of `coef`.
    """

    coef: pd.DataFrame
    se: pd.DataFrame

    def summary(self, level: float = 0.95) -> pd.DataFrame:
        """Return the table of `LogisticFit.summary`, with a row for each class and term."""
        rows = pd.MultiIndex.from_product(self.coef.axes[::-1], names=["class", "term"])
        coef, se = (pd.Series(t.to_numpy().T.ravel(), rows) for t in (self.coef, self.se))
        return self._wald_table(coef, se, level)

    def predict_proba(self, X: Data) -> pd.DataFrame:
        """Return each row's probability of each class."""
        Z, index = self._design.new_rows(X)
        return pd.DataFrame(softmax(linear_predictors(self._gamma, Z)), index, self.classes)

    def predict(self, X: Data) -> pd.Series:
        """Return each row's most probable class."""
        pi = self.predict_proba(X)
        return self._named(pi.to_numpy().argmax(axis=1), pi.index)


def fit_multinomial(X: Data, y: Data, *, l2: float = 0.0, scale: bool = False) -> MultinomialFit:
    """Fit a softmax regression by maximum likelihood.

    Parameters
    ----------
    X : table
        The inputs, as for `fit_logistic`. The model may have up to 2,000 coefficients.
    y : labels
        Up to 100 classes. The first category, or else the first in sorted order, is the baseline.
    l2 : float
        Adds (l2 / 2) Σₖ‖βₖ − β̄‖² to the summed loss, where β̄ is the mean over all the classes
        and the intercepts are left out. So the choice of baseline changes no probability. Two
        classes are penalised as in `fit_logistic`.
    scale : bool
        As for `fit_logistic`.

    Returns
    -------
    MultinomialFit

    Raises
    ------
    SeparationError
        If there is no penalty and the inputs separate any class from the others.

    Examples
    --------
    >>> import mlcourse as ml
    >>> fit = ml.fit_multinomial(range(9), list("aabacbcbc"))
    >>> fit.predict([0, 8]).tolist()
    ['a', 'c']
    """
    table, coding = design_table(X)
    labels = class_labels(y, table)
    check_class_count(len(labels.classes))
    terms, others = pd.Index(["Intercept", *table.columns.tolist()]), labels.classes[1:]
    check_size(len(terms) * len(others))
    design = standard_design(table, coding, labels.codes, l2, scale)
    beta, se, fields = estimate(
        CAREFUL if l2 or len(others) > 4 else PLAIN,  # CAREFUL is faster with many classes
        _margins,
        design,
        labels,
        start=np.zeros(len(terms) * len(others)),
        to_users_units=np.kron(np.eye(len(others)), design.to_users_units()).astype(float),
        ridge=np.kron(_contrasts(len(labels.classes)), design.ridge).astype(float),
        term_of=np.tile(np.arange(len(terms)), len(others)),
    )

    def by_class(flat: Vector) -> Matrix:
        return flat.reshape(len(others), -1).T

    fields["steps"] = Trace(Step(by_class(step.x), step.value) for step in fields["steps"])
    fit = MultinomialFit(
        coef=pd.DataFrame(by_class(beta), terms, others),
        se=pd.DataFrame(by_class(se), terms, others),
        _outcome=f"baseline {labels.classes[0]}",
        **fields,
    )
    warn_unconverged(fit)
    return fit


def _contrasts(classes: int) -> Matrix:
    """Return the matrix that turns β₂, …, β_K into what the penalty sees.

    That is every βₖ less the mean of all K, so no class is special. Two classes have one
    contrast, which is penalised as in a binary fit.
    """
    return np.eye(1) if classes == 2 else (np.eye(classes) - 1 / classes)[:, 1:]


def _margins(beta: Vector, X: Matrix, y: Codes) -> Matrix:
    eta = linear_predictors(beta, X)
    return eta[np.arange(len(y)), y, None] - eta
