"""The class as a marker meets it: scripts with codes for names, and the rules for taking a mark."""

from dataclasses import dataclass
from enum import Enum
from typing import Any

from mlgrader.store.marks import (
    Given,
    Mark,
    class_id,
    is_graded,
    read_given,
    read_marks,
    save_mark,
    score_of,
    script_code,
    standing,
)
from mlgrader.store.paper import read_paper
from mlgrader.store.records import Folder, Record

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
        self.id = class_id(folder)
        graded = (record.key for record in folder.records() if is_graded(record, folder))
        self.keys = dict(sorted((script_code(folder, key), key) for key in graded))

    def record(self, script: str) -> Record:
        return self.folder.record(self.keys[script])

    def marks(self, script: str) -> dict[str, Mark]:
        """A mark for every question, blank if nobody has touched it."""
        return dict.fromkeys(self.paper, Mark()) | read_marks(self.folder, self.keys[script])

    def awaiting(self) -> dict[tuple[str, str], str]:
        """The basis of each written answer that needs a marker, by script and question."""
        found = {}
        for script in self.keys:
            answers, marks = self.record(script).answers, self.marks(script)
            for name, question in self.paper.items():
                if question.written and score_of(answers[name], marks[name]) is None:
                    found[script, name] = answers[name]["basis"]
        return found

    def given(self) -> dict[tuple[str, str], Given]:
        """The answers that assistants have. One that has changed since is nobody's."""
        given = read_given(self.folder)
        awaiting = self.awaiting() if given else {}
        return {answer: to for answer, to in given.items() if awaiting.get(answer) == to.basis}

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
        answer = self.record(offer.script).answers[offer.question]
        if offer.seen != answer["basis"]:
            return Receipt.CHANGED
        if not (same_score or 0 <= (new.score or 0) <= self.paper[offer.question].points):
            return Receipt.REFUSED
        is_blank = standing(answer, old).score is None and not standing(answer, old).comment
        if not (is_blank or same_marker or old.at in offer.replaces):
            return Receipt.CONFLICT
        save_mark(self.folder, self.keys[offer.script], offer.question, new)
        return Receipt.TAKEN
