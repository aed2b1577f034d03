"""Windows cannot grade, but pytest must be able to import every file there."""

import ast
import sys
from pathlib import Path

import pytest

from mlgrader.cli import main

ROOT = Path(__file__).parents[2]
UNIX_ONLY = {"fcntl", "grp", "pty", "pwd", "resource", "termios", "tty"}


def test_no_file_that_pytest_imports_needs_unix():
    folders = (ROOT / name for name in ("mlcourse", "mlgrader", "tests"))
    paths = [path for folder in folders for path in folder.rglob("*.py")]
    assert ROOT / "mlgrader/store/records.py" in paths
    for path in (path for path in paths if path.name != "__main__.py"):
        for node in ast.parse(path.read_bytes()).body:
            if isinstance(node, ast.Import | ast.ImportFrom):
                names = {getattr(node, "module", None), *(alias.name for alias in node.names)}
                assert not names & UNIX_ONLY, path


def test_grading_there_is_refused_with_the_way_round(monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(SystemExit, match="grade in WSL"):
        patch.setattr(sys, "platform", "win32")
        main(["grade", "pca", "class.zip", "--out", "grades"])
