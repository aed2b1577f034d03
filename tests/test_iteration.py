"""The driver that runs every generator of steps."""

from dataclasses import dataclass
from itertools import count

import numpy as np
import pytest

from mlcourse.iteration import ConvergenceWarning, Run, Stuck, run, warn_unconverged


@dataclass(frozen=True)
class State:
    x: object
    note: str = ""


def halving():
    return (State(0.5**t) for t in count())


def test_stops_at_the_first_step_that_settles():
    result = run(halving(), max_steps=50, settled=lambda a, b: a.x - b.x < 0.1)
    assert [step.x for step in result.steps] == [1, 0.5, 0.25, 0.125, 0.0625]
    assert result.converged
    assert result.stop_reason == "Converged at step 4."


def test_the_limit_does_not_count_the_start():
    result = run(halving(), max_steps=3, advice="Try more.")
    assert (len(result.steps), result.converged) == (4, False)
    assert result.stop_reason == "Reached the limit of 3 steps. Try more."


def test_settling_on_the_last_allowed_step_is_convergence():
    assert run(halving(), max_steps=2, settled=lambda a, b: b.x == 0.25).converged


def test_a_generator_that_ends_has_converged():
    assert run(iter([State(1.0), State(2.0)]), max_steps=5).converged


@pytest.mark.parametrize("bad", [np.nan, np.float32("inf"), np.array([1.0, -np.inf])])
def test_a_non_finite_step_is_kept_and_ends_the_run(bad):
    result = run(iter([State(1.0), State(bad), State(2.0)]), max_steps=5)
    assert (len(result.steps), result.converged) == (2, False)
    assert "Step 1" in result.stop_reason


def test_being_stuck_keeps_the_trace():
    def steps():
        yield State(1.0)
        raise Stuck("No way on.")

    result = run(steps(), max_steps=5)
    assert (len(result.steps), result.converged, result.stop_reason) == (1, False, "No way on.")


def test_a_bug_in_a_generator_is_not_swallowed():
    with pytest.raises(KeyError):
        run((State({}[t]) for t in count()), max_steps=5)


def test_a_trace_becomes_a_table():
    frame = run(iter([State(np.array([1.0, 2.0]), "start")]), max_steps=1).steps.to_frame()
    assert frame.to_dict("records") == [{"x[0]": 1, "x[1]": 2, "note": "start"}]


def test_the_warning_points_at_the_callers_line():
    def fit():
        warn_unconverged(run([], max_steps=1))
        warn_unconverged(Run((), False, "Why."))

    with pytest.warns(ConvergenceWarning, match="Why") as caught:
        fit()
    assert caught[0].filename == __file__
