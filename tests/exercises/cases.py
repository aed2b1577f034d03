"""The book's exercises, with the answers to try on each: its starter, its solution, its trials.

A trial, in a .toml file here, is `code`. If it is wrong, `says` is part of the verdict.
"""

import ast
import json
import tomllib
from dataclasses import dataclass
from pathlib import Path

from scripts.contents import ROOT

TRIALS = {
    name: trials
    for file in sorted(Path(__file__).parent.glob("*.toml"))
    for name, trials in tomllib.loads(file.read_text("utf-8")).items()
}


@dataclass
class Exercise:
    notebook: Path
    name: str
    functions: list[str]
    starter: str
    solution: str  # the whole cell, as a reader would copy it

    def answers(self):
        """Pairs of code and part of its verdict, which is None if the code is right."""
        trials = [(trial["code"], trial.get("says")) for trial in TRIALS.get(self.name, [])]
        return [(self.starter, "✗"), (self.solution, None), *trials]

    def request(self, code):
        return json.dumps({"name": self.name, "functions": self.functions, "code": code})


def exercises_in(notebook):
    cells = [c for c in json.loads(notebook.read_bytes())["cells"] if c["cell_type"] == "code"]
    parts = ["".join(cell["source"]).strip().rpartition("\n") for cell in cells]
    for i, cell in enumerate(cells):
        if "exercise" in cell["metadata"].get("tags", []):
            (starter, _, call), (solution, _, again) = parts[i : i + 2]
            assert call == again, f"{notebook}: no solution follows {call}"
            name, *functions = ast.parse(call).body[0].value.args
            names = [function.id for function in functions]
            yield Exercise(notebook, name.value, names, starter, f"{solution}\n{call}")


def is_fitting(verdict, says):
    return verdict.startswith("✓") if says is None else verdict.startswith("✗") and says in verdict


EXERCISES = [found for path in sorted(ROOT.glob("book/*/*.ipynb")) for found in exercises_in(path)]
