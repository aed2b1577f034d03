"""Links that follow the contents: one to a page that _toc.yml leaves out becomes plain text."""

from pathlib import Path, PurePosixPath
from typing import Any

from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.transforms.post_transforms import SphinxPostTransform

DECKS = PurePosixPath("book/slides")
PRACTICE = "book/practice"  # no chapter, though it shares its name with one


def decks(env: BuildEnvironment) -> dict[str, str]:
    """Return the name of each published deck and of its chapter, in reading order."""
    named = chapters(env).items()
    return {name: page for name, page in named if Path(env.srcdir, DECKS, f"{name}.md").exists()}


def chapters(env: BuildEnvironment) -> dict[str, str]:
    """Return the page that each name means, such as "newton": the first in the contents."""
    found: dict[str, str] = {}
    for page in reading_order(env):
        if page != PRACTICE:
            found.setdefault(PurePosixPath(page).name, page)
    return found


def reading_order(env: BuildEnvironment, start: str | None = None) -> list[str]:
    start = start or env.config.root_doc
    below = env.toctree_includes.get(start, [])
    return [start, *(page for child in below for page in reading_order(env, child))]


def published(env: BuildEnvironment, source: str) -> str | None:
    """Return the page that a source file, named without its suffix, becomes on the site."""
    path = PurePosixPath(source)
    if path.parent == DECKS:
        return f"slides/{path.name}" if path.name in decks(env) else None
    return source if source in env.found_docs else None


def anchor_slugs(app: Sphinx, doctree: nodes.document) -> None:
    """Let the anchor that Markdown gives a heading (#newtons-method) work on the site too.

    Decks and portable notebooks link by it. Sphinx's own anchor would be #newton-s-method.
    """
    for section in doctree.findall(nodes.section):
        if (slug := section.get("slug")) and slug not in doctree.ids:
            section["ids"].append(slug)


class FollowContents(SphinxPostTransform):
    """Settle the links to files of the book that are not pages: decks, and what is left out.

    MyST gives the domain "doc" only to a link whose file exists, so a mistyped one still warns.
    """

    default_priority = 8  # just before MyST's own resolver

    def run(self, **kwargs: Any) -> None:
        for link in list(self.document.findall(addnodes.pending_xref)):
            target = link["reftarget"]
            in_book = link["refdomain"] == "doc" and target.startswith("book/")
            if not in_book or target in self.env.found_docs:
                continue
            words = link.children[0].children
            if page := published(self.env, target):
                uri = self.app.builder.get_relative_uri(link["refdoc"], page)
                link.replace_self(nodes.reference("", "", *words, internal=True, refuri=uri))
            else:
                link.replace_self(nodes.inline("", "", *words))


def setup(app: Sphinx) -> None:
    app.connect("doctree-read", anchor_slugs)
    app.add_post_transform(FollowContents)
