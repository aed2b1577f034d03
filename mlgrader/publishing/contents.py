"""What is public: the pages in ``_toc.yml``, and what they and the book's build need.

This lists what goes out, and never what stays in. So an exam, a folder of grades or any new kind of
private file is safe without being named here.
"""

import posixpath
import re
import sys
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING

import yaml

from mlcourse.datasets.downloads import DOWNLOADS
from mlgrader.errors import ClassroomError
from mlgrader.publishing.assignment import PAGES, is_litter

if TYPE_CHECKING:
    from portable.places import Places

EXTENSIONS = "book/_ext"
UNLISTED = Path("_build/unlisted")
FILES = (
    *("_config.yml", "_toc.yml", "pyproject.toml", "CHANGELOG.md", "LICENSE"),
    *("requirements.txt", "constraints.txt", "runtime.txt", "postBuild"),
    *("package.json", "package-lock.json", ".npmrc"),
)
# The folders that are public whatever the contents say, and the kinds of file that belong in each.
KINDS = {
    "mlcourse": ".py .pyi .typed .js .css .mplstyle",
    "mlcourse/datasets/data": ".csv .gz .xz .npz .png .txt .md",
    "book/questions": ".py",
    "book/_static": ".js .css .svg .png .jpg .ico .woff2",
    "book/_templates": ".html",
    EXTENSIONS: ".py .js .mjs .css .html .txt",
}


def places_of(root: Path) -> "Places":
    """The contents and the book's addresses, read by the code that the site's build uses."""
    if not ((root / "_toc.yml").is_file() and (root / "book").is_dir()):
        raise ClassroomError("run this from the top folder of the instructors' repository.")
    sys.path.append(str((root / EXTENSIONS).resolve()))
    from portable.places import Places

    try:
        places = Places.from_environment(root)
        _ = places.pages
    except ValueError as error:
        raise ClassroomError(str(error)) from error
    except yaml.YAMLError as error:
        raise ClassroomError(f"_toc.yml cannot be read: {error}") from error
    return places


def book_files(root: Path) -> list[Path]:
    """Every file of the book and the package, less backups and the data that is fetched."""
    fetched = {download.file for download in DOWNLOADS.values()}
    found = (path for folder in ("book", "mlcourse") for path in (root / folder).rglob("*"))
    files = (path.relative_to(root) for path in found if path.is_file())
    return sorted(file for file in files if not is_litter(file) and file.name not in fetched)


def public_files(places: "Places") -> set[Path]:
    """All that is public, but for the data of assignments, which their sources list."""
    files = {PurePosixPath(file.as_posix()) for file in book_files(places.root)}
    pages = {file for file in files if places.is_listed(file) or places.is_deck(file)}
    # A notebook's twin in Markdown, as Jupytext or an export makes, may have been filled in.
    pages -= {page.with_suffix(".md") for page in pages if page.suffix == ".ipynb"}
    public = pages | set(filter(_is_machinery, files))
    others = [f for f in files - public if f.suffix not in (".ipynb", ".md")]
    for page in pages:
        text = (places.root / page).read_text("utf-8")
        public |= {file for file in others if _is_used(file, page, text)}
    return {*map(Path, public), *(Path(name) for name in FILES if (places.root / name).is_file())}


def hand_out(name: str, root: Path) -> Path | None:
    """Write the portable notebook of a released assignment, if the site will not offer it."""
    page = PurePosixPath(PAGES.as_posix(), f"{name}.ipynb")
    if not (root / "_toc.yml").exists() or (places := places_of(root)).is_listed(page):
        return None
    from portable.copies import write_handout

    write_handout(page, places, root / UNLISTED / name)
    return root / UNLISTED / name / page.name


def _is_machinery(file: PurePosixPath) -> bool:
    return any(file.is_relative_to(home) and file.suffix in KINDS[home].split() for home in KINDS)


def _is_used(file: PurePosixPath, page: PurePosixPath, text: str) -> bool:
    """Whether a page has a file's path in a link, a directive or a string of its code."""
    path = re.escape(posixpath.relpath(file, page.parent)).replace("\\ ", "(?: |%20)")
    return bool(re.search(rf"""(["'(<]|\}} )(\./)?{path}["')>\s\\]""", text))
