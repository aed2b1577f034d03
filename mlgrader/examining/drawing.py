"""Draw variants that no student has met: not on the site, nor in an earlier quiz or paper."""

import json
import secrets
import shlex
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

from question_bank.model import Number, Question, QuestionError, Variant

from mlgrader.errors import ClassroomError
from mlgrader.files import write

from .blame import blaming
from .choosing import is_private, named

LEDGER = "assignments/drawn.json"
SEARCHED = 3000  # variants of a question that are looked through for unused ones

Drawn = list[tuple[Question, list[Variant]]]
Entry = dict[str, list[str]]  # each question's ID with its variants' `prints`; a Problem has none


def secret_seed() -> int:
    return secrets.randbits(64)


def prints(variant: Variant) -> str:
    """A fingerprint for each part, since one part that a student has met spoils a variant."""
    return " ".join(replace(variant, parts=[part]).fingerprint for part in variant.parts)


def check_marks(question: Question, variants: Sequence[Variant]) -> None:
    """Refuse what would be marked wrongly, in case the question has never been tried."""
    for part in (part for variant in variants for part in variant.parts):
        if isinstance(part.steps, str) or not part.steps:
            raise ClassroomError(f"{question.id}: the steps must be a list, one for each mark.")
        if isinstance(part, Number) and not part.accepts(round(part.value, part.places or 0)):
            raise ClassroomError(f"{question.id}: the key, once rounded, is outside its tolerance.")
    if len({variant.shape for variant in variants}) > 1:
        raise ClassroomError(f"{question.id}: the variants differ in their parts or their marks.")


@dataclass(frozen=True)
class Sitting:
    """One quiz or exam. The same words of the command and the same seed draw it again."""

    words: Sequence[str]
    seed: int
    root: Path

    @property
    def command(self) -> str:
        return shlex.join(["mlcourse", *self.words, "--seed", str(self.seed)])

    @property
    def note(self) -> bytes:
        return f"Keep this private. To make it again, add --out to:\n\n{self.command}\n".encode()

    def _ledger(self) -> dict[str, Entry]:
        """What each command drew."""
        path = self.root / LEDGER
        try:
            return json.loads(path.read_bytes()) if path.exists() else {}
        except ValueError as error:
            raise ClassroomError(f"{LEDGER} is damaged ({error}). Mend or restore it.") from None

    def as_before(self) -> list[Question]:
        """What this very command asked, if it is being run again. A chapter may have grown."""
        entry = self._ledger().get(self.command, {})
        return named([name for name, variants in entry.items() if variants], self.root)

    def already_set(self, ids: Iterable[str]) -> list[str]:
        """Those of these IDs that an earlier sitting has used."""
        ledger = self._ledger()
        earlier = [] if self.command in ledger else ledger.values()
        return [name for name in ids if any(name in entry for entry in earlier)]

    def draw(self, questions: Sequence[Question], count: int) -> Drawn:
        ledger, drawn = self._ledger(), []
        for question in questions:
            with blaming(question.id):
                if self.command in ledger:
                    variants = self._again(question, ledger[self.command][question.id])
                else:
                    used = [name for e in ledger.values() for name in e.get(question.id, [])]
                    variants = self._afresh(question, used, count)
                check_marks(question, variants)
            drawn.append((question, variants))
        return drawn

    def _candidates(self, question: Question) -> Iterator[Variant]:
        question.draw(self.seed)  # a question that cannot be drawn at all says why
        with suppress(QuestionError):  # it has no more variants
            yield from islice(question.variants(self.seed), SEARCHED)

    def _afresh(self, question: Question, used: list[str], count: int) -> list[Variant]:
        shown = [] if is_private(question) else question.on_the_site()
        met = set(" ".join([*used, *map(prints, shown)]).split())
        fresh = (v for v in self._candidates(question) if met.isdisjoint(prints(v).split()))
        if len(variants := list(islice(fresh, count))) < count:
            raise ClassroomError(
                f"{question.id} has only {len(variants)} variants that no student has met. "
                f"Ask for fewer, or delete past years' sittings from {LEDGER}."
            )
        return variants

    def _again(self, question: Question, wanted: list[str]) -> list[Variant]:
        same = (variant for variant in self._candidates(question) if prints(variant) in wanted)
        variants = list(islice(same, len(wanted)))
        if list(map(prints, variants)) != wanted:
            raise ClassroomError(
                f"{question.id} has changed since this was made, so its key would not fit. "
                "Restore the question as it was, or leave out --seed to make a new one."
            )
        return variants

    def record(self, drawn: Drawn, problems: Iterable[str] = ()) -> None:
        """List what was asked, for later sittings to avoid."""
        entry: Entry = {question.id: list(map(prints, variants)) for question, variants in drawn}
        entry |= {name: [] for name in problems}
        ledger = self._ledger() | {self.command: entry}
        write(self.root / LEDGER, json.dumps(ledger, indent=1).encode())
