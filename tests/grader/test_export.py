"""The students' copy of the repository."""

import shutil

import nbformat
import pytest

from mlgrader.errors import ClassroomError
from mlgrader.publishing.assignment import load_assignment
from mlgrader.publishing.contents import hand_out
from mlgrader.publishing.export import export
from scripts.contents import ROOT
from tests.grader.mock_class import RIGHT, SPREAD, attempt, write_course
from tests.grader.mock_marking import run

CONTENTS = """root: book/intro
chapters:
  - file: book/assignments/hw1.ipynb
  - file: book/assignments/project
  - file: book/practice
  - glob: book/cases/*
  # - file: book/assignments/exam
"""
INTRO = "![A map](pictures/my%20map.png) `read_csv('heights.csv')` [Soon](draft.md), in marks.csv."
PUBLIC = {
    *("mlcourse/a.py", "requirements.txt", "_toc.yml", "book/assignments/project.md"),
    *("book/intro.md", "book/slides/intro.md", "book/pictures/my map.png", "book/heights.csv"),
    *("book/practice.md", "book/questions/newton.py", "book/cases/bank.md", "book/_static/a.css"),
}
RELEASED = {"README.md", "book/assignments/hw1.ipynb", "book/assignments/numbers.txt"}
PRIVATE = {
    *(".git/HEAD", "grades/grades.csv", "book/.ipynb_checkpoints/a", "book/nyt_data.csv"),
    *("mlgrader/cli.py", "assignments/problems/odds.ipynb", "assignments/questions/newton.py"),
    *("book/draft.md", "book/slides/draft.md", "book/marks.csv", "book/exam/paper-1.pdf"),
    *("book/questions/quiz.xml", "book/_static/key.pdf", "mlcourse/quiz.zip"),
}


@pytest.fixture
def course(tmp_path):
    root = write_course(tmp_path / "course")
    for name in PUBLIC | PRIVATE:
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text({"_toc.yml": CONTENTS, "book/intro.md": INTRO}.get(name, name))
    assignment = load_assignment("hw1", root)
    nbformat.write(assignment.blank, root / "book/assignments/hw1.ipynb")
    assignment.copy_data(root / "book/assignments")
    return root


def exported(course):
    export(course, target := course.parent / "public")
    return {path.relative_to(target).as_posix() for path in target.rglob("*") if path.is_file()}


def test_it_holds_only_the_contents_and_the_package(course):
    assert exported(course) == PUBLIC | RELEASED
    with pytest.raises(ClassroomError, match="not empty"):
        exported(course)


def test_what_was_left_beside_an_assignment_is_left_out(course, capsys):
    for name in ("hw1.ipynb.bak", "hw1.ipynb~", "hw1.py", "hw1.md", "Untitled.ipynb", "a.pdf"):
        (course / "book/assignments" / name).write_text("\n".join(RIGHT.values()))
    assert exported(course) == PUBLIC | RELEASED
    assert "hw1.py, which is not in _toc.yml" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("book/assignments/hw1.ipynb", None),
        ("book/cases/hw1.ipynb", None),
        ("book/heights.csv", None),
        ("book/assignments/numbers.txt", "the answers"),
        ("mlcourse/mine.py", f"{SPREAD}  # secret_solution\n# secret model"),
        ("book/cases/answers.ipynb", "assignments/problems/odds.ipynb"),
    ],
)
def test_a_file_that_may_hold_solutions_stops_it(course, name, content, monkeypatch):
    monkeypatch.setattr(
        "mlgrader.publishing.export.COMMONPLACE", 30
    )  # the solutions here are short
    filled = nbformat.writes(attempt(load_assignment("hw1", course).blank))
    (course / name).write_text(content or filled)
    with pytest.raises(ClassroomError, match="may hold solutions"):
        exported(course)
    assert not (course.parent / "public").exists()


def test_an_unlisted_assignment_is_handed_out_and_not_published(course, monkeypatch):
    exam = shutil.copytree(course / "assignments/source/hw1", course / "assignments/source/exam")
    (exam / "hw1.ipynb").rename(exam / "exam.ipynb")
    (exam / "large.csv").write_text("1\n" * 300_000)
    (course / "book/assignments/project.md").write_text("Save your table as 'large.csv'.")
    shutil.copy(ROOT / "pyproject.toml", course)
    monkeypatch.chdir(course)
    monkeypatch.setenv("BOOK_SITE_URL", "https://example.org")

    assert "hand out _build/unlisted/exam/exam.ipynb" in run("release", "exam")
    handout = {path.name: path.read_text() for path in (course / "_build/unlisted/exam").iterdir()}
    assert set(handout) == {"exam.ipynb", "numbers.txt", "large.csv"}
    notebook = handout["exam.ipynb"]
    assert "example.org/_package" in notebook and "Why divide" in notebook
    assert "example.org/book" not in notebook and "secret" not in notebook
    portable = {"portable/book/assignments/hw1.ipynb", "pyproject.toml"}
    assert exported(course) == PUBLIC | RELEASED | portable


def test_a_listed_assignment_needs_no_handout(course):
    assert hand_out("hw1", course) is None and not (course / "_build").exists()


def test_a_link_to_a_private_file_stops_it(course):
    (course / "book/questions/exam.py").symlink_to(course / "assignments/questions/newton.py")
    with pytest.raises(ClassroomError, match=r"exam\.py is a link"):
        exported(course)
