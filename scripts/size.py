"""Count the package's lines of code, and fail if there are too many. `make lint` runs this.

`mlcourse` is a helper for a course, so an addition is paid for by taking something out. Blank
lines, comments and docstrings are free, so that the cap never discourages an explanation.
"""

import ast
import sys
from collections import Counter
from pathlib import Path

PACKAGE = Path(__file__).parents[1] / "mlcourse"
MOST_LINES = 9_900


def lines_of_code(source: str) -> int:
    """Count the lines that are not blank, a comment or part of a docstring."""
    docstrings: set[int] = set()
    for node in ast.walk(ast.parse(source)):
        match node:
            case ast.Expr(value=ast.Constant(value=str()), lineno=first, end_lineno=int(last)):
                docstrings.update(range(first, last + 1))
    lines = (line.strip() for i, line in enumerate(source.splitlines(), 1) if i not in docstrings)
    return sum(1 for line in lines if line and not line.startswith("#"))


def main(package: Path = PACKAGE) -> None:
    sizes: Counter[str] = Counter()
    for path in package.rglob("*.py"):
        sizes[path.relative_to(package).parts[0]] += lines_of_code(path.read_text("utf-8"))
    verdict = f"{package.name} has {sizes.total():,} lines of code, of at most {MOST_LINES:,}."
    if sizes.total() > MOST_LINES:
        sys.exit("\n".join([*(f"{n:6,}  {part}" for part, n in sizes.most_common()), verdict]))
    print(verdict)


if __name__ == "__main__":
    main()
