"""The book's look: one colour-blind-safe palette, with a marker to go with each colour."""

import io
import struct
import sys
from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.text import Text

from .._base.messages import InputError

COLORS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#6f4fa3", "#8c613c")
MARKERS = ("o", "^", "s", "D", "v", "P", "*")  # 8 colours and 7 markers tell 56 groups apart
INK = "#22272e"
MUTED = "#8a929c"
SHARP_DPI = 200  # enough for a projector, or a figure opened on a phone
PHOTOGRAPH_BYTES = 500_000  # a heavier picture is a photograph, which more dots do not sharpen


def use_style() -> None:
    """Draw every later figure in the book's style.

    Examples
    --------
    >>> import mlcourse as ml
    >>> import matplotlib.pyplot as plt
    >>> with plt.rc_context():  # just for this block
    ...     ml.plots.use_style()
    ...     print(plt.rcParams["axes.prop_cycle"].by_key()["color"][0])
    #0072b2
    """
    plt.style.use(Path(__file__).with_name("book.mplstyle"))
    plt.rc("axes", prop_cycle=plt.cycler(color=COLORS))
    if "IPython" in sys.modules and (shell := sys.modules["IPython"].get_ipython()):
        plt.switch_backend(plt.get_backend())  # now, because starting it resets the formatter
        shell.display_formatter.formatters["image/png"].for_type(Figure, _sharp_png)


def _sharp_png(figure: Figure) -> tuple[bytes, dict[str, float]]:
    """Return a notebook's picture of a figure, with its size and smallest type in CSS pixels.

    From those the slides know how large the labels come out.
    """
    for dpi in (SHARP_DPI, figure.dpi):
        png = io.BytesIO()
        figure.savefig(png, format="png", dpi=dpi, bbox_inches="tight")
        if png.tell() < PHOTOGRAPH_BYTES:
            break
    width, height = struct.unpack(">II", png.getvalue()[16:24])  # from the PNG's header
    texts = [text for text in figure.findobj(Text) if text.get_visible() and text.get_text()]
    points = min((float(text.get_fontsize()) for text in texts), default=plt.rcParams["font.size"])
    return png.getvalue(), {
        "width": round(width * figure.dpi / dpi),
        "height": round(height * figure.dpi / dpi),
        "smallest_type": round(points * figure.dpi / 72, 1),
    }


def axes_or_new(ax: Axes | None) -> Axes:
    """Return the given Axes, or those of a new figure."""
    return plt.subplots()[1] if ax is None else ax


def expect(result: object, kind: type, call: str) -> None:
    """Refuse anything but the kind of result that a plot draws, and name the call that gives it."""
    if not isinstance(result, kind):
        raise InputError(f"This plot takes the result of {call}; got a {type(result).__name__}.")


def group_style(group: int) -> dict[str, Any]:
    """Return the colour and marker of a group; noise (−1) is a grey cross."""
    if group < 0:
        return {"color": MUTED, "marker": "x"}
    return {"color": COLORS[group % len(COLORS)], "marker": MARKERS[group % len(MARKERS)]}


def literal(label: object) -> str:
    """Return a user's label in a form that matplotlib will not read as mathematics."""
    return str(label).replace("$", r"\$")
