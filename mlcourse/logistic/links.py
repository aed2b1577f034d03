"""`sigmoid` and `logit` as a reader calls them: on anything numeric, and quiet at the extremes."""

from functools import wraps
from typing import Any

import numpy as np

from .._base.messages import InputError
from ..core import logistic


@wraps(logistic.sigmoid, assigned=["__doc__"])
def sigmoid(eta: Any) -> Any:
    with np.errstate(over="ignore"):  # 1 / (1 + ∞) is 0, as it should be
        return logistic.sigmoid(np.multiply(1.0, eta))


@wraps(logistic.logit, assigned=["__doc__"])
def logit(pi: Any) -> Any:
    if np.any(np.less(pi, 0) | np.greater(pi, 1)):
        raise InputError("A probability lies from 0 to 1. Divide percentages by 100.")
    with np.errstate(divide="ignore"):  # certainty has infinite log odds
        return logistic.logit(np.multiply(1.0, pi))
