"""Judge a classifier by its decisions, by its ranking and by its probabilities."""

from collections.abc import Hashable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ._base.arguments import whole_number
from ._base.messages import InputError
from ._inputs import Data, predicted_classes, scored_classes
from .core import Vector
from .core.roc import area_under, roc_points


@dataclass(frozen=True, eq=False, repr=False)
class ConfusionMatrix:
    """Counts of actual against predicted classes.

    The rates other than accuracy need two classes, and treat the second as positive. A rate is
    NaN if it has no rows to count.

    Attributes
    ----------
    counts : DataFrame
        A row for each actual class and a column for each predicted one.
    positive : label
        The second of two classes; None if there are more.
    accuracy : float
        The share of all rows that are predicted rightly.
    sensitivity : float
        That share among the actual positives.
    specificity : float
        That share among the actual negatives.
    precision : float
        That share among the predicted positives.
    """

    counts: pd.DataFrame

    @property
    def positive(self) -> Hashable | None:
        return self.counts.index.tolist()[1] if len(self.counts) == 2 else None

    @property
    def accuracy(self) -> float:
        counts = self.counts.to_numpy()
        return float(counts.trace() / counts.sum())

    @property
    def sensitivity(self) -> float:
        return self._share_right(1, axis=1)

    @property
    def specificity(self) -> float:
        return self._share_right(0, axis=1)

    @property
    def precision(self) -> float:
        return self._share_right(1, axis=0)

    def _share_right(self, k: int, axis: int) -> float:
        counts = self.counts.to_numpy()
        if len(counts) != 2:
            raise InputError("This rate needs two classes. Pass positive=... to confusion_matrix.")
        total = counts.sum(axis=axis)[k]
        return float(counts[k, k] / total) if total else np.nan

    def __repr__(self) -> str:
        positive = "" if self.positive is None else f"; the positive class is {self.positive}"
        return f"{self.counts!r}\n\naccuracy {self.accuracy:.4f}{positive}"


def confusion_matrix(
    y: Data, predicted: Data, *, positive: Hashable | None = None
) -> ConfusionMatrix:
    """Count how often each class is predicted as each class.

    Parameters
    ----------
    y, predicted : labels
        The actual and the predicted class of each row; up to 100 classes.
    positive : label, optional
        A class to set against all the rest, and to put second. By default, the fit's own if
        `predicted` is the Series from its `predict`, or else the second of two.

    Examples
    --------
    >>> import mlcourse as ml
    >>> result = ml.confusion_matrix([0, 0, 1, 1], [0, 1, 1, 1])
    >>> result.sensitivity, result.specificity
    (1.0, 0.5)
    """
    actual, guess = predicted_classes(y, predicted, positive)
    classes, K = actual.classes, len(actual.classes)
    counts = np.bincount(actual.codes * K + guess.codes, minlength=K * K).reshape(K, K)
    table = pd.DataFrame(counts, classes.rename("actual"), classes.rename("predicted"))
    return ConfusionMatrix(table)


@dataclass(frozen=True, eq=False, repr=False)
class RocCurve:
    """The rates at every threshold. A row is called positive if its score is at least that.

    Attributes
    ----------
    thresholds : ndarray
        Infinity, then the distinct scores from the highest down.
    false_positive_rate : ndarray
        The share of the negatives that are called positive.
    true_positive_rate : ndarray
        The share of the positives that are called positive.
    auc : float
        The area under the curve: the chance that a positive outscores a negative, with a tie
        counted as a half.
    positive : label
        The positive class.
    """

    thresholds: Vector
    false_positive_rate: Vector
    true_positive_rate: Vector
    auc: float
    positive: Hashable

    def __repr__(self) -> str:
        return f"<RocCurve for {self.positive!r}: AUC {self.auc:.4f}>"


def roc_curve(y: Data, score: Data, *, positive: Hashable | None = None) -> RocCurve:
    """Trace the true against the false positive rate as the threshold falls.

    Parameters
    ----------
    y : labels
        The actual class of each row.
    score : numbers
        Higher for rows that are more likely to be positive, as from a fit's `predict_proba`.
    positive : label, optional
        By default the fit's own if `score` is the Series from its `predict_proba`, or else the
        class that `score` is named after, or else the second of two. Probabilities that are
        clearly lower for that class are then refused, unless it is 1 or True.

    Examples
    --------
    >>> import mlcourse as ml
    >>> ml.roc_curve([0, 0, 1, 1], [0.1, 0.4, 0.35, 0.8]).auc
    0.75
    """
    labels, scores = scored_classes(y, score, positive, probabilities=False)
    thresholds, fpr, tpr = roc_points(labels.codes, scores)
    return RocCurve(thresholds, fpr, tpr, area_under(fpr, tpr), labels.classes.tolist()[1])


@dataclass(frozen=True, eq=False, repr=False)
class Calibration:
    """Predicted probabilities beside what happened.

    Attributes
    ----------
    table : DataFrame
        For each bin that holds rows: their number `n`, their mean `predicted` probability, the
        `observed` share of positives, and its 95% Wilson interval from `lower` to `upper`.
    brier : float
        The mean of (y − π)².
    positive : label
        The positive class.
    """

    table: pd.DataFrame
    brier: float
    positive: Hashable

    def __repr__(self) -> str:
        verdict = f"Brier score {self.brier:.4f}; the positive class is {self.positive}"
        return f"{self.table.round(3)!r}\n\n{verdict}"


def calibration(
    y: Data, probability: Data, *, positive: Hashable | None = None, bins: int = 10
) -> Calibration:
    """Group rows by predicted probability, and see how often each group is positive.

    Parameters
    ----------
    y, positive
        As for `roc_curve`.
    probability : numbers
        Each row's predicted probability of the positive class.
    bins : int
        The number of equal intervals from 0 to 1, up to 1,000.

    Examples
    --------
    >>> import mlcourse as ml
    >>> ml.calibration([0, 0, 0, 1], [0.1, 0.3, 0.6, 0.9], bins=2).table["observed"].tolist()
    [0.0, 0.5]
    """
    bins = whole_number(bins, "bins", high=1000)
    labels, pi = scored_classes(y, probability, positive)
    is_positive, positive = labels.codes, labels.classes.tolist()[1]
    edges = np.arange(bins + 1) / bins
    group = np.searchsorted(edges[1:-1], pi)
    used = np.flatnonzero(np.bincount(group))
    n = np.bincount(group)[used]
    predicted, observed = (np.bincount(group, v)[used] / n for v in (pi, is_positive))
    c = 1.959964**2 / n  # z² / n, for Wilson's 95% interval
    middle = (observed + c / 2) / (1 + c)
    margin = np.sqrt(c * observed * (1 - observed) + c**2 / 4) / (1 + c)
    lower, upper = np.clip(middle - margin, 0, observed), np.clip(middle + margin, observed, 1)
    columns = {"n": n, "predicted": predicted, "observed": observed, "lower": lower, "upper": upper}
    names = [f"{edges[b]:.3g} to {edges[b + 1]:.3g}" for b in used]
    table = pd.DataFrame(columns, pd.Index(names, name="bin"))
    return Calibration(table, float(np.mean((is_positive - pi) ** 2)), positive)
