"""The questions as a marker needs them, stored in the folder so that it can be marked alone."""

import json
import re
from collections import Counter
from dataclasses import asdict, dataclass, field
from textwrap import dedent

from nbformat import NotebookNode

from mlgrader.files import write
from mlgrader.publishing.assignment import grade_id, is_test, is_written
from mlgrader.store.records import Folder

HEADING = re.compile(r"^##+ (.+?)(?: \([\d +.]+ \w+\))?$", re.MULTILINE)  # less "(4 + 2 marks)"
SCHEME = re.compile(r"^.*BEGIN MARK SCHEME.*\n((?s:.*?))^.*END MARK SCHEME.*$", re.MULTILINE)
MARKER = re.compile(r"^.*(BEGIN|END) (SOLUTION|HIDDEN TESTS).*\n?", re.MULTILINE)
NUMBER = r"\d+(?:\.\d+)?"
LINE = re.compile(rf"\s*[-*] +({NUMBER})(?: marks?| points?)?: +(.+)")
SHARE = re.compile(rf"(?:^|[,;] |,? and )({NUMBER}) for ")
PART = re.compile(r"(\(\w+\)); ")


@dataclass(frozen=True)
class Question:
    """`model` is the model answer or the test; `scheme` gives the marks for each line."""

    name: str
    title: str
    points: float
    written: bool
    prompt: str = ""
    model: str = ""
    model_is_code: bool = False
    figures: list[str] = field(default_factory=list)
    scheme: dict[str, float] = field(default_factory=dict)
    advice: str = ""  # the rest of the mark scheme


def save_paper(folder: Folder, cells: list[NotebookNode]) -> None:
    """Store the questions in an assignment's source."""
    questions = _questions(cells)
    write(folder.path / "paper.json", json.dumps(list(map(asdict, questions))).encode())


def read_paper(folder: Folder) -> dict[str, Question]:
    """The folder's questions by name, in order."""
    path = folder.path / "paper.json"
    stored = json.loads(path.read_bytes()) if path.exists() else []
    known = {fields["name"]: Question(**fields) for fields in stored}
    return {
        name: known.get(name) or Question(name, name, points, written=True)
        for name, points in folder.points.items()
    }


def read_scheme(text: str) -> tuple[dict[str, float], str]:
    r"""The lines to tick, with their marks, and the rest. One that shares out marks is split.

    >>> read_scheme("- 2: (a); 1 for the mean, 1 for the spread.\n- 1: units.\nBe kind.")
    ({'(a) the mean': 1.0, '(a) the spread.': 1.0, 'units.': 1.0}, 'Be kind.')
    """
    scheme: dict[str, float] = {}
    advice = []
    for line in re.sub(r"\n +(?=[^\s*-])", " ", dedent(text)).splitlines():
        if not (match := LINE.match(line)):
            advice.append(line)
            continue
        points, words = float(match[1]), PART.sub(r"\1 ; ", match[2], count=1)
        lead, *rest = SHARE.split(words)
        shares = [(float(share), aim) for share, aim in zip(rest[::2], rest[1::2], strict=True)]
        if sum(share for share, _ in shares) != points:
            lead, shares = "", [(points, PART.sub(r"\1 ", match[2], count=1))]
        for share, aim in shares:
            label = f"{lead}: {aim}" if lead and not lead.endswith(" ") else lead + aim
            while label in scheme:
                label += " (again)"
            scheme[label] = share
    return scheme, "\n".join(advice).strip()


def _questions(cells: list[NotebookNode]) -> list[Question]:
    """Each graded cell, with the text between the heading above it and itself."""
    found, heading, prompt = [], "", ""
    for cell in cells:
        if is_test(cell) or is_written(cell):
            found.append((cell, heading, prompt))
        elif cell.cell_type == "markdown":
            *before, last = HEADING.split(cell.source)
            heading, prompt = (before[-1], last) if before else (heading, f"{prompt}\n\n{last}")
    uses = Counter(heading for _, heading, _ in found)
    return [
        _question(cell, f"{h} ({grade_id(cell)})" if h and uses[h] > 1 else h, prompt.strip())
        for cell, h, prompt in found
    ]


def _question(cell: NotebookNode, title: str, prompt: str) -> Question:
    is_code, name = cell.cell_type == "code", grade_id(cell)
    text = "".join(SCHEME.findall(cell.source))
    scheme, advice = read_scheme(re.sub(r"(?m)^\s*# ?", "", text) if is_code else text)
    bundles = [output.get("data", {}) for output in cell.get("outputs", [])]
    bundles += cell.get("attachments", {}).values()
    return Question(
        name,
        title or name,
        float(cell.metadata.nbgrader.points),
        is_written(cell),
        prompt,
        MARKER.sub("", SCHEME.sub("", cell.source)).strip(),
        is_code,
        [bundle["image/png"] for bundle in bundles if "image/png" in bundle],
        scheme,
        advice,
    )
