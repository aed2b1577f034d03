"""Number a chapter's figures, displayed equations, exercises and problems.

Sphinx numbers the chapters and sections of each part that _toc.yml marks as `numbered`. A notebook
counts its exercises from 1, which reads well in Jupyter; here they take the chapter's number too.
"""

import re
from collections.abc import Iterator
from itertools import count
from typing import Any

from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.transforms.post_transforms import SphinxPostTransform

# "Exercise 2", "Problems 1 and 3", "Exercises 1, 2 or 4"; but not "Exercise 7.2" of another book.
ONE = r"\d+(?!\.?\d)"
MENTION = re.compile(
    rf"\b(?:Exercise|Problem)(?:s\s{ONE}(?:(?:, |,? and |,? or | to |–){ONE})*|\s{ONE})"
)


def chapter_number(env: BuildEnvironment, page: str) -> int | None:
    number = env.toc_secnumbers.get(page, {}).get("")
    return number[0] if number else None


def with_chapter(text: str, chapter: int | None) -> str:
    """Turn "Exercise 2" into "Exercise 3.2"."""
    if chapter is None:
        return text
    return MENTION.sub(lambda found: re.sub(r"\d+", rf"{chapter}.\g<0>", found[0]), text)


def keep_own_numbers(app: Sphinx, env: BuildEnvironment) -> list[str]:
    """A page that numbers its own sections, as an assignment does, gets just a chapter's number."""
    for page, numbers in env.toc_secnumbers.items():
        sections = [link for link in env.tocs[page].findall(nodes.reference) if link["anchorname"]]
        if any(re.match(r"\d+\. ", link.astext()) for link in sections):
            numbers.update({link["anchorname"]: () for link in sections})
            for link in sections:
                link["secnumber"] = None
    return []


def ancestors(node: nodes.Node) -> Iterator[nodes.Element]:
    while node := node.parent:
        yield node


def renumber_mentions(env: BuildEnvironment, page: str, tree: nodes.Node) -> None:
    """A mention is of this page's exercise, unless it stands in a link to another page."""
    for text in list(tree.findall(nodes.Text)):
        if not MENTION.search(text):
            continue
        around = list(ancestors(text))
        if any(isinstance(n, nodes.FixedTextElement | nodes.literal) for n in around):
            continue
        links = [n["reftarget"] for n in around if isinstance(n, addnodes.pending_xref)]
        links += [n["refuri"] for n in around if "refuri" in n]
        chapter = chapter_number(env, links[0] if links else page)
        text.parent.replace(text, nodes.Text(with_chapter(text, chapter)))


def in_the_open(tree: nodes.Node, kind: type[nodes.Element]) -> list[nodes.Element]:
    """What is folded away gets no number, so that the page shows no gap in the count."""
    return [
        node
        for node in tree.findall(kind)
        if not any(n.get("folded") or n.get("design_component") for n in (node, *ancestors(node)))
    ]


def number_equations(tree: nodes.Node, chapter: int) -> None:
    for equation, n in zip(in_the_open(tree, nodes.math_block), count(1)):
        anchor = f"equation-{chapter}-{n}"
        label = nodes.reference(text=f"({chapter}.{n})", refid=anchor, classes=["number"])
        box = nodes.container(ids=[anchor], classes=["equation"], is_div=True)
        equation.parent.replace(equation, box)
        box += [equation, nodes.paragraph("", "", label)]


def number_figures(tree: nodes.Node, chapter: int) -> None:
    for image, n in zip(in_the_open(tree, nodes.image), count(1)):
        anchor = f"figure-{chapter}-{n}"
        label = nodes.reference(text=f"Figure {chapter}.{n}", refid=anchor, classes=["number"])
        figure = nodes.figure(ids=[anchor])
        image.parent.replace(image, figure)
        figure += [image, nodes.caption("", "", label)]


class NumberPage(SphinxPostTransform):
    default_priority = 7  # while links still name their pages

    def run(self, **kwargs: Any) -> None:
        page = self.env.docname
        renumber_mentions(self.env, page, self.document)
        if chapter := chapter_number(self.env, page):
            number_equations(self.document, chapter)
            number_figures(self.document, chapter)


def number_page_contents(
    app: Sphinx, page: str, template: str, context: dict[str, Any], doctree: object
) -> None:
    """Make "On this page" agree with the headings."""
    if "toc" in context:
        context["toc"] = with_chapter(context["toc"], chapter_number(app.env, page))


def setup(app: Sphinx) -> None:
    app.connect("env-get-updated", keep_own_numbers, priority=900)  # after Sphinx has numbered
    app.add_post_transform(NumberPage)
    app.connect("html-page-context", number_page_contents, priority=100)
