"""The lecture slides: a reveal.js page for each deck in book/slides, and a list of them."""

import base64
import hashlib
import mimetypes
import re
import shutil
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util import logging

from ..links import DECKS, chapters, decks, published
from ..npm import node_modules
from ..numbers import chapter_number
from .cells import DeckError
from .deck import Deck

logger = logging.getLogger(__name__)
REVEAL_FILES = ("dist/reveal.js", "dist/reveal.css", "dist/plugin/notes.js", "LICENSE")
PICTURE = re.compile(r'<img src="data:(?P<kind>[\w/+]+);base64,(?P<content>[^"]+)"')


def source_named(app: Sphinx, name: str) -> Path:
    """Return the page of that name: the first in the contents, or else one that is left out."""
    if chapter := chapters(app.env).get(name):
        return Path(app.env.doc2path(chapter))
    book = Path(app.srcdir, DECKS).parent
    found = [path for suffix in ("ipynb", "md") for path in book.rglob(f"{name}.{suffix}")]
    found = [path for path in found if path.parent.name != DECKS.name]
    if not found:
        raise DeckError(f"the book has no notebook or page named {name}.")
    if found[0].parent.name == "assignments":  # it may be an exam
        raise DeckError(f"the assignment {name} is not in _toc.yml, so no deck may publish it.")
    return found[0]


def link_target(app: Sphinx, link: str) -> str | None:
    """Return where a deck's link leads. A lecturer's own picture comes as data."""
    url = urlsplit(link)
    if url.scheme or not url.path:
        return link
    path = Path(app.srcdir, DECKS, unquote(url.path)).resolve()
    kind = mimetypes.guess_type(path)[0] or ""
    in_book = path.is_relative_to(Path(app.srcdir, DECKS).parent.resolve())
    if in_book and path.is_file() and kind.startswith("image/"):
        return f"data:{kind};base64,{base64.b64encode(path.read_bytes()).decode()}"
    source = app.env.path2doc(str(path)) if path.is_file() else None
    if not source or not source.startswith("book/"):
        raise DeckError(f"{link} is not a page of the book, or a picture under book/.")
    page, slug = published(app.env, source), unquote(url.fragment)
    if page == source and slug and slug not in app.env.metadata[page].get("myst_slugs", {}):
        raise DeckError(f"{url.path} has no heading #{slug}.")
    return page and app.builder.get_relative_uri("slides/index", page) + (slug and f"#{slug}")


def with_picture_files(app: Sphinx, html: str) -> str:
    """Move the pictures out of the page, so that the title slide need not wait for them."""

    def store(found: re.Match[str]) -> str:
        content = base64.b64decode(found["content"])
        name = hashlib.sha256(content).hexdigest() + (
            mimetypes.guess_extension(found["kind"]) or ""
        )
        Path(app.outdir, "_images").mkdir(exist_ok=True)
        Path(app.outdir, "_images", name).write_bytes(content)
        return f'<img loading="lazy" src="../_images/{name}"'

    return PICTURE.sub(store, html)


def copy_reveal(app: Sphinx) -> bool:
    """Return whether there was a reveal.js to copy: without it, a deck is a page that scrolls."""
    if modules := node_modules():
        target = Path(app.outdir, "_static/reveal")
        target.mkdir(parents=True, exist_ok=True)
        for name in REVEAL_FILES:
            shutil.copy(modules / "reveal.js" / name, target)
    return modules is not None


def pages(app: Sphinx) -> Iterator[tuple[str, dict[str, Any], str]]:
    folder = Path(app.srcdir, DECKS)
    for path in folder.glob("*.md"):
        try:
            source_named(app, path.stem)
        except DeckError as error:
            logger.warning(f"a deck is named after its chapter, but {error}", location=f"{path}:1")
    reveal = copy_reveal(app)
    lectures = []
    for name, chapter in decks(app.env).items():
        path = folder / f"{name}.md"
        deck = Deck(path, partial(source_named, app), partial(link_target, app))
        for line, fault in deck.faults or ([] if deck.slides else [(1, "this deck is empty.")]):
            logger.warning(fault, location=f"{path}:{line}")
        if deck.slides:
            lecture = {"name": name, "deck": deck, "chapter": chapter, "reveal": reveal}
            lecture["number"] = chapter_number(app.env, chapter)
            lectures.append(lecture)
            body = app.builder.templates.render("slides.html", lecture | credits(app))
            yield f"slides/{name}", lecture | {"body": with_picture_files(app, body)}, "deck.html"
    yield "slides/index", {"title": "Lecture slides", "lectures": lectures}, "lectures.html"


def credits(app: Sphinx) -> dict[str, Any]:
    return {"book": app.config.html_title, "author": app.config.author}


def link_from_chapter(app: Sphinx, doctree: nodes.document, page: str) -> None:
    name = Path(page).name
    if decks(app.env).get(name) == page and (title := doctree.next_node(nodes.title)):
        line = nodes.paragraph(classes=["deck-link"])
        for words, target in (("Lecture slides", name), ("All lectures", "index")):
            uri = app.builder.get_relative_uri(page, f"slides/{target}")
            line += nodes.reference(text=words, refuri=uri, internal=True)
        title.parent.insert(1, line)


def setup(app: Sphinx) -> None:
    app.connect("doctree-resolved", link_from_chapter)
    app.connect("html-collect-pages", pages)
