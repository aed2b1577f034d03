"""Give every page the store of the reader's work, and a catalogue of all that there is to do."""

import json
import re
from html import unescape
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.util import logging

from .links import PRACTICE, reading_order
from .numbers import chapter_number
from .practice import bank_of, questions_of
from .python.bundle import digest

CATALOGUE = "progress/catalogue.js"
CORE_ROUTE = "the-core-route"  # the front page's section, whose table links to those chapters
SELF_TEST = "check-yourself"
TASK = re.compile(r'data-task="([^"]*)"')


def stable_name(page: str) -> str:
    return page.removeprefix("book/")


def section_named(doctree: nodes.document, slug: str) -> nodes.Element:
    """Return the section with that anchor, or an empty one."""
    return next((s for s in doctree.findall(nodes.section) if slug in s["ids"]), nodes.section())


def name_self_tests(doctree: nodes.document) -> list[str]:
    """Mark each question of a self-test with a class made from its words, and return those."""
    names = []
    for node in section_named(doctree, SELF_TEST).findall(nodes.paragraph):
        if found := re.match(r"\d+\. (.*)", node.astext(), re.DOTALL):
            names.append(digest(found[1].encode())[:8])
            node["classes"] += ["self-test", f"self-test-{names[-1]}"]
    return names


def note_work(app: Sphinx, doctree: nodes.document) -> None:
    """Note what a page gives the reader to do, and which pages it puts on the core route."""
    markup = "".join(node.astext() for node in doctree.findall(nodes.raw))
    tasks = [json.loads(unescape(found)) for found in TASK.findall(markup)]
    tables = section_named(doctree, CORE_ROUTE).findall(nodes.table)
    links = [link for table in tables for link in table.findall(addnodes.pending_xref)]
    app.env.metadata[app.env.docname]["work"] = {
        "exercises": {task["name"]: task.get("digest") for task in tasks},
        "selftests": name_self_tests(doctree),
        "route": [link["reftarget"] for link in links],
    }


def page_entry(env: BuildEnvironment, page: str) -> dict[str, Any]:
    work, headings = env.metadata[page]["work"], env.metadata[page].get("myst_slugs", {})
    entry = {
        "address": f"{page}.html",
        "title": env.titles[page].astext(),
        "number": chapter_number(env, page),
        "core": page in env.metadata[env.config.root_doc]["work"]["route"],
        "exercises": work["exercises"],
        "selftests": work["selftests"],
        "questions": [],
    }
    if path := bank_of(env, page):
        entry["variants"] = f"{path.stem}.js?v={digest(path.read_bytes())}"
    for question in questions_of(env, page):
        if question.section and question.section not in headings:
            problem = f"{question.id} names the section #{question.section}, which is not there."
            logging.getLogger(__name__).warning(problem, location=page)
        about = {"id": question.id, "title": question.title, "minutes": question.minutes}
        entry["questions"].append(about | {"section": question.section})
    return entry


def write_catalogue(app: Sphinx, builder: object) -> None:
    env = app.env
    pages = {stable_name(page): page_entry(env, page) for page in reading_order(env)}
    catalogue = {
        "pages": pages,
        "front": stable_name(env.config.root_doc),
        "practice": f"{PRACTICE}.html" if PRACTICE in env.found_docs else None,
    }
    path = Path(app.outdir, "_static", CATALOGUE)
    path.parent.mkdir(parents=True, exist_ok=True)
    text = json.dumps(catalogue, separators=(",", ":"))
    path.write_text(f"mlcourseProgress.catalogue = {text};", encoding="ascii")


def add_scripts(
    app: Sphinx, page: str, template: str, context: dict[str, Any], doctree: object
) -> None:
    attributes: dict[str, Any] = {"defer": "defer", "data-page": stable_name(page)}
    app.add_js_file("progress/store.js", priority=400, **attributes)
    for name in ("catalogue", "mastery", "contents", "front", "reading"):
        app.add_js_file(f"progress/{name}.js", priority=400, loading_method="defer")


def setup(app: Sphinx) -> None:
    app.add_css_file("progress/progress.css")
    app.connect("doctree-read", note_work, priority=900)  # after the editors are in place
    app.connect("write-started", write_catalogue)
    app.connect("html-page-context", add_scripts)
