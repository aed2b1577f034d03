"""A student's feedback, as a page or as a notebook. It holds no solution and no hidden test."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from html import escape

from nbformat import NotebookNode, v4

from mlgrader.returning import rendering
from mlgrader.runner.protocol import CRASHED, FAILED, PASSED, TIMED_OUT
from mlgrader.store.marks import Mark, score_of, standing
from mlgrader.store.paper import Question
from mlgrader.store.records import Part, Record

VERDICTS = {
    PASSED: "The tests passed.",
    FAILED: "A test failed. The tests also try inputs that the check in your notebook does not.",
    TIMED_OUT: "This ran out of time. Look for a loop that never ends.",
    CRASHED: "This ended Python, or went past the limit on memory or processes.",
}
NOT_ATTEMPTED = "No answer to this task was found in your notebook."
ELSEWHERE = "Found elsewhere in the notebook:"


@dataclass(frozen=True)
class Section:
    """One question: the student's work, and then what is said about it, in Markdown.

    `blank` stands in for the work if there is none in the notebook.
    """

    question: Question
    score: float | None
    parts: list[Part]
    remarks: list[str]
    blank: str

    @property
    def marks(self) -> str:
        if self.score is None:
            return "not marked yet"
        return f"{self.score:g} / {self.question.points:g}"


def sections(
    record: Record, marks: dict[str, Mark], paper: dict[str, Question], *, scheme: bool = False
) -> list[Section]:
    """With `scheme`, the remarks include the lines of the mark scheme that were earned."""
    found = []
    for name, question in paper.items():
        answer, mark = record.answers[name], marks.get(name, Mark())
        score, remarks = score_of(answer, mark), []
        mark = standing(answer, mark)
        if outcome := answer["outcome"]:
            is_tried = outcome != FAILED or not _is_blank(answer["parts"])
            remarks.append(VERDICTS[outcome] if is_tried else NOT_ATTEMPTED)
            if score not in (None, answer["auto"]):
                remarks.append("A marker has looked at this, and changed the tests' mark.")
        # A mark that was typed over the ticks is not explained by them.
        if (
            scheme
            and mark.ticks
            and score == min(round(sum(mark.ticks.values()), 2), question.points)
        ):
            lines = (f"- {line} (+{points:g})" for line, points in mark.ticks.items())
            remarks.append("\n".join(["**You earned marks for:**\n", *lines]))
        if mark.comment.strip():
            remarks.append(f"**Comment:**\n\n{mark.comment}")
        found.append(Section(question, score, answer["parts"], remarks, blank_of(record, name)))
    return found


def blank_of(record: Record, question: str) -> str:
    """What to show where the notebook has no answer. A written one may be in a photograph."""
    if record.enclosures and not record.answers[question]["outcome"]:
        return "(Nothing is typed here. See the files that came with the notebook.)"
    return "(no answer)"


def feedback_page(title: str, feedback: list[Section], scaled: str = "") -> str:
    """A table of marks, then the work. `scaled` is the total in the LMS, if that differs."""
    rows, body = [], []
    for section in feedback:
        name = escape(section.question.name)
        heading = rendering.markdown(section.question.title, inline=True)
        rows.append(f'<tr><td><a href="#{name}">{heading}</a><td class="number">{section.marks}')
        body += [f'<section><h2 id="{name}">{heading} <small>{section.marks}</small></h2>']
        body += work(section.parts, section.blank)
        body += [f"<blockquote>{rendering.markdown(text)}</blockquote>" for text in section.remarks]
        body.append("</section>")
    total = f"<p><strong>{_total(feedback, scaled)}</strong></p>"
    table = ["<table><tr><th>Question<th>Marks", *rows, "</table>"]
    return _page(title, "\n".join([total, *table, *body]))


def unreadable_page(title: str, notes: list[str]) -> str:
    return _page(title, f"<p>There is no score, because {escape('; '.join(notes))}.</p>")


def feedback_notebook(title: str, feedback: list[Section], scaled: str = "") -> str:
    """The same as the page, for an LMS that gives feedback the name of the student's own file."""
    rows = (f"| {s.question.title.replace('|', '&#124;')} | {s.marks} |" for s in feedback)
    total = f"**{_total(feedback, scaled)}**\n"
    head = [f"# {title}\n", total, "| Question | Marks |", "| --- | --- |"]
    cells = [v4.new_markdown_cell("\n".join([*head, *rows]))]
    for section in feedback:
        cells.append(v4.new_markdown_cell(f"## {section.question.title}: {section.marks}"))
        cells += [v4.new_markdown_cell(section.blank)] if _is_blank(section.parts) else []
        cells += map(_cell, section.parts)
        cells += [v4.new_markdown_cell("> " + r.replace("\n", "\n> ")) for r in section.remarks]
    for number, cell in enumerate(cells):
        cell.id = f"feedback-{number}"
    return v4.writes(v4.new_notebook(cells=cells, metadata={"language_info": {"name": "python"}}))


def work(parts: list[Part], blank: str) -> Iterator[str]:
    """A student's answer to one question, as pieces of HTML."""
    if _is_blank(parts):
        yield f'<p class="aside">{blank}</p>'
    stray = next((part for part in parts if part.get("elsewhere")), None)
    for part in parts:
        if part is stray:
            yield f'<p class="aside">{ELSEWHERE}</p>'
        yield from rendering.cell(part["is_code"], part["source"], part["output"])


def _is_blank(parts: list[Part]) -> bool:
    return not any(part["source"] or part["output"]["figures"] for part in parts)


def _cell(part: Part) -> NotebookNode:
    text, figures = part["output"]["text"], part["output"]["figures"]
    bundles = [{f"image/{rendering.picture_kind(figure)}": figure} for figure in figures]
    if part["is_code"]:
        outputs = [v4.new_output("stream", text=text)] if text else []
        outputs += [v4.new_output("display_data", bundle) for bundle in bundles]
        return v4.new_code_cell(part["source"], outputs=outputs)
    attachments = {f"figure-{number}": bundle for number, bundle in enumerate(bundles, 1)}
    links = [f"![Your picture](attachment:{name})" for name in attachments]
    source = re.sub(r"!\[[^]]*\]\([^)]*\)", "(picture below)", part["source"])
    return v4.new_markdown_cell("\n\n".join([source, *links]), attachments=attachments)


def _total(feedback: list[Section], scaled: str) -> str:
    scores = [section.score for section in feedback]
    most = sum(section.question.points for section in feedback)
    so_far = " so far" if None in scores else ""
    total = f"{sum(filter(None, scores)):g} out of {most:g}{so_far}"
    return f"{total}, which is recorded as {scaled}" if scaled else total


def _page(title: str, body: str) -> str:
    return rendering.document(title, f'<main class="page"><h1>{escape(title)}</h1>{body}</main>')
