"""The mark for tests that run a student's code in the grader's sandbox."""

import pytest

from mlgrader.errors import ClassroomError
from mlgrader.running.sandbox import require_bubblewrap

needs_sandbox = pytest.mark.usefixtures("working_sandbox")


@pytest.fixture(scope="session")  # so that it comes before any fixture that grades a class
def working_sandbox():
    try:
        require_bubblewrap()
    except ClassroomError as error:
        pytest.skip(str(error).split(" Or pass")[0])
