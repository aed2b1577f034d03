"""Draw variants that no student has met: not on the site, nor in an earlier quiz or paper."""

import json
import secrets
import shlex
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice, takewhile
from pathlib import Path

from question_bank.model import Question, QuestionError, Variant

from mlgrader.errors import ClassroomError
from mlgrader.files import write

LEDGER = "assignments/drawn.json"
PUBLIC = ("book", "mlcourse", "_build")
MOST_VARIANTS = 100

Drawn = list[tuple[Question, list[Variant]]]


def secret_seed() -> int:
    return secrets.randbits(64)


def check_target(out: Path, root: Path) -> None:
    """Refuse a place from which answers could be published, and never replace an earlier paper."""
    for folder in PUBLIC:
        if out.resolve().is_relative_to((root / folder).resolve()):
            raise ClassroomError(
                f"{folder}/ is published, and this holds answers. Write elsewhere."
            )
    if out.is_file() or (out.is_dir() and any(out.iterdir())):
        raise ClassroomError(f"{out} already exists, and students may have sat it. Name a new one.")


@dataclass(frozen=True)
class Sitting:
    """One quiz or exam. The same words of the command and the same seed draw it again."""

    words: Sequence[str]
    seed: int
    root: Path

    @property
    def command(self) -> str:
        return shlex.join(["mlcourse", *self.words, "--seed", str(self.seed)])

    def _ledger(self) -> dict[str, dict[str, list[str]]]:
        """The fingerprints that each command drew of each question, oldest command first."""
        path = self.root / LEDGER
        try:
            return json.loads(path.read_bytes()) if path.exists() else {}
        except ValueError as error:
            raise ClassroomError(f"{LEDGER} is damaged ({error}). Mend or restore it.") from None

    def draw(self, questions: Sequence[Question], count: int) -> Drawn:
        if count > MOST_VARIANTS:
            raise ClassroomError(f"ask for at most {MOST_VARIANTS} variants or versions.")
        earlier = list(takewhile(lambda item: item[0] != self.command, self._ledger().items()))
        drawn = []
        for question in questions:
            met = [name for _, used in earlier for name in used.get(question.id, [])]
            try:
                met += [variant.fingerprint for variant in question.on_the_site()]
                variants = list(islice(question.variants(self.seed, met), count))
            except QuestionError as error:
                advice = f"Ask for fewer, or delete past years' sittings from {LEDGER}."
                raise ClassroomError(f"{error} {advice}") from None
            if len({variant.shape for variant in variants}) > 1:
                raise ClassroomError(f"the marks vary. Run: mlcourse try {question.id}")
            drawn.append((question, variants))
        return drawn

    def record(self, drawn: Drawn, note: Path) -> None:
        """Keep the seed beside the output, and list the variants for later sittings to avoid."""
        used = {question.id: [v.fingerprint for v in variants] for question, variants in drawn}
        ledger = self._ledger()
        ledger[self.command] = used
        write(self.root / LEDGER, json.dumps(ledger, indent=1).encode())
        text = f"Keep this private. To make the same again, add --out to:\n\n{self.command}\n"
        write(note, text.encode())
