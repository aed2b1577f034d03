"""Gather the files that an assignment needs, in one folder that the sandbox may read."""

import importlib
import shutil
from pathlib import Path

import matplotlib

from mlcourse.datasets.downloads import DOWNLOADS, DownloadError, fetch
from mlgrader.errors import ClassroomError
from mlgrader.publishing.assignment import Assignment


def stage_data(assignment: Assignment, stage: Path) -> None:
    """Fill ``files`` with the assignment's own data, and ``downloads`` with the sets it loads."""
    fonts, downloads = stage / "files/.matplotlib", stage / "downloads"
    fonts.mkdir(parents=True)
    downloads.mkdir()
    assignment.copy_data(stage / "files")
    code = "\n".join(cell.source for cell in assignment.source.cells if cell.cell_type == "code")
    for name in DOWNLOADS:
        if f"load_{name}(" in code:
            try:
                shutil.copy(fetch(name), downloads)
            except DownloadError as error:
                raise ClassroomError(f"the assignment needs a data set. {error}") from error
    # Without its list of fonts, matplotlib would spend seconds making one for each student.
    importlib.import_module("matplotlib.font_manager")
    for font_list in Path(matplotlib.get_cachedir()).glob("fontlist-*.json"):
        shutil.copy(font_list, fonts)
