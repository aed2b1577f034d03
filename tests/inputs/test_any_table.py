"""Any table gives a finite result or an InputError. `test_good_tables.py` has the converse."""

import json
import warnings

import numpy as np
import pandas as pd
from hypothesis import given, note, settings
from hypothesis import strategies as st

import mlcourse as ml
from tests.inputs import registry

NUMBERS = [
    st.integers(0, 2),
    st.integers(-(2**70), 2**70),
    st.floats(-10, 10),
    st.floats(1e9, 1e9 + 1),
    st.floats(-1e100, 1e100),
    st.floats(0, 1e-95),
    st.booleans(),
]
ANYTHING = [
    st.floats(),
    st.sampled_from(["a", "b", "A", "", "?", "1,5", "12%", "2", "-", "2024-01-01", None, pd.NA]),
    st.text("01,.-e %€a;", max_size=5),
    st.dates() | st.timedeltas() | st.complex_numbers() | st.decimals() | st.lists(st.integers()),
]
NAMES = st.sampled_from(["a", "b", "c", "d", "id", "Unnamed: 0", "1.5", "a;b", "", 0, 2.5, None])


@st.composite
def tables(draw):
    n, tidy = draw(st.integers(0, 12)), draw(st.booleans())
    kinds = st.sampled_from(NUMBERS if tidy else NUMBERS + ANYTHING)
    columns = [draw(st.lists(draw(kinds), min_size=n, max_size=n)) for _ in range(3)]
    frame = pd.DataFrame({j: pd.Series(cells, dtype=object) for j, cells in enumerate(columns)})
    frame = frame.infer_objects() if draw(st.booleans()) else frame
    return frame if tidy else frame.set_axis([draw(NAMES) for _ in columns], axis=1)


@st.composite
def numbers(draw, shape=None):
    """A table that gets past the input check more often than not."""
    n, p = shape or (draw(st.integers(1, 12)), draw(st.integers(1, 3)))
    cells = [st.lists(draw(st.sampled_from(NUMBERS)), min_size=n, max_size=n) for _ in range(p)]
    return np.array([draw(column) for column in cells], dtype=float).T


def examples(count):
    return settings(max_examples=count, derandomize=True, deadline=None, database=None)


def assert_finite_or_refused(f, *data):
    with warnings.catch_warnings(action="error"):
        warnings.simplefilter("ignore", ml.ConvergenceWarning)
        try:
            result = f(*data)
        except ml.InputError:
            return
    assert np.isfinite(np.asarray(result, dtype=float)).all()


def encoded(stepper):
    """The numbers that a stepper quotes, if its scene can be sent to the player."""
    json.dumps(stepper.shown, allow_nan=False)
    return registry.quoted(stepper)


FITS = {name: f for name, f in registry.OF_TABLES.items() if "_stepper" not in name}
STEPPERS = registry.STEPPERS_OF_NUMBERS | {
    name: lambda X, f=f: f(X, registry.alternating(X))
    for name, f in registry.STEPPERS_OF_CLASSES.items()
}


def assert_all_finite_or_refused(functions, data):
    """Drawing a table costs more than fitting it, so each goes through every function."""
    for name, f in functions.items():
        note(name)
        assert_finite_or_refused(f, data)


@examples(60)
@given(tables())
def test_the_fits(table):
    assert_all_finite_or_refused(FITS, table)


@examples(25)
@given(numbers())
def test_the_steppers(table):
    drawn = {name: lambda X, f=f: encoded(f(X)) for name, f in STEPPERS.items()}
    assert_all_finite_or_refused(drawn, table)


@examples(25)
@given(numbers(shape=(2, 2)))
def test_the_functions_of_a_matrix(A):
    assert_all_finite_or_refused(registry.OF_MATRICES, A)


@examples(25)
@given(st.lists(st.floats(0, 1), min_size=1, max_size=12))
def test_the_functions_of_a_column(x):
    assert_all_finite_or_refused(registry.OF_COLUMNS, x)
