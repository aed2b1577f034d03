"""Write portable notebooks outside the site: for Colab to open, or for a lecturer to hand out."""

import json
import shutil
from pathlib import Path, PurePosixPath

from .notebook import data_files, portable
from .places import FOLDER, Places


def write_for_colab(places: Places) -> None:
    """Add the portable form of each notebook in the contents to a students' copy of the book."""
    for page in places.pages:
        source = PurePosixPath(f"{page}.ipynb")
        if (places.root / source).exists():
            _write(source, places, places.root / FOLDER / source)


def write_handout(source: PurePosixPath, places: Places, folder: Path) -> None:
    """Put a page that is not published in a new folder, with its data beside it."""
    shutil.rmtree(folder, ignore_errors=True)
    _write(source, places, folder / source.name)
    for name in data_files(json.loads((places.root / source).read_bytes())):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(places.root / source.parent / name, folder / name)


def _write(source: PurePosixPath, places: Places, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    target.write_bytes(portable(source, places).encode())
