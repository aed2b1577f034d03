"""PCA against R, the SVD, hard inputs and its own laws."""

import numpy as np
import pandas as pd
import pytest
import scipy
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from numpy.testing import assert_allclose, assert_array_equal

import mlcourse as ml
from mlcourse.decomposition import _solvers as solvers
from tests.r_cases import assert_matches, each_case, load

law = settings(derandomize=True, deadline=None, max_examples=40)


@st.composite
def tables(draw):
    rng = np.random.default_rng(draw(st.integers(0, 2**32)))
    n, p = draw(st.integers(3, 25)), draw(st.integers(2, 25))
    return rng.normal(size=(n, p)) * rng.uniform(0.2, 5, p)


def assert_is_the_svd(fit, X, scale=False, rtol=1e-9):
    A = X - X[0]
    A -= A.mean(axis=0)
    A /= A.std(axis=0, ddof=1) if scale else 1
    _, s, Vt = np.linalg.svd(A, full_matrices=False)
    m = len(fit.variance)
    assert_allclose(fit.variance, s[:m] ** 2 / (len(X) - 1), rtol=rtol)
    assert_allclose(fit.pve, s[:m] ** 2 / (s @ s), rtol=rtol)
    assert_allclose(np.abs(Vt[:m] @ fit.loadings.to_numpy()), np.eye(m), atol=100 * rtol)
    assert_allclose(fit.scores, A @ fit.loadings, atol=100 * rtol * s[0] / np.sqrt(len(X)))


@each_case("prcomp")
def test_agrees_with_r(case):
    fit = ml.fit_pca(load(case)[case["columns"]], scale=case["params"]["scale"])
    expected, m, tol = case["expected"], case["flags"]["rank"], case["tol"]
    rotation = np.array(expected["rotation"])[:, :m]
    sign = np.sign((rotation * fit.loadings.iloc[:, :m]).sum().to_numpy())
    assert fit.rank == m
    assert_matches(fit.center, expected["center"], tol)
    assert_matches(fit.scale, expected["scale"] or np.ones(len(rotation)), tol)
    assert_matches(np.sqrt(fit.variance[:m]), expected["sdev"][:m], tol)
    assert_matches(fit.loadings.iloc[:, :m] * sign, rotation, tol)
    assert_matches(fit.scores.iloc[:5, :m] * sign, np.array(expected["scores_head"])[:, :m], tol)
    assert_matches(fit.pve[:m], expected["pve"][:m], tol)
    assert_matches(fit.cumulative_pve[:m], expected["cum_pve"][:m], tol)


def test_a_large_offset_loses_no_variance():
    fit = ml.fit_pca(np.tile(np.eye(2), (10, 1)) + 1e8)
    assert_allclose(fit.variance, [10 / 19, 0], atol=1e-14)


@pytest.mark.parametrize("shape", [(300, 6), (30_000, 6), (7, 40)])
@pytest.mark.parametrize("span", [1e2, 9e2, 5e3, 1e6, 1e8])
def test_small_components_of_nearly_dependent_columns_agree_with_the_svd(shape, span):
    rng = np.random.default_rng(0)
    U = np.linalg.qr(ml.standardize(rng.normal(size=(shape[0], 6))))[0]
    V = np.linalg.qr(rng.normal(size=(shape[1], 6)))[0]
    X = U * np.geomspace(span, 1, 6) @ V.T
    assert_is_the_svd(ml.fit_pca(X), X, rtol=max(1e-9, 1e-15 * span))


def test_unlike_units_agree_with_the_svd():
    X = np.random.default_rng(1).normal(size=(200, 4)) * [1e6, 1e2, 1, 1e-4]
    assert_is_the_svd(ml.fit_pca(X), X)


@pytest.mark.parametrize("unit", [1e-90, 1e90])
@pytest.mark.parametrize("kind", [np.asarray, scipy.sparse.csr_array])
def test_extreme_units_change_no_proportion(unit, kind):
    X = np.random.default_rng(2).normal(size=(80, 60))
    assert_allclose(ml.fit_pca(kind(X * unit), 3).pve, ml.fit_pca(X, 3).pve)


@law
@given(tables(), st.booleans())
def test_agrees_with_the_svd(X, scale):
    fit = ml.fit_pca(X, scale=scale)
    assert fit.loadings.shape == (X.shape[1], min(len(X) - 1, X.shape[1]))
    assert_is_the_svd(fit, X, scale)
    assert_allclose(fit.reconstruct(len(fit.pve)), X, atol=1e-9)
    assert_allclose(fit.transform(X), fit.scores, atol=1e-12)


@law
@given(tables(), st.randoms(use_true_random=False))
def test_row_order_does_not_matter(X, random):
    order = random.sample(range(len(X)), len(X))
    assert_allclose(ml.fit_pca(X[order]).scores, ml.fit_pca(X).scores.iloc[order], atol=1e-8)


@law
@given(tables(), st.sampled_from([1e3, -1e6, 1e9]))
def test_a_shift_does_not_matter(X, shift):
    X = (X + shift) - shift  # numbers that the shift keeps exactly
    assert_allclose(ml.fit_pca(X + shift).loadings, ml.fit_pca(X).loadings, atol=1e-7)


@law
@given(tables(), st.integers(0, 100))
def test_units_do_not_matter_with_scaling(X, seed):
    units = 10.0 ** np.random.default_rng(seed).integers(-9, 10, X.shape[1])
    changed, fit = ml.fit_pca(X * units, scale=True), ml.fit_pca(X, scale=True)
    assert_allclose(changed.scores, fit.scores, atol=1e-8)
    assert_allclose(changed.reconstruct(1) / units, fit.reconstruct(1), atol=1e-8)


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("method", [ml.fit_pca, ml.fit_kernel_pca, ml.fit_sparse_pca, ml.fit_ica])
@law
@given(
    arrays(
        float,
        st.tuples(st.integers(1, 6), st.integers(1, 4)),
        elements=st.sampled_from([0, 0.1, 1, -3, 1e-200, 1e9, 1e200]),
    )
)
@pytest.mark.filterwarnings("ignore::mlcourse.ConvergenceWarning")
def test_any_table_gives_finite_numbers_or_an_input_error(method, X):
    try:
        fit = method(X, 1, n_nonzero=1) if method is ml.fit_sparse_pca else method(X)
    except ml.InputError:
        return
    assert np.isfinite(fit.transform(X)).all(axis=None)


def test_reconstruction_loses_the_variance_of_the_components_left_out():
    X = ml.datasets.load_usarrests()
    fit = ml.fit_pca(X)
    for m in range(5):
        lost = ((X - fit.reconstruct(m)) ** 2).sum().sum() / 49
        assert lost == pytest.approx(fit.variance[m:].sum(), abs=1e-9)


def test_tied_loadings_take_their_sign_from_the_first():
    for seed in range(30):  # two scaled columns always tie, up to rounding
        fit = ml.fit_pca(np.random.default_rng(seed).normal(size=(20, 2)), scale=True)
        assert_allclose(fit.loadings.iloc[0], np.sqrt(0.5))


@pytest.mark.parametrize("shape", [(40, 8), (8, 40)])
def test_a_rank_deficient_table_keeps_orthonormal_loadings(shape):
    rng = np.random.default_rng(3)
    X = rng.normal(size=(shape[0], 2)) @ rng.normal(size=(2, shape[1])) + 1e6
    X[:, 0] = 0.1
    fit = ml.fit_pca(X)
    assert fit.rank == 2
    assert_allclose(fit.loadings.T @ fit.loadings, np.eye(len(fit.pve)), atol=1e-12)
    assert fit.cumulative_pve["PC2"] == pytest.approx(1)


@pytest.mark.parametrize("shape", [(1100, 1000), (1000, 1100), (700, 520)])
def test_a_few_components_of_a_large_table(shape):
    X = np.random.default_rng(4).normal(size=shape) / np.arange(1, shape[1] + 1) ** 0.5 + 1e6
    fit = ml.fit_pca(X, 4)
    assert_is_the_svd(fit, X)
    assert_array_equal(fit.loadings, ml.fit_pca(X, 4).loadings)


@pytest.mark.parametrize("shape", [(300, 60), (60, 300)])
@pytest.mark.parametrize("m", [5, None])
@pytest.mark.parametrize("scale", [False, True])
def test_a_sparse_table_gives_the_dense_result(shape, m, scale):
    rng = np.random.default_rng(5)
    X = rng.exponential(size=shape) * (rng.random(shape) < 0.3)
    X[:, 0] += 1e9
    fit = ml.fit_pca(scipy.sparse.coo_matrix(X), m, scale=scale)
    assert_is_the_svd(fit, X, scale, rtol=1e-8)
    assert_allclose(fit.transform(X), fit.scores, atol=1e-10)


def test_the_truncated_solver_finds_every_copy_of_a_repeated_variance():
    X = np.diag([3.0] * 6 + [2.0] * 6 + [1.0] * 188)
    X = np.vstack([X, -X])
    fit = ml.fit_pca(scipy.sparse.csr_array(X), 9)
    assert_allclose(fit.variance, np.array([18] * 6 + [8] * 3) / 399)
    assert_array_equal(fit.loadings, ml.fit_pca(scipy.sparse.csr_array(X), 9).loadings)


@pytest.mark.parametrize("kind", [np.asarray, scipy.sparse.csr_array])
@pytest.mark.parametrize(("tied", "m"), [(5, 5), (8, 8), (12, 12)])
def test_dummy_columns_with_equal_counts(kind, tied, m):
    counts = np.r_[[40] * tied, np.arange(39, 9, -1), [1] * (570 - tied)]
    X = np.eye(600)[np.repeat(np.arange(600), counts)]
    fit = ml.fit_pca(kind(X), m)
    assert_allclose(fit.variance, np.linalg.eigvalsh(np.cov(X.T))[::-1][:m])
    assert_allclose(fit.scores.cov(), np.diag(fit.variance), atol=1e-12)


@pytest.mark.parametrize("m", [3, 5])
def test_a_few_components_of_a_sparse_table_of_rank_three(m):
    X = np.tile(np.diag([1.0, 2, 3, 4]), (30, 20))
    fit = ml.fit_pca(scipy.sparse.csr_array(X), m)
    assert_allclose(fit.variance, ml.fit_pca(X, m).variance, atol=1e-10)


def test_a_huge_sparse_table_is_never_filled_in():
    side = 3 * int(np.sqrt(solvers.MAX_FILLED_CELLS))
    X = scipy.sparse.diags_array(1 / np.arange(1, side + 1))
    assert ml.fit_pca(X, 2).loadings.idxmax().tolist() == ["x1", "x2"]
    with pytest.raises(ml.InputError, match="n_components"):
        ml.fit_pca(X)


@pytest.mark.parametrize("dtype", [float, pd.SparseDtype(float, 0)])
def test_labels_are_kept_and_new_columns_aligned_by_name(dtype):
    X = ml.datasets.load_usarrests().astype(dtype)
    fit = ml.fit_pca(X, 2, scale=True)
    assert fit.scores.index.equals(X.index)
    assert fit.loadings.index.equals(X.columns)
    pd.testing.assert_frame_equal(fit.transform(X.iloc[:3, ::-1]), fit.scores[:3])


def test_naming_one_results_axis_leaves_the_next_alone():
    ml.fit_pca([[1, 2], [3, 5]]).scores.columns.name = "mine"
    assert ml.fit_pca([[1, 2], [3, 5]]).scores.columns.name is None


def test_the_result_does_not_follow_the_callers_array():
    X = np.random.default_rng(6).normal(size=(9, 3))
    original, fit = X.copy(), ml.fit_pca(X)
    X[:] = 0
    assert_allclose(fit.reconstruct(3), original)


@pytest.mark.parametrize("kind", [np.asarray, scipy.sparse.csr_array])
@pytest.mark.parametrize(
    ("X", "options", "message"),
    [
        ([[1, 0.1], [2, 0.1], [4, 0.1]], {"scale": True}, "x2"),
        ([[1, 0], [2, 0], [4, 0]], {"scale": True}, "x2"),
        ([[0.1, 7]] * 3, {}, "every row is the same"),
        ([[1, 2]], {}, "1 row"),
        ([[1, 2], [3, 5]], {"n_components": 2}, "n_components"),
        ([[1, 2], [3, 5]], {"n_components": 0}, "n_components"),
        ([[1e200, 2], [3, 5]], {}, "to square"),
        ([[1, np.nan], [3, 5]], {}, "missing"),
    ],
)
def test_refusals_name_the_cause(kind, X, options, message):
    with pytest.raises(ml.InputError, match=message):
        ml.fit_pca(kind(np.array(X)), **options)


@pytest.mark.parametrize("scale", [False, True])
@pytest.mark.parametrize("shift", [0, 3, 1e6])
def test_a_long_table_agrees_with_the_svd_near_zero_and_far_from_it(shift, scale):
    rng = np.random.default_rng(0)
    X = (rng.normal(size=(3000, 4)) + rng.normal(size=(3000, 1)) + shift) * [1, 2, 5, 20]
    A = (X - X.mean(axis=0)) / (X.std(axis=0, ddof=1) if scale else 1)
    expected = np.linalg.svd(A, compute_uv=False) ** 2 / 2999
    assert_allclose(ml.fit_pca(X, scale=scale).variance, expected, rtol=1e-10)
