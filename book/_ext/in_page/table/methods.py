"""The four methods. Each runs the core on the chosen columns, and hands the run to its scene."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from mlcourse._base.groups import MOST_GROUPS
from mlcourse._base.messages import InputError, counted, listing, show
from mlcourse.cluster._bookkeeping import Margins, Sketch
from mlcourse.core import Matrix, Vector
from mlcourse.core.dbscan import k_distances
from mlcourse.core.distances import squared_distances
from mlcourse.core.eigen import orient
from mlcourse.core.kmeans import KMeansStep, distinct_rows, nearest_centroid, plus_plus_start
from mlcourse.core.pca import principal_components, singular_axes
from mlcourse.logistic.likelihood import binary_objective, is_separated
from mlcourse.logistic.links import sigmoid
from mlcourse.optimize import damped_newton_steps
from mlcourse.optimize.driver import descend
from mlcourse.widgets.encoding import rounded
from mlcourse.widgets.scene import Scene
from mlcourse.widgets.scenes import biplot, dbscan, kmeans, logistic
from mlcourse.widgets.scenes.outcomes import Outcomes
from mlcourse.widgets.scenes.view import View, drawn_rows
from mlcourse.widgets.wording import fixed, number

from .reading import NOTEBOOK, Sheet, Used, unused

Options = dict[str, Any]  # the panel's fields, by their names
MOST_SHOWN = 6  # components in the page's tables
KMEANS_ROWS, KMEANS_SIZE = 20_000, 12_000_000  # the size is rows × columns × k
DBSCAN_ROWS, DBSCAN_CELLS = 2_000, 50_000
EFFORT = 70_000_000  # of k-means, past which it tries no further start: about half a second


@dataclass
class Result:
    """All that the page shows of a run. `added` holds the download's columns, for the rows used.

    A table is a title and its rows. `settings` are the values that were chosen for empty fields.
    """

    title: str
    scene: Scene
    summary: str
    added: dict[str, np.ndarray]
    imports: list[str]
    code: list[str]
    tables: list[tuple[str, list[list[str]]]] = field(default_factory=list)
    settings: Options = field(default_factory=dict)
    loadings: Sequence[Sequence[Any]] = ()

    def __post_init__(self) -> None:
        # Nothing can be dragged or painted, so the picture, the download and the code are one run.
        panels = [replace(panel, handles=[], tools=[]) for panel in self.scene.panels]
        self.scene = replace(self.scene, panels=panels, hint="")


def pca(sheet: Sheet, options: Options) -> tuple[Used, Result]:
    used = sheet.use(options["columns"], options["standardise"])
    X, names = used.X - used.X.mean(axis=0), options["columns"]
    squares, Phi = singular_axes(X, min(len(X) - 1, len(names)))
    rank = int(np.sum(squares > 1e-24 * squares[0]))
    if rank < 2:
        raise InputError("A biplot needs two columns, of which neither is a multiple of the other.")
    Phi, pve = orient(Phi[:, :rank]), squares[:rank] / squares.sum()
    Z, pcs = X @ Phi, [f"PC{j + 1}" for j in range(rank)]
    codes, classes = None, []
    if options["colour"]:
        column = sheet[options["colour"]]
        cells = [column.cells[i] for i in used.rows]
        labels = ["(gap)" if cell in column.gaps else cell.strip()[:40] for cell in cells]
        found, codes = np.unique(labels, return_inverse=True)
        classes = found.tolist()
    arrows = {j: (names[j], X[:, j], 1.0) for j in biplot.chosen_columns(Phi[:, :2])}
    plane = biplot.Plane(Z[:, :2], Phi[:, :2], {"PC1": pve[0], "PC2": pve[1]}, arrows)
    scene = biplot.scene(_row_names(sheet, used, options), codes, classes, plane)
    head, first = ["column", *pcs[:MOST_SHOWN]], slice(MOST_SHOWN)
    shares = [["", *head[1:]], ["each", *map(_percent, pve[first])]]
    shares.append(["so far", *map(_percent, pve.cumsum()[first])])
    loadings = [[name, *row] for name, row in zip(names, Phi.tolist(), strict=True)]
    shown = [[name, *map(fixed, row[first])] for name, *row in loadings]
    added = _named(sheet, dict(zip(pcs, Z.T, strict=True)))
    return used, Result(
        "Reading a biplot, one arrow at a time",
        scene,
        f"The first two components hold {_percent(pve[:2].sum())} of the variance.",
        added,
        ["from sklearn.decomposition import PCA"],
        [
            f'pca = PCA({rank}, svd_solver="full").fit(X)  # a component\'s sign is arbitrary',
            f"pcs = {list(added)!r}",
            "table = table.join(pd.DataFrame(pca.transform(X), index=X.index, columns=pcs))",
            "loadings = pd.DataFrame(pca.components_.T, index=columns, columns=pcs)",
            "print(pca.explained_variance_ratio_, loadings, sep='\\n')",
        ],
        [("Variance explained", shares), ("Loadings", [head, *shown])],
        loadings=[["column", *pcs], *loadings],
    )


def k_means(sheet: Sheet, options: Options) -> tuple[Used, Result]:
    used = sheet.use(options["columns"], options["standardise"])
    view, k = _view(sheet, used, options), _whole(options["k"], "k", MOST_GROUPS)
    X = view.X
    if len(X) > KMEANS_ROWS or X.size * k > KMEANS_SIZE:
        raise InputError(
            f"Here k-means takes at most {KMEANS_ROWS:,} rows, and rows × columns × k of at most "
            f"{KMEANS_SIZE:,}. You have {len(X):,} × {X.shape[1]} × {k}. {NOTEBOOK}"
        )
    if (found := len(distinct_rows(X, k))) < k:
        raise InputError(f"There are only {found} different rows, so k can be {found} at most.")
    runs = list(_runs(X, k))
    steps = min(runs, key=lambda steps: steps[-1].sse)
    quick = Margins(Sketch(X, squared_distances), steps[0].centroids).nearest_centroid
    origin = kmeans.STARTS["best of 10" if len(runs) == 10 else "k-means++"]
    scene = kmeans.picture(view, steps, origin, lambda X, at: quick(X, at).astype(int))
    labels = nearest_centroid(X, steps[-1].centroids)
    rows = [["cluster", "size", *options["columns"]]]
    for j in np.unique(labels):
        members = used.raw[labels == j]
        rows.append([f"{j}", f"{len(members):,}", *(number(x, 5) for x in members.mean(axis=0))])
    (name,) = added = _named(sheet, {"cluster": labels})
    return used, Result(
        "k-means, half a step at a time",
        replace(scene, table=None),  # the panel has its own, in the original units
        f"k-means finds {counted(k, 'cluster')}, with an SSE of {number(steps[-1].sse, 5)}."
        + f" At this size the page tries {counted(len(runs), 'start')}, not ten."
        * (len(runs) < 10),
        added,
        ["from sklearn.cluster import KMeans"],
        [
            _start(X, steps),
            f"fit = KMeans({k}, init=start, max_iter=5000, tol=0).fit(X)"
            "  # or n_init=10, and no init",
            f"table[{name!r}] = pd.Series(fit.labels_, index=X.index)",
            "print(rows[columns].groupby(fit.labels_).mean())",
        ],
        [("The final centroids, in the original units", rows)],
    )


def _runs(X: Matrix, k: int) -> Iterator[Sequence[KMeansStep]]:
    """Yield ten runs, or fewer if they are long. No clock decides, so every machine agrees."""
    (n, p), rng, effort = X.shape, np.random.default_rng(0), 0
    for _ in range(10):
        yield (steps := kmeans.lloyd(X, k, plus_plus_start(X, k, rng), restarts=1, seed=0))
        effort += (len(steps) + k) * n * (p + k + 10)
        if effort > EFFORT:
            return


def _start(X: Matrix, steps: Sequence[KMeansStep]) -> str:
    """Return the line of code that leads scikit-learn to this run's clusters.

    A row that is equally near two centroids could send it another way. Such ties come in the
    first steps, while the centroids are still round numbers.
    """
    for step in steps[:3]:
        nearest = np.sort(squared_distances(X, step.centroids), axis=1)[:, :2]
        if (np.diff(nearest) <= 1e-9 * nearest[:, 1:]).any():
            return f"# Where the page's run ended.\nstart = {rounded(steps[-1].centroids)}"
    rows = squared_distances(steps[0].centroids, X).argmin(axis=1).tolist()
    return f"start = X.iloc[{rows}]  # where the page's run began"


def density(sheet: Sheet, options: Options) -> tuple[Used, Result]:
    used = sheet.use(options["columns"], options["standardise"])
    n, p = used.raw.shape
    if n > DBSCAN_ROWS or n * p > DBSCAN_CELLS:
        raise InputError(
            f"Here DBSCAN takes at most {DBSCAN_ROWS:,} rows and {DBSCAN_CELLS:,} cells, "
            f"and you have {n:,} rows of {p} columns. {NOTEBOOK}"
        )
    view, m = _view(sheet, used, options), options["minPoints"]
    m = _whole(min(max(2 * p, 4), max(n // 5, 3)) if m is None else m, "Minimum points", n)
    radii = k_distances(view.X, m)
    eps = _knee(radii) if options["eps"] is None else options["eps"]
    if not 0 < eps < 1e150:
        raise InputError("ε must be above 0. Empty the field to set it from the k-distances.")
    found = dbscan.grow(view.X, eps, m, radii <= eps)
    scene = dbscan.scene(view, eps, m, search=lambda *_: found, measure=lambda *_: radii)
    (name,) = added = _named(sheet, {"cluster": found.labels})
    borders = [
        "# As in the book, a border point goes with its nearest core point (in a tie, either).",
        "nearest = fit.core_sample_indices_[pairwise_distances_argmin(X, fit.components_)]",
        "labels = pd.Series(labels[nearest]).where(labels >= 0).factorize()[0]",
    ]
    return used, Result(
        "DBSCAN, one wave at a time",
        scene,
        f"DBSCAN finds {counted(int(found.labels.max()) + 1, 'cluster')}, and leaves "
        f"{counted(int(np.sum(found.labels < 0)), 'row')} as noise, which the download marks −1."
        + " ε is at the knee of the k-distances: try larger ones too."
        * (options["eps"] is None),
        added,
        [
            "from sklearn.cluster import DBSCAN",
            "from sklearn.metrics import pairwise_distances_argmin",
        ],
        [
            f'fit = DBSCAN(eps={eps!r}, min_samples={m}, algorithm="kd_tree").fit(X)',
            "labels = fit.labels_",
            *(borders if found.core.any() else []),
            f"table[{name!r}] = pd.Series(labels, index=X.index)",
        ],
        settings={"eps": eps, "minPoints": m},
    )


def _knee(radii: Vector) -> float:
    """Return a round radius just past where the sorted k-distances lie farthest below a line."""
    rising = np.sort(radii[radii > 0])
    if not len(rising):
        raise InputError("Every row has so many copies that it is core. Raise Minimum points.")
    below = np.linspace(rising[0], rising[-1], len(rising)) - rising
    return float(f"{1.01 * rising[below.argmax()]:.3g}")


def logistic_regression(sheet: Sheet, options: Options) -> tuple[Used, Result]:
    if not options["outcome"] or options["input"] in ("", options["outcome"]):
        raise InputError("Choose an outcome that has two values, and another column as the input.")
    outcome, x_name, positive = sheet[options["outcome"]], options["input"], options["positive"]
    used = sheet.use([x_name], True, outcome)
    cells = np.array([outcome.cells[i].strip() for i in used.rows])
    if len(levels := np.unique(cells).tolist()) != 2:
        raise InputError(
            f"An outcome needs exactly two values. In the rows that are used, "
            f"{show(outcome.name)} has {listing(levels)}."
        )
    y, x, sd = (cells == positive).astype(int), used.raw[:, 0], used.raw.std(ddof=1)
    if is_separated(x, y):
        raise InputError(
            f"{show(x_name)} separates the two classes: a cut puts one on each side. A steeper "
            "curve then always fits better, so there is no odds ratio. Choose another input."
        )
    loss = binary_objective(used.X, y)
    run = descend(loss, np.zeros(2), damped_newton_steps, 100, has_minimum=True)
    if not run.converged:
        raise InputError(f"Newton's method did not converge. Look for wild values. {NOTEBOOK}")
    a, b = beta = run.steps[-1].x
    margin = 1.959964 * np.sqrt(np.linalg.inv(loss.hessian(beta))[1, 1])
    with np.errstate(over="ignore"):
        ratios = np.exp(np.outer([1 / sd, 1], [b, b - margin, b + margin]))
    unit, per_sd = ([number(r, 5), f"{number(lo, 5)} to {number(hi, 5)}"] for r, lo, hi in ratios)
    classes = sorted(levels, key=positive.__eq__)
    coef = [a - b * x.mean() / sd, b / sd]
    data = Outcomes(used.raw, y, [x_name], outcome.name, classes, coef, 0.0)
    event = f"{outcome.name} = {positive}"
    (name,) = added = _named(sheet, {f"P({event})": sigmoid(a + b * used.X[:, 0])})
    rows = [["a rise of", "odds ratio", "95% interval"], ["1", *unit]]
    return used, Result(
        "Logistic regression, one Newton step at a time",
        logistic.scene(data, "zero", "damped Newton", 0.0),
        f"The positive class is {event}, in {counted(int(y.sum()), 'row')}. "
        f"Where {x_name} is higher by 1, its odds are {unit[0]} times as high.",
        added,
        ["import numpy as np", "from sklearn.linear_model import LogisticRegression"],
        [
            f"y = rows[{outcome.name!r}].str.strip() == {positive!r}",
            'fit = LogisticRegression(C=np.inf, solver="newton-cholesky", tol=1e-10).fit(X, y)',
            f"table[{name!r}] = pd.Series(fit.predict_proba(X)[:, 1], index=X.index)",
            'print("odds ratio:", np.exp(fit.coef_[0] / rows[columns].std()))',
        ],
        [(f"The odds of {event}", [*rows, [f"{number(sd)} (one sd)", *per_sd]])],
    )


METHODS = {
    "PCA": pca,
    "k-means": k_means,
    "DBSCAN": density,
    "logistic regression": logistic_regression,
}


def _view(sheet: Sheet, used: Used, options: Options) -> View:
    X, columns, basis = used.X, options["columns"], None
    rows, note = drawn_rows(len(X))
    labels = [name + " (standardised)" * used.standardised for name in columns]
    if len(columns) > 2:
        labels, basis = ["PC1", "PC2"], principal_components(X[rows], 2).loadings
        note += f" The {len(columns)} columns are drawn as their first two principal components."
    elif len(columns) == 1:
        note += " The points are spread upwards only to keep them apart."
    names = _row_names(sheet, used, options)
    return View(X, columns, [*labels, ""][:2], names, basis, note.strip())


def _row_names(sheet: Sheet, used: Used, options: Options) -> list[str]:
    numbers = [f"row {number}" for number in sheet.numbers(used.rows.tolist())]
    if not options["names"]:
        return numbers
    cells = sheet[options["names"]].cells
    return [cells[i].strip()[:80] or row for i, row in zip(used.rows, numbers, strict=True)]


def _named(sheet: Sheet, added: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
    """Return new columns under names that the table does not have."""
    taken = [column.name for column in sheet.columns]
    return {unused(name, taken): values for name, values in added.items()}


def _whole(value: float | None, name: str, most: int) -> int:
    if value is None or value % 1 or not 1 <= value <= most:
        raise InputError(f"{name} must be a whole number from 1 to {most:,}.")
    return int(value)


def _percent(share: float) -> str:
    return f"{share:.1%}"
