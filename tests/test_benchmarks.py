"""`make bench` is slow and is run by hand, so these catch what would stop it part-way."""

from importlib import import_module

import pytest

import mlcourse as ml
from benchmarks.__main__ import BENCHMARKS
from benchmarks.growth import FITS, PLOTS, STEPPERS, Inputs


@pytest.mark.parametrize(("name", "module"), BENCHMARKS.items())
def test_each_table_has_its_function(name, module):
    assert callable(getattr(import_module(f"benchmarks.{module}"), name))


@pytest.mark.parametrize(
    ("calls", "module", "wanted"),
    [
        (FITS, ml, lambda name: name.startswith("fit_")),
        (PLOTS, ml.plots, lambda name: name.islower() and name != "use_style"),
        (STEPPERS, ml.widgets, lambda name: name.endswith("_stepper")),
    ],
    ids=["fits", "plots", "steppers"],
)
def test_every_public_function_is_timed_by_a_call_that_works(calls, module, wanted):
    assert set(filter(wanted, module.__all__)) <= set(calls)
    inputs = Inputs(0, 200)
    for name, call in calls.items():
        assert call(getattr(module, name), inputs) is not None
