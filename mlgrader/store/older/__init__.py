"""Convert a folder of an earlier format, once. Nothing outside this package knows those formats.

Each step replaces whole files and can be repeated, and the header changes last. So a conversion
that is interrupted is finished when the folder is next opened.
"""

import io
import sys
import zipfile

from mlgrader.errors import ClassroomError
from mlgrader.files import write
from mlgrader.store.older import format1, format2
from mlgrader.store.records import FORMAT, Folder

REWRITTEN = ("grading.json", "grades.csv", "records/*.json", "marks/[!.]*")


def upgrade(folder: Folder, found: int) -> None:
    """Bring a folder from the format that was `found` to today's. The caller holds its lock."""
    if found == 1 and not (database := folder.path / "gradebook.db").exists():
        raise ClassroomError(f"{database} is missing, and holds the marks. Restore a backup.")
    if not (backup := folder.path / f"format-{found}.zip").exists():
        write(backup, _zipped(folder))
    format1.convert(folder)
    format2.convert(folder)
    folder.save_header()
    print(
        f"Converted {folder.path} to format {FORMAT}. {backup} has the old files.", file=sys.stderr
    )


def _zipped(folder: Folder) -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        for pattern in REWRITTEN:
            for path in folder.path.glob(pattern):
                archive.write(path, path.relative_to(folder.path))
    return content.getvalue()
