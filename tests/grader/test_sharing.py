"""Marking is shared out without overlap, and merging never overwrites another's mark."""

import json
import re
import shutil
from dataclasses import asdict

import pytest

from mlgrader.marking.scripts import Scripts
from mlgrader.store.marks import Mark
from mlgrader.store.opening import read_folder
from tests.browser import visit
from tests.grader.mock_class import read_grades
from tests.grader.mock_marking import give, graded_class, press, run
from tests.sandboxing import needs_sandbox

pytestmark = needs_sandbox


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    return graded_class(tmp_path_factory.mktemp("course"), {"ann.ipynb": {}, "bo.ipynb": {}})


@pytest.fixture
def out(graded, tmp_path):
    return shutil.copytree(graded.parent, tmp_path / "course") / "grades"


def shared(out, name):
    """The data in an assistant's page, and its entries by script and question."""
    page = (out / f"shares/hw1-{name}.html").read_text()
    data = json.loads(re.search('id="data">(.*)</script>', page)[1])
    return data, {(e["script"], q["name"]): e for q in data["questions"] for e in q["entries"]}


def send_back(out, name, score, at=10):
    """The file that an assistant would save, having given every answer this score."""
    data, entries = shared(out, name)
    marks = [
        {"script": script, "question": question, "seen": entry["basis"]}
        | {"replaces": [entry["mark"]["at"]]}
        | {"mark": asdict(Mark(score, basis=entry["basis"], by=name, at=at))}
        for (script, question), entry in entries.items()
    ]
    path = out.parent / f"{name}-{at}.json"
    path.write_text(json.dumps({"class": data["class"], "marks": marks}))
    return path


def scores(out):
    return [row["why"] for row in read_grades(out).values()]


@pytest.mark.parametrize(("by", "together"), [("student", 0), ("question", 1)])
def test_shares_cover_the_class_once_and_stay_as_they_were_sent(out, by, together):
    run("share", out, "ana", "ben", "--by", by)
    ana, ben = (set(shared(out, name)[1]) for name in ("ana", "ben"))
    assert len(ana) == len(ben) == 2 and not ana & ben
    assert len({answer[together] for answer in ana}) == 1
    assert "Nothing is left for cy" in run("share", out, "cy", "ben", "--by", by)
    assert set(shared(out, "ben")[1]) == ben
    run("share", out, "cy", "--afresh")
    assert set(shared(out, "cy")[1]) == ana | ben


def test_merging_is_repeatable_in_any_order(out):
    run("share", out, "ana")
    first, second = send_back(out, "ana", 1), send_back(out, "ana", 2, at=20)
    assert "4 taken" in run("merge", out, first)
    assert "0 taken, 4 already here, 0 left out" in run("merge", out, first)
    run("merge", out, second, first)
    assert scores(out) == ["2", "2"]


def test_a_conflict_or_a_changed_answer_is_reported_and_left_out(out):
    run("share", out, "ana", "--questions", "why")
    give(out, "ann", why=0.5)
    graded_class(out.parent, {"bo.ipynb": {"why": "A new answer."}})
    for _ in range(2):
        printed = run("merge", out, send_back(out, "ana", 2))
        assert re.search(r"ann .*conflict.*\n.*0.5 from the instructor\n.*2 from ana", printed)
        assert re.search(r"bo .*has changed", printed)
        assert scores(out) == ["0.5", ""]


def test_two_assistants_do_not_overwrite_each_other(out):
    run("share", out, "ana")
    run("share", out, "ben", "--afresh")
    printed = run("merge", out, send_back(out, "ana", 1), send_back(out, "ben", 2, at=20))
    assert printed.count("conflict") == 4 and scores(out) == ["1", "1"]


@pytest.mark.parametrize("score", [4.5, -1, float("nan")])
def test_a_mark_out_of_range_is_left_out(out, score):
    run("share", out, "ana")
    assert run("merge", out, send_back(out, "ana", score)).count("out of range") == 4
    assert scores(out) == ["", ""]


def test_a_wrong_file_merges_nothing(out):
    run("share", out, "ana")
    good, other = send_back(out, "ana", 1), out.parent / "other.json"
    other.write_text(json.dumps(json.loads(good.read_text()) | {"class": "0"}))
    for wrong, message in ((other, "another folder"), (out / "shares/hw1-ana.html", "not a file")):
        with pytest.raises(SystemExit, match=message):
            run("merge", out, good, wrong)
    assert "4 taken" in run("merge", out, good)


@pytest.mark.parametrize("arguments", [["../a"], ["a", "A"], ["a", "--questions", "test_total"]])
def test_a_share_that_makes_no_sense_is_refused(out, arguments):
    with pytest.raises(SystemExit, match=r"name of their own|why, working"):
        run("share", out, *arguments)
    assert not (out / "shares").exists()


def test_an_answer_that_changed_or_came_back_is_no_longer_with_an_assistant(out):
    run("share", out, "ana", "--questions", "why")
    run("merge", out, send_back(out, "ana", 1))
    give(out, "ann", why=None)  # the instructor takes Ana's mark away
    run("share", out, "ben", "--questions", "working")
    graded_class(out.parent, {"bo.ipynb": {"why": "A new answer.", "working": "And another."}})
    scripts = Scripts(read_folder(out))
    given = [(scripts.keys[script], question) for script, question in scripts.given()]
    assert given == [("ann", "working")]
    assert "3 to mark" in run("share", out, "cy")


def test_a_share_says_when_nothing_is_left_and_advises_only_what_would_help(out):
    printed = run("share", out, "ana", "ben", "cy", "--afresh")
    assert "Nothing is left for cy. To take some from the others, add --by student." in printed
    for student in ("ann", "bo"):
        give(out, student, why=1, working=1)
    assert run("share", out, "ana", "--afresh").splitlines() == [
        "Every answer to why, working is marked: nothing is to share."
    ]


def test_a_comment_without_a_mark_is_not_overwritten(out):
    run("share", out, "ana", "--questions", "why")
    give(out, "ann", "She wrote to me about this.", why=None)
    assert run("merge", out, send_back(out, "ana", 2)).count("conflict") == 1
    assert scores(out) == ["", "2"]


def test_an_assistants_marks_are_there_every_time_that_their_file_is_opened(out, browser):
    """Storage that was read too early came up empty in about one opening in fifteen."""
    run("share", out, "ana")
    address = (out / "shares/hw1-ana.html").as_uri()
    with visit(browser, address) as (page, _):
        press(page)
        press(page, "a")
        for _ in range(60):
            page.goto("about:blank")
            page.goto(address)
            press(page)
            assert page.inner_text("#count") == "1 of 2 marked"
