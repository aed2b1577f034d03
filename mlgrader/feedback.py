"""One self-contained page for each student. It is built from the released notebook alone."""

import re
from collections import Counter
from html import escape
from typing import Any

from nbgrader.utils import is_grade, is_solution

from mlgrader.answers import Work
from mlgrader.assignment import Assignment, grade_id, is_test, is_written
from mlgrader.execution import CRASHED, FAILED, PASSED, TIMED_OUT, Run
from mlgrader.gradebook import Marks
from mlgrader.notebooks import Output, clean_output
from mlgrader.records import Folder, Record

VERDICTS = {
    PASSED: "The tests passed.",
    FAILED: "A test failed. The tests also try inputs that the check in your notebook does not.",
    TIMED_OUT: "This ran out of time. Look for a loop that never ends.",
    CRASHED: "This ended Python, or went past the limit on memory or processes.",
}
HEADING = re.compile(r"^##+ (.+?)(?: \([\d +.]+ \w+\))?$", re.MULTILINE)  # less "(4 + 2 marks)"
HEAD = """<!doctype html>
<html lang="en"><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
 content="default-src 'none'; style-src 'unsafe-inline'; img-src data:">
<style>
:root { color-scheme: light dark; font: 1rem/1.5 system-ui, sans-serif }
body { max-width: 48rem; margin: 2rem auto; padding: 0 1rem; overflow-wrap: anywhere }
h2 { font-size: 1.15rem; margin-top: 2rem; border-top: 1px solid #8886; padding-top: 1rem }
h2 small { float: right; margin-left: 1rem; font: inherit } td + td { white-space: nowrap }
table { border-collapse: collapse }
th, td { padding: .2rem 2rem .2rem 0; border-bottom: 1px solid #8886; text-align: left }
pre, blockquote { white-space: pre-wrap; margin: .5rem 0; padding: .5rem .75rem }
pre { font-size: .85rem } .answer { background: #8882 }
.prose { font: inherit } .output { border-left: 3px solid #8886 }
blockquote { border-left: 3px solid #0072b2 }
</style>
"""


def shown_cells(work: Work, run: Run, assignment: Assignment) -> list[dict[str, Any]]:
    """The answers and checks, with only the outputs made before any hidden test was sent."""
    cells, titles = [], _titles(assignment)
    for place, cell in enumerate(assignment.blank.cells):
        if is_solution(cell) or is_test(cell):
            answer = work.answers.get(place)
            written = is_written(cell) and cell.cell_type != "code"
            own = work.between(place, place) if written else [answer] if answer else []
            pasted = clean_output("", [png for part in own for png in part.saved["figures"]])
            text = "\n\n".join(part.source for part in own) or "(no answer)"
            cells.append(
                {
                    "name": grade_id(cell),
                    "title": titles.get(grade_id(cell), ""),
                    "answer": "" if is_test(cell) else text,
                    "kind": "prose" if written else "code",
                    "output": run.shown[place].output if place in run.shown else pasted,
                }
            )
    return cells


def _titles(assignment: Assignment) -> dict[str, str]:
    """What a student calls each question: the heading above it, and its ID if they share one."""
    headings, heading = {}, ""
    for cell in assignment.blank.cells:
        if cell.cell_type == "markdown" and (found := HEADING.findall(cell.source)):
            heading = found[-1]
        if is_grade(cell):
            headings[grade_id(cell)] = heading
    uses = Counter(headings.values())
    return {
        name: f"{heading} ({name})" if heading and uses[heading] > 1 else heading or name
        for name, heading in headings.items()
    }


def feedback_page(record: Record, marks: Marks, folder: Folder) -> str:
    """The page of a graded student: a table of marks, then their work question by question."""

    def mark(name: str) -> str:
        score = marks.scores[name]
        return "not marked yet" if score is None else f"{score:g} / {folder.points[name]:g}"

    titles = {cell["name"]: escape(cell["title"]) for cell in record.shown}
    total = sum(marks.scores[name] or 0 for name in folder.points)
    so_far = " so far" if any(marks.scores[name] is None for name in folder.points) else ""
    page = [
        _heading(record, folder),
        f"<p><strong>{total:g} out of {sum(folder.points.values()):g}{so_far}</strong></p>",
        "<table><tr><th>Question<th>Marks",
        *(
            f'<tr><td><a href="#{name}">{titles[name]}</a><td>{mark(name)}'
            for name in folder.points
        ),
        "</table>",
    ]
    section: list[str] = []
    for cell in record.shown:
        name = cell["name"]
        if cell["answer"]:
            section.append(f'<pre class="answer {cell["kind"]}">{escape(cell["answer"])}</pre>')
        if text := cell["output"]["text"]:
            section.append(f'<pre class="output">{escape(text)}</pre>')
        section.append(pictures(cell["output"]))
        if name in record.outcomes:
            section.append(f"<p>{VERDICTS[record.outcomes[name]]}</p>")
        if comment := marks.comments.get(name):
            section.append(f"<blockquote><b>Comment:</b> {escape(comment)}</blockquote>")
        if name in folder.points:
            page += [f'<h2 id="{name}">{titles[name]} <small>{mark(name)}</small></h2>', *section]
            section = []
    return "\n".join([*page, *section])


def unreadable_page(record: Record, folder: Folder) -> str:
    reason = escape("; ".join(record.notes))
    return f"{_heading(record, folder)}<p>There is no score, because {reason}.</p>"


def pictures(output: Output) -> str:
    image = '<img alt="A figure" style="max-width: 100%" src="data:image/png;base64,{}">'
    return "".join(map(image.format, output["figures"]))


def _heading(record: Record, folder: Folder) -> str:
    title = escape(f"{folder.assignment}: feedback for {record.student}")
    return f"{HEAD}<title>{title}</title>\n<h1>{title}</h1>"
