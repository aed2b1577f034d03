"""The errors that bad input raises, and the phrases that they share."""

from collections.abc import Collection
from itertools import islice
from typing import Any

import numpy as np


class InputError(ValueError):
    """The data or an argument cannot be used; the message names the cause and the mend."""

    __module__ = "mlcourse"


class SeparationError(InputError):
    """The inputs separate the classes, so no finite maximum-likelihood estimate exists."""

    __module__ = "mlcourse"


def show(value: Any) -> str:
    """A value as its owner would type it, cut short if it is long."""
    text = repr(value.item() if isinstance(value, np.generic) else value)
    return text if len(text) <= 60 else f"{text[:50]}...{text[-1]}"


def listing(values: Collection[Any], limit: int = 8) -> str:
    """The first few values, and a count of the rest."""
    shown = ", ".join(show(value) for value in islice(values, limit))
    return shown if len(values) <= limit else f"{shown} and {len(values) - limit:,} more"


def counted(n: int, noun: str) -> str:
    """Such as '1 row' or '1,200 rows'."""
    return f"{n:,} {noun}{'' if n == 1 else 's'}"


def columns_have(names: Collection[Any]) -> str:
    """Such as "Column 'a' has" or "Columns 'a', 'b' have"."""
    return f"Column {listing(names)} has" if len(names) == 1 else f"Columns {listing(names)} have"
