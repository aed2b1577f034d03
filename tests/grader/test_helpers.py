"""Which statements of an added cell count as helpers."""

import pytest

from mlgrader.helpers import find_helpers, may_matter, read_names, statements

ALL = None


@pytest.mark.parametrize(
    ("added", "kept"),
    [
        ("import math\nprint(X)", ["import math"]),
        ("a = 1\nb = 2\nhelp_me = a", ["a = 1", "help_me = a"]),
        ("help_me = {}\nhelp_me[1] = 2\nhelp_me.clear()", ALL),
        ("for i in X:\n    help_me.append(i)", ALL),
        ("X = X * 2\nX[0] = 1\nX.sort()\nX.loc[0].a = 1\nX += 1\ndel X", []),
        ("local = 1\nanswer = 0", []),
        ("%timeit 1\n!pip install x\nsum?\n%time help_me = 1", ["help_me = 1"]),
        ("help_me = (", []),
        ("help_me = " + "-" * 100_000 + "1", []),
    ],
    ids=range(9),
)
def test_only_what_an_answer_needs_is_kept(added, kept):
    wanted = read_names("def answer(local):\n    return help_me(local, X)")
    found = statements(added)
    helpers = find_helpers(found, wanted, owned={"X", "i", "answer"})
    expected = [s.code for s in found] if kept is ALL else kept
    assert [s.code for s in found if s in helpers] == expected
    assert expected or kept is not ALL


@pytest.mark.parametrize(
    ("added", "matters"),
    [
        ("trial = [1]\nsum(trial)\nprint(X)\nX[0]", False),
        ("X = X - 1", True),
        ("M = eye(2)\nfill_diagonal(M, 0)", True),
        ("def prepare():\n    global M\n    M = 1\nprepare()", True),
    ],
)
def test_a_second_run_is_for_left_out_code_that_an_answer_could_feel(added, matters):
    found, wanted = statements(added), {"X", "M", "sum"}
    assert may_matter(found, find_helpers(found, wanted, {"X"}), wanted) == matters
