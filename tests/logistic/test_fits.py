"""Hard inputs and laws, for all three models."""

import pickle

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import brentq

import mlcourse as ml
from mlcourse.logistic.likelihood import is_separated

FITS = [ml.fit_logistic, ml.fit_multinomial, ml.fit_ordinal]
each_fit = pytest.mark.parametrize("fit", FITS)
seeded = settings(derandomize=True, deadline=None, max_examples=25)


def problem(fit, seed=0, n=120):
    rng = np.random.default_rng(seed)
    X = pd.DataFrame(rng.integers(-40, 40, size=(n, 3)) / 16, columns=list("abc"))
    return X, classes_of(fit, X["a"] - X["b"] / 2 + 2 * rng.logistic(size=n))


def classes_of(fit, latent):
    return pd.Series(np.digitize(latent, [0] if fit is ml.fit_logistic else [-1, 1]))


def probabilities(fit, X, y, **options):
    return fit(X, y, **options).predict_proba(X).to_numpy()


@each_fit
@pytest.mark.parametrize(("x", "y"), [([0, 1, 2, 3], [0, 0, 1, 1]), ([0, 0, 1, 1], [0, 1, 1, 1])])
@pytest.mark.parametrize(("shift", "unit"), [(0, 1), (1e9, 1), (0, 1e-9)])
def test_the_smallest_separations(fit, x, y, shift, unit):
    dose = pd.Series(x, name="dose") * unit + shift
    with pytest.raises(ml.SeparationError, match=r"'dose'.*l2"):
        fit(dose, y)
    assert fit(dose, y, l2=1).converged
    assert fit(1e6 * pd.Series(x), y, l2=1).converged


@each_fit
@pytest.mark.parametrize("unit", [1e6, 1e9, 1e15])
def test_a_penalty_below_rounding_still_fits(fit, unit):
    assert fit(unit * np.arange(4), [0, 0, 1, 1], l2=1).converged
    # Here the intercept is all but 0, and t = unit × slope solves 2 unit² σ(−t) = t.
    t = brentq(lambda t: 2 * unit**2 / (1 + np.exp(t)) - t, 1, 100)
    result = fit([0, 0, unit, unit], [0, 1, 1, 1], l2=1)
    assert result.converged
    assert np.ravel(result.coef)[-1] * unit == pytest.approx(t, rel=1e-5)


@each_fit
def test_where_huge_values_separate_in_part_the_tied_rows_fit_the_other_columns(fit):
    X, y = problem(ml.fit_logistic)
    level = np.arange(len(X)) % 5
    y = y.where(level == 1, (level > 1).astype(int))
    result = fit(X.assign(money=1e9 * level), y, l2=1)
    tied = fit(X[level == 1], y[level == 1], l2=1)
    assert result.converged
    assert result.coef.loc[X.columns].values == pytest.approx(tied.coef.loc[X.columns].values)


def test_a_threshold_in_a_wide_gap_settles_halfway():
    x, y = [0, 1, 2, 3, 150], [0, 1, 0, 1, 2]
    result = ml.fit_ordinal(x, y)
    eta = result.coef.item() * np.array(x)
    assert result.converged
    low, high = result.thresholds
    # Each middle row costs (exp(η) + exp(low)) exp(−high), and the last exp(high − η).
    halfway = (np.log(np.sum(np.exp(eta[[1, 3]]) + np.exp(low))) + eta[4]) / 2
    assert high == pytest.approx(halfway, abs=1e-3)


@each_fit
def test_a_minimum_lost_in_rounding_is_reported(fit):
    X = 1e12 * np.array([[1, 2], [1, 2], [3, 0], [3, 0], [4, 1], [0, 1]])  # tied on x1 + x2 = 3
    with pytest.warns(ml.ConvergenceWarning, match="too flat.*raise l2"):
        assert not fit(X, [0, 1, 0, 1, 1, 0], l2=1).converged


@each_fit
@pytest.mark.parametrize("n", [120, 6000])
def test_separation_by_a_combination_names_only_its_columns(fit, n):
    X, _ = problem(fit, n=n)
    y = classes_of(fit, X["a"] + X["c"])
    with pytest.raises(ml.SeparationError, match="by 'a', 'c' together"):
        fit(X, y)
    assert fit(X, y, l2=1e-6).converged


@each_fit
@pytest.mark.parametrize("n", [120, 6000])
def test_separation_by_one_rare_category(fit, n):
    X, y = problem(fit, n=n)
    X["site"] = np.where(X.index % 2, "east", "north")
    X.loc[y.idxmax(), "site"] = "west"
    with pytest.raises(ml.SeparationError, match=r"by 'site\[west\]':"):
        fit(X, y)
    assert fit(X, y, l2=1).converged


@pytest.mark.parametrize("seed", range(4))
def test_many_columns_separate_noise(seed):
    rng = np.random.default_rng(seed)
    with pytest.raises(ml.SeparationError):
        ml.fit_logistic(rng.normal(size=(150, 110)), rng.integers(2, size=150))


@pytest.mark.parametrize("method", [ml.newton_steps, ml.sgd_steps, ml.bfgs_steps])
def test_separation_is_found_whatever_the_method(method):
    with pytest.raises(ml.SeparationError):
        ml.fit_logistic([0, 0, 1, 1], [0, 1, 1, 1], method=method)


def test_one_class_apart_separates_a_multinomial_but_not_an_ordinal_model():
    x, y = range(8), [0, 0, 1, 2, 1, 2, 1, 2]
    with pytest.raises(ml.SeparationError):
        ml.fit_multinomial(x, y)
    assert ml.fit_ordinal(x, y).converged


@each_fit
@pytest.mark.parametrize("overlap", [1e-2, 1e-5, 1e-8])
def test_the_slightest_overlap_still_fits(fit, overlap):
    assert fit([-2, -1, overlap, 0, 1, 2], [0, 0, 0, 1, 1, 1]).converged


@each_fit
@pytest.mark.parametrize("outlier", [1e3, 1e6, 1e9])
def test_an_outlier_on_the_right_side_changes_nothing(fit, outlier):
    result = fit([0, 1, 2, 3, outlier], [0, 1, 0, 1, 1])
    assert result.converged
    assert np.ravel(result.coef)[-1] == pytest.approx(0.9082, abs=1e-4)
    assert np.ravel(result.se) == pytest.approx(np.ravel(fit([0, 1, 2, 3], [0, 1, 0, 1]).se))


@settings(seeded, max_examples=150)
@given(st.lists(st.tuples(st.integers(0, 5), st.booleans()), min_size=2, max_size=9))
def test_one_column_separates_exactly_when_the_ranges_do_not_cross(rows):
    x, y = np.array([(0, True), (5, False), *rows][len(rows) % 3 :]).T
    if len(set(x)) == 1 or len(set(y)) == 1:
        with pytest.raises(ml.InputError):
            ml.fit_logistic(x, y)
    elif x[y == 0].max() <= x[y == 1].min() or x[y == 1].max() <= x[y == 0].min():
        with pytest.raises(ml.SeparationError):
            ml.fit_logistic(x, y)
        assert is_separated(x, y)
    else:
        assert not is_separated(x, y)
        assert ml.fit_logistic(x, y).converged


@each_fit
@pytest.mark.parametrize(
    ("column", "message"),
    [
        (lambda X: 2 * X["b"], "'d' is a linear function of 'b',? so"),
        (lambda X: X["a"] / 3 - X["c"] + 1e9, "'d' is a linear function of 'a', 'c', so"),
        (lambda X: 0.1, "constant in 'd'"),
        (lambda X: np.where(X["a"] > 0, 0.1 + 0.2, 0.3), "constant in 'd'"),
    ],
)
def test_dependent_columns_are_named_and_fit_with_a_penalty(fit, column, message):
    X, y = problem(fit)
    X = X.assign(d=column)
    with pytest.raises(ml.InputError, match=message):
        fit(X, y)
    assert fit(X, y, l2=1).converged
    assert fit(X, y, l2=1e-8).converged


@each_fit
def test_nearly_dependent_columns_keep_their_accuracy(fit):
    X, y = problem(fit)
    t = (6 * X["a"]).round().to_numpy()[:, None]
    raw, centred = ((t + shift) ** [1, 2, 3] for shift in (2000, 0))
    assert probabilities(fit, raw, y) == pytest.approx(probabilities(fit, centred, y), abs=1e-8)
    assert fit(raw, y).se.iloc[-1:].values == pytest.approx(fit(centred, y).se.iloc[-1:].values)


@each_fit
def test_more_columns_than_rows(fit):
    X, y = np.random.default_rng(0).normal(size=(12, 40)), problem(fit, n=12)[1]
    with pytest.raises(ml.InputError, match="l2"):
        fit(X, y)
    assert fit(X, y, l2=0.1).predict(X).tolist() == y.tolist()


@each_fit
def test_limits_and_bad_arguments(fit):
    X, y = problem(fit)
    with pytest.raises(ml.InputError, match="limit is 2,000"):
        fit(np.random.default_rng(0).normal(size=(120, 2000)), y, l2=1)
    with pytest.raises(ml.InputError, match="101 classes"):
        fit(X, np.arange(120) % 101)
    with pytest.raises(ml.InputError, match="one class"):
        fit(X, 0 * y)
    with pytest.raises(ml.InputError, match="l2"):
        fit(X, y, l2=-1)


@each_fit
@seeded
@given(
    seed=st.integers(0, 99),
    shift=st.sampled_from([0, 1e4, -1e9]),
    unit=st.sampled_from([1e-99, 1e-9, -1, 1e9, 1e99]),
)
def test_row_order_shift_and_units_change_no_probability(fit, seed, shift, unit):
    X, y = problem(fit, seed)
    moved = X.assign(a=X["a"] + shift, b=X["b"] * unit)
    order = np.random.default_rng(seed).permutation(len(X))
    before, after = fit(X, y), fit(moved.iloc[order], y.iloc[order])
    assert after.predict_proba(moved).values == pytest.approx(before.predict_proba(X).values)
    assert np.ravel(after.coef.loc["b"]) * unit == pytest.approx(np.ravel(before.coef.loc["b"]))
    assert np.ravel(after.se.loc["a"]) == pytest.approx(np.ravel(before.se.loc["a"]))


@each_fit
@pytest.mark.parametrize("rare", [0, 3, 20])
def test_the_start_from_a_sample_changes_no_estimate(fit, rare):
    """Copies of the rows leave the estimate alone. A sample misses or misjudges a rare term."""
    X, y = problem(fit, n=30_000)
    X = X.assign(rare=y.groupby(y).cumcount() < rare) if rare else X
    once, twice = fit(X, y), fit(pd.concat([X, X]).to_numpy(float), np.tile(y, 2))
    assert twice.coef.to_numpy() == pytest.approx(once.coef.to_numpy(), rel=1e-7)
    assert twice.se.to_numpy() * 2**0.5 == pytest.approx(once.se.to_numpy(), rel=1e-7)


@each_fit
def test_a_fit_with_nothing_to_find(fit):
    result = fit([0.1, 0.1, 0.7, 0.7, 0.3, 0.3], [0, 1, 0, 1, 0, 1])
    assert result.deviance == pytest.approx(result.null_deviance)


@each_fit
def test_a_fit_is_independent_of_its_data_and_can_be_saved(fit):
    X, y = problem(fit)
    data = X.to_numpy(copy=True)
    result = fit(data, y.to_numpy())
    before = result.predict(data)
    data[:] = 0
    assert pickle.loads(pickle.dumps(result)).predict(X.to_numpy()).equals(before)


@each_fit
def test_a_penalised_fit_offers_no_tests(fit):
    X, y = problem(fit)
    penalised = fit(X, y, l2=5)
    assert list(penalised.summary()) == ["estimate"]
    assert 0 < penalised.aic - penalised.deviance < fit(X, y).aic - fit(X, y).deviance
    with pytest.raises(ml.InputError, match="penalised"):
        ml.likelihood_ratio_test(fit(X[["a"]], y), penalised)


@each_fit
def test_the_likelihood_ratio_test_needs_nested_fits_to_the_same_data(fit):
    X, y = problem(fit)
    larger = fit(X[["a", "b"]], y)
    for smaller, message in [
        (fit(X[["c"]], y), "not nested.*'c'"),
        (fit(X[["a"]] ** 3, y), "not nested"),
        (fit(X[["a"]][1:], y[1:]), "different rows"),
        (fit(X[["a"]], problem(fit, 1)[1]), "different rows or outcomes"),
        (fit(X, y), "more terms"),
        (None, "same kind"),
    ]:
        with pytest.raises(ml.InputError, match=message):
            ml.likelihood_ratio_test(smaller, larger)
    smaller = fit((X["a"] + X["b"])[::-1], y[::-1])
    test = ml.likelihood_ratio_test(smaller, larger)
    assert test.statistic == pytest.approx(smaller.deviance - larger.deviance)


def test_steps_are_in_the_callers_units():
    X, y = problem(ml.fit_logistic)
    X = 10 * X + 100
    f = ml.logistic_objective(X, y, l2=3)
    for step in ml.fit_logistic(X, y, l2=3).steps:
        assert step.value == pytest.approx(f.value(step.x))


def test_a_fit_that_stops_early_warns():
    with pytest.warns(ml.ConvergenceWarning, match="limit of 2 steps"):
        assert not ml.fit_logistic(*problem(ml.fit_logistic), max_steps=2).converged


def test_the_positive_class_and_the_threshold():
    x, y = [0, 1, 2, 3], ["no", "yes", "no", "yes"]
    fit, flipped = ml.fit_logistic(x, y), ml.fit_logistic(x, y, positive="no")
    assert (fit.positive, flipped.classes.tolist()) == ("yes", ["yes", "no"])
    assert flipped.coef.values == pytest.approx(-fit.coef.values)
    assert fit.predict(x).tolist() == flipped.predict(x).tolist() == ["no", "no", "yes", "yes"]
    assert fit.predict(x, threshold=0.3).tolist() == ["no", "yes", "yes", "yes"]
    with pytest.raises(ml.InputError, match="'no', 'yes'"):
        ml.fit_logistic(x, y, positive="Yes")
    with pytest.raises(ml.InputError, match=r"'a', 'b', 'c'.*positive"):
        ml.fit_logistic(x, list("abca"))


def test_everything_printed_says_whose_odds_it_gives():
    x, y = range(9), ["case", "case", "control"] * 3
    for positive, says in (None, "odds of control"), ("case", "odds of case"):
        fit = ml.fit_logistic(x, y, positive=positive)
        for shown in fit, fit.summary(), fit.summary().round(2), fit.odds_ratios():
            assert says in repr(shown)
        assert says in fit.summary().to_html()
    y = pd.Categorical.from_codes([0, 1, 2] * 3, ["low", "mid", "high"], ordered=True)
    for fit, says in (ml.fit_multinomial, "baseline low"), (ml.fit_ordinal, "towards high"):
        assert says in repr(fit(x, y)) and says in repr(fit(x, y, l2=1).summary())


def test_sigmoid_and_logit():
    assert ml.sigmoid(np.array([-1000, 0, 1000])).tolist() == [0, 0.5, 1]
    assert ml.logit(1 / 6) == pytest.approx(np.log(1 / 5))
    eta = pd.Series([-30.0, 2.0], ["a", "b"])
    pd.testing.assert_series_equal(ml.logit(ml.sigmoid(eta)), eta)
    with pytest.raises(ml.InputError):
        ml.logit(50)
