"""`mlcourse quiz` and `try`. Each file is read back as its importer's source says that it is."""

import base64
import html
import json
import re
import zipfile
from urllib.parse import unquote
from xml.etree import ElementTree

import pytest
from question_bank import Choice, Number
from question_bank.catalogue import FOLDER, all_questions
from question_bank.rendering import inline_html

from mlgrader.examining import canvas, moodle
from mlgrader.examining.choosing import named
from scripts.contents import ROOT

GAP = re.compile(r"\{(\d+):(NUMERICAL|MCV):(.*?)(?<!\\)\}", re.DOTALL)
ALTERNATIVE = re.compile(r"(=|%0%)(.+?)(?:(?<![\\&])#(.*))?", re.DOTALL)


def gaps(text):
    """Each gap's marks, and for each alternative whether it is right, its answer and feedback."""

    def decoded(words):
        return html.unescape(words or "").replace(r"\}", "}").replace(r"\#", "#")

    for marks, _, body in GAP.findall(text):
        found = [ALTERNATIVE.fullmatch(piece).groups() for piece in body.split("~")]
        yield int(marks), [(sign == "=", decoded(a), decoded(why)) for sign, a, why in found]


def check_moodle(element, variant):
    found = gaps(element.findtext("questiontext/text"))
    for part, (marks, alternatives) in zip(variant.parts, found, strict=True):
        assert marks == len(part.steps)
        if isinstance(part, Choice):
            assert alternatives == [
                (text == part.right, inline_html(text), inline_html(why) * (text != part.right))
                for text, why in part.options.items()
            ]
            continue
        expected = [(True, part.value, ""), *((False, v, why) for why, v in part.slips.items())]
        for (right, span, feedback), (is_key, value, why) in zip(
            alternatives, expected, strict=True
        ):
            centre, margin = map(float, span.split(":"))
            assert (centre - margin, centre + margin) == pytest.approx(part.range(value), abs=1e-9)
            assert (right, feedback) == (is_key, inline_html(why))
    solution = element.findtext("generalfeedback/text")
    assert all(inline_html(part.steps[-1])[-20:] in solution for part in variant.parts)
    files = element.findall("questiontext/file")
    assert [base64.b64decode(file.text)[1:4] for file in files] == [b"PNG"] * bool(variant.figure)


def check_canvas(item, part):
    conditions = item.findall(".//{*}respcondition")
    (right,) = [c for c in conditions if c.findtext("{*}setvar") == "100"]
    if isinstance(part, Number):
        low, high = (float(right.findtext(f".//{{*}}var{side}")) for side in ("gte", "lte"))
        assert 0 <= part.range()[0] - low <= 1.01e-4 and 0 <= high - part.range()[1] <= 1.01e-4
    else:
        names = [label.get("ident") for label in item.findall(".//{*}response_label")]
        assert len(names) == len(part.options)
        assert names.index(right.findtext(".//{*}varequal")) == part.position
    assert "Answer:" in item.findtext("{*}itemfeedback[@ident='general_fb']//{*}mattext")
    shown = " ".join(text.text for text in item.iterfind(".//{*}mattext"))
    # Canvas unescapes an address once, and the service that draws it does so again.
    for address, tex in re.findall(r'/equation_images/(.*?)\?.*?-content="(.*?)"', shown):
        assert "&" not in unquote(address) and unquote(unquote(address)) == html.unescape(tex)
    assert not re.search(
        r"\$|\*\*|\| *:?--|```", re.sub(r"(?s)<(code>.*?</code|img .*?)>", "", shown)
    )


def test_every_question_arrives_whole_in_both_formats(course, tmp_path):
    questions = [*all_questions(ROOT / FOLDER), *named(["mine"], course)]
    drawn = [(question, [question.draw(1)]) for question in questions]
    quiz = ElementTree.fromstring(moodle.export("week 1", drawn))
    categories = [element.findtext("category/text") for element in quiz[::2]]
    assert len(set(categories)) == len(questions)
    assert categories[-1] == "$course$/top/week 1/Sets & <slashes> // more (mine//awkward)"
    for element, (_, (variant,)) in zip(quiz[1::2], drawn, strict=True):
        check_moodle(element, variant)

    (tmp_path / "quiz.zip").write_bytes(canvas.export("week 1", drawn))
    with zipfile.ZipFile(tmp_path / "quiz.zip") as archive:
        (name,) = [n for n in archive.namelist() if re.search(r"/text2qti.*\.xml", n)]
        items = ElementTree.fromstring(archive.read(name)).findall(".//{*}item")
        pictures = [n for n in archive.namelist() if n.endswith(".png")]
        (name,) = [n for n in archive.namelist() if n.endswith("assessment_meta.xml")]
        total = ElementTree.fromstring(archive.read(name)).findtext("{*}points_possible")
    assert float(total) == sum(variant.marks for _, (variant,) in drawn)
    assert len(pictures) == sum(bool(variant.figure) for _, (variant,) in drawn)
    parts = [part for _, (variant,) in drawn for part in variant.parts]
    for item, part in zip(items, parts, strict=True):
        check_canvas(item, part)


def test_no_variant_is_the_sites_or_an_earlier_quizs_and_the_seed_makes_it_again(run, course):
    command = "quiz newton/one_step --format moodle --variants 60"
    for name in ("a/quiz.xml", "b/quiz.xml"):
        assert "60 variants" in run(command, name)
    again = (course / "b/quiz.xml.seed.txt").read_text(encoding="utf-8").splitlines()[-1]
    run(again.removeprefix("mlcourse "), "c/quiz.xml")
    assert (course / "c/quiz.xml").read_bytes() == (course / "b/quiz.xml").read_bytes()

    stems = [
        re.match("<p>.*?</p>", text.text)[0]
        for name in "ab"
        for text in ElementTree.parse(course / name / "quiz.xml").iterfind("*/questiontext/text")
    ]
    (question,) = named(["newton/one_step"], course)
    stems += [f"<p>{inline_html(variant.text)}</p>" for variant in question.on_the_site()]
    assert len(set(stems)) == 140
    assert len(json.loads((course / "assignments/drawn.json").read_bytes())) == 2


@pytest.mark.parametrize(
    ("words", "out", "message"),
    [
        ("quiz newtn --format moodle", "q.xml", "The chapters are: .*mine, .*newton"),
        ("quiz newton/two --format canvas", "q.zip", r"newton/one_step \(4 min\)"),
        ("quiz newton --format moodle", "docs/../book/_static/q.xml", "book/ is published"),
        ("quiz newton --format moodle", "_config.yml", "already exists"),
        ("quiz newton --format canvas", "q.xml", r"--format moodle, or end the name in \.zip"),
        ("exam newton --versions 1 --minutes 12 --problems newton/1", "exam", "12 of the 12"),
        ("exam newton --versions 1 --problems newton/1 newton/1:8", "exam", "6 marks and for 8"),
        ("exam newton --versions 2 --minutes 90", "exam", "(?s)cannot fill.*one_step.*mine"),
        ("exam newton/damping --versions 2 --minutes 2", "exam", "3 minutes more"),
        ("exam newton --versions 2 --problems newton/9", "exam", "newton/1: a square root"),
        ("exam newton --versions 2", "_build/html/exam", "_build/ is published"),
    ],
)
def test_a_refusal_lists_the_choices_and_writes_nothing(run, course, words, out, message):
    before = {path: path.stat().st_size for path in course.rglob("*.*")}
    with pytest.raises(SystemExit, match=message):
        run(words, out)
    assert {path: path.stat().st_size for path in course.rglob("*.*")} == before


def test_a_short_quiz_names_the_chapters_that_it_leaves_out(run):
    printed = run("quiz mine newton/one_step --minutes 5 --format moodle --variants 1", "q.xml")
    assert "no time for a question on: mine." in printed and "about 4 minutes" in printed


def test_too_many_variants_are_refused(run, capsys):
    with pytest.raises(SystemExit):
        run("quiz newton --format moodle --variants 5000", "q.xml")
    assert "at most 100" in capsys.readouterr().err


def test_the_manuals_example_passes_its_trial_and_a_guessable_question_fails(run, course):
    manual = (ROOT / "docs/teaching.md").read_text(encoding="utf-8")
    example = re.search(r"(?s)```python\n(from question_bank.*?)```", manual)[1]
    (course / "assignments/questions/odds.py").write_text(example, encoding="utf-8")
    printed = run("try odds/" + re.search(r"def (\w+)", example)[1])
    assert printed.count("=== odds/") == 3 and "No fault was found" in printed
    with pytest.raises(SystemExit, match="Part 1: the guess 0 is right in 200"):
        run("try mine")
