"""Which questions a lecturer's names mean, and which of them fill a paper of a given length."""

import ast
import random
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import zip_longest
from pathlib import Path

from question_bank.catalogue import FOLDER, questions_in
from question_bank.model import Question, Variant

from mlgrader.errors import ClassroomError

from .blame import blaming

PRIVATE = "assignments/questions"
SPARE_MINUTES = 5  # a paper may fall this far short of its length


def is_private(question: Question) -> bool:
    return Path(question.make.__code__.co_filename).match(f"{PRIVATE}/*")


def _key(name: str) -> str:
    """Spell a name one way, however it was typed: book/pca/Eigen.ipynb is eigen."""
    path = Path(name)
    name = path.stem if path.suffix in (".ipynb", ".md", ".py") else name
    return name.lower().replace("_", "-")


def _files(root: Path) -> list[Path]:
    """The book's files of questions, and then the lecturer's own."""
    return [path for top in (FOLDER, PRIVATE) for path in sorted((root / top).glob("[!_.]*.py"))]


def _chapters(root: Path) -> str:
    return ", ".join(sorted({_key(path.name) for path in _files(root)}))


def _load(path: Path) -> list[Question]:
    """A file's questions. Python would drop some without a word, so its text is read too."""
    with blaming(str(path)):
        questions = questions_in(path)
    loaded = [question.make.__name__ for question in questions]
    for node in ast.parse(path.read_bytes()).body:
        if isinstance(node, ast.FunctionDef) and any(
            ast.unparse(decorator).partition("(")[0] == "question"
            for decorator in node.decorator_list
        ):
            if node.name not in loaded:
                raise ClassroomError(
                    f"{path}, line {node.lineno}: {node.name} would be left out. Each question "
                    'needs a name of its own, under @question("Its title").'
                )
            loaded.remove(node.name)
    if not questions:
        raise ClassroomError(f'{path} has no function under @question("Its title").')
    return questions


def of_chapter(chapter: str, root: Path) -> list[Question]:
    found = [q for path in _files(root) if _key(path.name) == chapter for q in _load(path)]
    if not found:
        raise ClassroomError(
            f"there are no questions on {chapter!r}. The chapters are: {_chapters(root)}."
        )
    for name, count in Counter(_key(question.id) for question in found).items():
        if count > 1:
            raise ClassroomError(f"two questions are named {name}. Rename yours in {PRIVATE}.")
    return found


def named(names: Sequence[str], root: Path) -> list[Question]:
    """The questions of these chapters (newton), or with these IDs (newton/one_step), once each."""
    chosen: dict[str, Question] = {}
    for name in names:
        chapter, _, single = _key(name).partition("/")
        questions = of_chapter(chapter, root)
        matches = [q for q in questions if not single or _key(q.id) == _key(name)]
        if not matches:
            raise ClassroomError(f"there is no question {name}. The choices are:{menu(questions)}")
        chosen |= {question.id: question for question in matches}
    return list(chosen.values())


def menu(questions: Sequence[Question]) -> str:
    return "".join(f"\n  {q.id} ({q.minutes} min): {q.title}" for q in questions)


def listing(drawn: Sequence[tuple[Question, Sequence[Variant]]]) -> str:
    return "".join(f"{menu([question])} [{variants[0].marks}]" for question, variants in drawn)


def unasked(names: Sequence[str], asked: Sequence[Question]) -> Iterator[str]:
    """Yield a line about any chapters that were named and got no question."""
    chapters = {_key(name).partition("/")[0] for name in names}
    if missed := sorted(chapters - {_key(question.chapter) for question in asked}):
        yield f"There was no time for a question on: {', '.join(missed)}."


def filling(names: Sequence[str], minutes: int, seed: int, root: Path) -> list[Question]:
    """Take the questions named by ID, then one from each chapter in turn while time allows."""
    pool = named(names, root)
    chosen = [question for question in pool if _key(question.id) in map(_key, names)]
    left = minutes - sum(question.minutes for question in chosen)
    if left < 0:
        raise ClassroomError(f"what you named takes {-left} minutes more than --minutes allows.")
    rng = random.Random(seed)
    chapters: dict[str, list[Question]] = {}
    for question in rng.sample(pool, len(pool)):
        if question not in chosen:
            chapters.setdefault(_key(question.chapter), []).append(question)
    for turn in zip_longest(*chapters.values()):
        for question in filter(None, turn):
            if question.minutes <= left:
                chosen.append(question)
                left -= question.minutes
    if not chosen or (left > SPARE_MINUTES and len(chosen) == len(pool)):
        raise ClassroomError(
            f"these questions cannot fill {minutes} minutes:{menu(pool)}\n"
            f"Change --minutes, or name more of the chapters: {_chapters(root)}."
        )
    return [question for question in pool if question in chosen]
