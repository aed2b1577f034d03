"""Whatever order the downloads come in, the newest notebook stays and nothing is lost."""

import zipfile
from itertools import permutations

import nbformat
import pytest

from mlgrader.intake.archive import list_files
from mlgrader.intake.owners import collect
from mlgrader.store.opening import folder_for
from mlgrader.store.receiving import receive
from mlgrader.store.uploads import kept_files
from tests.grader.mock_class import attempt, small_assignment

MOODLE = "Ann Lee_12_assignsubmission_file/"


@pytest.fixture
def assignment(tmp_path):
    return small_assignment(tmp_path)


def take(assignment, out, name, content, day=1, downloaded=0):
    """Receive a download of one file, and return the folder and the student's record."""
    content = nbformat.writes(attempt(assignment.blank, why=content)) if content else "{}"
    with zipfile.ZipFile(download := out.parent / "class.zip", "w") as archive:
        archive.writestr(zipfile.ZipInfo(name, (2025, 1, day, 0, 0, 0)), content)
    folder = folder_for(out, assignment)
    folder.save_header()
    files = list_files(download, out.parent, skip=out)
    receive(collect(files, assignment), downloaded, folder, assignment)
    (record,) = folder.records()
    return folder, record


@pytest.mark.parametrize(
    "uploads",
    [
        [(f"lee_101_900{n}_hw1.ipynb", f"try {n}", 9 - n, 0) for n in (1, 2, 3)],
        [(f"HW_lee_attempt_2025-01-0{n}-10-00-00_a.ipynb", f"try {n}", 1, 0) for n in (1, 2, 3)],
        [(f"{MOODLE}hw1.ipynb", f"try {n}", n, 0) for n in (1, 2, 3)],
        [(f"{MOODLE}hw1.ipynb", f"try {n}", 1, n) for n in (1, 2, 3)],
    ],
    ids=["canvas", "blackboard", "dated", "undated"],
)
def test_the_newest_stays_and_the_others_are_kept(tmp_path, assignment, uploads):
    for number, order in enumerate(permutations(uploads)):
        for upload in (*order, order[0]):
            folder, record = take(assignment, tmp_path / str(number), *upload)
        assert "try 3" in folder.notebook("submitted", record).read_text()
        assert record.file == uploads[-1][0]
        assert len(list(folder.path.glob("earlier/*/*.ipynb"))) == 2
        assert "is kept, ungraded" in record.notes[0]


def test_a_fresh_copy_of_an_old_download_is_still_old(tmp_path, assignment):
    for day, words in enumerate(["first", "second", "first"], start=1):
        folder, record = take(assignment, tmp_path / "out", "ann.ipynb", words, day)
    assert "second" in folder.notebook("submitted", record).read_text()


@pytest.mark.parametrize("name", ["page.jpg", "working.pdf", "hw1.ipynb"])
def test_a_later_upload_with_no_usable_notebook_replaces_nothing(tmp_path, assignment, name):
    _, before = take(assignment, tmp_path / "out", "lee_101_9001_hw1.ipynb", "mine")
    folder, after = take(assignment, tmp_path / "out", f"lee_LATE_101_9002_{name}", None)
    assert (after.content, after.file, after.late) == (before.content, before.file, False)
    assert [path.name for path in kept_files(folder, after.key)] == [f"lee_LATE_101_9002_{name}"]


def test_a_student_who_is_renamed_keeps_one_record(tmp_path, assignment):
    take(assignment, tmp_path / "out", "lee_101_9001_hw1.ipynb", "first")
    _, record = take(assignment, tmp_path / "out", "park_101_9002_hw1.ipynb", "second")
    assert record.file.startswith("park")
