"""A table saved as people save it, then read with a plain `pd.read_csv`.

Each is refused, and the argument that the message offers gives back the clean table.
"""

import re
from io import StringIO

import numpy as np
import pandas as pd
import pytest

import mlcourse as ml
from mlcourse._inputs import design_table, numeric_table

CLEAN = pd.DataFrame(
    {
        "price": [1200.5, 980.25, 15300.75, -2250.5, 1010.0, 1234567.5],
        "weight": [1.5, 2.25, 0.75, 3.5, 2.75, 1.25],
        "rooms": [3, 2, 5, 4, 2, 3],
    }
)
TEXT = CLEAN.to_csv(index=False, lineterminator="\n")


def written(form):
    return CLEAN.assign(price=CLEAN["price"].map(form)).to_csv(index=False)


def european(x):
    return f"{x:,.2f}".translate(str.maketrans(",.", ".,"))


MENDED_BY_THE_MESSAGE = {
    "semicolons": CLEAN.to_csv(index=False, sep=";"),
    "semicolons, decimal commas": CLEAN.to_csv(index=False, sep=";", decimal=","),
    "tabs": CLEAN.to_csv(index=False, sep="\t"),
    "tabs, decimal commas": CLEAN.to_csv(index=False, sep="\t", decimal=","),
    "bars": CLEAN.to_csv(index=False, sep="|"),
    "quoted decimal commas": CLEAN.to_csv(index=False, decimal=","),
    "title": "Flats sold\n" + TEXT,
    "title with empty cells": "Flats sold,,\n" + TEXT,
    "title with a comma": "Flats sold, 2024\n" + TEXT,
    "empty first row": ",,\n" + TEXT,
    "no header": CLEAN.to_csv(index=False, header=False),
    "row numbers": CLEAN.to_csv(),
    "row numbers after a filter": CLEAN.set_axis([9, 2, 14, 3, 3, 40]).to_csv(),
    "names": CLEAN.set_axis(list("uvwxyz")).to_csv(index_label="owner"),
    "dates": CLEAN.set_axis(pd.date_range("2024", periods=6)).to_csv(index_label="sold"),
    "thousands": written("{:,}".format),
    "thousands with spaces": written(lambda x: f"{x:,}".replace(",", " ")),
    "thousands with narrow spaces": written(lambda x: f"{x:,}".replace(",", "\u202f")),
    "thousands with apostrophes": written(lambda x: f"{x:,}".replace(",", "'")),
    "dollars": written("${:,.2f}".format),
    "euros": written(lambda x: european(x) + " €"),
    "per cent": written("{}%".format),
    "units": written("{} m2".format),
    "a Unicode minus": written(lambda x: str(x).replace("-", "−")),
}


@pytest.mark.parametrize("check", [numeric_table, design_table])
@pytest.mark.parametrize("form", MENDED_BY_THE_MESSAGE)
def test_the_message_offers_an_argument_that_works(form, check):
    text = MENDED_BY_THE_MESSAGE[form]
    with pytest.raises(ml.InputError) as caught:
        check(pd.read_csv(StringIO(text)))
    offer = re.search(r"pd\.read_csv\(\.\.\., (.*?)\)(\. |\.$|, or)", str(caught.value))
    mended = eval(f"pd.read_csv(file, {offer[1]})", {"pd": pd, "file": StringIO(text)})
    np.testing.assert_array_equal(numeric_table(mended).values, CLEAN)


@pytest.mark.parametrize(
    ("text", "says"),
    [
        (TEXT + ",,\n,,\n", "2 wholly empty rows"),
        (TEXT.replace("\n", ",\n"), "'Unnamed: 3' has no values"),
        (TEXT.replace("\n", ",\n").replace(",\n", "\n", 1), "index_col=False"),
        (TEXT + TEXT, "also the text 'price'"),
        (TEXT.replace("\n", "\nGBP,kg,count\n", 1), r"skiprows=\[1\]"),
        (TEXT + "Source: the land registry\n", "skipfooter"),
        (TEXT.replace("2.25", "?"), r"'weight'.*na_values=\['\?'\]"),
        (TEXT.replace("2.25", " "), r"'weight'.*na_values=\[' '\]"),
        (TEXT.replace("2.25", "#DIV/0!"), "'weight'.*'#DIV/0!'"),
        (TEXT.replace("2.25", "not weighed"), "'weight'.*'not weighed'"),
        (TEXT.replace("2.25", "<0.5"), "'weight'.*'<0.5'.*rewrite it as a number"),
        (TEXT.replace("2.25", "2250 g"), "'weight'.*one unit"),
        (TEXT.replace("980.25", "(980.25)"), "'price'.*rewrite it as a number"),
        (TEXT.replace("2.25", "2 5"), "'weight'.*plain numbers"),
        ("5.1,3.5,1.4,0.2\n4.9,3.0,1.4,0.2\n4.7,3.2,1.3,0.2\n5.4,3.9,1.7,0.4\n", "header=None"),
        ("0.5,0.5,a\n0.2,0.7,b\n0.9,0.1,a\n0.3,0.2,b\n", "header=None"),
        (",1.5,2.5\n1,1.2,2.7\n3,1.9,2.1\n", "header=None"),
    ],
)
def test_other_traces_are_named(text, says):
    with pytest.raises(ml.InputError, match=says):
        design_table(pd.read_csv(StringIO(text)))


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + TEXT.replace("\n", "\r\n"),
        "\n\n" + TEXT.replace("\n", "\n\n"),
        TEXT.replace(",", ", "),
        CLEAN.to_csv(index=False, quoting=1),
        CLEAN.to_csv(index_label=False),  # as R's write.table does
    ],
)
def test_harmless_habits_give_the_clean_table(text):
    np.testing.assert_array_equal(numeric_table(pd.read_csv(StringIO(text))).values, CLEAN)
