"""Steppers for logistic regression and its optimisers. Each hands plain arrays to its scene."""

from collections.abc import Hashable, Sequence
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from .._base.arguments import real_number, whole_number
from .._base.messages import InputError
from .._inputs import Data, class_labels, design_table, scored_classes
from ..iteration import quietly
from ..logistic.binary import fit_with_data
from ..logistic.multinomial import fit_multinomial
from ..optimize import Objective
from .choices import Entry
from .scenes import categories, likelihood, logistic, newton, odds, race, sampling, threshold
from .scenes.descent import NEWTONS, quiet_minimize
from .scenes.formula import formula_of
from .scenes.outcomes import Outcomes, slope_unit
from .scenes.view import MOST_DRAWN
from .stepper import Choice, Stepper
from .tables import texts, view_of
from .wording import fixed, number

MOST_CLASSES = 20
PENALTIES = [0.0, *(m * 10.0**power for power in range(-2, 3) for m in (1, 2, 5)), 1000.0]


def _outcomes(X: Data, y: Data, positive: Hashable | None, l2: float) -> Outcomes:
    fit, table, labels = fit_with_data(X, y, positive=positive, l2=l2)
    names = texts(table.columns), str(labels.name), texts(labels.classes)
    return Outcomes(table.values.copy(), labels.codes, *names, fit.coef.tolist(), fit.l2)


def odds_stepper(X: Data, y: Data, *, positive: Hashable | None = None, l2: float = 0.0) -> Stepper:
    """Walk along a predictor in equal strides, watching the log odds, odds and probability.

    X, y, `positive` and `l2` are as in `fit_logistic`. Two sliders, which start at the fit, set the
    intercept and the slope. The walk follows the first column, with any others at their means.

    Examples
    --------
    >>> import mlcourse as ml
    >>> people = ml.datasets.load_bdims()
    >>> stepper = ml.widgets.odds_stepper(people[["height"]], people["sex"])
    >>> [round(stop.odds, 2) for stop in stepper.scene.steps]
    [22.11, 5.65, 1.44, 0.37, 0.09, 0.02]
    """
    data = _outcomes(X, y, positive, l2)
    walk, slope = odds.Walk(data), data.coef[1]
    intercepts = {fixed(walk.fitted + shift): walk.fitted + shift for shift in (-2, -1, 0, 1, 2)}
    slopes = np.sort(slope + slope_unit(slope, data.X[:, 0]) * np.array([-2, -1, -0.5, 0, 1]))
    label = f"Intercept (log odds at {walk.written(walk.pivot)})"
    return Stepper(
        "One model on three scales",
        partial(odds.scene, walk),
        keep_step=True,
        intercept=Choice(label, intercepts, walk.fitted, slider=True),
        slope=Choice("Slope", {number(b): b for b in slopes}, slope, slider=True),
    )


def likelihood_stepper(
    X: Data, y: Data, *, positive: Hashable | None = None, l2: float = 0.0
) -> Stepper:
    """Sweep the slope past its fitted value, watching each row's cost and their sum.

    X, y, `positive` and `l2` are as in `fit_logistic`. Several columns are first combined into one,
    the fit's linear predictor. A step's `x` holds the log odds at the mean, and the slope.

    Examples
    --------
    >>> import mlcourse as ml
    >>> stepper = ml.widgets.likelihood_stepper([0, 1, 2, 3], [0, 1, 0, 1])
    >>> best = min(stepper.scene.steps, key=lambda step: step.value)
    >>> print(f"slope {best.x[1]:.4f}, loss {best.value:.4f}")
    slope 0.9082, loss 2.3475
    """
    data = _outcomes(X, y, positive, l2)
    levels = {fixed(data.best[0] + s) + " (fitted)" * (not s): data.best[0] + s for s in (0, -2, 2)}
    return Stepper(
        "What each curve costs",
        partial(likelihood.scene, data),
        keep_step=True,
        cost=Choice("Cost", list(likelihood.COSTS)),
        level=Choice("Log odds at the mean", levels),
    )


def newton_stepper(objective: Objective, x0: Any, *, other_starts: Sequence[Any] = ()) -> Stepper:
    """Step through Newton's method, plain or damped, on your own function.

    Parameters
    ----------
    objective : Objective
        With a Hessian. A function of one number is drawn with its local parabola, one of two as
        contours, and one of more as the paths of its coordinates. If a function of one number
        uses only arithmetic and NumPy's functions, its formulas are shown and can be edited.
    x0 : float or sequence of float
        The start, which can be dragged.
    other_starts : sequence
        More starts to offer in a control.

    Examples
    --------
    >>> import mlcourse as ml
    >>> f = ml.Objective(lambda x: (x - 3) ** 2, lambda x: 2 * (x - 3), lambda x: 2)
    >>> ml.widgets.newton_stepper(f, 10).scene.steps[-1].x
    3.0
    """
    runs = [quiet_minimize(objective, x, NEWTONS["plain Newton"], 1) for x in (x0, *other_starts)]
    starts, home = {newton.written(r.steps[0].x, 6): r.steps[0].x for r in runs}, runs[0].steps[0].x
    functions = objective.value, objective.gradient, objective.hessian
    formulas = [formula_of(g) if np.ndim(home) == 0 else None for g in functions]
    boxes: dict[str, Any] = {
        name: Entry(label, formula)
        for (name, label), formula in zip(newton.FORMULAS.items(), formulas, strict=True)
        if formula and all(formulas)
    }
    return Stepper(
        "Newton's method",
        partial(newton.typed, home=home) if boxes else partial(newton.scene, objective, home=home),
        start=Choice("Start", starts),
        method=Choice("Method", list(NEWTONS)),
        **boxes,
    )


def logistic_stepper(
    X: Data, y: Data, *, positive: Hashable | None = None, l2: float = 0.0
) -> Stepper:
    """Step through the fit of a logistic regression.

    X, y, `positive` and `l2` are as in `fit_logistic`. The penalty sees the columns in their own
    units: for the effect of `scale=True`, pass `standardize(X)`.

    One predictor is drawn as a path on the loss contours, beside the fitted curve; the start
    can be dragged, and up to 40 rows can be moved and flipped, with a slider for the penalty.
    Several are drawn as the coefficients' paths, beside the outcomes against the linear predictor.

    Examples
    --------
    >>> import mlcourse as ml
    >>> stepper = ml.widgets.logistic_stepper([0, 1, 2, 3], [0, 1, 0, 1])
    >>> stepper.scene.steps[-1].x.round(4).tolist()
    [-1.3623, 0.9082]
    """
    data = _outcomes(X, y, positive, l2)
    penalties = sorted({data.l2, *PENALTIES * logistic.is_movable(data)})
    return Stepper(
        "Newton's method fits a logistic regression",
        partial(logistic.scene, data),
        start=Choice("Start", list(logistic.STARTS)),
        method=Choice("Method", list(NEWTONS), "damped Newton"),
        penalty=Choice("Penalty λ", penalties, data.l2, slider=True, stored=[data.l2]),
    )


def race_stepper(X: Data, y: Data, *, positive: Hashable | None = None, l2: float = 0.0) -> Stepper:
    """Race five optimisers to the minimum of a log loss.

    X, y, `positive` and `l2` are as in `fit_logistic`.

    The methods work on inputs that are standardised, only centred, or raw. They start from the
    same poor guess and are drawn on the same map, whose axes are standardised coefficients. With
    one predictor, the start can be dragged.

    Examples
    --------
    >>> import mlcourse as ml
    >>> people = ml.datasets.load_bdims()
    >>> stepper = ml.widgets.race_stepper(people[["height"]], people["sex"])
    >>> (stepper.scene.steps[-1].gaps < 1e-6).tolist()  # SGD is the second
    [True, False, True, True, True]
    """
    shown = {"all five": list(race.METHODS)} | {name: [name] for name in race.METHODS}
    return Stepper(
        "Five optimisers race to one minimum",
        partial(race.scene, race.Track(_outcomes(X, y, positive, l2))),
        inputs=Choice("Inputs", race.INPUTS),
        methods=Choice("Show", shown),
    )


def sampling_stepper(
    X: Data, y: Data, *, positive: Hashable | None = None, seed: int = 0
) -> Stepper:
    """Take a fit as the truth, draw sample after sample from it, and refit each.

    X has one column, and y and `positive` are as in `fit_logistic`. There are 40 samples, or
    400 for a table of up to 100 rows. Up to 2,000 rows, a control repeats the rows 4 or 16 times.
    A step holds a sample's `slope` and `se`, which are NaN if its classes are separated.

    Examples
    --------
    >>> import mlcourse as ml
    >>> launches = ml.datasets.load_orings()
    >>> stepper = ml.widgets.sampling_stepper(launches[["temperature"]], launches["damaged"])
    >>> truth = stepper.scene.steps[0]
    >>> round(truth.slope, 3), round(truth.se, 3)
    (-0.232, 0.108)
    """
    data = _outcomes(X, y, positive, 0.0)
    n, p = data.X.shape
    if p > 1:
        raise InputError(f"X has {p:,} terms, and this stepper follows one slope. Pass one column.")
    copies = [1, 4, 16] if n <= MOST_DRAWN else [1]
    return Stepper(
        "What other samples would have said",
        partial(sampling.scene, data, seed=whole_number(seed, "seed", low=0)),
        keep_step=True,
        rows=Choice("Rows", {f"{n * times:,}": times for times in copies}),
    )


def threshold_stepper(y: Data, probability: Data, *, positive: Hashable | None = None) -> Stepper:
    """Lower the threshold from flagging no row to flagging them all.

    The arguments are as in `roc_curve`. Give it rows that the fit has not seen.

    Examples
    --------
    >>> import mlcourse as ml
    >>> stepper = ml.widgets.threshold_stepper([0, 0, 1, 1], [0.1, 0.4, 0.35, 0.8])
    >>> [(cut.fp, cut.tp) for cut in stepper.scene.steps]
    [(0, 0), (0, 1), (1, 1), (1, 2), (2, 2)]
    """
    labels, pi = scored_classes(y, probability, positive)
    data = threshold.Scored(labels.codes, pi.copy(), str(labels.name), texts(labels.classes))
    return Stepper(
        "Lowering the threshold",
        partial(threshold.scene, data),
        keep_step=True,
        miss=Choice("A miss costs", threshold.COSTS),
    )


def multinomial_stepper(X: Data, y: Data, *, l2: float = 0.0) -> Stepper:
    """Step through the fit of a softmax regression, with up to 20 classes.

    X, y and `l2` are as in `fit_multinomial`. A control adds a penalty. Regions are drawn for
    one or two terms. With two, the slopes are drawn as well, and another control takes any of the
    first three classes as the baseline.

    Examples
    --------
    >>> import mlcourse as ml
    >>> stepper = ml.widgets.multinomial_stepper(range(9), list("aabacbcbc"))
    >>> round(float(stepper.scene.steps[0].value), 3)  # 9 ln 3
    9.888
    """
    l2 = real_number(l2, "l2", low=0)
    table, _ = design_table(X)
    labels = class_labels(y, table)
    if len(classes := texts(labels.classes)) > MOST_CLASSES:
        raise InputError(
            f"y has {len(classes):,} classes, and a picture can tell at most {MOST_CLASSES} apart. "
            "Merge the rare ones, or use ml.fit_multinomial without a picture."
        )
    view, terms, fits = view_of(table), pd.DataFrame(table.values, columns=table.columns), {}
    for penalty in sorted({l2, 10.0, 100.0}):
        fit = quietly(fit_multinomial, terms, labels.codes, l2=penalty)
        fits[number(penalty, 6)] = categories.Fitted(penalty, list(fit.steps), fit.stop_reason)
    baselines = classes[: 3 if view.faithful else 1]
    return Stepper(
        "Newton's method fits a softmax regression",
        partial(categories.scene, view, labels.codes, classes),
        keep_step=True,
        baseline=Choice("Baseline", {name: k for k, name in enumerate(baselines)}),
        penalty=Choice("Penalty λ", fits, fits[number(l2, 6)]),
    )
