"""Check that an outcome has the classes that a model or a metric needs."""

from collections.abc import Hashable

import numpy as np
import pandas as pd

from ..messages import listing
from .tables import InputError, Labels

MAX_CLASSES = 100


def check_class_count(classes: int) -> None:
    """Refuse more classes than a model or a table can sensibly hold."""
    if classes > MAX_CLASSES:
        raise InputError(
            f"There are {classes:,} classes, and the limit is {MAX_CLASSES}. "
            "If the outcome is a measurement, group it with pd.cut."
        )


def rest_of(positive: Hashable) -> str:
    """Name all the other classes together."""
    return f"not {positive}"


def two_classes(labels: Labels, positive: Hashable | None) -> Labels:
    """Recode an outcome as 1 for the positive class and 0 for all the rest."""
    classes = labels.classes.tolist()
    if positive is None and len(classes) > 2:
        raise InputError(
            f"y has {len(classes)} classes: {listing(classes)}. Name one with positive=..., "
            "to set it against the rest, or use ml.fit_multinomial."
        )
    if positive is None:
        return labels
    if not isinstance(positive, Hashable) or positive not in classes:
        raise InputError(
            f"positive={positive!r} is not a class of y, which has {listing(classes)}."
        )
    k = classes.index(positive)
    pair = (
        labels.classes[[1 - k, k]]
        if len(classes) == 2
        else pd.Index([rest_of(classes[k]), classes[k]])
    )
    return Labels((labels.codes == k).astype(np.intp), pair, labels.name)
