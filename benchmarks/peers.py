"""Each fit beside the best of its peers. A row is printed only if their answers agree."""

from functools import partial

import numpy as np
import scipy
import statsmodels.api as sm
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import cluster, decomposition, linear_model, metrics
from statsmodels.miscmodels.ordinal_model import OrderedModel

import mlcourse as ml

from . import data
from .measure import against, duration, megabytes, peak_bytes, print_table, seconds

HEADER = ["work", "peer", "ours", "peer's", "peer ÷ ours", "target", "our memory", "peer's"]


def compare(work, ours, peers, agree, target=None):
    """A row for the quickest of `peers`. `agree(our answer, a peer's)` raises if they differ."""
    answer = ours()
    for peer in peers.values():
        agree(answer, peer())
    our_time, *times = seconds([ours, *peers.values()])
    peer_time, name = min(zip(times, peers, strict=True))
    return [
        work,
        name,
        duration(our_time),
        duration(peer_time),
        *against(peer_time / our_time, target),
        megabytes(peak_bytes(ours)),
        megabytes(peak_bytes(peers[name])),
    ]


def shape(X):
    return "{:,} × {:,}".format(*X.shape)


def logistic(seed):
    def rows(n, correlation, targets):
        X, y = data.regression(seed, n, 20, correlation=correlation)
        work = f"{shape(X)}{', correlated' if correlation else ''}"
        ours, with_ones = partial(ml.fit_logistic, X, y), sm.add_constant(X)

        def statsmodels():
            fit = sm.Logit(y, with_ones).fit(disp=False)
            return fit.params, fit.bse

        def same_with_errors(fit, peer):
            assert_allclose([fit.coef, fit.se], peer, atol=1e-6)

        def same(fit, peer):
            assert_allclose(fit.coef, [*peer.intercept_, *peer.coef_[0]], atol=1e-5)

        yield compare(work, ours, {"statsmodels": statsmodels}, same_with_errors, targets[0])
        yield compare(work, ours, logistic_solvers(X, y), same, targets[1])

    cases = [(200, 0, (1, 1))] + [
        (n, r, (target, 1.5)) for n, target in ((10_000, 2), (500_000, 3)) for r in (0, 0.5)
    ]
    print_table(HEADER, (row for case in cases for row in rows(*case)))


def logistic_solvers(X, y):
    model = partial(linear_model.LogisticRegression, C=np.inf, tol=1e-8, max_iter=1000)
    return {
        f"scikit-learn, {solver}": partial(model(solver=solver).fit, X, y)
        for solver in ("lbfgs", "newton-cholesky", "newton-cg")
    }


def pca(seed):
    def row(n, p, m, solvers, target, units=1):
        X = data.factors(seed, n, p) * np.geomspace(1 / units, 1, p)
        peers = {
            f"scikit-learn, {s}": partial(decomposition.PCA(m, svd_solver=s).fit_transform, X)
            for s in solvers
        }
        work = f"{shape(X)}, {m or 'all'} components{', unlike units' * (units > 1)}"
        return compare(work, partial(ml.fit_pca, X, m), peers, same_scores, target)

    cases = [
        (200, 10, None, ["covariance_eigh", "full"], 1),
        (10_000, 50, None, ["covariance_eigh", "full"], None),
        (500_000, 50, None, ["covariance_eigh"], 1),
        (100_000, 50, None, ["full"], None, 1e5),
        (102, 4431, None, ["full"], 4),
        (5000, 2000, 5, ["arpack", "randomized"], None),
    ]
    print_table(HEADER, (row(*case) for case in cases))


def same_scores(fit, peer):
    Z = fit.scores.to_numpy()
    peer = peer[:, : Z.shape[1]]
    assert_allclose(Z, peer * np.sign(np.vecdot(Z.T, peer.T)), atol=1e-6)


def kmeans(seed):
    def as_good(fit, peer):  # the starts differ, so the two may end in different local minima
        assert_allclose(fit.sse, peer.inertia_, rtol=0.02)

    def row(n, p, k, apart, target):
        X, _ = data.blobs(seed, n, p, k, apart)
        model = partial(cluster.KMeans, k, n_init=10, tol=0, max_iter=5000, random_state=0)
        peers = {
            f"scikit-learn, {algorithm}": partial(model(algorithm=algorithm).fit, X)
            for algorithm in ("lloyd", "elkan")
        }
        work = f"{shape(X)}, k = {k}, {'overlapping' if apart < 10 else 'well apart'}"
        return compare(work, partial(ml.fit_kmeans, X, k), peers, as_good, target)

    cases = [
        (200, 4, 3, 5, 1),
        (1500, 4, 8, 5, None),
        (5000, 200, 8, 5, None),
        (200_000, 10, 8, 5, 2),
        (200_000, 10, 8, 20, 1.2),
    ]
    print_table(HEADER, (row(*case) for case in cases))


def dbscan(seed):
    def same(fit, peer):  # the peer gives a border point to whichever cluster reaches it first
        core = peer.core_sample_indices_
        assert_array_equal(np.flatnonzero(fit.kind == "core"), core)
        assert_array_equal(fit.labels < 0, peer.labels_ < 0)
        assert metrics.adjusted_rand_score(fit.labels[core], peer.labels_[core]) == 1

    def row(X, eps, min_points, target):
        sample = scipy.spatial.distance.cdist(X[:200], X)
        work = f"{shape(X)}, {(sample <= eps).sum(axis=1).mean():,.0f} neighbours"
        peer = partial(cluster.DBSCAN(eps, min_samples=min_points).fit, X)
        ours = partial(ml.fit_dbscan, X, eps, min_points)
        return compare(work, ours, {"scikit-learn": peer}, same, target)

    cases = [
        (*data.square(seed, 200, 8), 5, 1),
        (*data.square(seed, 10_000, 16), 5, None),
        (*data.square(seed, 100_000, 8), 5, 2),
        (*data.square(seed, 100_000, 64), 10, 2),
        (*data.square(seed, 100_000, 1800), 10, 1),
        (data.blobs(seed, 10_000, 50, 8, 10)[0], 8.0, 10, None),
    ]
    print_table(HEADER, (row(*case) for case in cases))


def silhouette(seed):
    def row(n, p, target):
        X, labels = data.blobs(seed, n, p, 5)
        peers = {"scikit-learn": partial(metrics.silhouette_samples, X, labels)}
        same = partial(assert_allclose, atol=1e-8)
        return compare(shape(X), partial(ml.silhouette, X, labels), peers, same, target)

    cases = [(200, 4, 1), (2000, 10, None), (7000, 12, 3), (10_000, 2, 2.5), (10_000, 10, 2.5)]
    print_table(HEADER, (row(*case) for case in cases))


def linkage(seed):
    def row(n, target):
        X, _ = data.blobs(seed, n, 10, 5)
        peers = {"SciPy": partial(scipy.cluster.hierarchy.linkage, X, "complete")}

        def same(tree, peer):
            assert_allclose(tree.merges, peer)

        return compare(shape(X), partial(ml.fit_hierarchical, X), peers, same, target)

    print_table(HEADER, (row(*case) for case in [(200, 1), (2000, 0.9), (6000, 0.9)]))


def others(seed):
    def rows(n, target):
        X, y = data.regression(seed, n, 5, classes=4)
        yield compare(
            f"multinomial, {shape(X)}",
            partial(ml.fit_multinomial, X, y),
            logistic_solvers(X, y),
            lambda fit, peer: assert_allclose(
                fit.predict_proba(X), peer.predict_proba(X), atol=1e-5
            ),
            target,
        )
        yield compare(
            f"ordinal, {shape(X)}",
            partial(ml.fit_ordinal, X, y),
            {"statsmodels": lambda: OrderedModel(y, X, distr="logit").fit(method="bfgs", disp=0)},
            lambda fit, peer: assert_allclose(fit.coef, peer.params[:5], atol=1e-3),
            target,
        )
        B, _ = data.blobs(seed, n, 4, 4)
        model = cluster.BisectingKMeans(4, init="k-means++", n_init=10, tol=0, random_state=0)
        yield compare(
            f"bisecting k-means, {shape(B)}",
            partial(ml.fit_bisecting_kmeans, B, 4),
            {"scikit-learn": partial(model.fit, B)},
            lambda fit, peer: assert_allclose(fit.sse, peer.inertia_, rtol=0.05),
            target,
        )
        F = data.factors(seed, min(n, 2000), 10)
        kernel = decomposition.KernelPCA(2, kernel="rbf", gamma=0.02, random_state=0)
        yield compare(
            f"kernel PCA, {shape(F)}",
            partial(ml.fit_kernel_pca, F, gamma=0.02),
            {"scikit-learn": partial(kernel.fit_transform, F)},
            same_scores,
            target,
        )

    print_table(HEADER, (row for case in [(200, 1), (10_000, None)] for row in rows(*case)))
