"""Show a marker the files that came with a notebook, without names that may say whose it is."""

import io
from base64 import b64encode
from functools import lru_cache
from html import escape
from pathlib import Path

from PIL import Image, ImageOps
from pillow_heif import register_heif_opener

from mlgrader import rendering
from mlgrader.archive import MB
from mlgrader.notebooks import MAX_TEXT

PICTURES = ("JPEG", "PNG", "HEIF", "WEBP", "GIF", "BMP", "TIFF")
TEXT = {".txt", ".md", ".tex", ".py", ".r", ".csv", ".html"}
LONGEST_SIDE = 2000
MAX_SHOWN = 30
MAX_ATTACHED = 20 * MB

register_heif_opener()


def previews(paths: list[Path]) -> list[str]:
    """A piece of HTML for each file. Pictures and PDFs come first."""
    first = {".pdf", *Image.registered_extensions()}
    paths = sorted(paths, key=lambda path: path.suffix.lower() not in first)
    shown = [_preview(path, number) for number, path in enumerate(paths[:MAX_SHOWN], start=1)]
    if more := len(paths[MAX_SHOWN:]):
        shown.append(f'<p class="aside">{more} more are in the instructor\'s files folder.</p>')
    return shown


def _preview(path: Path, number: int) -> str:
    suffix = path.suffix.lower()
    label = escape(f"File {number} ({suffix.lstrip('.') or 'no type'})")
    if picture := _picture(path):
        return rendering.picture(picture, label)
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


@lru_cache(100)
def _picture(path: Path) -> str:
    """Upright, of a size for a screen, and without the camera's notes. Empty if it is not one."""
    try:
        with Image.open(path, formats=PICTURES) as image:
            image.thumbnail((LONGEST_SIDE, LONGEST_SIDE), reducing_gap=1)
            upright = ImageOps.exif_transpose(image).convert("RGBA")
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError, Image.DecompressionBombError):
        return ""
    paper = Image.new("RGB", upright.size, "white")
    paper.paste(upright, mask=upright)
    paper.save(jpeg := io.BytesIO(), "JPEG", quality=80)
    return b64encode(jpeg.getvalue()).decode()
