"""``mlcourse quiz``: variants of some questions, for an LMS to deal out and mark."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from mlgrader.errors import ClassroomError

from . import canvas, moodle
from .blame import blaming
from .choosing import filling, listing, named, unasked
from .drawing import Sitting, secret_seed
from .output import check_target, in_turn, written

FORMATS = {"moodle": moodle, "canvas": canvas}


def write_quiz(
    names: Sequence[str],
    lms: str,
    out: Path,
    root: Path,
    *,
    variants: int,
    seed: int | None,
    minutes: int | None = None,
) -> Iterator[str]:
    """Write the quiz and its seed, and yield what to tell the lecturer."""
    check_target(out, root)
    for other, module in FORMATS.items():
        if other != lms and out.suffix.lower() == module.SUFFIX:
            raise ClassroomError(
                f"a {out.suffix} is for {other}. Use --format {other}, "
                f"or end the name in {FORMATS[lms].SUFFIX}."
            )
    words = ["quiz", *names, "--format", lms, "--variants", str(variants)]
    words += ["--minutes", str(minutes)] if minutes else []
    sitting = Sitting(words, secret_seed() if seed is None else seed, root)
    questions = sitting.as_before() or (
        filling(names, minutes, sitting.seed, root) if minutes else named(names, root)
    )
    note = out.with_name(f"{out.name}.seed.txt")
    with in_turn(out, root), blaming():
        drawn = sitting.draw(questions, variants)
        with written({out: FORMATS[lms].export(out.stem, drawn), note: sitting.note}):
            sitting.record(drawn)
    marks = sum(variants[0].marks for _, variants in drawn)
    work = sum(question.minutes for question in questions)
    yield f"Wrote {out}, with {variants} variants of each of these [marks]:{listing(drawn)}"
    yield from unasked(names, questions)
    yield f"That is {marks} marks, and about {work} minutes. The seed is in {note}."
    yield FORMATS[lms].NEXT_STEPS
