"""The loaders, against published figures and other packages' copies."""

import hashlib
import lzma

import numpy as np
import pandas as pd
import pytest
import sklearn.datasets

from mlcourse import datasets
from mlcourse._inputs import design_table, numeric_table
from mlcourse.datasets.bundled import DATA


def test_every_file_has_its_credit():
    credits = (DATA / "README.md").read_text(encoding="utf-8")
    files = [path for path in DATA.iterdir() if path.is_file() and path.name != "README.md"]
    assert [path.name for path in files if f"`{path.name}`" not in credits] == []
    assert 4e6 < sum(path.stat().st_size for path in files) < 5.5e6  # the wheel stays under 6 MB


def test_the_correction_changes_only_maryland():
    published, corrected = datasets.load_usarrests(), datasets.load_usarrests(corrected=True)
    assert published.mean().round(2).tolist() == [7.79, 170.76, 65.54, 21.23]
    changes = (corrected - published).stack()
    assert changes[changes != 0].round(6).to_dict() == {("Maryland", "UrbanPop"): 9.6}


def test_bdims_names_the_sexes_the_right_way_round():
    bodies = datasets.load_bdims()
    assert bodies.shape == (507, 25)
    assert list(bodies["sex"].cat.categories) == ["male", "female"]
    assert bodies.groupby("sex", observed=True)["height"].mean().round().tolist() == [178, 165]


def test_housing_has_a_row_for_each_resident():
    residents = datasets.load_housing()
    counts = pd.read_csv(DATA / "housing.csv").set_index(["Sat", "Infl", "Type", "Cont"])["Freq"]
    assert residents.value_counts().to_dict() == counts.to_dict()
    assert residents["Sat"].cat.ordered


def test_wine_is_scikit_learns():
    wine, theirs = datasets.load_wine(), sklearn.datasets.load_wine()
    np.testing.assert_array_equal(wine.drop(columns="cultivar"), theirs.data)
    np.testing.assert_array_equal(wine["cultivar"].cat.codes, theirs.target)


def test_the_bank_table_is_the_published_file_with_its_faults():
    published = "d1513ec63b385506f7cfce9f2c5caa9fe99e7ba4e8c3fa264b3aaf0f849ed32d"
    text = lzma.decompress((DATA / "bank_marketing.csv.xz").read_bytes())
    assert hashlib.sha256(text).hexdigest() == published
    calls = datasets.load_bank()
    assert calls.notna().all(axis=None)
    assert ((calls["job"] == "unknown").sum(), calls["pdays"].min()) == (288, -1)


def test_the_invoices_keep_their_cancellations_and_gaps():
    invoices = datasets.load_retail()
    assert invoices["invoice"].str.startswith("C").sum() == 3836
    assert invoices["customer"].isna().sum() == 3710
    assert invoices["lines"].sum() == 541_909
    assert invoices["date"].min() == pd.Timestamp("2010-12-01 08:26")


def test_the_photograph_keeps_its_exact_colours():
    from PIL import Image

    with Image.open(DATA / "coffee.png") as image:
        np.testing.assert_array_equal(datasets.load_coffee(), np.asarray(image), strict=True)


def test_word_counts_do_not_wrap_round():
    counts, words = datasets.load_nyt_topics()
    assert words.is_unique and len(words) == counts.shape[1]
    assert (counts.sum(axis=0) == 0).sum() == 10
    assert (-counts).max() == 0


@pytest.mark.parametrize("name", ["usarrests", "bdims", "orings", "housing", "default", "wine"])
def test_the_input_check_raises_no_false_alarm(name):
    table = getattr(datasets, f"load_{name}")()
    assert len(design_table(table)[0].values) == len(table)


def test_wide_tables_pass_the_input_check():
    counts, words = datasets.load_nyt_topics()
    assert numeric_table(pd.DataFrame(counts[:50].toarray(), columns=words)).columns.equals(words)
    expression, cancer = datasets.load_nci60()
    assert numeric_table(expression).index.equals(cancer.index)
