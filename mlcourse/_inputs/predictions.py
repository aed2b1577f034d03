"""Set a model's predictions beside the actual classes, and settle which class is positive.

A fit notes in its Series' `attrs` which method made it, and for which class. The labels themselves
are plain values. Python holds True equal to 1 and False to 0, but a class coded 0 or 1 need not be
the one that False or True stands for, so much of this file keeps the two apart.
"""

from collections.abc import Hashable
from dataclasses import replace

import numpy as np
import pandas as pd

from .._base.messages import InputError, listing
from ..core import Codes, Vector
from .outcomes import Labels, check_class_count, class_labels, group_labels, rest_of, two_classes
from .tables import Data, numeric_table


def marked(predictions: pd.Series, method: str, positive: Hashable | None = None) -> pd.Series:
    """Note on a fit's predictions the method that made them, and the fit's positive class."""
    predictions.attrs = {"method": method, "positive": positive}
    return predictions


def scored_classes(
    y: Data, score: Data, positive: Hashable | None, *, probabilities: bool = True
) -> tuple[Labels, Vector]:
    """Check a score for each row, and code its class as 1 if the scores are for that class."""
    name, marks = "probability" if probabilities else "score", getattr(score, "attrs", {})
    if marks.get("method") == "predict":
        raise InputError(
            f"{name} comes from fit.predict(X), whose classes hide how sure the fit is. Pass "
            "fit.predict_proba(X), or judge the classes with ml.confusion_matrix."
        )
    table = numeric_table(score, name=name)
    if len(table.columns) > 1:
        raise InputError(f"{name} has several columns. Pass the one for the positive class.")
    labels, scores = class_labels(y, table), table.values[:, 0]
    chances = scores.min() >= 0 and scores.max() <= 1
    if probabilities and not chances:
        raise InputError(
            f"probability runs from {scores.min():.3g} to {scores.max():.3g}, but must lie from 0 "
            "to 1. Pass fit.predict_proba(X), or divide percentages by 100."
        )
    classes, named, chosen = labels.classes.tolist(), table.columns.tolist()[0], positive
    if chosen is None and marks.get("positive") in classes:
        chosen = marks["positive"]
    if chosen is None and named in classes and classes[1:] != [named]:
        if type(named) is int:  # pandas numbers unnamed columns, so it may be no class at all
            raise InputError(f"{name} is named {named}, as a class is. Say which is positive=...")
        chosen = named
    pair = two_classes(labels, chosen)
    other, taken = pair.classes.tolist()
    if chosen == 0 and _is_flag(chosen) != _is_flag(taken):
        raise InputError(
            f"{name} is for the class {chosen!r}, and that could be either of the classes of y, "
            f"{listing(classes)}. Say which, with positive={other!r} or positive={taken!r}."
        )
    # Nobody doubts that scores are for 1 or True, so those may run backwards.
    in_doubt = positive is None and taken != 1 and other in classes
    if in_doubt and chances and _run_backwards(scores, pair.codes):
        raise InputError(
            f"{name} is clearly higher for {other!r} than for {taken!r}, which would be the "
            f"positive class. If it is for {other!r}, pass positive={other!r}; if not, pass "
            f"positive={taken!r}."
        )
    return pair, scores


def predicted_classes(y: Data, predicted: Data, positive: Hashable | None) -> list[Labels]:
    """Return the actual and the predicted labels, in one set of classes, the positive second."""
    guess = group_labels(predicted, None, name="predicted")
    actual = group_labels(y, guess.index, name="y")
    known, guessed = actual.classes.tolist(), guess.classes.tolist()
    check_class_count(len(known))
    unknown = [label for label in guessed if label not in known]
    classes, marks = known + unknown, getattr(predicted, "attrs", {})
    fitted = marks.get("positive")
    if _is_flag(known[0]) and _is_flag(guessed[0]) and not _is_flag(fitted):
        fitted = None  # as in (y == 0, p > 0.5), where True stands for the fit's class
    if positive is None and fitted in classes:
        positive = fitted
    if positive is None:  # a fit of one class against the rest predicts "not ..."
        positive = next((label for label in known if rest_of(label) in unknown), None)

    fractions = any(isinstance(label, float) and not label.is_integer() for label in unknown)
    strangers = unknown == guessed and len(known) > 1 and unknown != [rest_of(positive)]
    # After a fit of the class 0, the True in `y == 0` or in `p > 0.5` stands for 0, not for 1.
    flipped = fitted == 0 and (
        marks["method"] != "predict" or _is_flag(known[0]) != _is_flag(guessed[0])
    )
    if fractions or strangers or flipped or _recoded(known, guessed) or _recoded(guessed, known):
        raise InputError(
            f"predicted holds {listing(guessed)} and y holds {listing(known)}, which need not mean "
            "the same classes. Give both the same labels, as y and fit.predict(X, threshold) have, "
            "or make both True for the positive class, as in (y == label, p > 0.5)."
        )
    check_class_count(len(classes))
    if positive is None and unknown and len(classes) == 2:  # y lacks one of the two
        positive = group_labels(classes, None).classes.tolist()[1]
    every = pd.Index(classes, tupleize_cols=False)
    codes = np.array([classes.index(label) for label in guessed])[guess.codes]
    pair = replace(actual, classes=every), replace(guess, classes=every, codes=codes)
    return [side if positive is None else two_classes(side, positive) for side in pair]


def _is_flag(label: Hashable) -> bool:
    return isinstance(label, bool | np.bool_)


def _recoded(these: list[Hashable], those: list[Hashable]) -> bool:
    """Whether these labels are a yes and a no, while those are other codes, such as 1 and 2."""
    lack_0_or_1 = len(those) > 1 and not {0, 1} <= set(those)
    yes_or_no = _is_flag(these[0]) or (these == [0, 1] and lack_0_or_1)
    return yes_or_no and not set(those) <= {0, 1}


def _run_backwards(scores: Vector, y: Codes) -> bool:
    """Whether scores fall as y rises, by three standard errors: more than a poor model's would."""
    return bool(np.cov(scores, y)[0, 1] * np.sqrt(len(y)) < -3 * scores.std() * y.std() < 0)
