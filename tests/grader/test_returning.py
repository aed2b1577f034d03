"""Marks go into the LMS's own sheet by ID, and whoever gets none is listed."""

import csv
import io
import os
import random
import subprocess
import sys
import zipfile
from dataclasses import replace

import pytest

from mlgrader.store.opening import read_folder
from tests.grader.mock_marking import give, graded_class, read_csv, run
from tests.sandboxing import needs_sandbox

pytestmark = needs_sandbox

CANVAS = """Student,ID,SIS User ID,SIS Login ID,Section,hw10 (7),Week 2: HW1 (8),Final Score
,,,,,,Manual Posting,
    Points Possible,,,,,14.00,14.00,(read only)
"Lée, Ann",101,007,=al,"A, B",1.00,,5.00
"Wu, Bo",102,008,bw,A,EX,,
"""
GERMAN = """ID,"Vollständiger Name",ID-Nummer,Status,Bewertung,Bestwertung,"Zuletzt geändert"
Teilnehmer/in11,"Ann Neu",7,"Zur Bewertung abgegeben",,"14,00",-
Teilnehmer/in12,"Ann Lee",7,"Keine Abgabe","3,00","14,00",-
"""
GROUPS = """Identifier,Full name,Email address,Group,Grade,Maximum grade,Last modified (grade)
Participant 11,Ann Lee,al@example.org,Owls,,28.00,-
Participant 12,Bo Wu,bw@example.org,Larks,,28.00,-
"""


@pytest.fixture(scope="module")
def record(tmp_path_factory):
    """A graded student, whom each test enrols under other names."""
    folder = read_folder(graded_class(tmp_path_factory.mktemp("course"), {"ann.ipynb": {}}))
    return folder, folder.record("ann")


@pytest.fixture
def hand_back(record, tmp_path):
    def hand_back(files, sheet, *options):
        """`files` gives each file's mark for `why`: None if it awaits one, "" if unreadable."""
        folder = replace(record[0], path=tmp_path)
        folder.save_header()
        (tmp_path / "paper.json").write_bytes((record[0].path / "paper.json").read_bytes())
        for file, why in files.items():
            content = "" if why == "" else record[1].content
            folder.save(replace(record[1], student=file, file=file, content=content))
            give(tmp_path, file, ticks={"the sum": 1}, working=1)
            give(tmp_path, file, why=why or None)
        (tmp_path / "sheet.csv").write_bytes(sheet if isinstance(sheet, bytes) else sheet.encode())
        printed = run("return", tmp_path, "--sheet", tmp_path / "sheet.csv", *options)
        with zipfile.ZipFile(tmp_path / "return/feedback.zip") as upload:
            feedback = {name: upload.read(name) for name in upload.namelist()}
        return (tmp_path / "return/grades.csv").read_bytes(), feedback, printed

    return hand_back


def listed(printed, heading):
    return next(part for part in printed.split("\n\n")[1:] if heading in part.splitlines()[0])


@pytest.mark.parametrize(
    "saved",
    [
        str.encode,
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.encode("cp1252"),
        lambda text: text.replace(",", ";").replace(".", ",").encode(),
        lambda text: text.replace(",", "\t").encode(),
    ],
)
def test_canvas_gets_only_the_new_marks_in_the_form_that_the_sheet_had(hand_back, saved):
    sheet, _, _ = hand_back({"léeann_101_9001_hw1.ipynb": 1.5}, saved(CANVAS))
    assert sheet == saved(
        "Student,ID,SIS User ID,SIS Login ID,Section,Week 2: HW1 (8)\n"
        "    Points Possible,,,,,14.00\n"
        '"Lée, Ann",101,007,=al,"A, B",10.5\n'
    )


@pytest.mark.parametrize(
    ("file", "sheet", "line"),
    [
        ("a_11_91_a.ipynb", "Student;ID;Section;hw1\nAnn;11;A;\nBo;;A;\n;;;\n", "Ann;11;A;10,5"),
        (
            "a_11_91_a.ipynb",
            "LastName,FirstName,id,Section,hw1 (1)\nB,B,,A,14\nA,A,11.0,A,\n,,,,\n",
            "A,A,11,A,10.5",
        ),
        (
            "A_11_assignsubmission_file/a.ipynb",
            "Identifier,Name,Grade\nParticipant 11,A,\nParticipant 12,B,\nTotal,,\n",
            "Participant 11,A,10.5",
        ),
    ],
)
def test_a_sheet_that_was_cut_down_is_filled_once_its_maximum_is_given(
    hand_back, file, sheet, line
):
    for options in ([], ["--scale"]):
        with pytest.raises(SystemExit, match=r"does not show what .* is out of.*--out-of N"):
            hand_back({file: 1.5}, sheet, *options)
    filled, _, printed = hand_back({file: 1.5}, sheet, "--out-of=14")
    assert filled.decode().splitlines()[1] == line
    assert "(no ID)" in listed(printed, "no submission")
    assert b"75" in hand_back({file: 1.5}, sheet, "--out-of=100", "--scale")[0]


@pytest.mark.parametrize("order", [(0, 1, 2, 3, 4), (0, 3, 4, 1, 2), (0, 3, 2, 4), (0, 2, 1, 4, 3)])
def test_the_maximum_is_found_wherever_its_row_was_sorted_to(hand_back, order):
    lines = CANVAS.replace("14.00", "100.00").splitlines()
    files, sheet = {"léeann_101_9001_hw1.ipynb": 1.5}, "\n".join(lines[n] for n in order)
    with pytest.raises(SystemExit, match="out of 100 in the sheet, but the marks are out of 14"):
        hand_back(files, sheet, "--column", "Week 2: HW1")
    with pytest.raises(SystemExit, match="out of 100 in the sheet, and not 14"):
        hand_back(files, sheet, "--column", "Week 2: HW1", "--out-of=14")
    filled, feedback, printed = hand_back(files, sheet, "--column", "Week 2: HW1", "--scale")
    assert [row.rsplit(",", 1)[1] for row in filled.decode().splitlines()[1:]] == ["100.00", "75"]
    assert b"10.5 out of 14, which is recorded as 75 out of 100" in feedback[next(iter(files))]
    assert "1 of 2 rows" in printed


@pytest.mark.parametrize("title", ["Maximum grade", "Bestwertung"])
@pytest.mark.parametrize(
    ("maxima", "is_clear"),
    [(["28.00", "", "28"], True), (["", "", "28"], True), (["28", "14", "28"], False)]
    + [([unclear] * 3, False) for unclear in ("", "0.00", '"1,000"')],
)
def test_moodles_maximum_is_read_past_blanks_or_asked_for(hand_back, title, maxima, is_clear):
    rows = [f"Participant {n},A,7,,{most},-" for n, most in enumerate(maxima, start=11)]
    sheet = "\n".join([f"Identifier,Name,Year,Grade,{title},Modified", *rows])
    files = {"A_11_assignsubmission_file/hw1.ipynb": 1.5}
    if is_clear:
        assert b"Participant 11,A,7,21," in hand_back(files, sheet, "--scale")[0]
    else:
        with pytest.raises(SystemExit, match="--out-of N"):
            hand_back(files, sheet, "--scale")


def reordered(sheet, order):
    text = io.StringIO()
    rows = ([row[place] for place in order] for row in csv.reader(sheet.splitlines()))
    csv.writer(text, lineterminator="\n").writerows(rows)
    return text.getvalue()


@pytest.mark.parametrize(
    "order", [(1, 0, 2, 3, 4, 5, 6, 7), (5, 6, 7, 4, 3, 2, 1, 0), (0, 1, 5, 6, 2, 3, 4, 7)]
)
def test_moved_columns_go_back_to_where_canvas_needs_them(hand_back, order):
    files = {"léeann_101_9001_hw1.ipynb": 1.5}
    assert hand_back(files, reordered(CANVAS, order))[::2] == hand_back(files, CANVAS)[::2]


@pytest.mark.parametrize(
    "order", [(1, 0, 2, 3, 4, 5, 6), (6, 5, 4, 3, 2, 1, 0), (0, 1, 4, 2, 3, 6, 5)]
)
@pytest.mark.parametrize("sender", ["Ann Lee_11", "Participant_11", "Owls_12"])
def test_moved_columns_of_a_moodle_sheet_are_found_by_title(hand_back, order, sender):
    files = {f"{sender}_assignsubmission_file/hw1.ipynb": 1.5}
    sheet, feedback, printed = hand_back(files, reordered(GROUPS, order), "--scale")
    assert sheet.decode() == reordered(GROUPS.replace("Owls,", "Owls,21"), order)
    assert list(feedback) == ["Ann Lee_11_assignsubmission_file/hw1-feedback.html"]
    assert "Check" not in printed


@pytest.mark.parametrize(
    "locale", [{"LC_ALL": "C", "PYTHONUTF8": "0"}, {"PYTHONIOENCODING": "ascii"}]
)
def test_names_need_not_fit_the_locale(hand_back, tmp_path, locale):
    sheet, _, _ = hand_back({"léeann_101_9001_hw1.ipynb": 1.5}, CANVAS.replace("Wu", "吴"))
    (tmp_path / "return/grades.csv").unlink()
    command = [sys.executable, "-c", "from mlgrader.cli import main; main()", "return", tmp_path]
    printed = subprocess.check_output(
        [*command, "--sheet", tmp_path / "sheet.csv"], env=os.environ | locale
    )
    assert b", Bo (102)" in printed
    assert (tmp_path / "return/grades.csv").read_bytes() == sheet


def test_everyone_without_a_mark_is_listed(hand_back, tmp_path):
    rows = [f"{name},{number},,,A,,{old}," for name, number, old in [
        ("Cy", 103, ""), ("Di", 104, "EX"), ("Ed", 105, "2"), ("Flo", 106, "9"), ("Gus", 107, ""),
    ]]  # fmt: skip
    files = {"lee_101_1001_a.ipynb": None, "wu_102_1002_a.ipynb": "", "cy_999_1003_a.ipynb": 1}
    files |= {"di_104_1004_a.ipynb": 1, "flo_106_1006_a.ipynb": 1, "cy.ipynb": 1}
    files |= {"gus_107_1007_a.ipynb": 1, "gustav_107_1008_a.ipynb": 2}
    _, feedback, printed = hand_back(files, CANVAS + "\n".join(rows))
    assert read_csv(tmp_path / "return/grades.csv")[2:] == [["Flo", "106", "", "", "A", "10"]]
    assert list(feedback) == ["flo_106_1006_a.ipynb"]
    for heading, names in {
        "awaiting": ["lee_101"],
        "unreadable": ["wu_102"],
        "no row": ["cy_999", "cy.ipynb"],
        "excused": ["di_104"],
        "more than one": ["gus_107", "gustav_107"],
        "no submission": ["Cy (103)", "Ed (105)"],
        "another mark": ["9 is now 10"],
    }.items():
        assert all(name in listed(printed, heading) for name in names)


def test_the_column_is_never_guessed(hand_back):
    files, sheet = {"wubo_102_9002_hw1.ipynb": 2}, CANVAS.replace("HW1", "Spread")
    for options in ([], ["--column", "Spread"], ["--column", "ID"]):
        with pytest.raises(SystemExit, match=r"one of: 'hw10 \(7\)', 'Week 2: Spread \(8\)'"):
            hand_back(files, sheet, *options)
    for title in ("week 2: spread", "Week 2: Spread (8)"):
        assert hand_back(files, sheet, "--column", title)[0].endswith(b"bw,A,11\n")


@pytest.mark.parametrize(
    "columns",
    [
        {"Essay (7)": 14},
        {"hw1 quiz (7)": 14, "hw1 code (8)": 100},
        {"hw1 quiz (7)": 5, "A (8)": 14},
    ],
)
def test_a_column_that_may_be_another_assignments_is_not_filled(hand_back, columns):
    sheet = f"Student,ID,Section,{','.join(columns)}\nWu,102,A\n"
    sheet += f"Points Possible,,,{','.join(map(str, columns.values()))}"
    with pytest.raises(SystemExit, match="Give --column one of"):
        hand_back({"wu_102_9002_hw1.ipynb": 2}, sheet, "--scale")


def test_a_moodle_sheet_keeps_its_language_but_gets_decimal_points(hand_back, tmp_path):
    _, feedback, printed = hand_back({"Ann Lee_11_assignsubmission_file/hw1.ipynb": 1.5}, GERMAN)
    assert [row[4] for row in read_csv(tmp_path / "return/grades.csv")[1:]] == ["10.5", "3.00"]
    assert "Upload the sheet before the zip" in printed and "mark of 0" not in printed
    assert list(feedback) == ["Ann Neu_11_assignsubmission_file/hw1-feedback.html"]


LANGUAGES = [
    "ID|Vollständiger Name|ID-Nummer|Status|Kohorte|Bewertung|Bestwertung|"
    "Zuletzt geändert (Bewertung)|Feedback als Kommentar|Teilnehmer/in",
    "Identifiant|Nom complet|Numéro|Statut|Équipe|Note|Note maximale|"
    "Dernière modification (note)|Feedback par commentaires|Participant ",
    "識別子|氏名|IDナンバー|ステータス|グループ|評点|最大評点|最終更新日時 (評定)|コメント|参加者",
]


@pytest.mark.parametrize("language", LANGUAGES, ids=["de", "fr", "ja"])
@pytest.mark.parametrize(
    ("sender", "marked"), [("Student 1_12", [12]), ("Owls_11", [12, 13]), ("Student 1_99", [])]
)
def test_moved_columns_of_a_moodle_sheet_are_found_in_any_language(
    hand_back, language, sender, marked
):
    *titles, label = language.split("|")

    def sheet(marked):
        rows = [
            f"{label}{n},Student {n - 11},S{25 - n},Abgegeben,{group},{'11' * (n in marked)},14,-,"
            for n, group in {11: "Larks", 12: "Owls", 13: "Owls", 14: "Larks"}.items()
        ]
        return "\n".join([",".join(titles), *rows])

    files = {f"{sender}_assignsubmission_file/hw1.ipynb": 2}
    shuffled = [random.Random(seed).sample(range(9), 9) for seed in range(8)]
    for order in [range(9), (0, 1, 2, 3, 4, 8, 6, 7, 5), *shuffled]:
        filled, feedback, _ = hand_back(files, reordered(sheet([]), order))
        assert filled.decode() == reordered(sheet(marked), order)
        assert [int(name.split("_")[1]) for name in feedback] == marked


def test_a_moodle_sheet_with_no_sign_of_its_marks_needs_their_column(hand_back):
    files = {"Ann Lee_11_assignsubmission_file/hw1.ipynb": 2}
    sheet = "ID,Name,Kommentar,Bestwertung,Bewertung\nTeilnehmer/in11,Ann Lee,,14,{}\n"
    with pytest.raises(SystemExit, match=r"do not show which.*'Bewertung'"):
        hand_back(files, sheet.format(""))
    assert hand_back(files, sheet.format(""), "--column=Bewertung")[0].decode() == sheet.format(11)


def test_a_scale_is_refused_in_any_language(hand_back):
    sheet = 'ID,Nom,Note,Barème,Modification (note)\nParticipant 11,A,,"Non\nOui",-\n'
    with pytest.raises(SystemExit, match="on a scale"):
        hand_back({"A_11_assignsubmission_file/hw1.ipynb": 2}, sheet)


@pytest.mark.parametrize("titles", ["Section,Notes", "Notes,Section"])
def test_a_canvas_group_reaches_the_members_that_the_sheet_shows(hand_back, tmp_path, titles):
    members = [("Team 4", ""), ("Team 4", ""), ("Team 4", "EX"), ("Team 4", ""), ("Team 5", "")]
    members += [("", ""), ("", "")]
    rows = [f"S{n},{n},A,{group},{old}" for n, (group, old) in enumerate(members, start=101)]
    files = {"team4_102_9001_a.ipynb": 2, "s104_104_9002_a.ipynb": 1, "team5_106_9003_a.ipynb": 1}
    sheet = "\n".join([f"Student,ID,{titles},hw1 (8)", *rows])
    _, feedback, printed = hand_back(files, sheet, "--out-of=14")
    marks = {row[1]: row[3] for row in read_csv(tmp_path / "return/grades.csv")[1:]}
    assert marks == {"101": "11", "102": "11", "104": "10", "106": "10"}
    assert set(feedback) == set(files) and "for 4 of 7 rows" in printed
    assert "(103)" in listed(printed, "excused") and "(105)" in listed(printed, "no submission")
    assert "team5" in listed(printed, "group's") and "team4" not in listed(printed, "group's")


def test_a_moodle_draft_is_pointed_out(hand_back):
    sheet = "Identifier,Name,Status,Grade\nParticipant 11,A,Draft (not submitted),\n"
    printed = hand_back({"A_11_assignsubmission_file/hw1.ipynb": 1}, sheet, "--out-of=14")[2]
    assert "A (11): 10" in listed(printed, "draft")


def test_a_test_that_ran_out_of_time_is_pointed_out(hand_back, record, monkeypatch):
    monkeypatch.setattr(record[1], "timed_out", True)
    printed = hand_back({"wubo_102_9002_hw1.ipynb": 1}, CANVAS)[2]
    assert "(102): 10" in listed(printed, "ran out of time")


def test_a_caution_is_pointed_out_until_a_marker_has_given_a_mark(
    hand_back, record, tmp_path, monkeypatch
):
    monkeypatch.setitem(record[1].answers["test_total"], "caution", "total uses sum")
    printed = hand_back({(file := "wubo_102_9002_hw1.ipynb"): 1}, CANVAS)[2]
    assert "total uses sum" in listed(printed, "more than its task allows")
    give(tmp_path, file, test_total=2)
    assert "total uses sum" not in run("return", tmp_path, "--sheet", tmp_path / "sheet.csv")


def test_another_systems_number_matches_no_row(hand_back):
    files = {"wubo_102_9002_hw1.ipynb": 1, "Lée, Ann_101_assignsubmission_file/hw1.ipynb": 1}
    sheet, _, printed = hand_back(files, CANVAS)
    assert b",101," not in sheet and "Ann_101" in listed(printed, "no row")


def test_moodles_zeros_are_listed(hand_back, tmp_path):
    hand_back({(file := "Ann Lee_11_assignsubmission_file/hw1.ipynb"): 1}, GROUPS, "--scale")
    give(tmp_path, file, test_centre=0, test_spread=0, test_total=0, why=0, working=0)
    printed = run("return", tmp_path, "--sheet", tmp_path / "sheet.csv", "--scale")
    assert "Ann Lee (11)" in listed(printed, "mark of 0")


def test_groups_with_alike_names_are_kept_apart(hand_back, tmp_path):
    sheet = GROUPS.replace("Owls", "Group 1.1").replace("Larks", "Group 11")
    hand_back({"Group 1.1_3_assignsubmission_file/hw1.ipynb": 2}, sheet, "--scale")
    assert [row[4] for row in read_csv(tmp_path / "return/grades.csv")[1:]] == ["22", ""]
    files = {"Group 11_4_assignsubmission_file/hw1.ipynb": 2}
    with pytest.raises(SystemExit, match="could be from 'Group 1/1' or 'Group 11'"):
        hand_back(files, sheet.replace("1.1", "1/1"), "--scale")


def test_another_maximum_is_refused_unless_the_marks_are_scaled(hand_back):
    files, sheet = {"A_11_assignsubmission_file/a.ipynb": 1.5}, GERMAN.replace("14,00", "100,00")
    with pytest.raises(SystemExit, match="out of 100 in the sheet"):
        hand_back(files, sheet)
    assert b",75," in hand_back(files, sheet, "--scale")[0]


@pytest.mark.parametrize("title", ["Group", "小组"])
def test_a_moodle_group_reaches_its_members_and_not_the_participant_with_its_number(
    hand_back, tmp_path, title
):
    members = {11: "Owls: 1_a", 12: "Owls: 1_a", 13: "Larks", 14: "Default group"}
    rows = [f"Participant {n},.A_{n},Submitted,{group},,14.00,-" for n, group in members.items()]
    sheet = "\n".join([f"Identifier,Name,Status,{title},Grade,Maximum grade,Modified", *rows])
    files = {"Owls 1 a_13": 2, "Default group": 1, "Wrens_11": 1}
    files = {f"{name}_assignsubmission_file/hw1.ipynb": mark for name, mark in files.items()}
    _, feedback, printed = hand_back(files, sheet)
    assert [row[4] for row in read_csv(tmp_path / "return/grades.csv")[1:]] == [
        "11",
        "11",
        "",
        "10",
    ]
    assert sorted(name.split("_")[1] for name in feedback) == ["11", "12", "14"]
    assert "Wrens" in listed(printed, "no row") and "(13)" in listed(printed, "no submission")


def test_canvas_feedback_keeps_the_names_and_kinds_that_canvas_expects(hand_back):
    files = {"team_4_101_9001_hw1.ipynb": 2, "all/wubo_102_9002_work.zip/hw1.ipynb": 1}
    _, feedback, printed = hand_back(files | {"LATE_anon_Xy3kP_9003_hw1.ipynb": 1}, CANVAS)
    assert set(feedback) == {
        "team_no4_101_9001_hw1.ipynb",
        "wubo_102_9002_work.zip",
        "LATE_anon_Xy3kP_9003_hw1.ipynb",
    }
    inner = zipfile.ZipFile(io.BytesIO(feedback["wubo_102_9002_work.zip"]))
    assert inner.namelist() == ["hw1-feedback.ipynb"]
    assert "team_4" in listed(printed, "group's") and "wubo" not in printed


def test_earned_lines_of_the_scheme_are_shown_only_on_request(hand_back):
    files = {"wubo_102_9002_hw1.ipynb": 1}
    [plain], [full] = (hand_back(files, CANVAS, *more)[1].values() for more in ([], ["--scheme"]))
    assert b"the sum" not in plain and b"the sum (+1)" in full and b"secret" not in full


@pytest.mark.parametrize(
    ("sheet", "message"),
    [
        (b"", "not a sheet"),
        (b"student,score,max\nann,3,4\n", "not a sheet"),
        (b"Name,ID number,Login,Class,hw1\nA,S1,a1,Set 1,\nB,S2,b2,Set 1,\n", "not a sheet"),
        (CANVAS.encode("utf-16"), "not a CSV"),
        (CANVAS.replace('"', "").encode(), "more cells"),
        (("Term 1,,\n" + "ID,Name,Grade\n" + "Participant 1,A,\n" * 2).encode(), "first row"),
        (GERMAN.encode(), "no file .* was named by it"),
    ],
)
def test_a_wrong_sheet_is_refused_and_nothing_is_written(hand_back, tmp_path, sheet, message):
    with pytest.raises(SystemExit, match=message):
        hand_back({"wubo_102_9002_hw1.ipynb": 1}, sheet)
    assert not (tmp_path / "return").exists()
