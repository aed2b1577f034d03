"""Every public fit, plot and stepper, at a usual size and at ten times that."""

import io
import pickle
from functools import cached_property, partial

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

import mlcourse as ml

from . import data
from .measure import duration, megabytes, peak_bytes, print_table, seconds

ROWS = 500  # about the size of the book's tables


class Inputs:
    """Tables of n rows, and fits to them. Each is made once, outside any timing."""

    def __init__(self, seed, n):
        X, self.y = data.regression(seed, n, 4)
        self.X = pd.DataFrame(X, columns=list("abcd"))
        self.grades = data.regression(seed, n, 4, classes=3)[1]
        self.F = pd.DataFrame(data.factors(seed, n, 10)).add_prefix("x")
        self.points, self.labels = data.blobs(seed, n, 2, 4)
        self.eps = 10 / np.sqrt(n)
        rng = np.random.default_rng(seed)
        self.counts = rng.poisson(0.1, size=(n, 1000))
        self.mixed = rng.laplace(size=(n, 3)) @ rng.normal(size=(3, 3))
        self.matrix = np.cov(data.factors(seed, n, n // 100).T)  # its side grows tenfold too
        self.logistic = ml.fit_logistic(self.X, self.y)
        self.smaller = ml.fit_logistic(self.X[["a"]], self.y)
        self.pi = self.logistic.predict_proba(self.X)
        self.predicted = self.logistic.predict(self.X)
        self.f = ml.logistic_objective(self.X[["a"]], self.y)
        self.pca = ml.fit_pca(self.F)

    tree = cached_property(lambda d: ml.fit_hierarchical(d.points))
    widths = cached_property(lambda d: ml.silhouette(d.points, d.labels))
    reach = cached_property(lambda d: ml.k_distances(d.points, 5))
    ks = cached_property(lambda d: [ml.fit_kmeans(d.points, k) for k in range(1, 7)])
    roc = cached_property(lambda d: ml.roc_curve(d.y, d.pi))
    bins = cached_property(lambda d: ml.calibration(d.y, d.pi))
    confusion = cached_property(lambda d: ml.confusion_matrix(d.y, d.predicted))


# Each entry calls the public function of its name, f, on the inputs, d.
FITS = {
    "fit_logistic": lambda f, d: f(d.X, d.y),
    "fit_multinomial": lambda f, d: f(d.X, d.grades),
    "fit_ordinal": lambda f, d: f(d.X, d.grades),
    "likelihood_ratio_test": lambda f, d: f(d.smaller, d.logistic),
    "minimize": lambda f, d: f(d.f, [0, 0], method=ml.bfgs_steps),
    "confusion_matrix": lambda f, d: f(d.y, d.predicted),
    "roc_curve": lambda f, d: f(d.y, d.pi),
    "calibration": lambda f, d: f(d.y, d.pi),
    "standardize": lambda f, d: f(d.F),
    "tf_idf": lambda f, d: f(d.counts),
    "diagonalize": lambda f, d: f(d.matrix),
    "power_iteration": lambda f, d: f(d.matrix),
    "fit_pca": lambda f, d: f(d.F),
    "fit_pcr": lambda f, d: f(d.F, d.pi, folds=10),
    "fit_kernel_pca": lambda f, d: f(d.F),
    "fit_sparse_pca": lambda f, d: f(d.F, n_nonzero=4),
    "fit_ica": lambda f, d: f(d.mixed),
    "fit_kmeans": lambda f, d: f(d.points, 4),
    "fit_bisecting_kmeans": lambda f, d: f(d.points, 4),
    "fit_hierarchical": lambda f, d: f(d.points),
    "fit_dbscan": lambda f, d: f(d.points, d.eps, 5),
    "k_distances": lambda f, d: f(d.points, 5),
    "silhouette": lambda f, d: f(d.points, d.labels),
    "adjusted_rand_index": lambda f, d: f(d.labels, d.grades),
}
PLOTS = {
    "calibration": lambda f, d: f(d.bins),
    "confusion_matrix": lambda f, d: f(d.confusion),
    "roc": lambda f, d: f(d.roc),
    "biplot": lambda f, d: f(d.pca),
    "cumulative_pve": lambda f, d: f(d.pca),
    "loadings": lambda f, d: f(d.pca),
    "scree": lambda f, d: f(d.pca),
    "clusters": lambda f, d: f(d.points, d.labels),
    "dendrogram": lambda f, d: f(d.tree, k=4),
    "elbow": lambda f, d: f(d.ks),
    "k_distance": lambda f, d: f(d.reach),
    "silhouette": lambda f, d: f(d.widths, d.labels),
}
STEPPERS = {
    "odds_stepper": lambda f, d: f(d.X[["a"]], d.y),
    "likelihood_stepper": lambda f, d: f(d.X[["a"]], d.y),
    "newton_stepper": lambda f, d: f(d.f, [0, 0]),
    "logistic_stepper": lambda f, d: f(d.X, d.y),
    "race_stepper": lambda f, d: f(d.X[["a"]], d.y),
    "sampling_stepper": lambda f, d: f(d.X[["a"]], d.y),
    "threshold_stepper": lambda f, d: f(d.y, d.pi),
    "multinomial_stepper": lambda f, d: f(d.X[["a", "b"]], d.grades),
    "eigen_stepper": lambda f, d: f(d.matrix[:2, :2]),
    "power_stepper": lambda f, d: f(d.matrix),
    "projection_stepper": lambda f, d: f(d.points),
    "biplot_stepper": lambda f, d: f(d.F),
    "reconstruction_stepper": lambda f, d: f(d.F),
    "ica_stepper": lambda f, d: f(d.mixed),
    "kmeans_stepper": lambda f, d: f(d.points, 4),
    "bisecting_stepper": lambda f, d: f(d.points, 4),
    "hierarchical_stepper": lambda f, d: f(d.points),
    "dbscan_stepper": lambda f, d: f(d.points, d.eps, 5),
}


def at_two_sizes(seed, module, calls, finish, extra, measure_extra):
    """Print each call's time at both sizes, `finish` included, and one more measure of each."""
    sizes = Inputs(seed, ROWS), Inputs(seed, 10 * ROWS)

    def row(name):
        def job(inputs):
            return finish(calls[name](getattr(module, name), inputs))

        jobs = [partial(job, inputs) for inputs in sizes]
        jobs[0]()  # a warm-up, which loads what the call needs
        small, large = seconds(jobs, budget=0.3, rounds=3)
        extras = [megabytes(measure_extra(job)) for job in jobs]
        return [f"`{name}`", duration(small), duration(large), f"{large / small:.1f}×", *extras]

    rows = [f"{n:,} rows" for n in (ROWS, 10 * ROWS)]
    print_table(["call", *rows, "growth", *(f"{extra}, {n}" for n in rows)], map(row, calls))


def fits(seed):
    at_two_sizes(seed, ml, FITS, lambda result: result, "memory", peak_bytes)


def plots(seed):
    def render(ax):
        plt.savefig(io.BytesIO(), format="png")
        plt.close("all")

    plt.switch_backend("agg")
    ml.plots.use_style()
    at_two_sizes(seed, ml.plots, PLOTS, render, "memory", peak_bytes)


def steppers(seed):
    def display(stepper):
        return stepper._repr_mimebundle_()[0]["text/html"]

    at_two_sizes(seed, ml.widgets, STEPPERS, display, "HTML", lambda job: len(job().encode()))


def traces(seed):
    """The size of a step. How many steps a run takes depends on the data."""
    sizes = (100, 1_000_000)
    runs = {
        "fit_logistic": lambda f, n: f(*data.regression(seed, n, 3)),
        "fit_multinomial": lambda f, n: f(*data.regression(seed, n, 3, classes=3)),
        "fit_ordinal": lambda f, n: f(*data.regression(seed, n, 3, classes=3)),
        "fit_ica": lambda f, n: f(data.factors(seed, n, 10), 2),
        "fit_kmeans": lambda f, n: f(data.blobs(seed, n, 3, 3, 20)[0], 3, restarts=1),
        "fit_bisecting_kmeans": lambda f, n: f(data.blobs(seed, n, 3, 2, 20)[0], 2),
    }

    def row(name):
        small, large = (runs[name](getattr(ml, name), n).steps for n in sizes)
        weights = [len(pickle.dumps(steps[-1])) for steps in (small, large)]
        assert weights[1] <= weights[0] + 8, f"a step of {name} grows with n: {weights} bytes"
        pairs = zip((small, large), weights, strict=True)
        return [f"`{name}`", *(f"{len(steps)} × {weight} bytes" for steps, weight in pairs)]

    print_table(["trace", *(f"{n:,} rows" for n in sizes)], map(row, runs))
