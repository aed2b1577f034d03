"""The course's data sets. Only `load_nyt` and `load_tennis` ever use the network."""

from .bundled import (
    load_bank,
    load_bdims,
    load_coffee,
    load_default,
    load_groceries,
    load_housing,
    load_nci60,
    load_nyt_topics,
    load_orings,
    load_penguins,
    load_retail,
    load_usarrests,
    load_wine,
)
from .downloads import load_nyt, load_tennis
from .shapes import SHAPES, make_shape

__all__ = [
    "SHAPES",
    "load_bank",
    "load_bdims",
    "load_coffee",
    "load_default",
    "load_groceries",
    "load_housing",
    "load_nci60",
    "load_nyt",
    "load_nyt_topics",
    "load_orings",
    "load_penguins",
    "load_retail",
    "load_tennis",
    "load_usarrests",
    "load_wine",
    "make_shape",
]
