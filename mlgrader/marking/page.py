"""Build the marking page, and the pieces of HTML that it asks for as the marker moves on."""

import base64
import hashlib
import json
from collections.abc import Container, Iterator
from dataclasses import asdict
from html import escape
from typing import Any

from mlgrader.intake.notebooks import read_cells
from mlgrader.marking.previews import previews
from mlgrader.marking.scripts import Scripts
from mlgrader.returning import rendering
from mlgrader.returning.feedback import blank_of, work
from mlgrader.runner.protocol import PASSED
from mlgrader.store.paper import Question

EARLIER = "This copy asks an earlier question, which the scheme may not fit."


def page(
    scripts: Scripts, marker: str = "", share: Container[tuple[str, str]] | None = None
) -> str:
    """The instructor's page, or a `marker`'s, which holds all that is needed for their `share`."""
    entries: dict[str, list[dict[str, Any]]] = {name: [] for name in scripts.paper}
    elsewhere = scripts.given() if share is None else {}
    given = {answer: to.assistant for answer, to in elsewhere.items()}
    paths = []
    for script in scripts.keys:
        answers, marks = scripts.record(script).answers, scripts.marks(script)
        for name in scripts.paper:
            if share is None or (script, name) in share:
                entry: dict[str, Any] = {"script": script, "auto": answers[name]["auto"]}
                entry |= {"basis": answers[name]["basis"], "mark": asdict(marks[name])}
                entry["caution"] = bool(answers[name].get("caution"))
                entries[name].append(entry | {"givenTo": given.get((script, name), "")})
                paths += [f"answer/{script}/{name}", f"files/{script}", f"notebook/{script}"]
    data = {
        "class": scripts.id,
        "assignment": scripts.folder.assignment,
        "marker": marker,
        "questions": [_question(q, entries[n]) for n, q in scripts.paper.items() if entries[n]],
    }
    if share is not None:
        data |= _packed(scripts, list(dict.fromkeys(paths)))
    program = rendering.asset("marking.min.js")  # written by `make bundle`
    hashed = base64.b64encode(hashlib.sha256(program.encode()).digest()).decode()
    inert = json.dumps(data, ensure_ascii=False).replace("</", "<\\/").replace("<!", "\\u003c!")
    body = f"""{rendering.asset("marking.html")}
<script type="application/json" id="data">{inert}</script>
<script type="module">{program}</script>"""
    policy = f"script-src 'sha256-{hashed}'; connect-src 'self' data:; frame-src blob:"
    title = f"Marking {scripts.folder.assignment}"
    return rendering.document(title, body, "marking.css", policy=policy)


def pieces(scripts: Scripts, path: str) -> list[str]:
    """What the page shows at a path. Raises KeyError if there is nothing there."""
    match path.split("/"):
        case ["answer", script, question]:
            return list(_answer(scripts, script, question))
        case ["files", script]:
            return previews(scripts.folder, scripts.record(script))
        case ["notebook", script]:
            return list(_notebook(scripts, script))
    raise KeyError(path)


def _question(question: Question, entries: list[dict[str, Any]]) -> dict[str, Any]:
    figures = list(rendering.cell(False, "", {"text": "", "figures": question.figures}))
    model = (rendering.code if question.model_is_code else rendering.markdown)(question.model)
    return {
        "name": question.name,
        "title": question.title,
        "points": question.points,
        "written": question.written,
        "prompt": rendering.markdown(question.prompt),
        "model": "".join([*figures, model]),
        "advice": rendering.markdown(question.advice) if question.advice else "",
        "scheme": [
            {"text": text, "html": rendering.markdown(text, inline=True), "points": points}
            for text, points in question.scheme.items()
        ],
        "entries": entries,
    }


def _answer(scripts: Scripts, script: str, question: str) -> Iterator[str]:
    record = scripts.record(script)
    answer = record.answers[question]
    if caution := answer.get("caution"):
        yield f'<p class="notice">{escape(caution)}</p>'
    if asked := answer.get("asked"):
        theirs = rendering.markdown(asked)
        yield f'<details class="notice"><summary>{EARLIER}</summary>{theirs}</details>'
    shown = list(work(answer["parts"], blank_of(record, question)))
    if scripts.paper[question].model_is_code and scripts.paper[question].written:
        shown.sort(key=lambda piece: not piece.startswith("<img"))  # the figure is the answer
    yield from shown
    if outcome := answer["outcome"]:
        kind = "passed" if outcome == PASSED else "failed"
        yield f'<p class="verdict {kind}">The test {escape(outcome)}.</p>'
    if outcome != PASSED:
        yield from rendering.cell(True, "", {"text": answer["detail"], "figures": []})


def _notebook(scripts: Scripts, script: str) -> Iterator[str]:
    """As the student saved it, with an anchor before each cell that has an ID."""
    content = scripts.folder.notebook("submitted", scripts.record(script)).read_bytes()
    for cell in read_cells(content):
        if cell.grade_id in scripts.paper:
            yield f'<div data-question="{escape(cell.grade_id)}"></div>'
        yield from rendering.cell(cell.is_code, cell.source, cell.saved)


def _packed(scripts: Scripts, paths: list[str]) -> dict[str, Any]:
    """Every piece once, since classmates share the questions' text and most figures."""
    pool: dict[str, int] = {}
    contents = {
        path: [pool.setdefault(piece, len(pool)) for piece in pieces(scripts, path)]
        for path in paths
    }
    return {"pool": list(pool), "contents": contents}
