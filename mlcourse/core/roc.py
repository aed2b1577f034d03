"""The ROC curve: what a classifier catches, against its false alarms, as the threshold falls."""

import numpy as np

from . import Codes, Vector


def share_flagged(score: Vector, thresholds: Vector) -> Vector:
    """Return the share of the scores that reach each threshold."""
    below = np.searchsorted(np.sort(score), thresholds)
    return (len(score) - below) / len(score)


def roc_points(y: Codes, score: Vector) -> tuple[Vector, Vector, Vector]:
    """Return the thresholds, and the false and true positive rates."""
    thresholds = np.append(np.inf, np.unique(score)[::-1])
    fpr = share_flagged(score[y == 0], thresholds)
    tpr = share_flagged(score[y == 1], thresholds)
    return thresholds, fpr, tpr


def area_under(fpr: Vector, tpr: Vector) -> float:
    """Add up the trapezia under the curve: width × mean height."""
    return float(np.diff(fpr) @ (tpr[1:] + tpr[:-1]) / 2)
