"""Show a marker the files that came with a notebook, without names that may say whose it is."""

from base64 import b64encode
from html import escape
from pathlib import Path

from mlgrader.intake.archive import MB
from mlgrader.intake.notebooks import MAX_TEXT
from mlgrader.marking.photographs import shown_files, smaller_copy
from mlgrader.returning import rendering
from mlgrader.store.records import Folder, Record
from mlgrader.store.uploads import kept_files

TEXT = {".txt", ".md", ".tex", ".py", ".r", ".csv", ".html"}
MAX_ATTACHED = 20 * MB
EARLIER = '<p class="notice">The files below were sent earlier, and may have been replaced.</p>'


def previews(folder: Folder, record: Record) -> list[str]:
    """A piece of HTML for each of a student's files, with a line where the earlier ones begin."""
    files, shown = shown_files(folder, record), []
    for number, (path, when) in enumerate(files.items(), 1):
        if when and when < max(files.values()) and EARLIER not in shown:
            shown.append(EARLIER)
        shown.append(_preview(path, number))
    if more := len(kept_files(folder, record.key)) - len(files):
        shown.append(f'<p class="aside">{more} more are in the instructor\'s files folder.</p>')
    return shown


def _preview(path: Path, number: int) -> str:
    suffix = path.suffix.lower()
    label = escape(f"File {number} ({suffix.lstrip('.') or 'no type'})")
    if smaller_copy(path).exists() and (picture := smaller_copy(path).read_bytes()):
        return rendering.picture(b64encode(picture).decode(), label)
    if path.stat().st_size > MAX_ATTACHED:
        return f'<p class="aside">{label} is too large to show. The instructor has it.</p>'
    content = path.read_bytes()
    if suffix in TEXT:
        text = escape(content.decode(errors="replace")[:MAX_TEXT])
        return f'<details><summary>{label}</summary><pre class="output">{text}</pre></details>'
    kind = "pdf" if content.startswith(b"%PDF") else "octet-stream"
    address = f"data:application/{kind};base64,{b64encode(content).decode()}"
    name = escape(f"file-{number}{suffix}")
    return f'<p><a class="{kind}" download="{name}" href="{address}">{label}</a></p>'
