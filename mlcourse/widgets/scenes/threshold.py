"""Lower a classifier's threshold, and watch its confusion matrix trace the ROC curve."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import count

import numpy as np

from ..._base.messages import counted
from ...core import Codes, Vector
from ...core.roc import area_under, roc_points
from ...logistic.links import logit
from ..scene import Axis, Frames, Mark, Panel, Scene, pairs
from ..wording import number
from .view import MOST_DRAWN

ROUND = np.array([950, 900, 800, 700, 600, 500, 400, 300, 200, 150, 100, 70, 50, 30, 20, 10, 5, 1])
COSTS = {counted(cost, "false alarm"): cost for cost in (1, 4, 9, 19)}
CELLS = ["true negatives", "false positives", "false negatives", "true positives"]


@dataclass(frozen=True)
class Cut:
    """A threshold, and the confusion matrix that it gives."""

    threshold: float
    tn: int
    fp: int
    fn: int
    tp: int

    @property
    def rates(self) -> Vector:
        """The false and the true positive rate."""
        return np.array([self.fp / (self.fp + self.tn), self.tp / (self.tp + self.fn)])

    def cost(self, miss: int) -> int:
        return self.fp + miss * self.fn


@dataclass(frozen=True, eq=False)
class Scored:
    """Each row's class, 0 or 1, and predicted probability of class 1, with the classes' names."""

    y: Codes
    pi: Vector
    name: str
    classes: Sequence[str]

    @cached_property
    def roc(self) -> tuple[Vector, Vector]:
        """The false and the true positive rates along the ROC curve."""
        return roc_points(self.y, self.pi)[1:]

    @cached_property
    def cuts(self) -> list[Cut]:
        """The thresholds that get a frame."""
        return [
            Cut(threshold, *np.bincount(2 * self.y + (self.pi >= threshold), minlength=4).tolist())
            for threshold in _thresholds(self.pi)
        ]


def scene(data: Scored, miss: int) -> Scene:
    """Lower the threshold, where a miss costs as much as so many false alarms."""
    cuts, rows = data.cuts, _drawn_by_class(data.y)
    note = "The dots are spread out to keep them apart."
    if len(rows) < len(data.y):
        note += f" At most {MOST_DRAWN // 2:,} of each class are drawn;"
        note += f" the counts use all {len(data.y):,} rows."
    least = min(cut.cost(miss) for cut in cuts)
    digits = next(d for d in count(3) if len({number(c.threshold, d) for c in cuts}) == len(cuts))
    return Scene(
        [_strip_panel(data, rows), _matrix_panel(data.classes, cuts), _roc_panel(data, miss)],
        [_caption(cut, miss, least, digits) for cut in cuts],
        cuts,
        note,
        still=int(np.argmax([cut.rates[1] - cut.rates[0] for cut in cuts])),
    )


def _drawn_by_class(y: Codes) -> np.ndarray:
    """Return the rows to draw. Each class is sampled alone, so that a rare one stays whole."""
    shuffled = np.random.default_rng(0).permutation(len(y))
    most = MOST_DRAWN if len(shuffled) <= MOST_DRAWN else MOST_DRAWN // 2
    return np.concatenate([shuffled[y[shuffled] == k][:most] for k in (0, 1)])


def _thresholds(pi: Vector) -> list[float]:
    """Return round thresholds or, if few of those split the rows, some of the rows' own values."""
    inner = ROUND / 1000
    inner = inner[(pi.min() < inner) & (inner <= pi.max())]
    if len(inner) < 12 or len(np.unique(pi)) < 12:
        inner = np.unique(np.quantile(pi, np.linspace(0, 1, 20), method="lower"))[:0:-1]
    return [np.inf, *inner.tolist(), 0.0]


def _caption(cut: Cut, miss: int, least: int, digits: int) -> str:
    false_rate, true_rate = cut.rates
    start = f"Threshold {number(cut.threshold, digits)} flags {counted(cut.fp + cut.tp, 'row')}."
    if cut.threshold == np.inf:
        start = "A threshold above every probability flags no row."
    return (
        f"{start} It catches {cut.tp:,} of the {counted(cut.tp + cut.fn, 'positive')} "
        f"({true_rate:.1%}) and raises {counted(cut.fp, 'false alarm')} ({false_rate:.1%} of the "
        f"negatives). The cost is {cut.fp:,} + {miss} × {cut.fn:,} = {cut.cost(miss):,}"
        + ", the lowest of these steps" * (cut.cost(miss) == least)
        + "."
    )


def _class_axis(label: str, names: Sequence[object]) -> Axis:
    """Return an axis with one unit for each of two classes."""
    return Axis(label, 0, 2, ticks={0.5: str(names[0]), 1.5: str(names[1])})


def _strip_panel(data: Scored, rows: Codes) -> Panel:
    eta, cuts = logit(data.pi[rows]), data.cuts
    inner = logit([cut.threshold for cut in cuts[1:-1] if cut.threshold < 1])
    span = Axis.around("", eta, inner, -1, 1, pad=0.02)
    low, high = max(span.low, -12), min(span.high, 12)
    marked = [1e-4, 1e-3, 0.01, 0.1, 0.5, 0.9, 0.99, 0.999] + [0.3, 0.7] * bool(high - low < 8)
    label = f"P({data.name} = {data.classes[1]}), on a log-odds scale"
    x = Axis(label, low - 0.2, high + 0.2, ticks={logit(p): number(p) for p in sorted(marked)})
    at = [x.high, *np.clip(logit([cut.threshold for cut in cuts[1:-1]]), low, high), x.low]
    codes = data.y[rows]
    height = 1.5 - codes + np.random.default_rng(0).uniform(-0.38, 0.38, len(rows))
    xy = pairs(np.clip(eta, low, high), height)
    flagged = Frames([pairs([a, x.high, x.high, a], [0, 0, 2, 2])] for a in at)
    marks = [Mark("regions", flagged, "muted", opacity=0.22, legend="flagged as positive")]
    for k in (0, 1):
        crowded = np.sum(codes == k) > 300
        marks.append(Mark("points", xy[codes == k], k, 1.5 if crowded else 2.6, 0.75))
    marks.append(Mark("lines", Frames([pairs(a, [0, 2])] for a in at), legend="threshold"))
    y = _class_axis("actual", data.classes[::-1])
    return Panel("Each row's predicted probability", x, y, marks, 0.3, width="full")


def _matrix_panel(names: Sequence[str], cuts: list[Cut]) -> Panel:
    centres = pairs([0.5, 1.5, 0.5, 1.5], [1.5, 1.5, 0.5, 0.5])
    square = 0.48 * pairs([-1, 1, 1, -1], [-1, -1, 1, 1])
    shares = [np.column_stack([1 - cut.rates, cut.rates]).ravel() for cut in cuts]

    def bar(centre: Vector, share: float) -> Vector:
        return centre + pairs(0.96 * share * np.array([0, 1, 1, 0]), [0, 0, 0.14, 0.14]) - 0.48

    bars = Frames(list(map(bar, centres, row)) for row in shares)
    counts = Frames([f"{n:,}" for n in (cut.tn, cut.fp, cut.fn, cut.tp)] for cut in cuts)
    marks = [
        Mark("regions", [centre + square for centre in centres], [0, 0, 1, 1], 1, 0.06),
        Mark("regions", bars, [0, 0, 1, 1], opacity=0.8, legend="share of the actual class"),
        Mark("text", centres, size=20, labels=counts, offset=(0, 14)),
        Mark("text", centres, size=12, labels=CELLS, offset=(0, -8)),
    ]
    x, y = _class_axis("predicted", names), _class_axis("actual", names[::-1])
    return Panel("The confusion matrix", x, y, marks, 0.75)


def _roc_panel(data: Scored, miss: int) -> Panel:
    xy, cuts = pairs(*data.roc), data.cuts
    travelled = xy.sum(axis=1)  # rises from 0 to 2 along the curve
    xy = xy[np.unique(np.searchsorted(travelled, np.linspace(0, 2, 400)))]
    slope = cuts[0].tn / (miss * cuts[0].fn)  # along it, fp + miss × fn stays the same
    along = 2 * np.outer([-1, 1], [1, slope]) / np.hypot(1, slope)
    equal_cost = Frames([cut.rates + along] for cut in cuts)
    marks = [
        Mark("lines", [pairs([0, 1], [0, 1])], "muted", 1, legend="guessing"),
        Mark("lines", [xy], 2, 2.4),
        Mark("lines", equal_cost, size=1.2, style="dashed", legend="equal cost"),
        Mark("points", Frames([cut.rates] for cut in cuts), size=5.5),
    ]
    x, y = (Axis(f"{kind} positive rate", -0.04, 1.04) for kind in ("false", "true"))
    return Panel(f"The ROC curve: AUC {area_under(*data.roc):.3f}", x, y, marks, 0.75)
