"""Find a student's answers, whatever has happened to the notebook round them."""

from collections import defaultdict
from dataclasses import dataclass, replace

from nbformat import NotebookNode

from mlgrader.errors import Unreadable
from mlgrader.intake.notebooks import Cell, read_cells
from mlgrader.publishing.assignment import Assignment, grade_id, is_solution
from mlgrader.publishing.signs import adds_words, defined_names, fingerprint, is_similar
from mlgrader.publishing.tasks import read_tests


@dataclass(frozen=True)
class Work:
    """A student's cells, in their order, and the `places` of those that are the assignment's.

    `answers` holds the answer cells that were changed. `added[i]` holds the other cells of
    theirs that follow cell i, and `added[-1]` those at the very top.
    """

    cells: list[Cell]
    places: dict[Cell, int]
    answers: dict[int, Cell]
    added: dict[int, list[Cell]]

    @property
    def touched(self) -> bool:
        return bool(self.answers or self.added)

    def between(self, first: int, last: int) -> list[Cell]:
        """The answers from one place to another, with the added cells among and beside them."""
        cells = list(self.added.get(first - 1, []))
        for place in range(first, last + 1):
            cells += [self.answers[place]] if place in self.answers else []
            cells += self.added.get(place, [])
        return cells


def find_work(content: bytes, assignment: Assignment) -> Work:
    """Pair the student's cells with the assignment's, and see which are their own."""
    cells, blank = read_cells(content), assignment.blank.cells
    given = {c for c in cells if c.is_portable or fingerprint(c.source) in assignment.wordings}
    _require_same_assignment(cells, given, assignment)
    places = _pair(cells, given, blank)
    answers, added, place = {}, defaultdict(list), -1
    for cell in cells:
        place = places.get(cell, place)
        if cell in given:
            continue
        if cell not in places:
            added[place].append(cell)
        elif is_solution(blank[place]):
            answers[place] = cell
        elif adds_words(cell.source, blank[place].source):
            own = cell if cell.is_code else _without(cell, place, blank)
            if own.source:
                added[place].append(own)
    return Work(cells, places, answers, dict(added))


def _without(cell: Cell, place: int, blank: list[NotebookNode]) -> Cell:
    """What was typed into a question's own cell, less any of ours that was merged with it."""
    text = cell.source
    for other in blank:
        text = text.replace(other.source, "") if other.cell_type == "markdown" else text
    ours = set(map(fingerprint, filter(None, blank[place].source.splitlines())))
    lines = (line for line in text.splitlines() if fingerprint(line) not in ours)
    return replace(cell, source="\n".join(lines).strip())


def _require_same_assignment(cells: list[Cell], given: set[Cell], assignment: Assignment) -> None:
    """It must keep a quarter of the given cells, or define or check half of the names asked for."""
    asked = [cell for cell in assignment.blank.cells if is_solution(cell)]
    kept = {cell.source for cell in given if not cell.is_portable}
    kept -= {cell.source for cell in asked}
    if 4 * len(kept) > len(assignment.blank.cells) - len(asked):
        return
    names = set().union(*(defined_names(cell.source) for cell in asked if cell.cell_type == "code"))
    defined = set().union(*(defined_names(cell.source) for cell in cells if cell.is_code))
    text = "\n".join(cell.source + cell.saved["text"] for cell in cells if cell.is_code)
    defined |= {test.subject for test in read_tests(assignment) if test.check in text}
    tags = {cell.grade_id for cell in cells}
    tagged = not names and all(grade_id(cell) in tags for cell in asked)
    if not (tagged or (names and 2 * len(names & defined) >= len(names))):
        raise Unreadable(f"is not the assignment {assignment.name!r}")


def _pair(cells: list[Cell], given: set[Cell], blank: list[NotebookNode]) -> dict[Cell, int]:
    """Try the surest sign first: nbgrader's id, the text, Jupyter's id, then mere likeness."""
    places: dict[Cell, int] = {}
    defines = {cell: defined_names(cell.source) if cell.is_code else set() for cell in cells}
    asks = {ours.source: defined_names(ours.source) for ours in blank}
    stubs = {ours.source for ours in blank if is_solution(ours)}

    def same_names(cell: Cell, ours: NotebookNode) -> bool:
        return is_solution(ours) and bool(defines[cell] & asks[ours.source])

    def reworded(cell: Cell, ours: NotebookNode) -> bool:
        return not is_solution(ours) and is_similar(cell.source, ours.source)

    def in_its_place(cell: Cell, ours: NotebookNode) -> bool:
        return is_solution(ours) and (cell not in given or cell.source in stubs)

    for matches, anywhere in (
        (lambda cell, ours: cell.grade_id and cell.grade_id == grade_id(ours), True),
        (lambda cell, ours: cell.source == ours.source and not is_solution(ours), True),
        (lambda cell, ours: cell.id == ours.get("id"), True),
        (same_names, False),
        (same_names, True),
        (reworded, False),
        (in_its_place, False),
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
            if best := min(found, key=given.__contains__, default=None):
                places[best] = place
    return places


def _gap(cells: list[Cell], places: dict[Cell, int], place: int) -> list[Cell]:
    """The cells between the nearest paired cells on each side of a place."""
    paired = {paired_place: cell for cell, paired_place in places.items()}
    before = max((other for other in paired if other < place), default=None)
    after = min((other for other in paired if other > place), default=None)
    start = 0 if before is None else cells.index(paired[before]) + 1
    return cells[start : None if after is None else cells.index(paired[after])]
