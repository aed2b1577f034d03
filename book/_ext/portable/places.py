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
        """The pages in _toc.yml, such as "book/pca/eigen"."""
        contents = yaml.safe_load((self.root / "_toc.yml").read_bytes())
        return {re.sub(r"\.(ipynb|md)$", "", name) for name in _files_in(contents)}

    @cached_property
    def wheel(self) -> str:
        """The path of the package on the site."""
        project = tomllib.loads((self.root / "pyproject.toml").read_text("utf-8"))["project"]
        return f"_package/{project['name']}-{project['version']}-py3-none-any.whl"

    def package_sources(self) -> list[str]:
        """What pip can install. Never the bare name, which a stranger could register."""
        sources = [self.site + self.wheel] if self.site else []
        if self.repository:
            archive = f"{self.branch}.zip" if self.on_github else f"{self.branch}/book.zip"
            sources.append(self._in_repository("archive", archive))
        return sources

    def link(self, path: PurePosixPath) -> str | None:
        """The address at which to read a file of the book; None if it is nowhere to be read."""
        if path.suffix not in (".ipynb", ".md"):
            return self.file(path)
        page, is_deck = path.with_suffix(""), path.parent.name == "slides"
        if is_deck:
            listed = page.name in (PurePosixPath(name).name for name in self.pages)
            return f"{self.site}slides/{quote(page.name)}.html" if listed and self.site else None
        if str(page) not in self.pages:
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


def _files_in(entry: object) -> list[str]:
    if isinstance(entry, list):
        return [name for item in entry for name in _files_in(item)]
    if isinstance(entry, dict):
        named = [entry[key] for key in ("root", "file") if key in entry]
        return named + _files_in(list(entry.values()))
    return []
