"""Tables and printed output, as blocks of Markdown for a question's text."""

import re
from collections.abc import Iterable, Sequence


def table(header: Sequence[object], rows: Iterable[Sequence[object]]) -> str:
    """Return a table. Round its numbers first, so that the key comes from what is shown."""
    cells = [[re.sub(r"^-(?=\d)", "−", str(cell)) for cell in row] for row in [header, *rows]]
    rule = [
        "--:" if all(re.fullmatch(r"[−+\d.,%]*", cell) for cell in column) else ":--"
        for column in zip(*cells[1:], strict=True)
    ]
    lines = [" | ".join(row) for row in [cells[0], rule, *cells[1:]]]
    return "\n\n" + "".join(f"| {line} |\n" for line in lines) + "\n"


def printed(output: object) -> str:
    """Return code, or what a program printed, in fixed-width type."""
    text = str(output).strip("\n")
    return f"\n\n```\n{text}\n```\n\n"
