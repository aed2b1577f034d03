"""A quiz as a QTI zip for Canvas, through text2qti.

A Canvas question has one answer, so each part becomes a group of its own, which repeats the text.
Canvas would give full marks to any number that is listed, so the named slips stay out.
"""

import math
import re
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import quote

from question_bank.model import Choice, Number, Question, Variant
from question_bank.rendering import picture, pixels
from text2qti.config import Config
from text2qti.err import Text2qtiError
from text2qti.qti import QTI
from text2qti.quiz import Quiz

from mlgrader.errors import ClassroomError

from .drawing import Drawn
from .wording import HOW_TO_TYPE, prompt, solution

NEXT_STEPS = (
    "In Canvas, choose Settings, Import Course Content, and QTI .zip file. Each part is a question "
    "of its own there. Wrong numbers are not told their slips, since Canvas would mark those right."
)
SUFFIX = ".zip"
PLACES = 4  # text2qti rounds to these, and refuses a bound that is then zero


def bounds(part: Number) -> str:
    """Return the accepted range, rounded outwards so that text2qti changes nothing."""
    low, high = (round(bound * 10**PLACES, 6) for bound in part.range())
    return f"[{(math.floor(low) or -1) / 10**PLACES}, {(math.ceil(high) or 1) / 10**PLACES}]"


def _entry(mark: str, markdown: str) -> str:
    """Return an entry of text2qti's format, which has no displayed mathematics."""
    markdown = re.sub(
        r"(?s)\$\$(.+?)\$\$", lambda tex: rf"$\displaystyle {' '.join(tex[1].split())}$", markdown
    )
    return f"{mark:<4}" + markdown.strip().replace("\n", "\n    ")


def _stem(variant: Variant, folder: Path) -> str:
    if not (figure := variant.figure):
        return variant.text
    path = folder / f"{variant.fingerprint}.png"
    path.write_bytes(picture(figure, "png"))
    alt = re.sub(r"[][*_`]", r"\\\g<0>", figure.alt)
    return f"{variant.text}\n\n![{alt}](<{path.as_posix()}>){{width={pixels(figure)[0]}px}}"


def _item(title: str, text: str, part: Number | Choice) -> Iterator[str]:
    yield from (f"Title: {title}", _entry("1.", text), _entry("...", solution(part)))
    if isinstance(part, Number):
        yield f"=   {bounds(part)}"
        return
    for option, why in part.options.items():
        yield _entry("*a)" if option == part.right else "a)", option)
        if option != part.right:
            yield _entry("...", why)


def _groups(question: Question, variants: list[Variant], folder: Path) -> Iterator[str]:
    stems = [_stem(variant, folder) for variant in variants]
    for parts in zip(*(variant.parts for variant in variants), strict=True):
        if any(isinstance(part, Number) and (part.places or 0) > PLACES for part in parts):
            raise ClassroomError(f"{question.id} asks for more than Canvas's {PLACES} places.")
        yield f"GROUP\npick: 1\npoints per question: {len(parts[0].steps)}"
        # Variants that differ only in another part are the same question here.
        texts = {f"{stem}\n\n{prompt(part)}": part for stem, part in zip(stems, parts, strict=True)}
        for text, part in texts.items():
            yield from _item(question.title, text, part)
        yield "END_GROUP"


def _mended(xml: str) -> str:
    """Mend the HTML that text2qti wrote, which stands escaped in the XML."""
    # Canvas unescapes an equation's address once, and puts the rest in a query string. There the
    # first & of a matrix would end it, so Canvas's own editor escapes the address twice.
    xml = re.sub(r'(?<=src="/equation_images/)[^?"]+', lambda tex: quote(tex[0]), xml)
    return re.sub(r'&lt;t[dh] style="', r"\g<0>padding: 2px 12px; ", xml)


def export(title: str, drawn: Drawn) -> bytes:
    lines = [f"Quiz title: {title}", f"Quiz description: {HOW_TO_TYPE}"]
    with TemporaryDirectory() as folder:
        for question, variants in drawn:
            lines += _groups(question, variants, Path(folder))
        try:
            quiz = Quiz("\n".join(lines) + "\n", config=Config())
        except Text2qtiError as error:
            raise ClassroomError(f"text2qti refused the quiz: {error}") from None
    # text2qti's own total adds a point for every variant.
    quiz.points_possible = sum(variants[0].marks for _, variants in drawn)
    package = QTI(quiz)
    package.assessment = _mended(package.assessment)
    return package.zip_bytes()
