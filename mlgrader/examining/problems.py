"""A chapter's Problems, which have no published answer, as questions for a paper."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from html import escape
from pathlib import Path

from question_bank.rendering import html

from mlgrader.errors import ClassroomError

ANSWERS = "assignments/problems"
HEADING = re.compile(r"(?m)^### Problem (\d+): (.*)\n?")
MARKS, MINUTES_A_MARK = 6, 2


@dataclass(frozen=True)
class Problem:
    id: str
    title: str
    text: str  # as HTML, and so is the answer
    answer: str
    marks: int

    @property
    def minutes(self) -> int:
        return MINUTES_A_MARK * self.marks


def _markdown(text: str) -> str:
    """Links lead nowhere on paper, so only their words stay."""
    return html(re.sub(r"\[([^]]+)\]\([^)\s]+\.(?:ipynb|md)[^)]*\)", r"\1", text))


def _output(output: dict) -> str:
    data = output.get("data", {})
    if "image/png" in data:
        return f'<img alt="" src="data:image/png;base64,{"".join(data["image/png"])}">'
    text = "".join(output.get("text") or data.get("text/plain", ""))
    return f'<pre class="output">{escape(text)}</pre>'


def _sections(notebook: Path) -> dict[str, tuple[str, str]]:
    """Return each problem's title, and what stands under it as HTML, by its number."""
    found: dict[str, tuple[str, list[str]]] = {}
    pieces: list[str] = []
    for cell in json.loads(notebook.read_bytes())["cells"]:
        if cell["cell_type"] != "markdown":
            pieces.append(f"<pre>{escape(''.join(cell['source']))}</pre>")
            pieces += map(_output, cell.get("outputs", []))
            continue
        before, *rest = HEADING.split("".join(cell["source"]))
        pieces.append(_markdown(before))
        for number, title, text in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
            pieces = [_markdown(text)]
            found[number] = title, pieces
    return {number: (title, "".join(pieces)) for number, (title, pieces) in found.items()}


def _problem(name: str, root: Path) -> Problem:
    """Return the problem named as newton/1, or as newton/1:8 to make it worth 8 marks."""
    parsed = re.fullmatch(r"([\w-]+)/(\d+)(?::([1-9]\d?))?", name.lower().replace("_", "-"))
    known = sorted(path.stem for path in (root / ANSWERS).glob("*.ipynb"))
    pages = sorted(root.glob(f"book/*/{parsed[1]}.ipynb")) if parsed and parsed[1] in known else []
    if not (parsed and pages):
        raise ClassroomError(
            f"{name!r} is not a problem. Name one as newton/1, or newton/1:8 for 8 marks. "
            f"The chapters are: {', '.join(known)}."
        )
    chapter, number, marks = parsed.groups()
    asked, answered = _sections(pages[0]), _sections(root / ANSWERS / f"{chapter}.ipynb")
    if number not in asked.keys() & answered.keys():
        choices = "".join(f"\n  {chapter}/{n}: {title}" for n, (title, _) in answered.items())
        raise ClassroomError(f"there is no problem {chapter}/{number}. The choices are:{choices}")
    title, text = asked[number]
    title = title[0].upper() + title[1:]
    return Problem(f"{chapter}/{number}", title, text, answered[number][1], int(marks or MARKS))


def problems_named(names: Sequence[str], root: Path) -> list[Problem]:
    found: dict[str, Problem] = {}
    for problem in (_problem(name, root) for name in names):
        if (first := found.setdefault(problem.id, problem)) != problem:
            raise ClassroomError(
                f"{problem.id} is named twice, for {first.marks} marks and for {problem.marks}."
            )
    return list(found.values())
