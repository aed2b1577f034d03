"""The class at a glance: the spread of marks, the commonest mistakes, and alike answers."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from html import escape
from statistics import mean, median

from mlgrader.marking.likeness import alike
from mlgrader.returning import rendering
from mlgrader.store.marks import Mark, is_graded, read_marks, score_of, standing
from mlgrader.store.paper import Question, read_paper
from mlgrader.store.records import Answer, Folder

MISTAKE = re.compile(r"^✗ [\w.-]+: (.+)", re.MULTILINE)
NUMBER = re.compile(r"-?\d[\d.]*(e[-+]\d+)?")
MAX_BARS = 12
COMMONEST = 3


@dataclass
class Tally:
    """What the class did with one question."""

    question: Question
    scores: list[float] = field(default_factory=list)
    waiting: int = 0
    mistakes: dict[str, list[str]] = field(default_factory=dict)  # by their words, less numbers
    texts: dict[str, str] = field(default_factory=dict)

    def add(self, student: str, answer: Answer, mark: Mark) -> None:
        own = [part for part in answer["parts"] if not part.get("elsewhere")]
        if self.question.written:
            self.texts[student] = "\n\n".join(p["source"] for p in own if not p["is_code"])
        if (score := score_of(answer, mark)) is None:
            self.waiting += 1
            return
        self.scores.append(score)
        for mistake in dict.fromkeys(self._mistakes(answer, standing(answer, mark), score)):
            self.mistakes.setdefault(NUMBER.sub("", mistake), []).append(mistake)

    def _mistakes(self, answer: Answer, mark: Mark, score: float) -> Iterator[str]:
        """In HTML: what the check named, the lines that were not ticked, and the comments."""
        if score >= self.question.points:
            return
        printed = "\n".join(part["output"]["text"] for part in answer["parts"])
        yield from map(escape, MISTAKE.findall(printed)[-1:])
        if mark.ticks or mark.score == 0:
            for line, points in self.question.scheme.items():
                if mark.ticks.get(line, 0) < points:
                    yield f"<small>Missed:</small> {rendering.markdown(line, inline=True)}"
        for remark in filter(str.strip, mark.comment.split("\n\n")):
            yield f"<small>Comment:</small> {rendering.markdown(remark.strip(), inline=True)}"


def summary_page(folder: Folder) -> str:
    tallies = {name: Tally(question) for name, question in read_paper(folder).items()}
    totals, students = [], 0
    for record in folder.records():
        students += 1
        if is_graded(record, folder):
            marks, scores = read_marks(folder, record.key), []
            for name, tally in tallies.items():
                tally.add(record.student, record.answers[name], marks.get(name, Mark()))
                scores.append(score_of(record.answers[name], marks.get(name, Mark())))
            totals += [] if None in scores else [sum(filter(None, scores))]
    title, most = f"{folder.assignment}: the class at a glance", sum(folder.points.values())
    middle = f", median {median(totals):g}" if totals else ""
    likenesses = [html for tally in tallies.values() for html in _likenesses(tally)]
    body = [
        f'<main class="page"><h1>{escape(title)}</h1>',
        '<div class="titles aside"><b>Question</b><b>Students at each mark</b>'
        "<b>Commonest mistakes, and how many made each</b></div>",
        f'<div class="question"><div><h2>Total</h2><p>{len(totals)} of {students} fully marked'
        f"{_mean(totals, most)}{middle}</p></div>{_spread(totals, most)}</div>",
        *map(_question, tallies.values()),
        '<section><h2>Written answers that are nearly identical</h2><p class="aside">Something to '
        "look at, not a finding: students may share a source, or have been allowed to work "
        "together. Code and short answers are not compared.</p>",
        *(likenesses or ["<p>There are none.</p>"]),
        "</section></main>",
    ]
    return rendering.document(title, "\n".join(body), "summary.css")


def _question(tally: Tally) -> str:
    question = tally.question
    waiting = f", {tally.waiting} to mark" if tally.waiting else ""
    commonest = sorted(tally.mistakes.values(), key=len, reverse=True)[:COMMONEST]
    items = "".join(
        f'<li><b class="number">{len(same)}</b><span>{Counter(same).most_common(1)[0][0]}</span>'
        for same in commonest
    )
    return (
        f'<div class="question"><div><h2>{escape(question.title)}</h2><p>{len(tally.scores)} marked'
        f"{waiting}{_mean(tally.scores, question.points)}</p></div>"
        f"{_spread(tally.scores, question.points)}<ul>{items}</ul></div>"
    )


def _mean(scores: list[float], most: float) -> str:
    return f", mean {mean(scores):.1f} of {most:g}" if scores else ""


def _spread(scores: list[float], most: float) -> str:
    """A bar for each whole mark, or for each five or more, labelled by the least in it."""
    width = 1 if most <= MAX_BARS else 5 * int(-(-most // (5 * MAX_BARS)))
    counts = Counter(int(min(score, most) // width) for score in scores)
    tallest = max(counts.values(), default=1)
    bars = (
        f'<div><b>{counts[bar] or ""}</b><i style="height: {3 * counts[bar] / tallest:.2f}rem"></i>'
        f"<small>{bar * width}</small></div>"
        for bar in range(int(most // width) + 1)
    )
    words = ", ".join(f"{count} from {bar * width}" for bar, count in sorted(counts.items()))
    label = f"Students by mark: {words}"
    return f'<div class="spread" role="img" aria-label="{label}">{"".join(bars)}</div>'


def _likenesses(tally: Tally) -> Iterator[str]:
    for share, students in alike(tally.texts, tally.question.prompt):
        up_to = "up to " if students[2:] else ""
        note = f"{len(students)} answers, {up_to}{share:.0%} alike"
        yield f'<h3>{escape(tally.question.title)} <small>{note}</small></h3><div class="alike">'
        for student in students:
            yield f"<div><b>{escape(student)}</b>{rendering.markdown(tally.texts[student])}</div>"
        yield "</div>"
