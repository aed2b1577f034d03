"""Pictures of principal components: the biplot, the scree plot, cumulative PVE and loadings."""

from collections.abc import Collection, Hashable, Sequence
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator, PercentFormatter
from matplotlib.transforms import ScaledTranslation

from .._base.arguments import at_most, real_number, whole_number
from .._base.groups import check_group_count
from .._base.messages import InputError, listing, show
from .._base.ties import largest
from .._inputs import Data, group_labels, numeric_table
from ..core import Matrix
from ..decomposition.pca import Components, LinearComponents
from .labels import Label, place_labels, short
from .style import COLORS, INK, MUTED, axes_or_new, expect, group_style

MAX_NAMES = 60  # of rows, arrows or bars: more cannot be read
FEW_NAMES = 20  # so many fit at the size of the other text


def biplot(
    fit: Components | pd.DataFrame,
    components: Sequence[int | str] = (1, 2),
    *,
    loadings: pd.DataFrame | None = None,
    groups: Data = None,
    label: Collection[Hashable] | None = None,
    n_arrows: int = 15,
    ax: Axes | None = None,
) -> Axes:
    """Draw the rows' scores as points and the variables' loadings as arrows.

    Read the points on the bottom and left axes, and the arrows on the top and right. A unit is
    as long across as it is up, so distances and angles are true.

    Parameters
    ----------
    fit : result of `fit_pca`, `fit_sparse_pca` or `fit_kernel_pca`; or DataFrame
        Kernel PCA has no loadings, and so no arrows. A DataFrame holds the scores from any other
        library, with a column for each component.
    components : pair
        Numbers from 1, or names such as "PC3".
    loadings : DataFrame, optional
        The arrows for a DataFrame of scores: a row for each variable, and the same columns.
    groups : vector, optional
        A class for each row, shown by colour and shape.
    label : list, optional
        The rows to name, at most 60. The default is all, if they have names and are that few.
    n_arrows : int
        How many of the longest arrows to draw, from 0 to 60.
    ax : Axes, optional
        Where to draw. Fifty names need about 7 inches.

    Examples
    --------
    >>> import mlcourse as ml
    >>> fit = ml.fit_pca(ml.datasets.load_usarrests(), scale=True)
    >>> ml.plots.biplot(fit).get_xlabel()
    'PC1 score (62.0% of the variance)'
    """
    scores, loadings = _scores_and_loadings(fit, loadings)
    pair = _component_pair(scores.columns, components)
    scores = scores[pair]
    points = scores.to_numpy()
    named = _rows_to_name(scores, label)
    arrows = _longest(loadings[pair], whole_number(n_arrows, "n_arrows", low=0, high=MAX_NAMES))
    if ax is None:
        _, ax = plt.subplots(figsize=(7.6, 6.2), layout="constrained")

    _draw_points(ax, scores, groups)
    color = COLORS[1] if groups is None else INK
    tips = _draw_arrows(ax, arrows, points, color)
    _frame(ax, np.vstack([points, tips]))
    for axis, name in zip((ax.xaxis, ax.yaxis), pair, strict=True):
        share = f" ({fit.pve[name]:.1%} of the variance)" if isinstance(fit, Components) else ""
        axis.set_label_text(f"{short(name)} score{share}")

    size = 10 if len(named) <= FEW_NAMES else 8
    labels = [Label(arrows.index[j], (x, y), color, 10, "bold") for j, (x, y) in enumerate(tips)]
    labels += [Label(name, (x, y), INK, size) for name, x, y in named.itertuples()]
    title = ax.get_title(loc="left")
    ax.set_title(title or "A title", loc="left")  # one added later must not squeeze the names
    place_labels(ax, labels, points, tips)
    ax.set_title(title, loc="left")
    return ax


def scree(fit: Components, *, ax: Axes | None = None) -> Axes:
    """Draw the proportion of the variance that each component explains.

    Examples
    --------
    >>> import mlcourse as ml
    >>> ax = ml.plots.scree(ml.fit_pca(ml.datasets.load_usarrests(), scale=True))
    >>> ax.lines[0].get_ydata().round(2).tolist()
    [0.62, 0.25, 0.09, 0.04]
    """
    ax = _draw_shares(_checked(fit).pve, ax)
    ax.set(xlabel="Component", ylabel="Variance explained")
    return ax


def cumulative_pve(
    fit: Components, *, targets: Sequence[float] = (), ax: Axes | None = None
) -> Axes:
    """Draw the proportion of the variance that the first components explain together.

    For each of `targets`, a proportion such as 0.8, mark how many components first reach it.

    Examples
    --------
    >>> import mlcourse as ml
    >>> fit = ml.fit_pca(ml.datasets.load_usarrests(), scale=True)
    >>> ml.plots.cumulative_pve(fit, targets=[0.8]).texts[0].get_text()
    '80% with 2'
    """
    shares = _checked(fit).cumulative_pve
    targets = [real_number(target, "targets", low=0, high=1) for target in np.ravel(targets)]
    ax = _draw_shares(shares, ax)
    ax.set(xlabel="Number of components", ylabel="Cumulative variance explained")
    for target in targets:
        m = int(np.searchsorted(shares, target - 1e-12)) + 1
        ax.axhline(target, color=MUTED, linewidth=0.8, linestyle="--")
        if m <= len(shares):
            ax.plot(m, shares.iloc[m - 1], "D", color=COLORS[1], clip_on=False)
        late = m > len(shares) / 2  # the label goes where the curve is not
        ax.annotate(
            f"{100 * target:g}% " + (f"with {m}" if m <= len(shares) else "is not reached"),
            (0.01 if late else 0.99, target),
            (0, 1 if late else -3),
            xycoords=("axes fraction", "data"),
            textcoords="offset points",
            ha="left" if late else "right",
            va="bottom" if late else "top",
        )
    ax.set_ylim(0, min(1.08, 1.1 * max([shares.iloc[-1], *targets])))
    return ax


def loadings(
    fit: LinearComponents,
    component: int | str = 1,
    *,
    n_variables: int = 20,
    ax: Axes | None = None,
) -> Axes:
    """Draw a component's loadings as bars: the `n_variables` largest in size, at most 60.

    Examples
    --------
    >>> import mlcourse as ml
    >>> ax = ml.plots.loadings(ml.fit_pca(ml.datasets.load_usarrests(), scale=True), 2)
    >>> ax.get_xlabel()
    'Loading on PC2'
    """
    if not isinstance(_checked(fit), LinearComponents):
        raise InputError("Kernel PCA has no loadings. Draw its scores with biplot.")
    phi = fit.loadings[_component(fit.loadings.columns, component)]
    k = min(len(phi), whole_number(n_variables, "n_variables", high=MAX_NAMES))
    shown = phi.iloc[largest(phi.to_numpy(), k)].sort_values(kind="stable")
    if ax is None:
        _, ax = plt.subplots(figsize=(6.4, 1.4 + 0.2 * k), layout="constrained")
    ax.barh(range(k), shown, height=0.7, color=np.where(shown < 0, COLORS[1], COLORS[0]))
    ax.set_yticks(range(k), [short(name) for name in shown.index])
    ax.set_ylim(-0.7, k - 0.3)
    ax.axvline(0, color=MUTED, linewidth=0.8)
    ax.grid(False, axis="y")
    note = f" (the largest {k} of {len(phi):,})" if k < len(phi) else ""
    ax.set_xlabel(f"Loading on {phi.name}{note}")
    return ax


def _checked(fit: Components) -> Components:
    expect(fit, Components, "ml.fit_pca(X)")
    return fit


def _scores_and_loadings(fit: Data, loadings: Data) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return both tables, from a fit or from the caller. The loadings may have no rows."""
    if isinstance(fit, pd.DataFrame):
        table = numeric_table(fit, name="scores")
        scores = pd.DataFrame(table.values, table.index, table.columns)
    else:
        scores = _checked(fit).scores
    if loadings is None:
        return scores, fit.loadings if isinstance(fit, LinearComponents) else scores.iloc[:0]
    table = numeric_table(loadings, like=scores.columns, name="loadings")
    return scores, pd.DataFrame(table.values, table.index, scores.columns)


def _component(names: pd.Index, which: int | str) -> Any:
    name = which if isinstance(which, str) else dict(enumerate(names, start=1)).get(which)
    if name not in names:
        raise InputError(f"There is no component {show(which)}. The fit has {listing(names)}.")
    return name


def _component_pair(names: pd.Index, components: Sequence[int | str]) -> list[str]:
    pair = [_component(names, which) for which in np.ravel(np.array(components, object))]
    if len(pair) != 2 or pair[0] == pair[1]:
        raise InputError(f"components must be two different ones, such as (1, 2); got {pair}.")
    return pair


def _rows_to_name(scores: pd.DataFrame, label: Collection[Hashable] | None) -> pd.DataFrame:
    if label is None:
        has_names = not pd.api.types.is_integer_dtype(scores.index)
        return scores if has_names and len(scores) <= MAX_NAMES else scores.iloc[:0]
    wanted = list(label) if pd.api.types.is_list_like(label) else [label]
    unknown = [name for name in wanted if name not in scores.index]
    if unknown:
        raise InputError(f"label must list rows of the fit, and these are not: {listing(unknown)}.")
    named = scores[scores.index.isin(wanted)]
    at_most(len(named), MAX_NAMES, "label names {} rows", "More could not be read.")
    return named


def _longest(arrows: pd.DataFrame, k: int) -> pd.DataFrame:
    lengths = np.hypot(*arrows.to_numpy().T)
    k = min(k, int(np.count_nonzero(lengths)))
    return arrows.iloc[largest(lengths, k) if k else []]


def _draw_points(ax: Axes, scores: pd.DataFrame, groups: Data) -> None:
    points = scores.to_numpy()
    size = np.clip(6000 / len(points), 4, 22)
    look: dict[str, Any] = {"s": size, "alpha": 0.85 if len(points) < 1000 else 0.5, "lw": 0}
    if groups is None:
        ax.scatter(*points.T, color=COLORS[0], **look)
        return
    labels = group_labels(groups, scores.index, name="groups")
    k = len(labels.classes)
    check_group_count(k)
    looks: list[dict[str, Any]] = [look | group_style(j) for j in range(k)]
    marks = [ax.scatter(*points[labels.codes == j].T, **looks[j]) for j in range(k)]
    below_the_axis_label = ScaledTranslation(0, -0.5, ax.figure.dpi_scale_trans)
    ax.legend(
        marks,
        [short(name) for name in labels.classes],
        loc="upper center",
        bbox_to_anchor=(0.5, 0),
        bbox_transform=ax.transAxes + below_the_axis_label,
        ncols=min(k, 4),
        markerscale=np.sqrt(30 / size),
        handletextpad=0.2,
        columnspacing=1,
    )


def _draw_arrows(ax: Axes, arrows: pd.DataFrame, points: Matrix, color: str) -> Matrix:
    """Stretch the loadings to the size of the cloud, with axes of their own; return the tips."""
    if arrows.empty:
        return arrows.to_numpy()
    stretch = 0.8 * np.hypot(*points.T).max() / np.hypot(*arrows.to_numpy().T).max()
    tips = stretch * arrows.to_numpy()
    look = {"arrowstyle": "-|>", "color": color, "linewidth": 1.1, "shrinkA": 0, "shrinkB": 0}
    for x, y in tips:
        ax.annotate("", (x, y), (0, 0), arrowprops=look)
    to_loading_and_back = (lambda score: score / stretch, lambda loading: loading * stretch)
    top = ax.secondary_xaxis("top", functions=to_loading_and_back)
    right = ax.secondary_yaxis("right", functions=to_loading_and_back)
    top.set_xlabel(f"{arrows.columns[0]} loading (arrows)", color=color)
    right.set_ylabel(f"{arrows.columns[1]} loading (arrows)", color=color)
    for side in (top, right):
        side.tick_params(labelcolor=color)
    return tips


def _frame(ax: Axes, everything: Matrix) -> None:
    """Set limits that leave room for names, at equal aspect, and that fill the Axes."""
    low, high = everything.min(axis=0), everything.max(axis=0)
    widest = (high - low).max()
    needed = (high - low) / 2 + widest * np.array([0.11, 0.06])
    half = ax.bbox.size * (needed / ax.bbox.size).max()
    (left, bottom), (right, top) = (low + high) / 2 - half, (low + high) / 2 + half
    ax.set(xlim=(left, right), ylim=(bottom, top), aspect="equal")
    ax.grid(False)
    ax.axhline(0, color=MUTED, linewidth=0.5, alpha=0.5, zorder=0)
    ax.axvline(0, color=MUTED, linewidth=0.5, alpha=0.5, zorder=0)


def _draw_shares(shares: pd.Series, ax: Axes | None) -> Axes:
    ax = axes_or_new(ax)
    m = len(shares)
    size = 5 if m <= 30 else 2.5 if m <= 120 else 0
    ax.plot(np.arange(1, m + 1), shares, "o-", color=COLORS[0], ms=size, lw=1.5, clip_on=False)
    ax.set_ylim(0, 1.08 * shares.max())
    ax.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1, steps=[1, 2, 5, 10]))
    ax.yaxis.set_major_formatter(PercentFormatter(1))
    return ax
