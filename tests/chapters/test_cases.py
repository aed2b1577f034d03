"""The templates of Your own data, carried to other tables as a reader would carry them."""

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_iris

import mlcourse as ml
from scripts.contents import ROOT
from tests.book.notebooks import cells

CODE = cells(ROOT / "book/own-data.ipynb", "code")
NO_COLUMNS = {"CATEGORIES": [], "STRAIGHT": [], "SKEWED": [], "CURVED": [], "TIME": None}


def carry(template, **settings):
    """Run a template's cells in an empty notebook, with other settings, and return its names."""
    for cell in CODE:
        name = "".join(cell.metadata.get("tags", []))
        if name.startswith(f"name:{template}-") and not name.endswith("settings"):
            exec(cell.source, settings)
    return settings


def predict(table, outcome, positive, **settings):
    settings = NO_COLUMNS | settings
    return carry("predict", TABLE=table, OUTCOME=outcome, POSITIVE=positive, **settings)


def segment(table, logged, plain, check, k=3):
    columns = {"LOGGED": logged, "PLAIN": plain, "RULE": (logged + plain)[0], "CHECK": check}
    return carry("segment", TABLE=table, K_VALUES=[k], **columns)


def test_on_the_card_holders_the_balance_alone_will_do():
    columns = {"CATEGORIES": ["student"], "STRAIGHT": ["balance", "income"]}
    names = predict(ml.datasets.load_default(), "default", "Yes", BASELINE=["balance"], **columns)
    middle = names["draws"].median()
    assert middle["baseline"] == pytest.approx(0.95, abs=0.015)
    assert abs(middle["gain"]) < 0.01


@pytest.fixture
def loans():
    """Shuffled dates, gaps in every column, and a risk that only a curve can follow."""
    rng = np.random.default_rng(0)
    age = rng.uniform(20, 80, 1500)
    table = pd.DataFrame(
        {
            "day": pd.Timestamp("2020") + pd.to_timedelta(rng.permutation(1500), "D"),
            "age": age,
            "debt": rng.lognormal(7, 2, 1500) - 500,
            "region": rng.choice(["north", "south"], 1500),
            "branch": rng.integers(1, 5, 1500),
            "late": (rng.random(1500) < ml.sigmoid(((age - 50) / 12) ** 2 - 2)).astype(int),
        }
    )
    return table.mask(rng.random(table.shape) < 0.03)


def test_a_table_with_gaps_and_dates_is_tested_on_its_future(loans):
    columns = {"CATEGORIES": ["region", "branch"], "SKEWED": ["debt"], "CURVED": ["age"]}
    names = predict(loans, "late", 1, BASELINE=["debt"], TIME="day", **columns)
    assert names["train"]["day"].max() < names["valid"]["day"].min()
    assert names["valid"]["day"].max() < names["test"]["day"].min()
    assert names["draws"]["gain"].quantile(0.025) > 0.2


def test_dates_as_text_and_a_stray_baseline_are_refused(loans):
    as_text = loans.assign(day=loans["day"].dt.strftime("%d/%m/%Y"))
    with pytest.raises(ValueError, match="day would be sorted as text"):
        predict(as_text, "late", 1, CURVED=["age"], BASELINE=["age"], TIME="day")
    with pytest.raises(ValueError, match="BASELINE"):
        predict(loans, "late", 1, CURVED=["age"], BASELINE=["age", "debt"])


def test_the_wines_beat_their_null_and_foretell_the_cultivar():
    wine = ml.datasets.load_wine()
    plain = wine.columns.drop(["cultivar", "proline"]).tolist()
    names = segment(wine, ["proline"], plain, "cultivar")
    result = names["results"]["k = 3"]
    assert result["silhouette"] > result["null"] + 0.05
    assert names["check"].groupby(names["labels"]).mean().max(axis="columns").min() > 0.85


def test_one_skewed_cloud_does_not_beat_its_null():
    normal = np.random.default_rng(0).multivariate_normal([0, 0], [[1, 0.6], [0.6, 1]], 600)
    table = pd.DataFrame(np.exp(normal / 2), columns=["a", "b"]).assign(c=normal[:, 0])
    names = segment(table, [], ["a", "b"], "c", k=2)
    result = names["results"]["k = 2"]
    assert result["null"] + 0.02 > result["silhouette"] > 0.45


def test_the_logarithm_of_zero_is_refused(loans):
    with pytest.raises(ValueError, match="debt is not always positive"):
        segment(loans, ["debt"], ["age"], "late")


def test_a_check_that_the_clustering_saw_is_refused(loans):
    with pytest.raises(ValueError, match="CHECK must not"):
        segment(loans, [], ["debt", "age"], "age")


def test_gaps_in_the_check_do_not_dilute_its_shares():
    iris = load_iris(as_frame=True).frame
    iris["kind"] = iris["target"].astype("category").mask(iris.index % 3 == 0)
    names = segment(iris, [], ["petal length (cm)", "petal width (cm)"], "kind")
    for labels in names["labels"], names["by_rule"]:
        assert names["foretold"](labels).iloc[0, 0] == "1.00 ± 0.00"  # the smallest are all setosa
