"""``mlcourse quiz``: variants of some questions, for an LMS to deal out and mark."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from mlgrader.files import write

from . import canvas, moodle
from .choosing import menu, named
from .drawing import Sitting, check_target, secret_seed

FORMATS = {"moodle": moodle, "canvas": canvas}


def write_quiz(
    names: Sequence[str], lms: str, out: Path, root: Path, *, variants: int, seed: int | None
) -> Iterator[str]:
    """Write the quiz and its seed, and yield what to tell the lecturer."""
    check_target(out, root)
    questions = named(names, root)
    words = ["quiz", *names, "--format", lms, "--variants", str(variants)]
    sitting = Sitting(words, secret_seed() if seed is None else seed, root)
    drawn = sitting.draw(questions, variants)
    content = FORMATS[lms].export(out.stem, drawn)
    note = out.with_name(f"{out.name}.seed.txt")
    sitting.record(drawn, note)
    write(out, content)
    marks = sum(variants[0].marks for _, variants in drawn)
    minutes = sum(question.minutes for question in questions)
    yield f"Wrote {out}, with {variants} variants of each of these:{menu(questions)}"
    yield f"That is {marks} marks, and about {minutes} minutes. The seed is in {note}."
    yield FORMATS[lms].NEXT_STEPS
