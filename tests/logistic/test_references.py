"""The fits agree with R, statsmodels, scikit-learn and the figures that the book quotes."""

import numpy as np
import pytest
import statsmodels.api as sm
from scipy.stats import chi2
from sklearn.datasets import load_breast_cancer
from sklearn.linear_model import LogisticRegression
from statsmodels.miscmodels.ordinal_model import OrderedModel

import mlcourse as ml
from mlcourse.core import logistic, ordinal
from mlcourse.logistic._rounding import mirrored
from mlcourse.logistic.likelihood import summed
from mlcourse.logistic.multinomial import CAREFUL, PLAIN
from tests.r_cases import assert_matches, each_case, load

BINARY = logistic.log_loss, logistic.log_loss_gradient, logistic.log_loss_hessian
ORDINAL = ordinal.ordinal_loss, ordinal.ordinal_gradient, ordinal.ordinal_hessian


def inputs(case):
    table = load(case)
    return table[case["columns"]], table[case["response"]]


def compare(case, **actual):
    for name, value in actual.items():
        assert_matches(value, case["expected"][name], case["tol"])


def random_problem(seed, classes, n=300, p=4):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(n, p)) @ rng.normal(size=(p, p)) + rng.normal(size=p)
    latent = X @ rng.normal(size=p) / p + rng.logistic(size=n)
    return X, np.digitize(latent, np.quantile(latent, np.arange(1, classes) / classes))


@each_case("glm_binomial")
def test_glm(case):
    X, y = inputs(case)
    fit = ml.fit_logistic(X, y, positive=case["params"]["positive"])
    table = fit.summary()
    compare(case, coef=fit.coef, se=fit.se, z=table["z"], p=table["p"], aic=fit.aic)
    compare(case, deviance=fit.deviance, null_deviance=fit.null_deviance)
    compare(case, fitted_head=fit.predict_proba(X.head()), loglik=-fit.steps[-1].value)


@each_case("multinom")
def test_multinom(case):
    X, y = inputs(case)
    fit = ml.fit_multinomial(X, y)
    assert fit.classes.tolist() == case["expected"]["classes"]
    compare(case, coef=fit.coef.T, se=fit.se.T, deviance=fit.deviance, aic=fit.aic)
    compare(case, fitted_head=fit.predict_proba(X.head()))


@each_case("polr")
def test_polr(case):
    X, y = inputs(case)
    fit = ml.fit_ordinal(X, y)
    compare(case, coef=fit.coef, se=fit.se, zeta=fit.thresholds, se_zeta=fit.threshold_se)
    compare(case, deviance=fit.deviance, aic=fit.aic, fitted_head=fit.predict_proba(X.head()))


@pytest.mark.parametrize(("seed", "n"), [(0, 40), (1, 300), (2, 5000), (3, 60_000)])
def test_binary_against_statsmodels(seed, n):
    X, y = random_problem(seed, 2, n)
    fit, peer = ml.fit_logistic(X, y), sm.Logit(y, sm.add_constant(X)).fit(disp=0)
    columns = [peer.params, peer.bse, peer.tvalues, peer.pvalues, peer.conf_int(0.1)]
    assert_matches(fit.summary(0.9), np.column_stack(columns), 1e-7)
    assert_matches(fit.odds_ratios(), np.exp(np.column_stack([peer.params, peer.conf_int()])), 1e-7)
    smaller = sm.Logit(y, sm.add_constant(X[:, 2:])).fit(disp=0)
    test = ml.likelihood_ratio_test(ml.fit_logistic(X[:, 2:], y), fit)
    statistic = 2 * (peer.llf - smaller.llf)
    assert (test.statistic, test.df) == pytest.approx((statistic, 2))
    assert test.p_value == pytest.approx(chi2.sf(statistic, 2))


@pytest.mark.parametrize("classes", [2, 3, 6])
def test_multinomial_against_statsmodels(classes):
    X, y = random_problem(classes, classes)
    fit, peer = ml.fit_multinomial(X, y), sm.MNLogit(y, sm.add_constant(X)).fit(disp=0)
    assert_matches(fit.coef, peer.params, 1e-8)
    assert_matches(fit.se, peer.bse, 1e-8)
    assert_matches(fit.summary()["p"], peer.pvalues.T.ravel(), 1e-8)
    assert_matches(fit.steps[-1].x, peer.params, 1e-8)
    assert fit.predict(X).tolist() == peer.predict().argmax(axis=1).tolist()


@pytest.mark.parametrize("classes", [2, 3, 6])
def test_ordinal_against_statsmodels(classes):
    X, y = random_problem(classes, classes)
    fit = ml.fit_ordinal(X, y)
    peer = OrderedModel(y, X, distr="logit").fit(method="bfgs", gtol=1e-8, disp=0)
    assert_matches(fit.coef, peer.params[:4], 1e-5)
    assert_matches(fit.se, peer.bse[:4], 1e-5)
    assert_matches(fit.predict_proba(X), peer.predict(), 1e-5)


@pytest.mark.parametrize("l2", [1e-3, 1, 100])
@pytest.mark.parametrize(("n", "p"), [(200, 4), (20, 50)])
def test_penalised_against_scikit_learn(l2, n, p):
    X, y = random_problem(0, 2, n, p)
    peer = LogisticRegression(C=1 / l2, solver="newton-cholesky", tol=1e-13).fit(X, y)
    expected = np.append(peer.intercept_, peer.coef_)
    assert_matches(ml.fit_logistic(X, y, l2=l2).coef, expected, 1e-6)
    assert_matches(ml.fit_multinomial(X, y, l2=l2).coef[1], expected, 1e-6)
    ordinal = ml.fit_ordinal(X, y, l2=l2)
    assert_matches(np.append(-ordinal.thresholds, ordinal.coef), expected, 1e-6)


@pytest.mark.parametrize("classes", [3, 7])
@pytest.mark.parametrize("l2", [0.01, 1, 100])
def test_a_penalised_multinomial_is_scikit_learns_whatever_the_baseline(classes, l2):
    X, y = random_problem(0, classes)
    peer = LogisticRegression(C=1 / l2, solver="newton-cholesky", tol=1e-13).fit(X, y)
    for shift in range(3):
        found = ml.fit_multinomial(X, (y + shift) % classes, l2=l2).predict_proba(X)
        assert_matches(np.roll(found, -shift, axis=1), peer.predict_proba(X), 1e-7)


@pytest.mark.parametrize(
    ("fit", "classes"), [(ml.fit_logistic, 2), (ml.fit_multinomial, 3), (ml.fit_ordinal, 3)]
)
def test_scale_is_a_fit_to_standardised_columns_in_the_callers_units(fit, classes):
    X, y = random_problem(0, classes)
    X = X * [1e-6, 1, 50, 1e6] + 3
    train, test = X[:200], X[200:]
    scaled, by_hand = (
        fit(train, y[:200], l2=20, scale=True),
        fit(ml.standardize(train), y[:200], l2=20),
    )
    expected = by_hand.predict_proba(ml.standardize(test, like=train))
    assert_matches(scaled.predict_proba(test), expected, 1e-8)
    assert_matches(scaled.coef[-4:].T * train.std(axis=0, ddof=1), by_hand.coef[-4:].T, 1e-7)
    with pytest.raises(ml.InputError, match="'x5' has the same value"):
        fit(np.column_stack([X, np.full(300, 0.1)]), y, l2=1, scale=True)


def test_a_scaled_fit_predicts_raw_test_rows():
    X, y = load_breast_cancer(return_X_y=True)
    fit = ml.fit_logistic(X[::2], y[::2], l2=1, scale=True)
    assert ml.confusion_matrix(y[1::2], fit.predict(X[1::2])).accuracy > 0.95


def test_the_guards_against_rounding_equal_the_plain_formulas():
    X, y = random_problem(0, 4)
    beta = np.linspace(-1, 1, 12)
    for plain, careful in zip(PLAIN, CAREFUL, strict=True):
        assert_matches(careful(beta, X, y), plain(beta, X, y), 1e-10)
    for plain in BINARY:
        assert_matches(mirrored(plain)(beta[:4], X, y % 2), plain(beta[:4], X, y % 2), 1e-10)


@pytest.mark.parametrize(
    ("model", "classes", "size"),
    [(BINARY, 2, 4), (PLAIN, 4, 12), (CAREFUL, 4, 12), (ORDINAL, 4, 7)],
)
def test_derivatives_agree_with_finite_differences(model, classes, size):
    X, y = random_problem(0, classes)
    f = summed(model, X, y, np.eye(size))
    x, nudges = np.linspace(-1, 1, size), 1e-5 * np.eye(size)
    for function, derivative in [(f.value, f.gradient), (f.gradient, f.hessian)]:
        differences = [(function(x + h) - function(x - h)) / 2e-5 for h in nudges]
        assert_matches(derivative(x), differences, 1e-6)
    halves = [f.batch_gradient(x, rows) for rows in np.split(np.arange(300), [100])]
    assert_matches(sum(halves), f.gradient(x), 1e-10)


@pytest.mark.parametrize(
    ("name", "x", "y", "intercept", "slope"),
    [
        ("bdims", "height", "sex", 46.763, -0.2729),
        ("orings", "temperature", "damaged", 15.043, -0.2322),
        ("default", "balance", "default", -10.651, 0.005499),
    ],
)
def test_the_books_fits(name, x, y, intercept, slope):
    data = getattr(ml.datasets, f"load_{name}")()
    coef = ml.fit_logistic(data[x], data[y]).coef
    assert (round(coef["Intercept"], 3), float(f"{coef[x]:.4g}")) == (intercept, slope)


def test_the_student_effect_changes_sign():
    data = ml.datasets.load_default()
    alone, adjusted = (
        ml.fit_logistic(data[columns], data["default"]).coef["student[Yes]"]
        for columns in (["student"], ["student", "balance"])
    )
    assert alone > 0 > adjusted


def test_penguins():
    data = ml.datasets.load_penguins().dropna(subset="bill_length_mm")
    X, y = data[["bill_length_mm", "flipper_length_mm"]], data["species"]
    peer = sm.MNLogit(y.cat.codes, sm.add_constant(X)).fit(disp=0)
    assert_matches(ml.fit_multinomial(X, y).coef, peer.params, 1e-7)
    with pytest.raises(ml.SeparationError):
        ml.fit_multinomial(data.filter(regex="_mm|_g"), y)
