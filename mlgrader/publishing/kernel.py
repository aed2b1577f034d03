"""Run a trusted notebook in a new kernel, and leave its outputs as they are committed."""

import base64
import io
from pathlib import Path

from nbclient import NotebookClient
from nbformat import NotebookNode
from PIL import Image, ImageChops, ImageStat

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
UNSEEN_ERROR = 2.0  # root mean square, in levels out of 255


def run_notebook(notebook: NotebookNode, folder: Path) -> None:
    """Renew the outputs, with no live widget and with small figures. A cell's error is raised."""
    NotebookClient(
        notebook,
        kernel_name="python3",
        timeout=600,
        coalesce_streams=True,
        record_timing=False,
        extra_arguments=["--log-level=ERROR"],  # the kernel's own log, not a cell's stderr
        store_widget_state=False,
    ).execute(cwd=str(folder))
    for output in (output for cell in notebook.cells for output in cell.get("outputs", [])):
        data = output.get("data", {})
        if data.pop(WIDGET_VIEW, None):
            output.metadata.pop(WIDGET_VIEW, None)
        if "image/png" in data:
            data["image/png"] = smaller_png(data["image/png"])


def smaller_png(encoded: str) -> str:
    """Store a figure with 256 colours, unless that would show, as it does in a photograph."""
    with Image.open(io.BytesIO(base64.b64decode(encoded))) as stored:
        white = Image.new("RGBA", stored.size, "white")
        image = Image.alpha_composite(white, stored.convert("RGBA")).convert("RGB")
    reduced = image.quantize(256, Image.Quantize.MAXCOVERAGE, kmeans=1, dither=Image.Dither.NONE)
    error = max(ImageStat.Stat(ImageChops.difference(image, reduced.convert("RGB"))).rms)
    buffer = io.BytesIO()
    (reduced if error < UNSEEN_ERROR else image).save(buffer, "PNG", optimize=True)
    return base64.b64encode(buffer.getvalue()).decode()
