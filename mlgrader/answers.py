"""Find a student's answers, whatever has happened to the notebook round them."""

from collections import defaultdict
from dataclasses import dataclass

from nbformat import NotebookNode
from nbgrader.utils import is_solution

from mlgrader.assignment import Assignment, grade_id
from mlgrader.errors import Unreadable
from mlgrader.helpers import bound_names
from mlgrader.notebooks import Cell, read_cells


@dataclass(frozen=True)
class Work:
    """What is the student's own, by the place of a cell in the assignment.

    `answers` holds the answer cells that were changed. `added[i]` holds the other cells of
    theirs that follow cell i, and `added[-1]` those at the very top.
    """

    answers: dict[int, Cell]
    added: dict[int, list[Cell]]

    def between(self, first: int, last: int) -> list[Cell]:
        """The answers from one place to another, with the added cells among and beside them."""
        cells = list(self.added.get(first - 1, []))
        for place in range(first, last + 1):
            cells += [self.answers[place]] if place in self.answers else []
            cells += self.added.get(place, [])
        return cells


def find_work(content: bytes, assignment: Assignment) -> Work:
    """Pair the student's cells with the assignment's, and keep those that differ."""
    cells, blank = read_cells(content), assignment.blank.cells
    _require_same_assignment(cells, assignment)
    places = _pair(cells, blank)
    given = {(cell.cell_type == "code", cell.source) for cell in blank}
    answers, added, place = {}, defaultdict(list), -1
    for cell in cells:
        place = places.get(cell, place)
        if (cell.is_code, cell.source) in given:
            continue
        if cell in places and is_solution(blank[place]):
            answers[place] = cell
        else:
            added[place].append(cell)
    return Work(answers, dict(added))


def _require_same_assignment(cells: list[Cell], assignment: Assignment) -> None:
    """It must keep a quarter of the given cells, or define half of the names asked for."""
    given = [cell.source for cell in assignment.blank.cells if not is_solution(cell)]
    sources = {cell.source for cell in cells}
    if 4 * sum(source in sources for source in given) > len(given):
        return
    asked = [cell for cell in assignment.blank.cells if is_solution(cell)]
    names = set().union(*(bound_names(cell.source) for cell in asked if cell.cell_type == "code"))
    defined = set().union(*(bound_names(cell.source) for cell in cells if cell.is_code))
    tags = {cell.grade_id for cell in cells}
    tagged = not names and all(grade_id(cell) in tags for cell in asked)
    if not (tagged or (names and 2 * len(names & defined) >= len(names))):
        raise Unreadable(f"is not the assignment {assignment.name!r}")


def _pair(cells: list[Cell], blank: list[NotebookNode]) -> dict[Cell, int]:
    """Try the surest sign first: nbgrader's id, the text, Jupyter's id, then what it defines."""
    places: dict[Cell, int] = {}
    defines = {cell: bound_names(cell.source) for cell in cells if cell.is_code}

    def same_names(cell: Cell, ours: NotebookNode) -> bool:
        return is_solution(ours) and cell.is_code and bool(defines[cell] & bound_names(ours.source))

    for matches, anywhere in (
        (lambda cell, ours: cell.grade_id and cell.grade_id == grade_id(ours), True),
        (lambda cell, ours: cell.source == ours.source and not is_solution(ours), True),
        (lambda cell, ours: cell.id == ours.get("id"), True),
        (same_names, False),
        (same_names, True),
        (lambda cell, ours: is_solution(ours), False),
    ):
        for place in sorted(set(range(len(blank))) - set(places.values())):
            ours = blank[place]
            found = (
                cell
                for cell in (cells if anywhere else _gap(cells, places, place))
                if cell not in places
                and (cell.is_code or ours.cell_type != "code")
                and matches(cell, ours)
            )
            # Of a cell and its duplicate, take the one that has been filled in.
            if best := min(found, key=lambda cell: cell.source == ours.source, default=None):
                places[best] = place
    return places


def _gap(cells: list[Cell], places: dict[Cell, int], place: int) -> list[Cell]:
    """The cells between the nearest paired cells on each side of a place."""
    paired = {paired_place: cell for cell, paired_place in places.items()}
    before = max((other for other in paired if other < place), default=None)
    after = min((other for other in paired if other > place), default=None)
    start = 0 if before is None else cells.index(paired[before]) + 1
    return cells[start : None if after is None else cells.index(paired[after])]
