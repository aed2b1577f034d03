"""`mlcourse exam`, read back from its PDFs."""

import io
import re
from dataclasses import replace

import pytest
from pypdf import PdfReader
from question_bank import Number, Variant

from mlgrader.browser import CHROMIUM, MISSING
from mlgrader.errors import ClassroomError
from mlgrader.examining.choosing import filling, named
from mlgrader.examining.drawing import Sitting
from mlgrader.examining.layout import Paper
from mlgrader.examining.printing import printer


def pages(path):
    return [page.extract_text() for page in PdfReader(path).pages]


@pytest.mark.heavy
@pytest.mark.skipif(CHROMIUM is None, reason=MISSING)
def test_versions_have_the_same_marks_and_keys_of_their_own(run, course):
    words = 'exam newton mine --problems newton/2:8 --versions 2 --title A<b>"1 --seed 5'
    assert "newton/2 (16 min)" in run(words, "exam")
    questions = named(["newton", "mine"], course)
    drawn = Sitting(words.split()[:-2], 5, course).draw(questions, 2)
    total = 8 + sum(variants[0].marks for _, variants in drawn)
    for version in (1, 2):
        cover, *paper = pages(course / f"exam/paper-{version}.pdf")
        assert f"Version {version}" in cover and f"{total} marks" in cover and 'A<b>"1' in cover
        marks = 0
        for page in paper:
            # Every part's marks stand on the page of its question's heading.
            for heading, body in re.findall(
                r"(?s)Question \d+ (\d+) marks(.*?)(?=Question \d|\Z)", page
            ):
                parts = [int(n) for n in re.findall(r"\[(\d)\]", body)]
                assert sum(parts) == int(heading) or "End of the paper" in body
                marks += int(heading)
        assert marks == total
        assert not re.search(r"accept|M1|\\\(|\$", "".join(paper))

        (key,) = pages(course / f"exam/answers/key-{version}.pdf")
        solutions = "".join(pages(course / f"exam/answers/solutions-{version}.pdf"))
        for part in drawn[0][1][version - 1].parts:
            assert f"{part.answer} (accept" in key and f"{part.answer} (accept" in solutions
        assert "M1" in solutions and "finishes in one step" in solutions
    assert sorted(path.name for path in (course / "exam").glob("*.*")) == [
        "paper-1.pdf",
        "paper-2.pdf",
    ]
    assert "--seed 5" in (course / "exam/answers/seed.txt").read_text(encoding="utf-8")

    resit = "exam newton/damping --problems newton/2 --versions 1"
    with pytest.raises(SystemExit, match="an earlier paper set newton/2"):
        run(resit, "resit")
    assert "newton/2 (12 min)" in run(resit, "resit", "--reuse")


@pytest.mark.heavy
@pytest.mark.skipif(CHROMIUM is None, reason=MISSING)
def test_a_long_key_is_one_page_of_legible_type_and_bad_tex_is_never_printed():
    variant = Variant("Count.", [Number("How many?", 12.345, ["12.35"], places=2)] * 2)
    paper = Paper("Course", "Long", 1, 480, [("A topic", variant)] * 75, [])
    mistyped = Paper("Course", "Typo", 1, 5, [("", replace(variant, text=r"$\alpah$"))], [])
    with printer() as press:
        (page,) = PdfReader(io.BytesIO(press.pdf(paper.key(), "", one_page=True))).pages
        with pytest.raises(ClassroomError, match=r"Question 1 .*\\alpah"):
            press.pdf(mistyped.paper(), "")
    points = []
    text = page.extract_text(
        visitor_text=lambda words, scale, _, __, size: points.extend(
            [size * scale[0]] * words.count("12.335")
        )
    )
    assert "75 (b)" in text and len(points) == 150 and min(points) > 6


def test_a_length_is_filled_from_every_chapter_and_keeps_what_was_named(course):
    for seed in range(20):
        chosen = filling(["newton", "mine", "newton/damping"], 16, seed, course)
        assert 11 <= sum(question.minutes for question in chosen) <= 16
        assert {"newton/damping", "mine/awkward"} <= {question.id for question in chosen}
