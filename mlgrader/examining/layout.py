"""One version of an exam as HTML: the paper, its key, and its solutions with their mark scheme."""

import base64
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from html import escape

from question_bank.model import Choice, Number, Variant
from question_bank.rendering import html, inline_html, picture

from .problems import Problem
from .wording import lettered, plain, prompt

RULES = (
    "Answer every question, in the space under it. Use the backs of the pages if you need more.",
    "Show your working. A sound method earns marks even where the answer is wrong.",
    "Where there is a choice, tick one box. If it is worth more than one mark, give your reason.",
    "If you round as you go, keep three decimal places, and at least three significant figures.",
    "You may use a calculator. Logarithms written ln are natural.",
)
SCHEME = (
    "<b>M1</b> is a mark for that step, or its like in another sound method. Give it even if the "
    "step carries forward an earlier slip. <b>A1</b> is for the answer, within its range. A right "
    "number with no working earns A1 alone."
)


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
    head = _row(label + inline_html(prompt(part)), f"[{marks}]", "part")
    if isinstance(part, Number):
        return f'{head}{_room(marks)}<div class="answer">Answer<span></span></div>'
    options = "".join(f"<li>{inline_html(text)}</li>" for text in part.options)
    return f'{head}<ol class="options">{options}</ol>{_room(marks - 1)}'


def _key(part: Number | Choice) -> str:
    if isinstance(part, Choice):
        return f"<b>{inline_html(part.right)}</b> (box {part.position + 1})"
    low, high = (plain(bound).replace("-", "−") for bound in part.range())
    return f"<b>{part.answer}</b>" + (f" (accept {low} to {high})" if low != high else "")


def worked(variant: Variant) -> Iterator[str]:
    """Yield each part with its answer, a mark beside each step, and the slips to look out for."""
    for label, part in lettered(variant):
        yield _row(label + inline_html(prompt(part)), f"[{len(part.steps)}]", "part")
        yield f"<p>Answer: {_key(part)}</p>"
        for number, step in enumerate(part.steps, 1):
            yield _row(html(step), "A1" if number == len(part.steps) else "M1", "step")
        for why, value in part.slips.items() if isinstance(part, Number) else []:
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
        return [item.marks for item in (*(v for _, v in self.questions), *self.problems)]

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
            stem(variant) + "".join(_asked(*part) for part in lettered(variant))
            for _, variant in self.questions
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
        rows.append(("", "Total", "", sum(self.marks)))
        body = "".join("<tr>" + "".join(f"<td>{cell}</td>" for cell in row) for row in rows)
        head = "<tr><th>Question<th>Topic<th>Answer<th>Marks"
        return f'{self._heading("key")}<table class="key">{head}{body}</table>'

    def solutions(self) -> str:
        bodies = [stem(variant) + "".join(worked(variant)) for _, variant in self.questions]
        for problem in self.problems:
            method = round(problem.marks * 2 / 3)
            scheme = (
                f"Give up to {_marks(method)} for a sound argument that covers all that is asked, "
                f"and {problem.marks - method} for right results."
            )
            bodies.append(f'{problem.text}<p class="slip">{scheme}</p>{problem.answer}')
        return f"{self._heading('solutions')}<p>{SCHEME}</p>{self._sections(bodies, 'solved')}"
