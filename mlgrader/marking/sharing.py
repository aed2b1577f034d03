"""Send assistants their share of the marking, and merge the marks that they send back."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from mlgrader.errors import ClassroomError
from mlgrader.files import write
from mlgrader.intake.archive import MB
from mlgrader.marking.page import page
from mlgrader.marking.scripts import Offer, Receipt, Scripts
from mlgrader.store.marks import Given, Mark, read_given, save_given
from mlgrader.store.records import Folder


def share(
    folder: Folder, names: list[str], questions: list[str], *, by_student: bool, afresh: bool
) -> Iterator[str]:
    """Write a page for each assistant, and say what is in it.

    An answer that was sent to someone stays theirs, unless the marking is shared `afresh`.
    """
    scripts = Scripts(folder)
    written = [name for name, question in scripts.paper.items() if question.written]
    if unknown := [name for name in questions if name not in written]:
        raise ClassroomError(
            f"{unknown[0]!r} is not one of the written questions: {', '.join(written)}."
        )
    if len({name.casefold() for name in names if re.fullmatch(r"[\w-]{1,50}", name)}) < len(names):
        raise ClassroomError("give each assistant a name of their own, in letters, digits and -.")

    given, waiting = scripts.given(), scripts.awaiting()
    piles = defaultdict(list)
    for script, question in waiting:
        if question in (questions or written) and (afresh or (script, question) not in given):
            given.pop((script, question), None)
            piles[script if by_student else question].append((script, question))
    loads = Counter(to.assistant for to in given.values())
    for pile in sorted(piles.values(), key=len, reverse=True):
        name = min(names, key=loads.__getitem__)
        given |= {answer: Given(name, waiting[answer]) for answer in pile}
        loads[name] += len(pile)

    wanted = [answer for answer in waiting if answer[1] in (questions or written)]
    if not wanted:
        yield f"Every answer to {', '.join(questions or written)} is marked: nothing is to share."
        return
    for name in names:
        if theirs := {answer for answer, to in given.items() if to.assistant == name}:
            path = folder.path / "shares" / f"{folder.assignment}-{name}.html"
            write(path, page(scripts, name, theirs).encode())
            asked = ", ".join(q for q in written if q in {question for _, question in theirs})
            size = path.stat().st_size / MB
            yield f"Send {name} {path} ({size:.1f} MB): {len(theirs)} to mark, in {asked}."
        else:
            options = ["--afresh"] * (not afresh) + ["--by student"] * (not by_student)
            advice = f" To take some from the others, add {' '.join(options)}." if options else ""
            yield f"Nothing is left for {name}.{advice}"
    save_given(folder, given)
    yield f"When their marks come back, run: mlcourse merge {folder.path} FILE..."


def merge(folder: Folder, paths: list[Path]) -> Iterator[str]:
    """Take the marks in these files, and report each one that is left out."""
    scripts = Scripts(folder)
    returned = {path: _read(path, scripts) for path in paths}
    for path, offers in returned.items():
        receipts = [(offer, scripts.take(offer)) for offer in offers]
        _take_back(folder, offers)
        counts = Counter(receipt for _, receipt in receipts)
        taken, known = counts[Receipt.TAKEN], counts[Receipt.KNOWN]
        others = len(offers) - taken - known
        yield f"{path}: {taken} taken, {known} already here, {others} left out."
        for offer, receipt in receipts:
            if receipt not in (Receipt.TAKEN, Receipt.KNOWN):
                yield _left_out(offer, receipt, scripts)


def _take_back(folder: Folder, offers: list[Offer]) -> None:
    """An answer that an assistant has marked is no longer theirs, even if the mark was left out."""
    given = read_given(folder)
    for offer in offers:
        answer = offer.script, offer.question
        if offer.mark.score is not None and given.get(answer) == (offer.mark.by, offer.seen):
            del given[answer]
    save_given(folder, given)


def _read(path: Path, scripts: Scripts) -> list[Offer]:
    try:
        returned = json.loads(path.read_bytes())
        found, offers = returned["class"], list(map(Offer.read, returned["marks"]))
    except (ValueError, TypeError, KeyError, RecursionError) as error:
        raise ClassroomError(
            f"{path} is not a file of marks. Give the .json file that the marking page's "
            "Save marks button writes. Nothing was merged."
        ) from error
    if found != scripts.id:
        raise ClassroomError(
            f"{path} holds marks for another folder than {scripts.folder.path}. Nothing was merged."
        )
    return list(map(_with_basis, offers))


def _with_basis(offer: Offer) -> Offer:
    """A page that an earlier version shared gives no basis for a comment without a score."""
    if offer.mark.score is None and not offer.mark.basis:
        return replace(offer, mark=replace(offer.mark, basis=offer.seen))
    return offer


def _left_out(offer: Offer, receipt: Receipt, scripts: Scripts) -> str:
    if offer.script not in scripts.keys or offer.question not in scripts.paper:
        return f"  Script {offer.script[:6]!a}, {offer.question!a}: it is no longer graded."
    student, kept = (
        scripts.record(offer.script).student,
        scripts.marks(offer.script)[offer.question],
    )
    reason = f"conflict: {receipt.value}" if receipt is Receipt.CONFLICT else receipt.value
    return (
        f"  {student} (script {offer.script[:6]}), {offer.question}: {reason}.\n"
        f"    kept: {_describe(kept)}\n    left out: {_describe(offer.mark)}"
    )


def _describe(mark: Mark) -> str:
    if mark.score is None and not mark.comment:
        return "no mark"
    score = "no mark" if mark.score is None else f"{mark.score:g}"
    comment = f", {mark.comment!r}" if mark.comment else ""
    return f"{score} from {mark.by or 'the instructor'}{comment}"
