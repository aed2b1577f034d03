"""``mlcourse exam``: versions of one paper, each with its key and its solutions."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import yaml
from question_bank.model import Question

from mlgrader.errors import ClassroomError

from .blame import blaming
from .choosing import filling, listing, named, unasked
from .drawing import Sitting, secret_seed
from .layout import Paper
from .output import check_target, in_turn, written
from .printing import printer
from .problems import Problem, problems_named


def _questions(
    names: Sequence[str], minutes: int | None, added: Sequence[Problem], sitting: Sitting
) -> list[Question]:
    if before := sitting.as_before():
        return before
    if not minutes:
        return named(names, sitting.root)
    if (taken := sum(problem.minutes for problem in added)) >= minutes:
        raise ClassroomError(
            f"the Problems alone take {taken} of the {minutes} minutes. "
            f"Raise --minutes, or give them fewer marks, as in {added[0].id}:4."
        )
    return filling(names, minutes - taken, sitting.seed, sitting.root)


def _printed(papers: Sequence[Paper], out: Path) -> dict[Path, bytes]:
    files: dict[Path, bytes] = {}
    with printer() as press:
        for paper in papers:
            name, footer = f"{paper.version}.pdf", f"{paper.title}, version {paper.version}"
            files[out / f"paper-{name}"] = press.pdf(paper.paper(), footer)
            files[out / f"answers/key-{name}"] = press.pdf(paper.key(), footer, one_page=True)
            files[out / f"answers/solutions-{name}"] = press.pdf(paper.solutions(), footer)
    return files


def write_exam(
    names: Sequence[str],
    out: Path,
    root: Path,
    *,
    versions: int,
    minutes: int | None,
    problems: Sequence[str],
    reuse: bool,
    title: str,
    seed: int | None,
) -> Iterator[str]:
    """Write the papers apart from their answers, and yield what to tell the lecturer."""
    check_target(out, root)
    words = ["exam", *names, *(["--problems", *problems] if problems else [])]
    words += ["--versions", str(versions), "--title", title]
    words += ["--minutes", str(minutes)] if minutes else []
    sitting = Sitting(words, secret_seed() if seed is None else seed, root)
    added = problems_named(problems, root)
    questions = _questions(names, minutes, added, sitting)
    work = sum(problem.minutes for problem in added) + sum(q.minutes for q in questions)
    course = str(yaml.safe_load((root / "_config.yml").read_bytes())["title"])
    with in_turn(out, root), blaming():
        if not reuse and (met := sitting.already_set(problem.id for problem in added)):
            raise ClassroomError(
                f"an earlier paper set {', '.join(met)}, and a Problem's numbers never change. "
                "For a resit, choose another. If no student has seen that paper, add --reuse."
            )
        drawn = sitting.draw(questions, versions)
        papers = [
            Paper(course, title, n + 1, minutes or work, [(q.title, v[n]) for q, v in drawn], added)
            for n in range(versions)
        ]
        with written(_printed(papers, out) | {out / "answers/seed.txt": sitting.note}):
            sitting.record(drawn, (problem.id for problem in added))
    total = sum(papers[0].marks)
    yield f"Wrote {out}, with {total} marks and about {work} minutes' work:{listing(drawn)}"
    for problem in added:
        yield f"  {problem.id} ({problem.minutes} min): {problem.title} [{problem.marks}]"
    yield from unasked(names, questions)
    if added:
        yield "A Problem is the same in every version, and may need a computer or its chapter."
    yield f"Print paper-N.pdf for the students. The keys and the seed are in {out / 'answers'}."
