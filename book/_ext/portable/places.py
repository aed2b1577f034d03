"""Where a notebook that has left the book finds its pages, its data and its package."""

import os
import re
import tomllib
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path, PurePosixPath
from urllib.parse import quote

import yaml

REPOSITORY = re.compile(r"https://(github|gitlab)\.com/[\w.-]+/[\w.-]+")
FOLDER = "portable"  # of the students' repository, for Colab to open
DECKS = PurePosixPath("book/slides")
SUFFIXES = (".ipynb", ".md")


@dataclass(frozen=True)
class Places:
    """The book's folder, and the addresses of its site and students' repository ("" if unknown)."""

    root: Path
    site: str = ""
    repository: str = ""
    branch: str = "main"

    @classmethod
    def from_environment(cls, root: Path) -> "Places":
        site = os.environ.get("BOOK_SITE_URL", "").rstrip("/")
        repository = os.environ.get("BOOK_REPO_URL", "").rstrip("/").removesuffix(".git")
        if repository and not REPOSITORY.fullmatch(repository):
            raise ValueError(
                "BOOK_REPO_URL must be the students' repository on GitHub or GitLab, such as "
                f"https://github.com/OWNER/NAME. It is {repository!r}."
            )
        if site and not site.startswith(("https://", "http://")):
            raise ValueError(f"BOOK_SITE_URL must start with https://. It is {site!r}.")
        branch = os.environ.get("BOOK_REPO_BRANCH") or "main"
        return cls(root, site and f"{site}/", repository, branch)

    @property
    def on_github(self) -> bool:
        return self.repository.startswith("https://github.com/")

    @cached_property
    def pages(self) -> set[str]:
        """The pages in _toc.yml, such as "book/pca/eigen". Nothing else is published."""
        contents = yaml.safe_load((self.root / "_toc.yml").read_bytes())
        names = _values("root", contents) + _values("file", contents)
        for pattern in _values("glob", contents):
            found = (path for suffix in SUFFIXES for path in self.root.glob(pattern + suffix))
            names += [path.relative_to(self.root).as_posix() for path in found]
        return {re.sub(r"\.(ipynb|md)$", "", name) for name in names}

    def is_listed(self, path: PurePosixPath) -> bool:
        """Whether a file is the source of a page in the contents."""
        return path.suffix in SUFFIXES and str(path.with_suffix("")) in self.pages

    def is_deck(self, path: PurePosixPath) -> bool:
        """Whether a file holds the slides of a page in the contents."""
        names = {f"{PurePosixPath(page).name}.md" for page in self.pages}
        return path.parent == DECKS and path.name in names

    @cached_property
    def version(self) -> str:
        settings = tomllib.loads((self.root / "pyproject.toml").read_text("utf-8"))
        return settings["project"]["version"]

    @property
    def wheel(self) -> str:
        """The path of the package on the site."""
        return f"_package/mlcourse-{self.version}-py3-none-any.whl"

    def package_sources(self) -> list[str]:
        """What pip can install. Never the bare name, which a stranger could register."""
        sources = [self.site + self.wheel] if self.site else []
        if self.repository:
            archive = f"{self.branch}.zip" if self.on_github else f"{self.branch}/book.zip"
            sources.append(self._in_repository("archive", archive))
        return sources

    def link(self, path: PurePosixPath) -> str | None:
        """The address at which to read a file of the book; None if it is nowhere to be read."""
        if path.suffix not in SUFFIXES:
            return self.file(path)
        page = path.with_suffix("")
        if self.is_deck(path):
            return f"{self.site}slides/{quote(page.name)}.html" if self.site else None
        if not self.is_listed(path):
            return None
        if self.site:
            return f"{self.site}{quote(str(page))}.html"
        copy = FOLDER / path if path.suffix == ".ipynb" else path
        return self._in_repository("blob", f"{self.branch}/{copy}") if self.repository else None

    def file(self, path: PurePosixPath) -> str | None:
        """The address from which to fetch a data file."""
        if self.site:
            return self.site + quote(str(path))
        return self._in_repository("raw", f"{self.branch}/{path}") if self.repository else None

    def _in_repository(self, view: str, path: str) -> str:
        return f"{self.repository}/{'' if self.on_github else '-/'}{view}/{quote(path)}"


def _values(key: str, entry: object) -> list[str]:
    """Every value of a key, at any depth of the contents."""
    if isinstance(entry, list):
        return [value for item in entry for value in _values(key, item)]
    if isinstance(entry, dict):
        return ([entry[key]] if key in entry else []) + _values(key, list(entry.values()))
    return []
