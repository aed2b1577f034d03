"""Check a label for each row: an outcome's classes, or groups such as clusters."""

from collections.abc import Hashable
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from .._base.arguments import at_most, is_real
from .._base.messages import InputError, listing
from ..core import Codes
from .columns import factorized, in_order, is_declared
from .layout import matched, unpacked
from .misreads import check_gaps
from .tables import Data, Table
from .text_values import check_known, check_spelling

MAX_CLASSES = 100


@dataclass(frozen=True, eq=False)
class Labels:
    """A class for each row, as a position in `classes`, whose first entry is the baseline."""

    codes: Codes
    classes: pd.Index
    name: Hashable
    index: pd.Index


def group_labels(y: Data, rows: Table | pd.Index | None, *, name: str = "labels") -> Labels:
    """Check labels such as clusters, of which there may be only one, and match them to the rows."""
    column = matched(y, rows.index if isinstance(rows, Table) else rows, name)
    title = name if column.name is None else column.name
    codes, levels = factorized(column, name)
    infinite = [isinstance(level, float) and abs(level) == np.inf for level in levels]
    if any(infinite) or codes.min() < 0:
        gaps = np.append(np.where(infinite, np.inf, 0), np.nan)[codes]
        check_gaps(gaps[:, None], column.index, pd.Index([title]), name)
    if not (is_declared(column) or all(map(is_real, levels))):
        check_known(name, levels)
        check_spelling(name, levels)
    return Labels(*in_order(column, codes, levels), title, column.index)


def class_labels(y: Data, rows: Table | None, *, ordered: bool = False) -> Labels:
    """Check an outcome's classes and match them to the rows. `ordered` demands a known order."""
    column = matched(y, None if rows is None else rows.index, "y")
    labels = group_labels(column, None, name="y")
    classes, n, declared = labels.classes, len(column), is_declared(column)
    if len(classes) < 2:
        raise InputError(
            f"y has only one class, {listing(classes)}, and at least two are needed. "
            "Check that it is the right column, and that no filter removed the other rows."
        )
    if not declared and classes.dtype.kind == "f" and len(classes) > max(20, n / 2):
        raise InputError(
            f"y has {len(classes):,} different values in {n:,} rows, such as "
            f"{listing(classes[:3])}: it looks like a measurement, not classes. Group it with "
            'pd.cut, which loses detail, or use y.astype("category") if these really are classes.'
        )
    if ordered and not (column.dtype.ordered if declared else all(map(is_real, classes))):
        raise InputError(
            f"y has the labels {listing(classes)} but no order, and alphabetical order may "
            "be wrong. Make it an ordered Categorical: y.astype(pd.CategoricalDtype([...], "
            "ordered=True)), listing the labels from lowest to highest."
        )
    return labels


def binary_labels(y: Data, rows: Table, positive: Hashable | None) -> Labels:
    """Check a binary regression's outcome, and code it as 1 for the positive class."""
    if positive is None:
        _check_ungrouped(unpacked(y, "y"))
    return two_classes(class_labels(y, rows), positive)


def check_class_count(classes: int) -> None:
    """Refuse more classes than a model or a table can sensibly hold."""
    at_most(classes, MAX_CLASSES, "There are {} classes", "Group a measurement with pd.cut.")


def rest_of(positive: Hashable) -> str:
    """Name all the other classes together."""
    return f"not {positive}"


def two_classes(labels: Labels, positive: Hashable | None) -> Labels:
    """Recode an outcome as 1 for the positive class and 0 for all the rest."""
    classes = labels.classes.tolist()
    if positive is None and len(classes) > 2:
        raise InputError(
            f"y has {len(classes)} classes: {listing(classes)}. Name one with positive=..., "
            "to set it against the rest, or use ml.fit_multinomial. If each row counts the "
            "successes in several trials, give each trial its own row."
        )
    if positive is None:
        return labels
    if not isinstance(positive, Hashable) or positive not in classes:
        raise InputError(f"positive={positive!r} is not among the classes, {listing(classes)}.")
    k = classes.index(positive)
    pair = [classes[1 - k] if len(classes) == 2 else rest_of(classes[k]), classes[k]]
    codes = (labels.codes == k).astype(np.intp)
    return replace(labels, codes=codes, classes=pd.Index(pair, tupleize_cols=False))


def _check_ungrouped(y: Data) -> None:
    """Refuse an outcome whose rows each stand for several trials, and show how to expand them."""
    values = np.asarray(y)
    if getattr(y, "dtype", None) == "category" or values.dtype.kind not in "iuf" or not values.size:
        return
    if not np.isfinite(values).all() or values.min() < 0:
        return
    found = np.sort(pd.unique(values.ravel()))
    whole = (found % 1 == 0).all()
    few_or_counted = len(found) <= 5 or (found[0] <= 1 and np.ptp(found) < len(found))
    codes = few_or_counted and len(found) <= len(values) / 2  # as 4, 6, 8 or 0 to 9, often repeated
    if whole and values.shape[1:] == (2,):
        holds, n = "successes and then failures", "np.asarray(y, int).sum(axis=1)"
        trials = "[1] * s + [0] * f for s, f in np.asarray(y, int)"
    elif values.shape[1:] > (1,) or len(found) < 3 or (codes if whole else found[-1] > 1):
        return
    else:
        holds, n = f"{'successes out' if whole else 'proportions'} of n trials", "n"
        trials = f"np.arange(m) < {'k' if whole else 'round(k * m)'} for k, m in np.broadcast(y, n)"
    raise InputError(
        f"y holds {listing(found)}, which look like grouped counts. If they are {holds}, give "
        f"each trial its own row:\n    X, y = pd.DataFrame(X).iloc[np.arange(len(y)).repeat({n})], "
        f"np.concatenate([{trials}])\nIf they are {len(found)} classes, name one with positive=..."
    )
