"""File names as Canvas and Moodle write them, and archives that must be refused."""

import copy
import io
import os
import struct
import unicodedata
import zipfile
import zlib

import nbformat
import pytest

from mlgrader.errors import ClassroomError
from mlgrader.intake import archive
from mlgrader.intake.modules import own_modules
from mlgrader.intake.notebooks import read_cells
from mlgrader.intake.owners import collect
from mlgrader.intake.senders import own_name, read_senders
from mlgrader.store.records import Folder, Record
from mlgrader.store.uploads import keep_files, kept_files
from tests.grader.mock_class import attempt, small_assignment, write_zip


@pytest.fixture(scope="module")
def assignment(tmp_path_factory):
    return small_assignment(tmp_path_factory.mktemp("course"))


@pytest.fixture
def done(assignment):
    return attempt(assignment.blank)


@pytest.fixture
def receive(assignment, tmp_path):
    def receive(download, known=()):
        if isinstance(download, dict):
            download = write_zip(tmp_path / "class.zip", download)
        files = archive.list_files(download, tmp_path, skip=tmp_path / "class/grades")
        return {found.sender.student: found for found in collect(files, assignment, known)}

    return receive


def zipped(files):
    return write_zip(io.BytesIO(), files).getvalue()


@pytest.mark.parametrize("wrapper", ["", "submissions/", "Downloads/week 2/"])
@pytest.mark.parametrize(
    "names",
    [
        {
            "leeann_101_9001_hw1.ipynb": "leeann_101",
            "leeann_102_9002_hw1-1.ipynb": "leeann_102",
            "garcíajosé_LATE_103_9003_hw_1_2_final.ipynb": "garcíajosé_103",
            "LATE_anon_Xy3kP_9004_hw1.ipynb": "anon_Xy3kP",
            "anon_7bQ2z_9005_hw1.ipynb.json": "anon_7bQ2z",
        },
        {
            "Ann Lee_11_assignsubmission_file_/hw1.ipynb": "Ann Lee_11",
            "Ann Lee_12_assignsubmission_file/work/Untitled.ipynb": "Ann Lee_12",
            "李明_13_assignsubmission_file_hw1 (1).ipynb": "李明_13",
            "Default group_assignsubmission_file/hw1.ipynb": "Default group",
        },
        {
            ". Lee_16_assignsubmission_file/hw1.ipynb": ". Lee_16",
            "._17_assignsubmission_file/hw1.ipynb": "._17",
            ". Wu_18_assignsubmission_file_hw1.ipynb": ". Wu_18",
            "Bo_19_assignsubmission_file/.ipynb": "Bo_19",
        },
        {
            "शर्माराहुल_104_9004_hw1.ipynb": "शर्माराहुल_104",
            "สมชายใจดี_LATE_105_9005_hw1.ipynb": "สมชายใจดี_105",
            "i̇nanali_106_9006_hw1.ipynb": "i̇nanali_106",
        },
        {"ann/hw1.ipynb": "ann", "j.r. bo/a/b.ipynb": "j.r. bo", "cy-1.ipynb": "cy-1"},
        {"ann/hw1_2027_11_15.ipynb": "ann", "bo/hw1_2027_11_15.ipynb": "bo"},
        {"hw_1_10_ann.ipynb": "hw_1_10_ann", "hw_1_10_bo.ipynb": "hw_1_10_bo"},
    ],
)
def test_each_file_reaches_its_student(receive, done, wrapper, names):
    litter = {"__MACOSX/._a.ipynb": "", ".DS_Store": "", "x/.ipynb_checkpoints/hw1.ipynb": done}
    litter |= {"._Ann Lee_11_assignsubmission_file_hw1.ipynb": "", "._ann.ipynb": ""}
    found = receive({wrapper + name: done for name in names} | litter)
    assert {s.file.removeprefix(wrapper): student for student, s in found.items()} == names
    assert all(submission.content for submission in found.values())


@pytest.mark.parametrize(
    "paths",
    [
        ["ann.ipynb"],
        ["ann/hw1 (1).ipynb"],
        ["ann/ann.ipynb", "ann/page.jpg"],
        ["ann/ann/hw1.ipynb"],
    ],
)
@pytest.mark.parametrize("known", [[], ["ann"]])
def test_one_students_work_is_theirs(receive, done, paths, known):
    assert list(receive(dict.fromkeys(paths, done), known)) == ["ann"]


@pytest.mark.parametrize(
    ("paths", "other_reading"),
    [
        (["ann/final.ipynb"], "final"),
        (["ann/notebooks/hw1.ipynb", "ann/src/linalg.py"], "notebooks"),
        (["late/ann.ipynb"], "late"),
        (["late/ann/hw1 (1).ipynb"], "late"),
        (["Downloads/week 2/ann.ipynb"], "week 2"),
    ],
)
def test_a_lone_folder_is_a_known_students_or_is_refused(receive, done, paths, other_reading):
    files = dict.fromkeys(paths, done)
    assert list(receive(files, ["ann", "bo"])) == ["ann"]
    for known in (["bo"], ["ann", other_reading]):
        with pytest.raises(ClassroomError, match=r"hw1\.ipynb.*that folder itself") as refusal:
            receive(files, known)
        assert "'ann'" in str(refusal.value) and repr(other_reading) in str(refusal.value)


def test_a_known_students_drafts_are_not_taken_for_a_class(receive, done):
    with pytest.raises(ClassroomError, match="'ann' may be a student"):
        receive({"ann/draft.ipynb": done, "ann/final.ipynb": done}, ["ann"])


def test_canvas_gives_the_id_the_late_mark_and_the_last_upload(receive, done):
    found = receive(
        {
            "lee_LATE_101_10000_final.ipynb": done,
            "lee_LATE_101_9999_hw1-2.ipynb": done,
            "kim_102_text.html": "see my email",
        }
    )
    lee, kim = found["lee_101"], found["kim_102"]
    assert (lee.sender.lms_id, lee.sender.late, kim.sender.late) == ("101", True, False)
    assert lee.file.endswith("final.ipynb") and "hw1-2" in lee.others[0].parts[0]
    assert (kim.content, kim.notes) == (None, ["no notebook was sent"])


@pytest.mark.parametrize("classmate", [[], ["kim_102_9002_hw1.ipynb"]])
@pytest.mark.parametrize(
    ("entry", "lms_id", "upload"),
    [
        ("team_4_101_9001_hw1.ipynb", "101", 9001),
        ("team_4_LATE_101_9001_hw1.ipynb", "101", 9001),
        ("team_4_101_9001_2_hw1.ipynb", "101", 9001),
        ("class_of_2027_101_9001_hw1.ipynb", "101", 9001),
        ("4_101_9001_hw1.ipynb", "101", 9001),
        ("team_4_101_text.html", "101", 0),
        ("team4_101_9001_2027_hw1.ipynb", "101", 9001),
        ("lee_101_9001_20271234_hw1.ipynb", "101", 9001),
        ("lee_7_9001_3_hw1.ipynb", "7", 9001),
        ("Team 4_16_assignsubmission_file", "", 0),
        ("Ann Teamey_16_assignsubmission_file", "16", 0),
    ],
)
def test_digits_in_a_groups_or_a_files_name_are_not_the_id(entry, lms_id, upload, classmate):
    sender = read_senders([entry, *classmate])[entry]
    assert (sender.lms_id, sender.upload) == (lms_id, upload)


def test_blackboard_users_stay_apart_and_their_last_attempt_counts(receive, done):
    stem = "HW_1_2027_{}_attempt_2027-09-{}-21-26-05"
    attempts = [("ann_lee", 24), ("ann_lee", 25), ("bo_lee", 24), ("123", 24)]
    files = {f"{stem.format(*one)}_hw1.ipynb": done for one in attempts}
    files |= {f"{stem.format(*one)}.txt": "Name: …" for one in [*attempts, ("cy", 24)]}
    found = {submission.sender.lms_id: submission for submission in receive(files).values()}
    assert sorted(found) == ["123", "ann_lee", "bo_lee", "cy"]
    assert "09-25" in found["ann_lee"].file and len(found["ann_lee"].others) == 1
    assert found["cy"].content is None and not found["123"].others


@pytest.mark.parametrize("joint", ["/", " - "])
def test_brightspace_attempts_are_one_students(receive, done, joint):
    dates = ["Sep 24, 2027 926 PM", "Oct 2, 2027 1205 AM", "Oct 2, 2027 905 AM", "1 May 2027 2105"]
    files = {f"311-77 - Ann Lee - {date}{joint}hw1.ipynb": done for date in dates}
    files |= {f"312-77 - Ann Lee - {dates[0]}{joint}hw1.ipynb": done, "index.html": ""}
    for member, date in zip(("Bo Wu", "Cy Oh"), dates, strict=False):
        files[f"40-77 - Group 1 - {member} - {date}{joint}hw1.ipynb"] = done
    found = receive(files)
    assert sorted(found) == ["Ann Lee_311", "Ann Lee_312", "Group 1_40"]
    assert "905 AM" in found["Ann Lee_311"].file and "Cy Oh" in found["Group 1_40"].file


@pytest.mark.parametrize(
    "entry",
    [
        "my_1.py",
        "lee_LATE_101_9001_my_1-2.py",
        "Ann Lee_11_assignsubmission_file_my_1.py",
        "HW_ann_attempt_2027-09-24-21-26-05_my_1.py",
        "311-77 - Ann Lee - Sep 24, 2027 926 PM - my_1.py",
    ],
)
def test_a_file_gets_its_own_name_back(entry):
    assert own_name(entry) == "my_1.py"


def test_every_other_file_is_kept_and_none_is_overwritten(receive, done, tmp_path):
    folder = Folder(tmp_path / "grades", "hw1", "", {})
    for files in (
        {"ann/hw1.ipynb": done, "ann/page.jpg": "first", "ann/more.zip": zipped({"a.pdf": "pdf"})},
        {"ann/page.jpg": "second"},
        {"ann/page.jpg": "second", "ann/broken.zip": "PK"},
    ):
        keep_files(folder, "ann", receive(files)["ann"])
    kept = sorted(path.read_text() for path in kept_files(folder, "ann"))
    assert kept == ["This file is not a zip file, or is damaged.", "first", "pdf", "second"]


def legacy_zip(names, content, unicode_paths=()):
    """A zip whose names are these bytes, without the UTF-8 flag."""
    stand_ins = [bytes([ord("A") + number]) * len(name) for number, name in enumerate(names)]
    with zipfile.ZipFile(stream := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as written:
        for number, name in enumerate(names):
            member = zipfile.ZipInfo(stand_ins[number].decode())
            if unicode_paths:
                field = struct.pack("<BL", 1, zlib.crc32(name)) + unicode_paths[number].encode()
                member.extra = struct.pack("<HH", 0x7075, len(field)) + field
            written.writestr(member, nbformat.writes(content))
    result = stream.getvalue()
    for stand_in, name in zip(stand_ins, names, strict=True):
        result = result.replace(stand_in, name)
    return result


@pytest.mark.parametrize(
    "names",
    [
        ["Müller".encode("cp437"), "Möller".encode("cp437")],
        ["Müller".encode("cp1252"), "Möller".encode("cp1252")],
        ["Müller".encode("cp437"), "Müller".encode()],
        [unicodedata.normalize(form, "José").encode() for form in ("NFC", "NFD")],
        ["表一".encode("shift_jis"), "表二".encode("shift_jis")],
    ],
)
def test_different_bytes_are_different_students(receive, done, tmp_path, names):
    names = [name + b".ipynb" for name in names]
    (tmp_path / "legacy.zip").write_bytes(legacy_zip(names, done))
    (tmp_path / "class").mkdir()
    for name in names:
        nbformat.write(done, tmp_path / "class" / os.fsdecode(name))
    for download in ("legacy.zip", "class"):
        assert [bool(s.content) for s in receive(tmp_path / download).values()] == [True, True]


def test_a_unicode_path_field_gives_the_name(receive, done):
    inner = legacy_zip(["作业一.ipynb".encode("gbk")], done, ["作业一.ipynb"])
    assert receive({"ann.zip": inner, "bo.ipynb": done})["ann"].file == "ann.zip/作业一.ipynb"


def test_the_latest_copy_that_was_worked_on_is_chosen(receive, assignment, done):
    files = {"hw1.ipynb": done, "hw1 (2).ipynb": done, "hw1 (3).ipynb": assignment.blank}
    files |= {"hw1 (4).ipynb": "{", "notes.pdf": ""}
    ann = receive({f"ann/{name}": content for name, content in files.items()})["ann"]
    assert ann.file == "ann/hw1 (2).ipynb"
    assert "hw1 (4).ipynb is damaged, or is not a notebook" in ann.notes


@pytest.mark.parametrize(
    ("minutes", "copy_is_fuller", "chosen", "is_noted"),
    [
        (-19 * 24 * 60, True, "hw1.ipynb", False),
        (30, False, "hw1-Copy1.ipynb", False),
        (1, False, "hw1.ipynb", True),
        (-1, True, "hw1-Copy1.ipynb", True),
    ],
)
def test_of_a_notebook_and_its_copy_the_date_decides_if_it_can(
    receive, assignment, tmp_path, minutes, copy_is_fuller, chosen, is_noted
):
    (folder := tmp_path / "class/ann").mkdir(parents=True)
    copied = {"why": "Bias."} if copy_is_fuller else {"total": "total = 0"}
    for name, answers, later in [("hw1", {}, 0), ("hw1-Copy1", copied, 60 * minutes)]:
        nbformat.write(attempt(assignment.blank, **answers), path := folder / f"{name}.ipynb")
        os.utime(path, (2e9 + later, 2e9 + later))
    ann = receive(folder.parent)["ann"]
    assert (ann.file, "no date shows" in "".join(ann.notes)) == (f"ann/{chosen}", is_noted)


@pytest.mark.parametrize(
    ("notebook", "module", "paths"),
    [
        ("ann/pca/hw1.ipynb", "ann/pca/src/a.py", ["src/a.py", "a.py"]),
        ("ann/pca/notebooks/hw1.ipynb", "ann/pca/src/a.py", ["src/a.py", "a.py"]),
        ("ann_1_9001_hw1.ipynb", "ann_1_9002_a-1.py", ["a.py"]),
        ("ann_1_9001_hw1.ipynb", "ann_1_9002_src.zip", ["src/a.py", "a.py"]),
    ],
)
def test_a_students_modules_keep_their_folders(receive, assignment, done, notebook, module, paths):
    content = zipped({"a.py": "x = 1"}) if module.endswith(".zip") else "x = 1"
    sent, _ = receive({notebook: done, module: content, "bo.ipynb": done}).values()
    assert own_modules(sent, assignment) == dict.fromkeys(paths, "x = 1")


def test_accents_have_one_spelling_with_or_without_the_zips_flag(receive, done, tmp_path):
    apart = unicodedata.normalize("NFD", "José")
    content = zipped({f"{apart}/hw1.ipynb": done, "Zo__/hw1.ipynb": done})
    (tmp_path / "raw.zip").write_bytes(content.replace(b"Zo__", "Zoë".encode()))
    assert set(receive(tmp_path / "raw.zip")) == {"José", "Zoë"}


def test_a_picture_pasted_into_an_answer_stays_a_picture(assignment):
    notebook = attempt(assignment.blank, why="See ![sum](data:image/png;base64,QUJD)")
    notebook.cells[-1].attachments = {"a": {"image/png": '"><script>'}, "b": {"image/jpeg": "QQ=="}}
    notebook.cells[-1].attachments |= {"c": {"image/webp": "UklGRg=="}}
    answer = read_cells(nbformat.v4.writes(notebook).encode())[-1]
    assert answer.source == "See ![sum](below)"
    assert answer.saved["figures"] == ["QQ==", "UklGRg==", "QUJD"]


def test_zips_inside_the_download_are_opened(receive, done):
    own = zipped({"work/hw1.ipynb": done})
    section = zipped({"lee_1_11_hw1.zip": own, "kim_2_12_hw1.ipynb": done})
    found = receive({"section-a.zip": section, "ann.zip": own, "bo/hw1.zip": own})
    assert {name for name in found if found[name].content} == {"lee_1", "kim_2", "ann", "bo"}


def test_a_bad_file_is_its_students_problem_alone(receive, done, monkeypatch):
    monkeypatch.setattr(archive, "MAX_INNER_ZIP", 10**5)
    other = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell("print(1)")])
    crowded = copy.deepcopy(done)
    crowded.cells *= 200
    bad = {
        "escape.zip": (zipped({"../hw1.ipynb": done}), "leads out"),
        "bomb.zip": (zipped({"hw1.ipynb": " " * 10**6}), "holds more than"),
        "broken.zip": ("PK", "damaged"),
        "empty.zip": (zipped({}), "no notebook"),
        "huge.ipynb": (" " * (archive.MAX_NOTEBOOK + 1), "larger than 30 MB"),
        "deep.ipynb": ("[" * 10**5, "damaged"),
        "odd.ipynb": ('{"cells": [{"cell_type": "code", "source": 3}]}', "damaged"),
        "crowded.ipynb": (crowded, "2,000 cells"),
        "other.ipynb": (other, "not the assignment"),
    }
    found = receive({name: content for name, (content, _) in bad.items()} | {"ann.ipynb": done})
    assert found["ann"].content
    for name, (_, reason) in bad.items():
        submission = found[name.split(".")[0]]
        assert submission.content is None and reason in submission.notes[0]


@pytest.mark.parametrize("name", ["../a.ipynb", "/a.ipynb", "x/../../a.ipynb", "..\\a", "C:\\a"])
def test_a_download_with_an_escaping_path_is_refused(receive, done, name):
    with pytest.raises(ClassroomError, match="leads out of it"):
        receive({name: done})


def test_a_download_past_the_limit_is_refused(receive, monkeypatch):
    monkeypatch.setattr(archive, "MAX_DOWNLOAD", 2**20)
    with pytest.raises(ClassroomError, match="holds more than 1 MB"):
        receive({"a.ipynb": " " * (2**20 + 1)})


def test_a_folder_is_read_but_not_its_links_or_the_output(receive, assignment, done, tmp_path):
    (tmp_path / "class/grades").mkdir(parents=True)
    for name in ("ann.ipynb", "grades/old.ipynb"):
        nbformat.write(done, tmp_path / "class" / name)
    (tmp_path / "class/bo.ipynb").symlink_to(assignment.folder / "hw1.ipynb")
    found = receive(tmp_path / "class")
    assert {name: bool(s.content) for name, s in found.items()} == {"ann": True, "bo": False}


def test_a_compression_that_cannot_be_bounded_is_not_unpacked(receive, done, tmp_path):
    with zipfile.ZipFile(tmp_path / "bz.zip", "w", zipfile.ZIP_BZIP2) as download:
        download.writestr("ann.ipynb", nbformat.writes(done))
    assert "compressed" in receive(tmp_path / "bz.zip")["ann"].notes[0]


def test_students_never_share_a_file_name():
    keys = [Record(name).key.casefold() for name in ("a b", "a_b", "A_b", "a/b", "..", "é" * 300)]
    assert len(set(keys)) == 6
    assert all(len(key.encode()) < 240 and "/" not in key and "." not in key for key in keys)
