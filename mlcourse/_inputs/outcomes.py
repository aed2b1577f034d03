"""Check that an outcome has the classes that a model or a metric needs."""

from collections.abc import Hashable

import numpy as np
import pandas as pd

from ..core import Vector
from ..messages import InputError, listing
from .tables import Data, Labels, class_labels, numeric_table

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


def mark_positive(predictions: pd.Series, positive: Hashable) -> pd.Series:
    """Write a fit's positive class on its predictions, so that whatever judges them follows it."""
    predictions.attrs["positive"] = positive
    return predictions


def marked_positive(predictions: Data, classes: list[Hashable]) -> Hashable | None:
    """Return the class that a fit wrote on its predictions, if it is among these."""
    positive = getattr(predictions, "attrs", {}).get("positive")
    return positive if positive in classes else None


def scored_classes(
    y: Data, score: Data, positive: Hashable | None, *, probabilities: bool = True
) -> tuple[Labels, Vector]:
    """Check a score for each row, and code its class as 1 if the scores are for that class."""
    name = "probability" if probabilities else "score"
    table = numeric_table(score, name=name)
    if len(table.columns) > 1:
        raise InputError(f"{name} has several columns. Pass the one for the positive class.")
    labels, scores = class_labels(y, table), table.values[:, 0]
    if probabilities and (scores.min() < 0 or scores.max() > 1):
        raise InputError(
            f"probability runs from {scores.min():.3g} to {scores.max():.3g}, but must lie from 0 "
            "to 1. Pass fit.predict_proba(X), or divide percentages by 100."
        )
    classes, named = labels.classes.tolist(), table.columns.tolist()[0]
    if positive is None:
        positive = marked_positive(score, classes)
    if positive is None and named in classes and classes[1:] != [named]:
        if type(named) is int:  # may as well be a column's number
            raise InputError(f"{name} is named {named}, as a class is. Say which is positive=...")
        positive = named
    return two_classes(labels, positive), scores
