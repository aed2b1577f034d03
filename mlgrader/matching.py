"""Pair the submissions with the rows of a grade sheet. A name never identifies a student."""

import re
import unicodedata
from collections import defaultdict

from mlgrader.senders import Sender, is_group_name
from mlgrader.sheets import Row, Sheet


def match_rows(senders: dict[str, Sender], sheet: Sheet) -> dict[str, list[Row]]:
    """The rows of each submission: one by its ID, or the members of a Moodle group."""
    senders = {key: sender for key, sender in senders.items() if sender.system == sheet.system}
    rows = defaultdict(list)
    for row in sheet.rows:
        rows[row.lms_id].append(row)
    by_id = {key: rows.get(s.lms_id, []) for key, s in senders.items()}
    if sheet.system != "moodle":
        return by_id

    # Moodle names group work by the group's number, which may also be some participant's. The
    # sheet does not give that number, but it has a column of the groups' names.
    best = sum(is_named(senders[key], row) for key, found in by_id.items() for row in found)
    matches = by_id
    for column in sheet.groups:
        members = defaultdict(list)
        for row in sheet.rows:
            members[_letters(row.cells[column])].append(row)
        members.pop("", None)
        by_group = {key: members.get(_letters(s.name), []) for key, s in senders.items()}
        found = sum(map(bool, by_group.values()))
        if found > best or (not best and is_group_name(sheet.header[column])):
            best, matches = found, by_group
    return matches


def is_named(sender: Sender, row: Row) -> bool:
    """Whether the name on the file could be the row's. If not, it may be a group's."""
    name = _letters(sender.name)
    is_hidden = name in ("", _letters(row.alias.rstrip("0123456789")))  # as "Participant"
    return is_hidden or all(_letters(word) in name for word in re.split(r"[\s,]+", row.name))


def _letters(text: str) -> str:
    """A name without the case, spaces and punctuation that file names lose."""
    folded = unicodedata.normalize("NFC", text).casefold()
    return "".join(c for c in folded if unicodedata.category(c)[0] in "LMN")
