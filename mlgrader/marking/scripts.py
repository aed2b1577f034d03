"""The class as a marker meets it: scripts with codes for names, and the rules for taking a mark."""

import json
import secrets
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum
from typing import Any

from mlgrader.files import write
from mlgrader.store.marks import Mark, is_graded, read_marks, save_mark, score_of
from mlgrader.store.paper import read_paper
from mlgrader.store.records import Folder, Record, digest

MAX_COMMENT = 20_000


class Receipt(Enum):
    """What came of a mark that was offered."""

    TAKEN = "taken"
    KNOWN = "already here"
    CONFLICT = "someone else has marked it differently"
    CHANGED = "the answer or its question has changed since it was marked"
    REFUSED = "the mark is out of range"


@dataclass(frozen=True)
class Offer:
    """A mark from a page. `seen` is the basis of the answer that the marker saw.

    `replaces` holds the times of the earlier marks that the page knew of.
    """

    script: str
    question: str
    seen: str
    replaces: list[int]
    mark: Mark

    @classmethod
    def read(cls, fields: Any) -> "Offer":
        """From JSON that may be anything. Raises TypeError unless it has an offer's shape."""
        match fields:
            case {
                "script": str(script),
                "question": str(question),
                "seen": str(seen),
                "replaces": list(replaces),
                "mark": {
                    "score": None | int() | float() as score,
                    "comment": str(comment),
                    "ticks": dict(ticks),
                    "basis": str(basis),
                    "by": str(by),
                    "at": int(at),
                },
            } if all(isinstance(points, int | float) for points in ticks.values()):
                comment = comment[:MAX_COMMENT].encode(errors="replace").decode()
                mark = Mark(score, comment, ticks, basis, by, at)
                return cls(script, question, seen, replaces, mark)
        raise TypeError("not a mark")


class Scripts:
    """The graded students of a folder, in the order of their codes, which is not the alphabet's."""

    def __init__(self, folder: Folder) -> None:
        self.folder, self.paper = folder, read_paper(folder)
        if not (stamp := folder.path / "marks" / "class.id").exists():
            write(stamp, secrets.token_hex(8).encode())
        self.id = stamp.read_text()
        graded = (record.key for record in folder.records() if is_graded(record, folder))
        self.keys = dict(sorted((digest([self.id, key])[:16], key) for key in graded))

    def record(self, script: str) -> Record:
        return self.folder.record(self.keys[script])

    def marks(self, script: str) -> dict[str, Mark]:
        """A mark for every question, blank if nobody has touched it."""
        return dict.fromkeys(self.paper, Mark()) | read_marks(self.folder, self.keys[script])

    def awaiting(self) -> Iterator[tuple[str, str]]:
        """The script and question of each written answer that needs a marker."""
        for script in self.keys:
            answers, marks = self.record(script).answers, self.marks(script)
            for name, question in self.paper.items():
                if question.written and score_of(answers[name], marks[name]) is None:
                    yield script, name

    def given(self) -> dict[tuple[str, str], str]:
        """The assistant to whom each script and question was last sent."""
        path = self.folder.path / "marks" / "given.list"
        rows = json.loads(path.read_bytes()) if path.exists() else []
        return {(script, question): name for script, question, name in rows}

    def save_given(self, given: dict[tuple[str, str], str]) -> None:
        rows = [(*answer, name) for answer, name in given.items()]
        write(self.folder.path / "marks" / "given.list", json.dumps(rows).encode())

    def take(self, offer: Offer) -> Receipt:
        """Store a mark, unless that would overwrite one which its marker has not seen."""
        if offer.script not in self.keys or offer.question not in self.paper:
            return Receipt.CHANGED
        new, old = offer.mark, self.marks(offer.script)[offer.question]
        same_score = (new.score, new.basis) == (old.score, old.basis)
        same_marker = bool(new.by) and new.by == old.by
        if same_score and (new.comment, new.ticks) == (old.comment, old.ticks):
            return Receipt.KNOWN
        if same_marker and new.at <= old.at:
            return Receipt.KNOWN
        if offer.seen != self.record(offer.script).answers[offer.question]["basis"]:
            return Receipt.CHANGED
        if not (same_score or 0 <= (new.score or 0) <= self.paper[offer.question].points):
            return Receipt.REFUSED
        is_blank = old.score is None and not old.comment
        if not (is_blank or same_marker or old.at in offer.replaces):
            return Receipt.CONFLICT
        save_mark(self.folder, self.keys[offer.script], offer.question, new)
        return Receipt.TAKEN
