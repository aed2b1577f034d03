"""Tables, printed output, lists and matrices, written out for a question's text."""

import re
from collections.abc import Iterable, Sequence


def table(header: Sequence[object], rows: Iterable[Sequence[object]]) -> str:
    """Return a table. Round its numbers first, so that the key comes from what is shown."""
    cells = [[_cell(cell) for cell in row] for row in [header, *rows]]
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


def listed(values: Iterable[object]) -> str:
    """Return values as running text: 1, −2.5 and 3."""
    *rest, last = (_cell(value) for value in values)
    return f"{', '.join(rest)} and {last}" if rest else last


def term(value: float) -> str:
    """Return a number as it stands after an operator in TeX: in brackets, if it is negative."""
    return f"({value:g})" if value < 0 else f"{value:zg}"


def vector(values: Iterable[float]) -> str:
    """Return a vector in TeX, as (1, -2)."""
    return f"({', '.join(f'{value:zg}' for value in values)})"


def matrix(rows: Iterable[Iterable[float]]) -> str:
    """Return a matrix in TeX."""
    body = r" \\ ".join(" & ".join(f"{value:zg}" for value in row) for row in rows)
    return rf"\begin{{pmatrix}} {body} \end{{pmatrix}}"


def _cell(value: object) -> str:
    return re.sub(r"^-(?=\d)", "−", f"{value:zg}" if isinstance(value, float) else str(value))
