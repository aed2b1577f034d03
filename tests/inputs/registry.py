"""Every public function that takes a table, for the tests here. Add a line for a new one.

An entry returns numbers that depend on all of its input, so that two calls can be compared.
"""

import re

import numpy as np
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure

import mlcourse as ml
from mlcourse.widgets.encoding import axes_at
from tests.inputs.examples import Y


def alternating(X):
    return np.arange(len(X)) % 2


def axes(plot, *args, **options):
    return plot(*args, ax=Figure().subplots(), **options)


def drawn(plot, *args, **options):
    """The points, lines and colours that a plot draws."""
    ax = axes(plot, *args, **options)
    parts = [line.get_xydata() for line in ax.lines]
    for collection in ax.collections:
        parts += [collection.get_offsets(), *(path.vertices for path in collection.get_paths())]
        parts += [collection.get_facecolor(), collection.get_edgecolor()]
    parts += [to_rgba(text.get_color()) for text in ax.get_xticklabels()]
    return np.concatenate([np.ravel(part) for part in parts])


def quoted(stepper):
    """The numbers in a stepper's captions, axes and colours, with NaN for each "undefined"."""
    scene = stepper.scene
    text = " ".join(scene.captions)
    numbers = [len(scene.captions), *map(float, re.findall(r"\d+\.\d+", text))]
    numbers += [np.nan for _ in re.findall(r"undefined|∞|(?<![“\w])(nan|inf)\b", text)]
    for panel in scene.panels:
        numbers += [end for axis in axes_at(panel, -1) for end in (axis.low, axis.high)]
        for mark in panel.marks:
            if isinstance(mark.color, np.ndarray) and mark.color.dtype.kind == "i":
                numbers += mark.color.tolist()
    return numbers


def quoting(steppers):
    return {name: lambda *data, f=f: quoted(f(*data)) for name, f in steppers.items()}


# Each table of steppers joins the table below that takes the same arguments.
STEPPERS_OF_NUMBERS = {
    "projection_stepper": ml.widgets.projection_stepper,
    "biplot_stepper": ml.widgets.biplot_stepper,
    "reconstruction_stepper": ml.widgets.reconstruction_stepper,
    "ica_stepper": ml.widgets.ica_stepper,
    "kmeans_stepper": lambda X: ml.widgets.kmeans_stepper(X, 2),
    "bisecting_stepper": lambda X: ml.widgets.bisecting_stepper(X, 3),
    "hierarchical_stepper": ml.widgets.hierarchical_stepper,
    "dbscan_stepper": lambda X: ml.widgets.dbscan_stepper(X, 2.5, 3),
}
STEPPERS_OF_CLASSES = {
    "odds_stepper": ml.widgets.odds_stepper,
    "likelihood_stepper": ml.widgets.likelihood_stepper,
    "logistic_stepper": ml.widgets.logistic_stepper,
    "race_stepper": ml.widgets.race_stepper,
    "multinomial_stepper": ml.widgets.multinomial_stepper,
}
STEPPERS_OF_GROUPS = {
    "biplot_stepper groups": lambda X, y: ml.widgets.biplot_stepper(X, groups=y),
}
STEPPERS_OF_PROBABILITIES = {"threshold_stepper": ml.widgets.threshold_stepper}
STEPPERS_OF_MATRICES = {
    "eigen_stepper": ml.widgets.eigen_stepper,
    "power_stepper": ml.widgets.power_stepper,
}

# f(X), where X holds numbers only.
OF_NUMBERS = {
    "standardize": ml.standardize,
    "tf_idf": ml.tf_idf,
    "fit_pca": lambda X: ml.fit_pca(X).scores,
    "fit_pca scaled": lambda X: ml.fit_pca(X, scale=True).scores,
    "fit_kernel_pca": lambda X: ml.fit_kernel_pca(X).scores,
    "fit_sparse_pca": lambda X: ml.fit_sparse_pca(X, 1, n_nonzero=2).scores,
    "fit_ica": lambda X: ml.fit_ica(X).transform(X),
    "fit_kmeans": lambda X: ml.fit_kmeans(X, 2).centroids,
    "fit_bisecting_kmeans": lambda X: ml.fit_bisecting_kmeans(X, 3).centroids,
    "fit_hierarchical": lambda X: ml.fit_hierarchical(X).heights,
    "fit_dbscan": lambda X: ml.fit_dbscan(X, 2.5, 3).labels,
    "k_distances": lambda X: ml.k_distances(X, 3),
    "silhouette": lambda X: ml.silhouette(X, alternating(X)),
} | quoting(STEPPERS_OF_NUMBERS)

# f(X, y), where X may hold categories and y holds classes.
CLASSIFIERS = {
    "fit_logistic": lambda X, y: ml.fit_logistic(X, y).coef,
    "logistic_objective": lambda X, y: ml.logistic_objective(X, y).gradient(np.full(4, 0.1)),
    "fit_multinomial": lambda X, y: ml.fit_multinomial(X, y).coef,
    "fit_ordinal": lambda X, y: ml.fit_ordinal(X, y).coef,
} | quoting(STEPPERS_OF_CLASSES)

# f(X, y), where X may hold categories and y holds numbers.
REGRESSIONS = {
    "fit_pcr": lambda X, y: ml.fit_pcr(X, y, 1).coef,
}

SUPERVISED = CLASSIFIERS | REGRESSIONS

# f(X): all the above, with an outcome supplied where one is needed.
OF_TABLES = OF_NUMBERS | {
    name: lambda X, f=f: f(X, np.resize(Y, len(X))) for name, f in SUPERVISED.items()
}

# f(X, labels), where X holds numbers only.
OF_GROUPS = {
    "silhouette": ml.silhouette,
    "plots.clusters": lambda X, y: drawn(ml.plots.clusters, X[["a", "b"]], y),
    "adjusted_rand_index": lambda X, y: ml.adjusted_rand_index(X["a"] > 4, y),
    "confusion_matrix": lambda X, y: ml.confusion_matrix(y, (X["a"] > 4) * 1).counts,
    "plots.biplot": lambda X, y: drawn(ml.plots.biplot, ml.fit_pca(X), groups=y),
    "plots.dendrogram": lambda X, y: drawn(ml.plots.dendrogram, ml.fit_hierarchical(X), labels=y),
    "plots.silhouette": lambda X, y: drawn(ml.plots.silhouette, X["a"] / 10, y),
} | quoting(STEPPERS_OF_GROUPS)

# f(y, probabilities)
METRICS = {
    "roc_curve": lambda y, pi: ml.roc_curve(y, pi).auc,
    "calibration": lambda y, pi: ml.calibration(y, pi).brier,
} | quoting(STEPPERS_OF_PROBABILITIES)

# f(x), where x is one column of numbers from 0 to 1.
OF_COLUMNS = {
    "plots.k_distance": lambda x: drawn(ml.plots.k_distance, x),
    "plots.silhouette": lambda x: drawn(ml.plots.silhouette, x, alternating(x)),
} | {name: lambda x, f=f: f(alternating(x), x) for name, f in METRICS.items()}

# f(x, y), where x is one column and y holds classes. These refit many times, so are tried once.
OF_ONE_INPUT = quoting({"sampling_stepper": ml.widgets.sampling_stepper})

# f(A), where A is 2 × 2.
OF_MATRICES = {
    "characteristic_polynomial": lambda A: ml.characteristic_polynomial(A).coef,
    "diagonalize": lambda A: abs(ml.diagonalize(A).D),
    "power_iteration": lambda A: ml.power_iteration(A).value,
} | quoting(STEPPERS_OF_MATRICES)

# f(X, y) gives a function of new rows.
PREDICTORS = {
    "logistic predict_proba": lambda X, y: ml.fit_logistic(X, y).predict_proba,
    "logistic predict": lambda X, y: ml.fit_logistic(X, y).predict,
    "multinomial predict_proba": lambda X, y: ml.fit_multinomial(X, y).predict_proba,
    "multinomial predict": lambda X, y: ml.fit_multinomial(X, y).predict,
    "ordinal predict_proba": lambda X, y: ml.fit_ordinal(X, y).predict_proba,
    "ordinal predict": lambda X, y: ml.fit_ordinal(X, y).predict,
    "pcr predict": lambda X, y: ml.fit_pcr(X, y, 2).predict,
}

# f(X) gives a function of new rows.
TRANSFORMS = {
    "pca transform": lambda X: ml.fit_pca(X).transform,
    "kernel pca transform": lambda X: ml.fit_kernel_pca(X).transform,
    "sparse pca transform": lambda X: ml.fit_sparse_pca(X, n_nonzero=2).transform,
    "ica transform": lambda X: ml.fit_ica(X).transform,
    "kmeans predict": lambda X: ml.fit_kmeans(X, 3).predict,
}

# f(X, y) gives the Axes of a plot that writes the names of rows, columns or classes.
LABELLED_PLOTS = {
    "plots.clusters": lambda X, y: axes(ml.plots.clusters, X.iloc[:, :2], y),
    "plots.biplot": lambda X, y: axes(ml.plots.biplot, ml.fit_pca(X), groups=y),
    "plots.loadings": lambda X, y: axes(ml.plots.loadings, ml.fit_pca(X)),
    "plots.dendrogram": lambda X, y: axes(ml.plots.dendrogram, ml.fit_hierarchical(X)),
    "plots.dendrogram labels": lambda X, y: axes(
        ml.plots.dendrogram, ml.fit_hierarchical(X), labels=y
    ),
    "plots.silhouette": lambda X, y: axes(ml.plots.silhouette, ml.silhouette(X, y), y),
    "plots.confusion_matrix": lambda X, y: axes(
        ml.plots.confusion_matrix, ml.confusion_matrix(y, y)
    ),
    "plots.roc": lambda X, y: axes(ml.plots.roc, ml.roc_curve(y, X.iloc[:, 0]), label=y.iloc[0]),
    "plots.calibration": lambda X, y: axes(
        ml.plots.calibration, ml.calibration(y, X.iloc[:, 0] / 10), label=y.iloc[0]
    ),
}

# The public functions that take no table. Nor do the generators, `*_steps`, which check nothing.
NO_TABLE = {
    *("sigmoid", "logit"),  # formulas, applied cell by cell
    *("minimize", "line_search", "newton_stepper", "show_source"),  # of a function
    *("likelihood_ratio_test", "plots.scree", "plots.cumulative_pve", "plots.elbow"),  # of fits
    "plots.use_style",
}
