"""One version of an exam as HTML: the paper, its key, and its solutions with their mark scheme."""

import base64
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from html import escape

from question_bank.model import Choice, Number, Variant
from question_bank.rendering import html, inline_html, picture

from .problems import Problem
from .wording import lettered, plain, prompt

RULES = (
    "Answer every question, in the space under it. Use the backs of the pages if you need more.",
    "Show your working. A sound method earns marks even where the answer is wrong.",
    "Where there is a choice, tick one box.",
    "If you round as you go, keep three decimal places, and at least three significant figures.",
    "You may use a calculator. Logarithms written ln are natural.",
)
SCHEME = (
    "<b>M1</b> is a mark for that step, or its like in another sound method. Give it even if the "
    "step carries forward an earlier slip. <b>A1</b> is for the answer, within its range. A right "
    "answer with no working earns A1 alone."
)
KEY_ROWS = 36  # a longer key is set in columns, so that it can still be read on one page


def _marks(count: int) -> str:
    return f"{count} mark{'s' * (count != 1)}"


def stem(variant: Variant) -> str:
    if not (figure := variant.figure):
        return html(variant.text)
    source = f"data:image/svg+xml;base64,{base64.b64encode(picture(figure, 'svg')).decode()}"
    return f'{html(variant.text)}<img alt="{escape(figure.alt)}" src="{source}">'


def _row(left: str, right: str, kind: str = "") -> str:
    return f'<div class="row {kind}"><div>{left}</div><span>{right}</span></div>'


def _room(marks: int) -> str:
    return f'<div class="room" style="--marks: {marks}"></div>'


def _asked(label: str, part: Number | Choice) -> str:
    marks = len(part.steps)
    reason = " Give your reason." if isinstance(part, Choice) and marks > 1 else ""
    head = _row(label + inline_html(prompt(part)) + reason, f"[{marks}]", "part")
    if isinstance(part, Number):
        return f'{head}{_room(marks)}<div class="answer">Answer<span></span></div>'
    options = "".join(f"<li>{inline_html(text)}</li>" for text in part.options)
    return f'{head}<ol class="options">{options}</ol>{_room(marks - 1)}'


def _key(part: Number | Choice) -> str:
    if isinstance(part, Choice):
        words = f'<span class="spare">: {inline_html(part.right)}</span>'
        return f"<b>Box {part.position + 1}</b>{words}"
    low, high = (plain(bound).replace("-", "−") for bound in part.range())
    accepted = f' (<span class="spare">accept </span>{low} to {high})'
    return f"<b>{part.answer}</b>{accepted * (low != high)}"


def worked(variant: Variant) -> Iterator[str]:
    """Yield each part with its answer, a mark beside each step, and the slips to look out for."""
    for label, part in lettered(variant):
        yield _row(label + inline_html(prompt(part)), f"[{len(part.steps)}]", "part")
        yield f"<p>Answer: {_key(part)}</p>"
        for number, step in enumerate(part.steps, 1):
            yield _row(html(step), "A1" if number == len(part.steps) else "M1", "step")
        if isinstance(part, Number):
            for why, value in part.slips.items():
                yield f'<p class="slip">If {part.written(value)}: {inline_html(why)}</p>'


@dataclass(frozen=True)
class Paper:
    course: str
    title: str
    version: int
    minutes: int
    questions: Sequence[tuple[str, Variant]]  # each with its title
    problems: Sequence[Problem]

    @property
    def marks(self) -> list[int]:
        return [v.marks for _, v in self.questions] + [problem.marks for problem in self.problems]

    @cached_property
    def _stems(self) -> list[tuple[str, Variant]]:
        """Each variant after its text and figure, which the paper and the solutions share."""
        return [(stem(variant), variant) for _, variant in self.questions]

    def _heading(self, kind: str) -> str:
        return f"<h1>{escape(self.title)}, version {self.version}: {kind}</h1>"

    def _sections(self, bodies: Sequence[str], kind: str) -> str:
        # Titles stay off, since one might say which method to use.
        return "".join(
            f'<section class="{kind}">{_row(f"<h2>Question {n}</h2>", _marks(marks))}'
            f"{body}</section>"
            for n, (body, marks) in enumerate(zip(bodies, self.marks, strict=True), 1)
        )

    def _cover(self) -> str:
        cells = [*enumerate(self.marks, 1), ("Total", sum(self.marks))]
        grid = "".join(f"<div><b>{n}</b><span>/ {marks}</span></div>" for n, marks in cells)
        return f"""<section class="cover">
<p class="course">{escape(self.course)}</p><h1>{escape(self.title)}</h1>
<p class="version">Version {self.version}</p>
<p>Time allowed: <b>{self.minutes} minutes</b>. Questions: {len(self.marks)}.
Total: <b>{_marks(sum(self.marks))}</b>.</p>
<div class="answer">Name<span></span></div><div class="answer">Student number<span></span></div>
<h2>Instructions</h2><ul>{"".join(f"<li>{rule}</li>" for rule in RULES)}</ul>
<p><b>Do not turn over until you are told to.</b></p>
<h2>For the marker</h2><div class="grid">{grid}</div></section>"""

    def paper(self) -> str:
        bodies = [
            text + "".join(_asked(*part) for part in lettered(variant))
            for text, variant in self._stems
        ]
        bodies += [problem.text + _room(2 * problem.marks) for problem in self.problems]
        bodies[-1] += '<p class="end">End of the paper</p>'
        return self._cover() + self._sections(bodies, "question")

    def key(self) -> str:
        rows = [
            (
                f"{n} {label}",
                inline_html(title) if label in ("", "(a) ") else "",
                _key(part),
                len(part.steps),
            )
            for n, (title, variant) in enumerate(self.questions, 1)
            for label, part in lettered(variant)
        ]
        for n, problem in enumerate(self.problems, len(self.questions) + 1):
            rows.append((str(n), inline_html(problem.title), "see the solutions", problem.marks))
        rows.append(("Total", "", "", sum(self.marks)))
        columns = min(3, math.ceil(len(rows) / KEY_ROWS))
        height = math.ceil(len(rows) / columns)
        lines = ["<tr>" + "".join(f"<td>{cell}</td>" for cell in row) for row in rows]
        head = "<tr><th>No.<th>Topic<th>Answer<th>Marks"
        tables = "".join(
            f"<table>{head}{''.join(lines[top : top + height])}</table>"
            for top in range(0, len(lines), height)
        )
        return f'{self._heading("key")}<div class="key{" long" * (columns > 1)}">{tables}</div>'

    def solutions(self) -> str:
        bodies = [text + "".join(worked(variant)) for text, variant in self._stems]
        for problem in self.problems:
            method = round(problem.marks * 2 / 3)
            scheme = (
                f"Give up to {_marks(method)} for a sound argument that covers all that is asked, "
                f"and {problem.marks - method} for right results."
            )
            bodies.append(f'{problem.text}<p class="slip">{scheme}</p>{problem.answer}')
        return f"{self._heading('solutions')}<p>{SCHEME}</p>{self._sections(bodies, 'solved')}"
