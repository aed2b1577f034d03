"""The examples on which every stepper is tested: one file for each in tests/widgets/cases."""

from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path

import pytest


@dataclass(frozen=True)
class Case:
    """A stepper, and what it should show.

    `steps` gives the steps that its frames should show, found without the stepper; a step that
    takes several frames in a row is listed once. `numbers` gives the numbers of a step that the
    caption of its last frame quotes, rounded or as percentages. `plain` is false if the scene
    calls a function of the user's, which cannot be sent to another process.
    """

    stepper: Callable
    steps: Callable
    numbers: Callable
    plain: bool = True


CASES = {
    f"{file.stem}: {name}": case
    for file in sorted(Path(__file__).with_name("widgets").glob("cases/*.py"))
    for name, case in import_module(f"tests.widgets.cases.{file.stem}").CASES.items()
}
each_stepper = pytest.mark.parametrize("case", CASES.values(), ids=list(CASES))
