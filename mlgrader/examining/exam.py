"""``mlcourse exam``: versions of one paper, each with its key and its solutions."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import yaml

from mlgrader.files import write

from .choosing import filling, menu, named
from .drawing import Sitting, check_target, secret_seed
from .layout import Paper
from .printing import printer
from .problems import problem


def write_exam(
    names: Sequence[str],
    out: Path,
    root: Path,
    *,
    versions: int,
    minutes: int | None,
    problems: Sequence[str],
    title: str,
    seed: int | None,
) -> Iterator[str]:
    """Write the papers apart from their answers, and yield what to tell the lecturer."""
    check_target(out, root)
    words = ["exam", *names, *(["--problems", *problems] if problems else [])]
    words += ["--versions", str(versions), "--title", title]
    words += ["--minutes", str(minutes)] if minutes else []
    sitting = Sitting(words, secret_seed() if seed is None else seed, root)
    added = [problem(name, root) for name in dict.fromkeys(problems)]
    for_problems = sum(item.minutes for item in added)
    if minutes:
        questions = filling(names, minutes - for_problems, sitting.seed, root)
    else:
        questions = named(names, root)
        minutes = for_problems + sum(question.minutes for question in questions)
    drawn = sitting.draw(questions, versions)
    course = str(yaml.safe_load((root / "_config.yml").read_bytes())["title"])
    printed = {}
    with printer() as press:
        for version in range(1, versions + 1):
            asked = [(question.title, variants[version - 1]) for question, variants in drawn]
            paper = Paper(course, title, version, minutes, asked, added)
            footer = f"{title}, version {version}"
            printed |= {
                f"paper-{version}.pdf": press.pdf(paper.paper(), footer),
                f"answers/key-{version}.pdf": press.pdf(paper.key(), footer, one_page=True),
                f"answers/solutions-{version}.pdf": press.pdf(paper.solutions(), footer),
            }
    sitting.record(drawn, out / "answers/seed.txt")
    for name, content in printed.items():
        write(out / name, content)
    yield f"Wrote {out}, with {sum(paper.marks)} marks in {minutes} minutes:{menu(questions)}"
    for item in added:
        yield f"  {item.id} ({item.minutes} min): {item.title}"
    if added:
        yield "A Problem is the same in every version, and may call for a computer. Read it first."
    yield f"Print paper-N.pdf for the students. The keys and the seed are in {out / 'answers'}."
