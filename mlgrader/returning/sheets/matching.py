"""Pair the submissions with the rows of a grade sheet. A name never identifies a student."""

import re
import unicodedata
from collections import defaultdict

from mlgrader.errors import ClassroomError
from mlgrader.intake.senders import Sender, is_group_name
from mlgrader.returning.sheets.table import Row, Sheet

Matches = dict[str, list[Row]]


def match_rows(senders: dict[str, Sender], sheet: Sheet) -> Matches:
    """The rows of each submission: one by its ID, or the members of a group."""
    senders = {key: sender for key, sender in senders.items() if sender.system == sheet.system}
    rows = defaultdict(list)
    for row in sheet.rows:
        rows[row.lms_id].append(row)
    by_id = {key: rows.get(s.lms_id, []) for key, s in senders.items()}
    find_groups = _moodle_groups if sheet.system == "moodle" else _canvas_groups
    return find_groups(senders, by_id, sheet)


def _canvas_groups(senders: dict[str, Sender], by_id: Matches, sheet: Sheet) -> Matches:
    """A group's file has the group's name and one member's ID.

    If that member's row has the name too, the others are those who have it in the same column,
    and no file of their own.
    """
    sent = {row for rows in by_id.values() for row in rows}
    matches = dict(by_id)
    for key, rows in by_id.items():
        if len(rows) == 1 and not is_named(senders[key], rows[0]):
            cells, name = rows[0].cells, _letters(senders[key].name)
            columns = [place for place in sheet.groups if _letters(cells[place]) == name]
            matches[key] = rows + [
                row
                for row in sheet.rows
                if row not in sent and row.lms_id.isdigit()
                if any(row.cells[place].split() == cells[place].split() for place in columns)
            ]
    return matches


def _moodle_groups(senders: dict[str, Sender], by_id: Matches, sheet: Sheet) -> Matches:
    """A group's file has the group's number, which may also be some participant's.

    The sheet does not give that number, but it has a column of the groups' names.
    """
    best = sum(is_named(senders[key], row) for key, found in by_id.items() for row in found)
    matches, chosen = by_id, None
    for column in sheet.groups:
        members = defaultdict(list)
        for row in sheet.rows:
            members[_as_filed(row.cells[column])].append(row)
        members.pop("", None)
        by_group = {key: members.get(_as_filed(s.name), []) for key, s in senders.items()}
        found = sum(map(bool, by_group.values()))
        if found > best or (not best and is_group_name(sheet.header[column])):
            best, matches, chosen = found, by_group, column
    if chosen is None:
        return by_id
    for key, rows in matches.items():
        if len(names := sorted({row.cells[chosen].strip() for row in rows})) > 1:
            raise ClassroomError(
                f"the files of {senders[key].name!r} could be from {names[0]!r} or {names[1]!r}. "
                "Delete the rows of the group that did not send them, and run this again."
            )
    return matches


def _as_filed(group: str) -> str:
    """A group's name as Moodle writes it on a file. "Group 1.1" keeps its point."""
    kept = re.sub(r"""[&<>"`|':\\/]""", "", unicodedata.normalize("NFC", group))
    return " ".join(kept.replace("_", " ").split()).casefold()


def is_named(sender: Sender, row: Row) -> bool:
    """Whether the name on the file could be the row's. If not, it may be a group's."""
    name = _letters(sender.name)
    is_hidden = name in ("", _letters(row.alias.rstrip("0123456789")))  # as "Participant"
    return is_hidden or all(_letters(word) in name for word in re.split(r"[\s,]+", row.name))


def _letters(text: str) -> str:
    """A name without the case, spaces and punctuation that file names lose."""
    folded = unicodedata.normalize("NFC", text).casefold()
    return "".join(c for c in folded if unicodedata.category(c)[0] in "LMN")
