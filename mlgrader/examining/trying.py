"""``mlcourse try``: hold some questions to the bank's laws, and show a few of their variants."""

from collections.abc import Iterator, Sequence
from html import escape
from pathlib import Path

from question_bank import trial
from question_bank.model import Choice, Variant

from mlgrader.errors import ClassroomError
from mlgrader.files import write

from .blame import blaming
from .choosing import named
from .drawing import check_marks
from .layout import stem, worked
from .printing import document
from .wording import lettered, prompt, solution

PREVIEW = "_build/tried.html"
SHOWN = 3


def as_text(variant: Variant) -> Iterator[str]:
    yield variant.text.strip()
    if variant.figure:
        yield f"[Figure: {variant.figure.alt}]"
    for label, part in lettered(variant):
        yield label + prompt(part)
        yield from (
            f"  - {option}" for option in (part.options if isinstance(part, Choice) else [])
        )
        yield "  " + solution(part).replace("\n\n", "\n  ")


def try_questions(names: Sequence[str], root: Path) -> Iterator[str]:
    faults, page = [], ""
    for question in named(names, root):
        with blaming(question.id):
            variants = [question.draw(seed) for seed in range(1, trial.SEEDS + 1)]
            check_marks(question, variants[:1])
            faults += [f"\n  {question.id}: {fault}" for fault in trial.faults(variants)]
            for number, variant in enumerate(variants[:SHOWN], 1):
                heading = f"{question.id}, variant {number}: {question.title}"
                yield "\n".join([f"\n=== {heading}", *as_text(variant)])
                page += f"<section><h2>{escape(heading)}</h2>{stem(variant)}"
                page += f"{''.join(worked(variant))}</section>"
    write(root / PREVIEW, document(page).encode())
    yield f"\nTo see these typeset, with their figures, open {root / PREVIEW}."
    if faults:
        raise ClassroomError(f"on {trial.SEEDS} seeds:{''.join(faults)}")
    yield f"No fault was found on {trial.SEEDS} seeds."
