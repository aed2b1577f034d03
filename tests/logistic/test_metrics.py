"""The metrics agree with scikit-learn, and the plots draw them."""

import pickle

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from sklearn import metrics
from sklearn.calibration import calibration_curve
from statsmodels.stats.proportion import proportion_confint

import mlcourse as ml


@pytest.fixture(params=[0, 1, 8], ids="{} decimals".format)
def scored(request):
    rng = np.random.default_rng(0)
    pi = rng.random(500)
    return (rng.random(500) < pi).astype(int), pi.round(request.param)


def test_roc_with_and_without_ties(scored):
    curve = ml.roc_curve(*scored)
    expected = np.array(metrics.roc_curve(*scored, drop_intermediate=False))
    found = np.array([curve.false_positive_rate, curve.true_positive_rate, curve.thresholds])
    assert found == pytest.approx(expected)
    assert curve.auc == pytest.approx(metrics.roc_auc_score(*scored))
    assert ml.roc_curve(*scored, positive=0).auc == pytest.approx(1 - curve.auc)


def test_calibration(scored):
    result = ml.calibration(*scored, bins=4)
    table = result.table
    expected = np.array(calibration_curve(*scored, n_bins=4))
    assert pytest.approx(expected) == table[["observed", "predicted"]].values.T
    interval = np.array(proportion_confint(table.observed * table.n, table.n, method="wilson"))
    assert pytest.approx(interval) == table[["lower", "upper"]].values.T
    assert result.brier == pytest.approx(metrics.brier_score_loss(*scored))


def test_confusion_matrix(scored):
    y, predicted = scored[0], scored[1] > 0.3
    result = ml.confusion_matrix(y, predicted)
    assert (result.counts.values == metrics.confusion_matrix(y, predicted)).all()
    assert result.accuracy == metrics.accuracy_score(y, predicted)
    assert result.precision == metrics.precision_score(y, predicted)
    assert result.sensitivity == metrics.recall_score(y, predicted)
    assert result.specificity == ml.confusion_matrix(y, predicted, positive=0).sensitivity


def test_a_class_that_one_side_lacks():
    never = ml.confusion_matrix(["No", "Yes"], ["No", "No"])
    assert never.counts.values.tolist() == [[1, 0], [1, 0]]
    assert np.isnan(never.precision)
    assert ml.confusion_matrix(["Yes", "Yes"], ["No", "Yes"]).sensitivity == 0.5


def test_metrics_follow_the_class_that_a_fit_models():
    x, y = range(8), list("aababccb")
    fit = ml.fit_logistic(x, y, positive="a")
    assert ml.confusion_matrix(y, fit.predict(x)).counts.values.tolist() == [[4, 1], [1, 2]]
    assert ml.roc_curve(y, fit.predict_proba(x)).auc == pytest.approx(14 / 15)


@pytest.mark.parametrize("kind", [None, "category"])
@pytest.mark.parametrize(
    "classes", [("default", "paid"), ("paid", "default"), (0, 1), (False, True)]
)
def test_metrics_follow_a_fit_of_either_of_two_classes(classes, kind):
    positive, is_positive = classes[0], np.array([1, 0, 1, 1, 0, 0, 0, 1, 0, 0]) == 1
    x, y = pd.Series(range(10)), pd.Series(np.where(is_positive, *classes), dtype=kind)
    x.index = y.index = x.index + 100
    fit = ml.fit_logistic(x, y, positive=positive)
    predicted, pi = pickle.loads(pickle.dumps([fit.predict(x)[::-1], fit.predict_proba(x)]))
    confusion = ml.confusion_matrix(y, predicted)
    assert confusion.sensitivity == metrics.recall_score(is_positive, pi >= 0.5)
    assert f"positive class is {positive}" in repr(confusion)
    assert (
        ml.confusion_matrix(y, predicted, positive=classes[1]).sensitivity == confusion.specificity
    )
    assert ml.roc_curve(y, pi).auc == pytest.approx(metrics.roc_auc_score(is_positive, pi))
    assert f"positive class is {positive}" in repr(ml.calibration(y, pi))
    assert ml.calibration(y, pi).brier == pytest.approx(np.mean((is_positive - pi) ** 2))


@pytest.mark.parametrize(
    "kind", [object, str, "string", "category", pd.CategoricalDtype(["a", "b", "unused"], True)]
)
def test_predictions_stored_in_a_table_are_plain_values(kind):
    x = np.random.default_rng(0).normal(size=(2, 80))
    table = pd.DataFrame({"x": x[0], "y": np.where(2 * x[0] + x[1] > 1, "a", "b")})
    table = table.astype({"y": kind})
    fit = ml.fit_logistic(table["x"], table["y"], positive="a")
    table = table.assign(predicted=fit.predict(table["x"]), pi=fit.predict_proba(table["x"]))
    table = pickle.loads(pickle.dumps(table)).sort_values("x").iloc[5:]
    assert {type(label) for label in [*fit.classes, fit.positive, *table["predicted"]]} == {str}
    assert "positive class is b" in repr(ml.confusion_matrix(table["y"], table["predicted"]))
    confusion = ml.confusion_matrix(table["y"], table["predicted"], positive="a")
    assert confusion.sensitivity == metrics.recall_score(table["y"] == "a", table["pi"] >= 0.5)
    assert confusion.accuracy == (table["y"] == table["predicted"]).mean()
    assert table["predicted"].map({"a": 1, "b": 0}).sum() == confusion.counts["a"].sum()
    for metric in (ml.roc_curve, ml.calibration):
        with pytest.raises(ml.InputError, match="pass positive='a'"):
            metric(table["y"], table["pi"])
    assert ml.roc_curve(table["y"], table["pi"], positive="b").auc < 0.5
    for score in (table["x"], np.random.default_rng(0).random(75)):  # a measurement, and noise
        assert ml.roc_curve(table["y"], score).positive == "b"


def test_stored_probabilities_of_the_code_1_are_not_taken_for_the_code_2():
    x = np.random.default_rng(0).normal(size=(2, 80))
    y = np.where(2 * x[0] + x[1] > 1, 1, 2)
    pi = ml.fit_logistic(x[0], y, positive=1).predict_proba(x[0]).to_numpy()
    with pytest.raises(ml.InputError, match="pass positive=1"):
        ml.roc_curve(y, pi)
    assert ml.roc_curve(y, 1 - pi).auc == pytest.approx(metrics.roc_auc_score(y, 1 - pi))
    assert ml.roc_curve(y == 2, pi).auc == pytest.approx(metrics.roc_auc_score(y == 2, pi))


def test_a_model_that_is_merely_poor_is_not_refused_as_backwards():
    curve = ml.roc_curve(list("aabababb"), [0.9, 0.8, 0.7, 0.6, 0.5, 0.4, 0.3, 0.2])
    assert (curve.positive, curve.auc) == ("b", 3 / 16)


def test_a_column_of_scores_is_for_the_class_that_it_is_named_after():
    x, y = range(9), list("aabacbcbc")
    pi = ml.fit_multinomial(x, y).predict_proba(x)
    for name in "abc":
        assert ml.roc_curve(y, pi[name]).positive == name


def test_a_class_that_is_no_word_is_named_with_its_column():
    fit = ml.fit_logistic(range(4), pd.Series([False, True] * 2, name="damaged"))
    assert fit.odds_ratios().columns.name == "odds of damaged = True"
    assert "log odds of damaged = True" in repr(fit)


def test_rows_are_matched_by_label():
    y = pd.Series([0, 0, 1, 1], list("abcd"))
    assert ml.confusion_matrix(y, y[::-1]).accuracy == 1
    assert ml.roc_curve(y, y[::-1]).auc == 1


@pytest.mark.parametrize(
    ("metric", "y", "other", "message"),
    [
        (ml.confusion_matrix, [0, 1], [0.2, 1.0], "predicted"),
        (ml.confusion_matrix, ["No", "Yes"], [0, 1], "same labels"),
        (ml.roc_curve, [1, 1], [0.2, 0.7], "one class"),
        (ml.roc_curve, [0, 1], [[0.2, 0.8], [0.7, 0.3]], "several columns"),
        (ml.roc_curve, [0, 1], pd.Series([0.2, 0.7], name=0), "positive"),
        (ml.calibration, [0, 1], [20, 70], "from 0 to 1"),
    ],
)
def test_refusals(metric, y, other, message):
    with pytest.raises(ml.InputError, match=message):
        metric(y, other)


def test_plots_draw_the_results_and_keep_labels_as_text():
    y, pi = ["$a^$", "$a^$", "$x^$", "$x^$"], [0.1, 0.6, 0.4, 0.9]
    figure = Figure()
    left, middle, right = figure.subplots(1, 3)
    ml.plots.confusion_matrix(ml.confusion_matrix(y, [y[0], *y[:0:-1]]), left)
    assert [text.get_text()[0] for text in left.texts] == list("1111")
    ml.plots.roc(ml.roc_curve(y, pi), middle, label="$y^$")
    assert middle.lines[-1].get_ydata().tolist() == [0, 0.5, 0.5, 1, 1]
    ml.plots.calibration(ml.calibration(y, pi, bins=2), right)
    assert right.lines[-1].get_xydata().tolist() == [[0.25, 0.5], [0.75, 0.5]]
    figure.draw_without_rendering()
    with pytest.raises(ml.InputError, match="roc_curve"):
        ml.plots.roc(pi)
