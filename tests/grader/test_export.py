"""The students' copy of the repository."""

import nbformat
import pytest

from mlgrader.errors import ClassroomError
from mlgrader.publishing.assignment import load_assignment
from mlgrader.publishing.export import export
from tests.grader.mock_class import RIGHT, SPREAD, attempt, write_course

PUBLIC = {"mlcourse/a.py", "requirements.txt", "_toc.yml", "book/assignments/project.md"}
RELEASED = {"README.md", "book/assignments/hw1.ipynb", "book/assignments/numbers.txt"}
PRIVATE = {
    *(".git/HEAD", "grades/grades.csv", "book/.ipynb_checkpoints/a", "book/nyt_data.csv"),
    *("mlgrader/cli.py", "assignments/problems/odds.ipynb"),
}


@pytest.fixture
def course(tmp_path):
    root = write_course(tmp_path / "course")
    for name in PUBLIC | PRIVATE:
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(name)
    (root / "_toc.yml").write_text("- file: book/assignments/hw1\n- file: book/assignments/project")
    assignment = load_assignment("hw1", root)
    nbformat.write(assignment.blank, root / "book/assignments/hw1.ipynb")
    assignment.copy_data(root / "book/assignments")
    return root


def exported(course):
    export(course, target := course.parent / "public")
    return {path.relative_to(target).as_posix() for path in target.rglob("*") if path.is_file()}


def test_it_holds_only_the_book_and_the_package(course):
    assert exported(course) == PUBLIC | RELEASED
    with pytest.raises(ClassroomError, match="not empty"):
        exported(course)


def test_what_was_left_beside_an_assignment_is_left_out(course, capsys):
    for name in ("hw1.ipynb.bak", "hw1.ipynb~", "hw1.py", "hw1.md", "Untitled.ipynb", "a.pdf"):
        (course / "book/assignments" / name).write_text("\n".join(RIGHT.values()))
    assert exported(course) == PUBLIC | RELEASED
    assert "hw1.py, which `mlcourse release` did not write" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("book/assignments/hw1.ipynb", None),
        ("book/hw1.ipynb", None),
        ("book/hw1.json", None),
        ("book/assignments/numbers.txt", "the answers"),
        ("mlcourse/mine.py", f"{SPREAD}  # secret_solution\n# secret model"),
        ("book/answers.ipynb", "assignments/problems/odds.ipynb"),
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
