"""Everyday calls that could give a wrong number in silence. Each is right, or is refused."""

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist
from sklearn.datasets import load_breast_cancer
from sklearn.preprocessing import StandardScaler

import mlcourse as ml
from tests.inputs.examples import assert_refused, assert_same, each
from tests.inputs.registry import METRICS

TUMOURS = load_breast_cancer(as_frame=True).frame
X, Y = TUMOURS.iloc[:, :2], TUMOURS["target"]
ACCURACY, AUC = pytest.approx(0.891, abs=1e-3), pytest.approx(0.952, abs=1e-3)


def test_a_shuffled_table_that_was_scaled_as_an_array():
    d = TUMOURS.sample(frac=1, random_state=0)
    Z = pd.DataFrame(StandardScaler().fit_transform(d[X.columns]))
    assert_refused(["y.to_numpy()", "sort_index()"], ml.fit_logistic, Z, d["target"])
    assert ml.fit_logistic(Z, d["target"].to_numpy()).coef.round(2).tolist()[1:] == [-3.72, -0.94]


def test_distances_between_shuffled_rows_under_numbered_columns():
    d = X[:9].sample(frac=1, random_state=0)
    D = pd.DataFrame(cdist(d, d), d.index)
    assert_refused(["precomputed"], ml.fit_hierarchical, D)
    for table in D, D.set_axis(d.index, axis=1).sort_index(axis=1):
        tree = ml.fit_hierarchical(table, metric="precomputed")
        assert_same(tree.heights, ml.fit_hierarchical(d).heights)


@pytest.mark.parametrize("codes", [(1, 2), (0, 2), (-1, 1), (1.0, 2.0), (2, 4), ("no", "yes")])
def test_true_is_not_the_class_1(codes):
    y = Y.map(dict(enumerate(codes)))
    fit = ml.fit_logistic(X, y)
    p = fit.predict_proba(X)
    for predicted in p > 0.5, (p > 0.5).tolist(), p > 0:
        assert_refused(["same labels"], ml.confusion_matrix, y, predicted)
    assert_refused(["same labels"], ml.confusion_matrix, y, (p > 0.5).astype(int))
    assert_refused(["same labels"], ml.confusion_matrix, y == codes[1], fit.predict(X))
    assert ml.confusion_matrix(y, fit.predict(X, 0.5)).accuracy == ACCURACY
    assert ml.confusion_matrix(y == codes[1], p > 0.5).accuracy == ACCURACY


@pytest.mark.parametrize("y", [Y, Y == 1, Y.astype(float)], ids=["int", "bool", "float"])
def test_true_is_1_where_the_classes_are_0_and_1(y):
    fit = ml.fit_logistic(X, y)
    p = fit.predict_proba(X)
    for actual in Y, Y == 1:
        assert ml.roc_curve(actual, p).auc == AUC
        for predicted in p > 0.5, (p > 0.5).astype(int), fit.predict(X):
            assert ml.confusion_matrix(actual, predicted).accuracy == ACCURACY


def test_a_few_rows_may_lack_one_of_three_classes():
    assert ml.confusion_matrix([0, 1, 2], [0, 1, 1]).accuracy == pytest.approx(2 / 3)
    assert ml.confusion_matrix([0, 1, 1], [0, 1, 2]).accuracy == pytest.approx(2 / 3)


@each("f", METRICS)
def test_scores_for_the_class_0_are_not_scores_for_false(f):
    p = ml.fit_logistic(X, Y, positive=0).predict_proba(X)
    assert_refused(["positive=True", "positive=False"], f, Y == 0, p)
    assert_refused(["positive=1", "positive=0"], f, (Y == 0).astype(int), p)
    assert_same(f(Y, p), f(Y == 0, p.to_numpy()))


def test_predictions_of_the_class_0_are_not_predictions_of_false():
    fit = ml.fit_logistic(X, Y, positive=0)
    p, predicted = fit.predict_proba(X), fit.predict(X)
    assert ml.roc_curve(Y == 0, p, positive=True).auc == AUC
    for pair in (Y == 0, predicted), (Y, p > 0.5), (Y, (p > 0.5).astype(int)), (Y, predicted == 0):
        assert_refused(["same labels"], ml.confusion_matrix, *pair)
    for pair in (Y, predicted), (Y == 0, p > 0.5), (Y == 0, predicted == 0):
        assert ml.confusion_matrix(*pair).sensitivity == np.mean(predicted[Y == 0] == 0)


@each("f", METRICS)
@pytest.mark.parametrize("y", [Y, Y.map({0: "no", 1: "yes"})], ids=["numbers", "text"])
def test_predicted_classes_are_no_scores(f, y):
    for fit in ml.fit_logistic(X, y), ml.fit_multinomial(X, y), ml.fit_ordinal(X, Y):
        assert_refused(["predict_proba"], f, y, fit.predict(X))


def test_a_yes_or_no_test_has_a_curve():
    small, p = X.iloc[:, 0] < 15, ml.fit_logistic(X, Y).predict_proba(X)
    for test in small, p > 0.5:
        rates = ml.confusion_matrix(Y, test)
        assert ml.roc_curve(Y, test).auc == pytest.approx(
            (rates.sensitivity + rates.specificity) / 2
        )


@pytest.mark.parametrize("fit", [ml.fit_logistic, ml.fit_multinomial, ml.fit_ordinal])
@pytest.mark.parametrize("towns", ["bcd", "b"])
@pytest.mark.parametrize("pure", ["a", "z"])
def test_a_category_of_one_class_is_named_wherever_it_sorts(fit, towns, pure):
    table = X.assign(town=np.resize(list(towns), len(X)), ward=np.resize(list("uv"), len(X)))
    table.loc[Y[Y == 1].index[:3], "town"] = pure
    with pytest.raises(ml.SeparationError, match=rf"by 'town\[{pure}\]':"):
        fit(table, Y)
