"""The book's pages in reading order, from _toc.yml."""

from pathlib import Path

from sphinx_external_toc.parsing import parse_toc_yaml

ROOT = Path(__file__).resolve().parents[1]
DECKS = ROOT / "book/slides"


def parts() -> dict[str, list[str]]:
    """The pages of each part, such as "book/pca/eigen". The front page is in a part named ""."""
    front = parse_toc_yaml(ROOT / "_toc.yml").root
    return {"": [front.docname]} | {str(part.caption): part.files() for part in front.subtrees}


def pages() -> list[str]:
    return [page for part in parts().values() for page in part]


def decks() -> dict[str, str]:
    """The name of each deck that is published, with its page: the first of the same name."""
    found: dict[str, str] = {}
    for page in pages():
        if page != "book/practice" and (DECKS / f"{Path(page).name}.md").exists():
            found.setdefault(Path(page).name, page)
    return found
