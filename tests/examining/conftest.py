import shutil

import pytest

from mlgrader import cli
from scripts.contents import ROOT

# A lecturer's own question, with all that the formats find awkward.
AWKWARD = r"""
from question_bank import Choice, Figure, Number, Variant, printed, question, table


@question("Sets & <slashes> / more", minutes=3)
def awkward(rng):
    n, right = int(rng.integers(2, 9000)), int(rng.integers(3))
    options = {r"$\{x\}$ ~ #1": "No: $a<b$.", r"$\frac{1}{2}$": "No: 5% }.", "= or * 3.": "Never."}
    text = rf"Take $n = {n}$. $$\sum_i x_i$$" + table(["a", "b"], [[n, -1]]) + printed("1. x < y")
    parts = [
        Number("Count none.", 0, ["0"], slips={"One ~ too {many}.": 1}),
        Number("Scale it.", n / 70000, ["Divide.", f"{n / 70000:.4f}"], places=4),
        Number("Nearly nothing.", 0.01, ["0.01"], places=2),
        Choice("Which?", list(options)[right], options, ["That one."]),
    ]
    return Variant(text, parts, Figure(f"A line [up] to {n}", lambda ax: ax.plot([0, n])))
"""


@pytest.fixture
def course(tmp_path, monkeypatch):
    """A copy of what the commands read of the repository, with one private question."""
    for name in ("book/questions", "assignments/problems", "book/logistic"):
        shutil.copytree(ROOT / name, tmp_path / name)
    shutil.copy(ROOT / "_config.yml", tmp_path)
    (tmp_path / "assignments/questions").mkdir()
    (tmp_path / "assignments/questions/mine.py").write_text(AWKWARD, encoding="utf-8")
    monkeypatch.setattr(cli, "ROOT", tmp_path)
    return tmp_path


@pytest.fixture
def run(course, capsys):
    """Runs a command, and returns what it printed."""

    def command(words, out=None, *more):
        cli.main([*words.split(), *(["--out", str(course / out)] if out else []), *more])
        return capsys.readouterr().out

    return command
