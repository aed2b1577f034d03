"""Pictures of a classifier's performance."""

from itertools import product

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap

from ..metrics import Calibration, ConfusionMatrix, RocCurve
from .style import COLORS, INK, MUTED, axes_or_new, expect, group_style, literal


def confusion_matrix(result: ConfusionMatrix, ax: Axes | None = None) -> Axes:
    """Draw the counts, shaded by their share of each actual class.

    Past 12 classes the cells are too small for numbers, and a colour bar takes their place.

    Examples
    --------
    >>> import mlcourse as ml
    >>> ml.plots.confusion_matrix(ml.confusion_matrix([0, 0, 1, 1], [0, 1, 1, 1])).get_ylabel()
    'Actual class'
    """
    expect(result, ConfusionMatrix, "ml.confusion_matrix(y, predicted)")
    ax = axes_or_new(ax)
    counts = result.counts.to_numpy()
    K = len(counts)
    shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
    shades = LinearSegmentedColormap.from_list("shades", ["#f4f7fa", COLORS[0]])
    image = ax.imshow(shares, cmap=shades, vmin=0, vmax=1)
    if K > 12:
        ax.figure.colorbar(image, ax=ax, label="Share of the actual class")
    for i, j in product(range(K if K <= 12 else 0), repeat=2):
        ax.text(
            j,
            i,
            f"{counts[i, j]:,}" + (f"\n{shares[i, j]:.1%} of row" if K <= 3 else ""),
            color="white" if shares[i, j] > 0.75 else INK,
            size="medium" if K <= 2 else "small",
            ha="center",
            va="center",
        )
    ticks = range(0, K, 1 + K // 21)
    names = [literal(result.counts.index[k]) for k in ticks]
    ax.set_xticks(ticks, names, rotation=90 if sum(map(len, names)) > 30 else 0)
    ax.set_yticks(ticks, names)
    ax.set(xlabel="Predicted class", ylabel="Actual class")
    ax.set_title(f"{result.accuracy:.1%} are predicted rightly")
    ax.grid(False)
    ax.tick_params(length=0)
    ax.spines[:].set_visible(False)
    return ax


def roc(result: RocCurve, ax: Axes | None = None, *, label: str | None = None) -> Axes:
    """Draw an ROC curve. To compare models, draw each on the same Axes with its own `label`.

    Examples
    --------
    >>> import mlcourse as ml
    >>> ml.plots.roc(ml.roc_curve([0, 0, 1, 1], [0.1, 0.4, 0.35, 0.8])).get_xlabel()
    'False positive rate (1 − specificity)'
    """
    expect(result, RocCurve, "ml.roc_curve(y, score)")
    ax, earlier = _unit_square(ax, "Guessing: AUC 0.5")
    color, dashes = COLORS[earlier % len(COLORS)], ("-", "--", "-.")[earlier % 3]
    name = f"{literal(label or 'Model')}: AUC {result.auc:.3f}"
    ax.plot(result.false_positive_rate, result.true_positive_rate, dashes, color=color, label=name)
    ax.set_xlabel("False positive rate (1 − specificity)")
    ax.set_ylabel("True positive rate (sensitivity)")
    ax.set_title(f"ROC curve for {literal(result.positive)}")
    ax.legend(loc="lower right")
    return ax


def calibration(result: Calibration, ax: Axes | None = None, *, label: str | None = None) -> Axes:
    """Draw each bin's observed share, with its 95% interval, against its mean prediction.

    Examples
    --------
    >>> import mlcourse as ml
    >>> ml.plots.calibration(ml.calibration([0, 0, 1], [0.1, 0.6, 0.9])).get_xlabel()
    'Predicted probability'
    """
    expect(result, Calibration, "ml.calibration(y, probability)")
    ax, earlier = _unit_square(ax, "Perfect calibration")
    table, style = result.table, group_style(earlier)
    ax.vlines(table["predicted"], table["lower"], table["upper"], style["color"], lw=1, alpha=0.6)
    ax.plot(table["predicted"], table["observed"], lw=1.2, label=literal(label or "Model"), **style)
    ax.set(xlabel="Predicted probability", ylabel="Observed share, with 95% interval")
    ax.set_title(f"Calibration for {literal(result.positive)}")
    ax.legend(loc="best")
    return ax


def _unit_square(ax: Axes | None, diagonal: str) -> tuple[Axes, int]:
    """Return square Axes with a labelled diagonal, and the number of curves already there."""
    ax = axes_or_new(ax)
    if not any(line.get_label() == diagonal for line in ax.lines):
        ax.plot([0, 1], [0, 1], color=MUTED, linestyle=":", linewidth=1.2, label=diagonal)
    ax.set(xlim=(-0.02, 1.02), ylim=(-0.02, 1.02), aspect="equal")
    return ax, len(ax.lines) - 1
