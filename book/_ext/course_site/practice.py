"""End each chapter with its questions, and publish their variants for it and the Practice page."""

import json
import os
from concurrent.futures import Future, ProcessPoolExecutor
from pathlib import Path, PurePosixPath
from typing import Any

from docutils import nodes
from question_bank import Choice, Number, Variant
from question_bank.catalogue import FOLDER, files, questions_in
from question_bank.model import Question
from question_bank.rendering import html, inline_html, picture, pixels
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment

from .links import PRACTICE

PUBLISHED = "_static/questions"
SCRIPTS = ("numbers.js", "marking.js", "typesetting.js", "question.js")
INVITATION = (
    "Each question comes with fresh numbers as often as you like. It counts as mastered once you "
    "get two sets in a row right unaided."
)

_drawing: list[Future[None]] = []


def bank_of(env: BuildEnvironment, page: str) -> Path | None:
    """Return the file of a page's questions. An assignment may share a lab's name, but has none."""
    path = PurePosixPath(page)
    if page == PRACTICE or path.parent.name == "assignments":
        return None
    return files(Path(env.srcdir, FOLDER)).get(path.name)


def questions_of(env: BuildEnvironment, page: str) -> list[Question]:
    path = bank_of(env, page)
    return questions_in(path) if path else []


def part_data(part: Number | Choice) -> dict[str, Any]:
    shared = {"prompt": inline_html(part.prompt), "steps": [html(step) for step in part.steps]}
    if isinstance(part, Choice):
        options = [[inline_html(text), inline_html(why)] for text, why in part.options.items()]
        return shared | {"options": options, "right": part.position}
    slips = [[*part.range(value), inline_html(words)] for words, value in part.slips.items()]
    asked = {"precision": part.precision, "places": part.places, "unit": part.unit}
    return shared | asked | {"answer": part.answer, "range": part.range(), "slips": slips}


def variant_data(variant: Variant, folder: Path) -> dict[str, Any]:
    """Return what the page needs of a variant, and write its figure into the folder."""
    data: dict[str, Any] = {"name": variant.fingerprint, "text": html(variant.text)}
    if figure := variant.figure:
        (folder / f"{variant.fingerprint}.svg").write_bytes(picture(figure, "svg"))
        width, height = pixels(figure)
        data["figure"] = {"alt": figure.alt, "width": width, "height": height}
    return data | {"parts": [part_data(part) for part in variant.parts]}


def write_variants(path: Path, folder: Path) -> None:
    """Write a chapter's variants as a script, which is all that a page on a disk may load."""
    questions = questions_in(path)
    data = {q.id: [variant_data(v, folder) for v in q.on_the_site()] for q in questions}
    text = json.dumps(data, ensure_ascii=False, separators=(",", ":"))
    script = f"Object.assign(mlcoursePractice.variants, {text});"
    (folder / f"{path.stem}.js").write_text(script, encoding="utf-8")


def start_drawing(app: Sphinx, env: BuildEnvironment, changed: list[str]) -> None:
    """Draw the variants in other processes, while Sphinx reads and writes the pages."""
    banks = {page: path for page in sorted(env.found_docs) if (path := bank_of(env, page))}
    folder = Path(app.outdir, PUBLISHED)
    folder.mkdir(parents=True, exist_ok=True)
    for path in banks.values():
        questions_in(path)  # now, so that where processes are forked they share its imports
    pool = ProcessPoolExecutor(min(os.cpu_count() or 1, 4))
    _drawing[:] = [pool.submit(write_variants, path, folder) for path in banks.values()]
    pool.shutdown(wait=False)


def finish_drawing(app: Sphinx, error: Exception | None) -> None:
    for job in _drawing:
        if error:
            job.cancel()
        else:
            job.result()


def add_questions(app: Sphinx, doctree: nodes.document) -> None:
    env, chapter = app.env, doctree.next_node(nodes.section)
    questions = questions_of(env, env.docname)
    if questions or env.docname == PRACTICE:
        env.get_domain("math").data["has_equations"][env.docname] = True  # so MathJax is loaded
    if not questions:
        return
    env.note_dependency(str(bank_of(env, env.docname)))
    invitation = nodes.paragraph(text=INVITATION)
    if PRACTICE in env.found_docs:
        uri = app.builder.get_relative_uri(env.docname, PRACTICE)
        invitation += [nodes.Text(" The "), nodes.reference(text="Practice page", refuri=uri)]
        invitation += nodes.Text(" mixes these with other chapters’ questions.")
    roots = "".join(f'<div class="mlcourse-question" data-id="{q.id}"></div>' for q in questions)
    section = nodes.section(ids=["practice-questions"])
    section += [nodes.title(text="Practice"), invitation]
    section += nodes.raw("", f"{roots}<noscript>These need JavaScript.</noscript>", format="html")
    chapter += section


def add_scripts(
    app: Sphinx, page: str, template: str, context: dict[str, Any], doctree: object
) -> None:
    if page == PRACTICE:
        own = ["practice/mixer.js", "progress/file.js"]
    elif bank_of(app.env, page):
        own = ["practice/chapter.js"]
    else:
        return
    app.add_css_file("practice/practice.css")
    for name in [*(f"practice/{name}" for name in SCRIPTS), *own]:
        app.add_js_file(name, loading_method="defer")


def setup(app: Sphinx) -> None:
    app.connect("env-before-read-docs", start_drawing)
    app.connect("doctree-read", add_questions, priority=200)  # before headings are collected
    app.connect("html-page-context", add_scripts)
    app.connect("build-finished", finish_drawing)
