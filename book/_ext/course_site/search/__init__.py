"""The search page's entries: one for each section, glossary term and name in the API.

book/_static/search ranks them with MiniSearch. Sphinx's own search knows only whole pages.
"""

import json
import re
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from urllib.parse import urljoin

from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx

from ..links import reading_order
from ..npm import node_modules
from .text import is_prose, prose

Entry = dict[str, Any]


def names_of(term: str) -> list[str]:
    """Split "Log odds, or logit" or "Adjusted Rand index (ARI)" into what a reader might type."""
    names = [term]
    for name in re.split(r",? or |, | and ", term):
        names += [re.sub(r" \(.*?\)", "", name), *re.findall(r"\((.*?)\)", name)]
    return list(dict.fromkeys(names))


def sections(doctree: nodes.document, url: str) -> Iterator[Entry]:
    for section in doctree.findall(nodes.section):
        own = [part for part in section if is_prose(part)]
        bold = [prose(words) for part in own for words in part.findall(nodes.strong)]
        code = " ".join(
            block.astext()
            for part in own
            for block in part.findall(nodes.literal_block)
            if "python" in block.get("language", "")
        )
        yield {
            "url": url if section.parent is doctree else f"{url}#{section['ids'][0]}",
            "title": prose(section[0]),
            "text": prose(section),
            "terms": " ; ".join(bold),
            "code": " ".join(dict.fromkeys(re.findall(r"[A-Za-z]\w{3,}", code))),
        }


def glossary(doctree: nodes.document, url: str) -> Iterator[Entry]:
    """Give each defined term an anchor, and note the section to which it links."""
    for item in doctree.findall(nodes.definition_list_item):
        term, definition = item[0], item[-1]
        if isinstance(item.parent.parent, nodes.section):  # not a parameter in the API
            term["ids"].append(nodes.make_id(f"term {prose(term).replace('+', ' plus')}"))
            link = term.next_node(nodes.reference)
            yield {
                "url": f"{url}#{term['ids'][0]}",
                "title": prose(term),
                "text": prose(definition),
                "names": names_of(prose(term)),
                "taught": urljoin(url, link.get("refuri", "")) if link else None,
            }


def api(doctree: nodes.document, url: str) -> Iterator[Entry]:
    for signature in doctree.findall(addnodes.desc_signature):
        if signature["ids"]:
            name = signature["ids"][0]
            yield {
                "url": f"{url}#{name}",
                "title": name,
                "text": prose(signature.parent[-1]),
                "identifier": name.rpartition(".")[2],
            }


def store(app: Sphinx, page: str) -> Path:
    """Entries are kept beside the doctrees, because a later build may not write every page."""
    return Path(app.doctreedir, f"{page}.search.json")


def note_entries(app: Sphinx, doctree: nodes.document, page: str) -> None:
    url = app.builder.get_target_uri(page)
    entries = [*glossary(doctree, url), *api(doctree, url), *sections(doctree, url)]
    title = prose(app.env.titles[page])
    kept = [entry | {"page": title} for entry in entries if entry["text"]]
    store(app, page).write_text(json.dumps(kept))


def write_entries(app: Sphinx, error: Exception | None) -> None:
    if error or app.builder.format != "html" or not (modules := node_modules()):
        return
    pages = [json.loads(store(app, page).read_text()) for page in reading_order(app.env)]
    entries = json.dumps([entry for page in pages for entry in page], separators=(",", ":"))
    folder = Path(app.outdir, "_static/search")
    (folder / "entries.js").write_text(f"window.searchEntries = {entries};")
    shutil.copy(modules / "minisearch/dist/umd/index.js", folder / "minisearch.js")
    shutil.copy(modules / "minisearch/LICENSE.txt", folder / "minisearch.LICENSE.txt")


def choose_engine(app: Sphinx) -> None:
    app.config.html_context["minisearch"] = node_modules() is not None


def setup(app: Sphinx) -> None:
    app.connect("builder-inited", choose_engine)
    app.connect("doctree-resolved", note_entries)
    app.connect("build-finished", write_entries)
