"""Your own data."""

from functools import cache

import numpy as np
import pandas as pd
from question_bank import (
    Choice,
    Variant,
    printed,
    question,
)

import mlcourse as ml

people = cache(ml.datasets.load_bdims)


@question(
    "A misread that raises no error",
    kind="output",
    minutes=3,
    section="the-fault-that-raised-no-error",
    aims=["Read a messy"],
)
def misread(rng: np.random.Generator) -> Variant:
    options = {
        "A code for “missing” has been read as a number.": (
            "That would put an impossible value at one end, again and again."
        ),
        "Some rows were recorded in another unit.": (
            "That would leave many values that are sensible once they are rescaled."
        ),
        "A row of totals has been read as a person.": (
            "That would make the largest value about half of the column's sum."
        ),
        "Nothing looks wrong.": (
            "Ask whether an adult could have the smallest and the largest of these heights."
        ),
    }
    which = rng.integers(4)
    heights = people()["height"].sample(int(rng.integers(40, 90)), random_state=rng).to_numpy()
    some = np.arange(len(heights)) < len(heights) // 3
    heights = [
        np.where(some, 999, heights),
        np.where(some, heights / 100, heights),
        np.append(heights, heights.sum()),
        heights,
    ][which]
    summary = pd.Series(heights).describe().round(1).drop("std")
    reasons = [
        (
            "The top quarter of the values are all exactly 999. Read the file again with "
            "`na_values=[999]`."
        ),
        "The bottom quarter lie below 2: those heights are in metres.",
        (
            "The largest value is half of the count times the mean, so it is the sum of all the "
            "others. Drop the last row."
        ),
        "Every value is a possible height, and the mean is close to the median.",
    ]
    return Variant(
        "A file of adults' heights, in cm, was read without an error. This is its `describe()`."
        + printed(summary.to_string()),
        [Choice("What has gone wrong?", list(options)[which], options, [reasons[which]])],
    )
