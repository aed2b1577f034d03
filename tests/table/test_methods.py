"""Each method's download against scikit-learn or statsmodels, and against the code on show."""

import io
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from course_site.table import CHAPTERS
from sklearn.cluster import DBSCAN, KMeans
from sklearn.datasets import load_iris
from sklearn.decomposition import PCA
from sklearn.metrics import adjusted_rand_score

import mlcourse as ml
from scripts.contents import ROOT
from tests.table.asking import ask, downloaded, executed, opened, run

PENGUINS = ml.datasets.load_penguins().drop(columns="year")
MEASURED = list(PENGUINS.select_dtypes("number"))
X = PENGUINS[MEASURED].dropna()
Z = (X - X.mean()) / X.std()
SEX = {"input": "body_mass_g", "outcome": "sex", "positive": "female"}
METHODS = {"PCA": {}, "k-means": {}, "DBSCAN": {}, "logistic regression": SEX}


@pytest.fixture
def saved(tmp_path, monkeypatch):
    """Save some text where the code on show will look for it, and open it."""
    monkeypatch.chdir(tmp_path)

    def save(text, separator=",", file="table.csv"):
        Path(file).write_text(text, encoding="utf-8")
        return opened(text, separator, file)

    return save


@pytest.fixture
def penguins(saved):
    return saved(PENGUINS.to_csv(index=False))


@pytest.mark.parametrize("standardise", [True, False])
def test_pca_agrees_with_scikit_learn(penguins, standardise):
    reply = run(penguins, "PCA", standardise=standardise, colour="sex")
    pca = PCA().fit(Z if standardise else X)
    scores = downloaded().filter(like="PC")
    assert np.allclose(scores.loc[X.index], pca.transform(Z if standardise else X))
    assert scores.drop(X.index).isna().all(axis=None)
    assert np.allclose(downloaded("loadings", index_col=0).loc[MEASURED], pca.components_.T)
    assert reply["tables"][0][1][1][1:] == [f"{s:.1%}" for s in pca.explained_variance_ratio_]
    assert "Left out for a gap: 2 rows (5, 273)" in reply["summary"]


def test_kmeans_agrees_with_scikit_learn_and_gives_centroids_in_grams(penguins):
    reply = run(penguins, "k-means")
    labels = downloaded()["cluster"].dropna()
    assert adjusted_rand_score(labels, KMeans(3, n_init=20, random_state=0).fit_predict(Z)) == 1
    grams = [float(row[-1].replace(",", "")) for row in reply["tables"][0][1][1:]]
    assert np.allclose(grams, X["body_mass_g"].groupby(labels).mean(), atol=0.1)


def test_dbscan_agrees_with_scikit_learn(penguins):
    settings = run(penguins, "DBSCAN")["settings"]
    labels = downloaded()["cluster"].dropna()
    theirs = DBSCAN(settings["eps"], min_samples=settings["minPoints"]).fit_predict(Z)
    assert adjusted_rand_score(labels, theirs) == 1
    assert labels.max() == 1  # the Gentoos, and the rest
    assert 0 < (labels < 0).mean() < 0.1


def test_logistic_regression_agrees_with_statsmodels(penguins):
    reply = run(penguins, "logistic regression", **SEX)
    rows = PENGUINS.dropna(subset=["sex", "body_mass_g"])
    fit = sm.Logit(rows["sex"] == "female", sm.add_constant(rows["body_mass_g"])).fit(disp=0)
    pd.testing.assert_series_equal(
        downloaded()["P(sex = female)"].dropna(),
        fit.fittedvalues.pipe(lambda e: ml.sigmoid(e)),
        check_names=False,
    )
    low, high = np.exp(fit.conf_int().iloc[1])
    ratio = np.exp(fit.params.iloc[1])
    assert reply["tables"][0][1][1] == ["1", f"{ratio:.5g}", f"{low:.5g} to {high:.5g}"]
    assert "positive class is sex = female" in reply["summary"]


def assert_code_gives_the_download(reply, **options):
    ours, theirs = downloaded(**options), executed(reply["code"])["table"]
    name = ours.columns[-1]
    assert len(ours[name].dropna()) > 2
    assert np.allclose(ours[name].dropna(), theirs[name].dropna(), atol=1e-7)


@pytest.mark.parametrize("method", METHODS)
def test_the_code_gives_the_download_from_an_untidy_file(saved, method):
    table = PENGUINS.rename(columns={"island": " species", "bill_depth_mm": "a\"b'\\\n{c}"})
    head, first, *rest = table.to_csv(sep=";", decimal=",", na_rep="?").split("\n0;")
    text = f'"Penguins;\n2007";;\n\n{head}\n\n;;;;;;;\n0;{first}{"".join(rest)};;;;;;;\n'
    reply = run(saved(text, ";", "it's.csv"), method, **METHODS[method])
    assert_code_gives_the_download(reply, sep=";", decimal=",")


@pytest.mark.parametrize("seed", range(12))
def test_the_kmeans_code_gives_the_download_though_rows_tie(saved, seed):
    rng = np.random.default_rng(seed)
    answers = pd.DataFrame(rng.integers(1, 6, (60, 1 + seed % 4))).add_prefix("q")
    reply = run(saved(answers.to_csv(index=False)), "k-means", k=2 + seed % 3, standardise=seed % 2)
    assert_code_gives_the_download(reply)


@pytest.mark.parametrize("eps", [0.01, 0.42, 0.53, 0.61, 9])
def test_the_dbscan_code_gives_the_download_at_any_radius(saved, eps):
    iris = saved(load_iris(as_frame=True).data.to_csv(index=False))
    assert_code_gives_the_download(run(iris, "DBSCAN", eps=eps, minPoints=6))


def test_a_minus_is_a_class_beside_a_plus_and_a_gap_among_numbers(saved):
    table = saved("dose,test\n1,-\n2,+\n-,+\n3,-\n4,+\n5,+\n")
    reply = run(table, "logistic regression", input="dose", outcome="test", positive="+")
    assert reply["leftOut"] == [4]
    assert_code_gives_the_download(reply)


SMALL = "a,b,twice,same,y,z\n1,5,2,7,no,x\n2,3,4,7,no,y\n2,9,4,7,yes,z\n8,4,16,7,yes,x\n"
FIT = {"input": "a", "outcome": "y", "positive": "yes"}


@pytest.mark.parametrize(
    ("method", "fields", "sentence"),
    [
        ("PCA", {"columns": []}, "Tick at least one"),
        ("PCA", {"columns": ["a"]}, "needs two columns"),
        ("PCA", {"columns": ["a", "twice"]}, "needs two columns"),
        ("PCA", {"columns": ["a", "same"]}, "'same' has the same value in every row"),
        ("k-means", {"k": 5}, "only 4 different rows"),
        ("k-means", {"k": 2.5}, "whole number from 1 to 56"),
        ("DBSCAN", {"eps": 0}, "above 0"),
        ("DBSCAN", {"minPoints": 5}, "from 1 to 4"),
        ("logistic regression", FIT, "'a' separates the two classes"),
        ("logistic regression", FIT | {"outcome": "z"}, "'z' has 'x', 'y', 'z'"),
        ("logistic regression", FIT | {"outcome": ""}, "Choose an outcome"),
    ],
)
def test_what_cannot_be_fitted_gets_a_sentence(method, fields, sentence):
    assert sentence in run(opened(SMALL), method, **fields)["error"]


@pytest.mark.parametrize(("method", "rows"), [("DBSCAN", 2_000), ("k-means", 20_000)])
def test_a_row_past_a_methods_limit_is_refused(method, rows):
    table = opened("x\n" + "".join(f"{i}.5\n" for i in range(rows + 1)))
    assert f"at most {rows:,} rows" in run(table, method)["error"]


def test_no_text_is_a_formula_in_a_download_and_numbers_stay_numbers():
    table = opened("=a,b,cluster\n-1,2,=1+1\n2,-3.5, @SUM(A1)\n4,1,-2+3\n+5,1,\t=1\n")
    run(table, "k-means", k=2)
    back = pd.read_csv(io.StringIO(ask("download")["csv"]))
    assert list(back) == ["'=a", "b", "cluster", "cluster_2"]
    assert back["cluster"].str.startswith("'").all()
    assert back["'=a"].tolist() == [-1, 2, 4, 5]
    run(table, "PCA")
    assert downloaded("loadings")["column"].tolist() == ["'=a", "b"]


@pytest.mark.parametrize("chapter", CHAPTERS)
def test_each_chapter_that_links_to_the_panel_has_a_summary_for_the_link(chapter):
    assert '"## Summary' in (ROOT / f"{chapter}.ipynb").read_text(encoding="utf-8")
