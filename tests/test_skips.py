"""`--allow-skips` fails a run for every skip that it does not excuse."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
TESTS = """
import pytest

@pytest.mark.not_applicable(True, reason="no wheels")
def test_that_cannot_apply(): assert False

@pytest.mark.not_applicable(False, reason="no wheels")
def test_that_applies(): pass

def test_that_lacks_a_tool(): pytest.skip("no browser")
"""


@pytest.mark.parametrize(("chosen", "status"), [("appl", 0), ("test_that", 1)])
def test_only_a_test_that_cannot_apply_is_excused(tmp_path, chosen, status):
    (tmp_path / "test_some.py").write_text(TESTS)
    command = [sys.executable, "-m", "pytest", "-p", "conftest", "--allow-skips=none", "-rs"]
    bare = os.environ | {"PYTHONPATH": str(ROOT), "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    result = subprocess.run([*command, "-k", chosen], cwd=tmp_path, env=bare, capture_output=True)
    assert result.returncode == status, result.stdout
    assert b"does not apply here: no wheels" in result.stdout and b"1 passed" in result.stdout
