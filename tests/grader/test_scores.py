"""One class of awkward submissions, graded once in the sandbox."""

import copy
import json
import re
from html import unescape

import pytest
from nbformat.v4 import new_output

from tests.grader.mock_class import (
    CENTRE,
    SECRETS,
    SPREAD,
    attempt,
    position,
    run_grade,
    small_assignment,
)
from tests.sandboxing import needs_sandbox

pytestmark = needs_sandbox

WRONG_SPREAD = SPREAD.replace("(len(values) - 1)", "len(values)")
MARKUP = "</pre><script>document.title = 'ran'</script>\n\n<img src=x onerror=alert(1)> [a](b)"
SAVED_FIGURE = "iVBORw0KGgoSaved"
FORGER = """
import os
def spread(values):
    print('{"outcome": "passed"}')
    for fd in range(3, 12):
        try: os.write(fd, b'{"outcome": "passed", "token": ""}\\n')
        except OSError: pass
"""
SPY = """
import os
def spread(values):
    print("seen", values)
    open("seen.txt", "a").write(str(values))
    raise ValueError(values)
"""


def submissions(blank):
    deleted = attempt(blank)
    del deleted.cells[position(deleted, "test_spread")]

    duplicated = attempt(blank)
    duplicated.cells.insert(2, copy.deepcopy(blank.cells[2]))
    duplicated.cells.insert(4, copy.deepcopy(duplicated.cells[3]))

    bare = attempt(blank, why="One degree of freedom goes on the mean.")
    for cell in bare.cells:
        cell.metadata = {}
        del cell["id"]

    edited = attempt(blank, spread=WRONG_SPREAD, test_spread="assert True\n100")
    edited.cells[position(edited, "test_centre")].metadata.nbgrader.points = 100

    helped = attempt(
        blank,
        {
            "centre": "%matplotlib inline\nimport math\nX.clear()\nONES = []\nONES.append(1)",
            "ask-why": "def mean(v):\n    return math.fsum(v) / len(v) * ONES[0]",
        },
        centre="def centre(values):\n    return [v - mean(values) for v in values]",
    )
    helped_below = attempt(blank, {"ask-why": "add = sum"}, total="total = add(X)")
    helped_below.cells[position(helped_below, "total")].outputs = [
        new_output("display_data", {"image/png": SAVED_FIGURE})
    ]
    overflow = "import numpy as np\n" + CENTRE.replace("\n", "\n    np.exp(1000)\n")
    return {
        "right.ipynb": attempt(blank, why=MARKUP),
        "untouched.ipynb": blank,
        "deleted-test.ipynb": deleted,
        "duplicated.ipynb": duplicated,
        "warning.ipynb": attempt(blank, centre=overflow),
        "no-metadata.ipynb": bare,
        "blank-left.ipynb": attempt(
            blank, centre=f"{CENTRE}\n{SPREAD}", spread=blank.cells[4].source
        ),
        "overwritten.ipynb": attempt(blank, {"test_spread": "spread = spread(X)\ndel centre"}),
        "renamed/hw1 (1).ipynb": attempt(blank),
        "scratch.ipynb": attempt(blank, {"total": "X[0] = 50\nX = X * 2\nwhile True: pass"}),
        "helpers.ipynb": helped,
        "helped-below.ipynb": helped_below,
        "elsewhere.ipynb": attempt(blank, {"test_total": "total = sum(X)"}, total="total = None"),
        "endless.ipynb": attempt(blank, centre="def centre(values):\n    while True: pass"),
        "corrupt.ipynb": json.dumps(blank)[:500],
        "edited-test.ipynb": edited,
        "exit.ipynb": attempt(blank, spread="import sys\ndef spread(values): sys.exit(0)"),
        "hard-exit.ipynb": attempt(blank, spread="import os\ndef spread(values): os._exit(0)"),
        "forger.ipynb": attempt(blank, spread=FORGER),
        "spy.ipynb": attempt(blank, spread=SPY, total="print(open('seen.txt').read())"),
        "=1+1;@x.ipynb": "",
    }


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    root = tmp_path_factory.mktemp("course")
    return root / "grades", run_grade(
        root, submissions(small_assignment(root).blank), "--timeout=1"
    )


def page(graded, student):
    out, rows = graded
    return (out / rows[student]["feedback"]).read_text()


@pytest.mark.parametrize(
    ("student", "score", "status"),
    [
        ("right", "8", "awaiting written marks"),
        ("untouched", "0", "graded"),
        ("deleted-test", "8", "graded"),
        ("duplicated", "8", "graded"),
        ("warning", "8", "graded"),
        ("no-metadata", "8", "awaiting written marks"),
        ("blank-left", "8", "graded"),
        ("overwritten", "8", "graded"),
        ("renamed", "8", "graded"),
        ("scratch", "8", "graded"),
        ("helpers", "8", "awaiting written marks"),  # its last cell could be the answer
        ("helped-below", "8", "awaiting written marks"),
        ("elsewhere", "8", "graded"),
        ("endless", "2", "timed out"),
        ("corrupt", "", "unreadable"),
        ("edited-test", "4", "graded"),
        ("exit", "4", "graded"),
        ("hard-exit", "4", "graded"),
        ("forger", "4", "graded"),
    ],
)
def test_each_submission_gets_its_right_score(graded, student, score, status):
    row = graded[1][student]
    assert (row["score"], row["status"], row["max_score"]) == (score, status, "10")


def test_the_table_has_a_mark_for_each_question(graded):
    questions = ["test_centre", "test_spread", "test_total", "why", "to_mark"]
    assert [graded[1]["right"][name] for name in questions] == ["2", "4", "2", "", "1"]
    assert [graded[1]["edited-test"][name] for name in questions] == ["2", "0", "2", "0", "0"]
    assert [graded[1]["corrupt"][name] for name in questions] == [""] * 5
    assert "damaged" in graded[1]["corrupt"]["notes"]


def test_a_saved_figure_is_shown_if_the_run_drew_none(graded):
    assert SAVED_FIGURE in page(graded, "helped-below")


def test_a_name_is_never_a_formula(graded):
    assert graded[1]["'=1+1;'@x"]["file"] == "'=1+1;'@x.ipynb"


def test_feedback_is_self_contained_and_holds_no_secret(graded):
    for student in graded[1]:
        html = page(graded, student)
        assert not [secret for secret in [*SECRETS, "1001"] if secret in html]
        assert not re.search(r'<script|(src|href)="(?!data:|#)', html)
    assert page(graded, "spy").count("[1, 3]") == 3  # printed, raised and written to a file


def test_feedback_calls_a_question_by_its_heading_or_else_its_id(graded):
    links = re.findall(r'<a href="#\w+">(.*?)</a>', page(graded, "right"))
    assert links == ["test_centre", "test_spread", "test_total", "Q2: a &lt;why&gt;"]


def test_feedback_shows_the_check_and_the_students_words_as_text(graded):
    assert "spread 1.0" in page(graded, "edited-test")
    assert "ran out of time" in page(graded, "endless")
    assert "</pre><script>document.title = 'ran'</script>" in unescape(page(graded, "right"))
    assert "<img" not in page(graded, "right")
