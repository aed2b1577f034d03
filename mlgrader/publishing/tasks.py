"""Read an assignment's tests and checks from the instructor's own code."""

import ast
from functools import cache

from IPython.core.inputtransformer2 import TransformerManager

from mlgrader.publishing.assignment import Assignment, grade_id, is_solution, is_test
from mlgrader.publishing.signs import defined_names, words
from mlgrader.runner.protocol import Test


@cache
def read_tests(assignment: Assignment) -> dict[Test, str]:
    """Each test, with its whole code. Call it before starting threads, where parsing is unsafe."""
    cells = [
        (cell, blank.source)
        for cell, blank in zip(assignment.source.cells, assignment.blank.cells, strict=True)
        if cell.cell_type == "code"
    ]
    defined = set().union(*(defined_names(cell.source) for cell, _ in cells))
    asked = set().union(*(defined_names(cell.source) for cell, _ in cells if is_solution(cell)))
    tests, imports = {}, list[str]()
    for cell, visible in cells:
        if is_test(cell):
            calls = _check_calls(visible)
            check, subject = calls[0] if len(calls) == 1 and calls[0][1] else ("", "")
            names = tuple(asked.intersection(words(subject or cell.source))), tuple(defined)
            test = Test(grade_id(cell), visible, check, subject, "\n".join(imports), *names)
            tests[test] = cell.source
        elif not is_solution(cell):
            found = (n for n in _parse(visible).body if isinstance(n, ast.Import | ast.ImportFrom))
            imports += [line for line in map(ast.unparse, found) if asked.isdisjoint(words(line))]
    return tests


def _check_calls(code: str) -> list[tuple[str, str]]:
    """The check and the variable in each ``check("pca.deflate", deflate)``, if it is a variable."""
    calls = []
    for node in ast.walk(_parse(code)):
        match node:
            case ast.Call(ast.Name("check"), [ast.Constant(str(name)), answer]):
                calls.append((name, answer.id if isinstance(answer, ast.Name) else ""))
    return calls


def _parse(code: str) -> ast.Module:
    try:
        return ast.parse(TransformerManager().transform_cell(code))
    except SyntaxError:  # running the solution will report it
        return ast.Module([], [])
