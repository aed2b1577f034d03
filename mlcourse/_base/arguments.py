"""Check the numbers and options that a function is given beside its data."""

from collections.abc import Collection
from decimal import Decimal
from numbers import Real
from typing import Any

import numpy as np

from .messages import InputError, listing, show


def whole_number(value: Any, name: str, *, low: int = 1, high: int | None = None) -> int:
    """Check an integer argument."""
    top = np.inf if high is None else high
    if not (_is_argument(value) and low <= value <= top and int(value) == value):
        bounds = f"of at least {low:,}" if high is None else f"from {low:,} to {high:,}"
        raise InputError(f"{name} must be a whole number {bounds}; got {show(value)}.")
    return int(value)


def real_number(
    value: Any, name: str, *, low: float = -np.inf, high: float = np.inf, strict: bool = False
) -> float:
    """Check a finite numeric argument. With `strict`, it may not equal a bound."""
    if not (_is_argument(value) and (low < value < high if strict else low <= value <= high)):
        words = ("greater than", "less than") if strict else ("of at least", "of at most")
        bounds = [f" {w} {b:g}" for w, b in zip(words, (low, high), strict=True) if np.isfinite(b)]
        raise InputError(f"{name} must be a finite number{' and'.join(bounds)}; got {show(value)}.")
    return float(value)


def one_of(value: Any, name: str, options: Collection[str]) -> str:
    """Check an argument that names one of a few options."""
    if not (isinstance(value, str) and value in options):
        raise InputError(f"{name} must be one of {listing(options, 20)}; got {show(value)}.")
    return str(value)


def at_most(n: int, limit: int, what: str, mend: str) -> None:
    """Refuse a count that is past its limit. `what` has {} for the count, as in "X has {} rows"."""
    if n > limit:
        found = f"{n:,}".join(what.rsplit("{}", 1))  # a column's name may hold braces too
        raise InputError(f"{found}, and the limit is {limit:,}. {mend}")


def is_real(value: Any) -> bool:
    """Whether a value is a real number, of Python's types or NumPy's."""
    return isinstance(value, Real | Decimal | np.bool_) and not isinstance(value, np.timedelta64)


def _is_argument(value: Any) -> bool:
    return is_real(value) and not isinstance(value, bool | np.bool_) and abs(value) < np.inf
