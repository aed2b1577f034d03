"""`make test-fast` leaves out whatever needs a browser, however it comes to need one."""

import os
import subprocess
import sys

from scripts.contents import ROOT

TESTS = """
import pytest

@pytest.fixture
def page(browser): ...

def test_in_a_page(page): ...
def test_of_the_site(site): ...
def test_of_a_sum(tmp_path): ...
"""


def test_a_fixture_makes_a_test_heavy_through_other_fixtures(tmp_path):
    (tmp_path / "test_some.py").write_text(TESTS)
    command = [sys.executable, "-m", "pytest", "-p", "conftest", "--co", "-q", "-m", "not heavy"]
    command += ["-o", "markers=heavy"]
    bare = os.environ | {"PYTHONPATH": str(ROOT), "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    result = subprocess.run(command, cwd=tmp_path, env=bare, capture_output=True, text=True)
    assert [line for line in result.stdout.split() if "::" in line] == [
        "test_some.py::test_of_a_sum"
    ]
