"""Canvas's gradebook. Its header is in English in every language."""

import re
from itertools import takewhile

from mlgrader.returning.sheets.table import (
    Row,
    Sheet,
    Table,
    read_number,
    titled,
    titles_of,
    which_column,
)

ASSIGNMENT = re.compile(r"(.*) \(\d+\)")
FIRST = (
    *("Student", "LastName", "FirstName", "ID", "SIS User ID", "SIS Login ID"),
    *("Integration ID", "Root Account", "Section"),
)


def read(
    header: list[str], body: Table, title: str | None, name: str, points: float
) -> Sheet | None:
    """The sheet, if it is Canvas's. Its first rows are about the columns."""
    _restore_order(header, body)
    titles = titles_of(header)
    if not (titled("ID", titles_of(header[1:3])) and titled("Section", titles)):
        return None
    ids, section = titled("ID", titles)[0], titled("Section", titles)[0]
    about = list(takewhile(lambda row: not row[ids].strip(), body))
    possible = about[-1] if about else [""] * len(header)
    rows = [
        Row(row[ids].strip().removesuffix(".0") or "no ID", ", ".join(row[:ids]), row)
        for row in body[len(about) :]
    ]
    titles = {place: text for place, text in titles.items() if place > section}
    found = {place: ASSIGNMENT.fullmatch(text) for place, text in titles.items()}
    assignments = {place: match[1] for place, match in found.items() if match}
    named = re.compile(rf"(?<!\w){re.escape(name)}(?!\w)", re.IGNORECASE)
    if title is not None:
        chosen = titled(title, titles) or titled(title, assignments)
    elif len(chosen := list(assignments)) != 1:
        chosen = [place for place, text in (assignments or titles).items() if named.search(text)]
        chosen = [place for place in chosen if read_number(possible[place]) in (points, None)]
    if len(chosen) != 1:
        raise which_column(title, [titles[place] for place in assignments or titles])
    groups = [section, *(place for place in titles if place not in (*assignments, *chosen))]
    return Sheet("canvas", header, rows, chosen[0], read_number(possible[chosen[0]]), groups)


def _restore_order(header: list[str], body: Table) -> None:
    """Canvas imports a sheet only if the columns about the student come first, in its order."""
    titles = titles_of(header)
    first = [place for title in FIRST for place in titled(title, titles)]
    if first and titles[first[0]] in ("Student", "LastName"):
        order = first + [place for place in titles if place not in first]
        for row in (header, *body):
            row[: len(order)] = [row[place] for place in order]
