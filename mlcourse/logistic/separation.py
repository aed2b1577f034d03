"""Detect separation exactly, and name the columns that cause it.

The classes are separated if some direction of the coefficients shrinks no row's margin and grows
at least one. The loss then falls for ever along it. To look for one is a linear programme.
"""

from bisect import bisect_left
from collections.abc import Hashable
from typing import Any

import numpy as np
import pandas as pd
import scipy

from .._base.messages import SeparationError, listing
from ..core import Codes, Matrix, Vector
from .design import Design
from .likelihood import Formula


def check_separation(margins: Formula, design: Design, y: Any, term_of: Codes) -> None:
    """Raise if no finite estimate exists. `term_of` gives each coefficient's column of Z."""
    X = design.Z @ np.linalg.inv(design.T)  # each column is one of the user's again
    names = _with_mixed_baselines(X, design, y)
    for column in X.T:  # scaling changes no margin's sign, and stops outliers from hiding the rest
        size = abs(column[:: 1 + len(X) // 10_000])
        size = size[size > 1e-14 * abs(column).max()]
        column /= np.median(size) if size.size else abs(column).max()
    X /= abs(X).max(axis=1, keepdims=True)
    basis = np.eye(len(term_of))
    total = np.array([margins(e, X, y).sum() for e in basis]) / len(X)

    def direction(terms: list[int]) -> Vector | None:
        """Maximise the total margin using only these terms, adding rows as they are violated."""
        bounds = np.outer(np.isin(term_of, [0, *terms]), [-1, 1])
        constraints = np.empty((0, len(basis)))
        imposed = np.empty(0, dtype=int)
        while True:
            v = scipy.optimize.linprog(
                -total,
                -constraints,
                np.zeros(len(constraints)),
                bounds=bounds,
                options={"primal_feasibility_tolerance": 1e-10},
            ).x
            if v is None:
                return None
            m = margins(v, X, y).ravel()
            m[imposed] = np.maximum(m[imposed], 0)  # these hold, to the solver's precision
            wrong = np.flatnonzero(m < -1e-10)
            if not wrong.size:
                return v if m.max() > 1e-7 else None
            wrong = wrong[np.argsort(m[wrong])[: 100 + 2 * len(basis)]]
            imposed = np.append(imposed, wrong)
            row, which = np.divmod(wrong, len(m) // len(X))
            Xw, yw, at = X[row], y[row], (np.arange(len(wrong)), which)
            rows = [margins(e, Xw, yw).reshape(len(wrong), -1)[at] for e in basis]
            constraints = np.vstack([constraints, np.transpose(rows)])

    terms = list(range(1, X.shape[1]))
    v = direction(terms)
    if v is None:
        return
    weight = np.bincount(term_of, abs(v))
    terms.sort(key=lambda j: -weight[j])
    enough = bisect_left(range(len(terms)), True, key=lambda k: direction(terms[:k]) is not None)
    terms = terms[:enough]
    for j in terms[::-1] if enough <= 12 else []:
        if direction(fewer := [k for k in terms if k != j]) is not None:
            terms = fewer
    raise SeparationError(
        "The classes are separated, completely or in part, by "
        f"{listing([names[j] for j in sorted(terms)])}"
        f"{' together' if len(terms) > 1 else ''}: the loss keeps falling as the coefficients "
        "grow, so no finite estimate exists. Add a penalty such as l2=1, drop a column, "
        "or merge rare categories."
    )


def _with_mixed_baselines(X: Matrix, design: Design, y: Codes) -> list[Hashable]:
    """Recode X so that each baseline is a category with the most classes, and name its columns.

    A baseline has no column, so if it held one class, every other category would take the blame.
    """
    names = ["Intercept", *design.terms]
    for column, levels in design.coding.items():
        if levels is not None:
            at = names.index(f"{column}[{levels[1]}]") + np.arange(len(levels) - 1)
            codes = (X[:, at] + design.centre[at - 1] > 0.5) @ np.arange(1, len(levels))
            if k := pd.Series(y).groupby(codes).nunique().argmax():
                X[:, at[k - 1]], names[at[k - 1]] = codes == 0, f"{column}[{levels[0]}]"
    return names
