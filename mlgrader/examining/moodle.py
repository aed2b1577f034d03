"""A quiz as Moodle XML: a category for each question, holding its variants as cloze questions."""

import base64
from html import escape
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from question_bank.model import Choice, Number, Variant
from question_bank.rendering import html, inline_html, picture, pixels

from .drawing import Drawn
from .wording import HOW_TO_TYPE, lettered, plain, prompt, solution

NEXT_STEPS = (
    "In Moodle's question bank, choose Import and Moodle XML format. Then add to your quiz one "
    "random question from each of the new categories. Moodle makes each worth 1, so set its mark."
)
SUFFIX = ".xml"
# Moodle decodes entities once inside a gap, and there ~, # and } would end an answer.
IN_A_GAP = str.maketrans({"&": "&amp;", "~": "&#126;", "#": r"\#", "}": r"\}"})


def _in_gap(markdown: str) -> str:
    return inline_html(markdown).translate(IN_A_GAP)


def _span(low: float, high: float) -> str:
    return f"{plain((low + high) / 2)}:{plain((high - low) / 2)}"


def gap(part: Number | Choice) -> str:
    if isinstance(part, Number):
        kind, answers = "NUMERICAL", [f"={_span(*part.range())}"]
        answers += [f"%0%{_span(*part.range(v))}#{_in_gap(why)}" for why, v in part.slips.items()]
    else:
        kind = "MCV"  # radio buttons, since a menu cannot show TeX
        answers = [
            f"={_in_gap(text)}" if text == part.right else f"%0%{_in_gap(text)}#{_in_gap(why)}"
            for text, why in part.options.items()
        ]
    return f"{{{len(part.steps)}:{kind}:{'~'.join(answers)}}}"


def _add_text(parent: Element, tag: str, text: str, **attributes: str) -> Element:
    element = SubElement(parent, tag, attributes)
    SubElement(element, "text").text = text
    return element


def _add_variant(quiz: Element, name: str, variant: Variant) -> None:
    text, file = html(variant.text), f"{variant.fingerprint}.png"
    text = text.replace("<table>", '<table class="table table-sm w-auto">')
    if figure := variant.figure:
        looks = f'width="{pixels(figure)[0]}" class="img-fluid"'
        text += f'<p><img src="@@PLUGINFILE@@/{file}" alt="{escape(figure.alt)}" {looks}></p>'
    for label, part in lettered(variant):
        text += f"<p>{label}{inline_html(prompt(part))}</p><div>{gap(part)}</div>"
    if any(isinstance(part, Number) for part in variant.parts):
        text += f"<p><em>{HOW_TO_TYPE}</em></p>"
    question = SubElement(quiz, "question", type="cloze")
    _add_text(question, "name", name)
    body = _add_text(question, "questiontext", text, format="html")
    if figure:
        stored = SubElement(body, "file", name=file, path="/", encoding="base64")
        stored.text = base64.b64encode(picture(figure, "png")).decode()
    working = "\n\n".join(label + solution(part) for label, part in lettered(variant))
    _add_text(question, "generalfeedback", html(working), format="html")


def export(title: str, drawn: Drawn) -> bytes:
    quiz = Element("quiz")
    for question, variants in drawn:
        names = (title, f"{question.title} ({question.id})")
        path = "/".join(name.strip("/").replace("/", "//") for name in names)
        _add_text(SubElement(quiz, "question", type="category"), "category", f"$course$/top/{path}")
        for number, variant in enumerate(variants, 1):
            _add_variant(quiz, f"{question.title}, variant {number}", variant)
    indent(quiz)
    return tostring(quiz, encoding="utf-8", xml_declaration=True)
