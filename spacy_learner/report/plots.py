"""What every plot shares: its look, and the way into a file or a page."""

import warnings
from base64 import b64encode
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path
from typing import IO

import matplotlib.style
from matplotlib.axes import Axes
from matplotlib.figure import Figure

ACCENT, MUTED, BAD = "#1f5fa8", "#8993a3", "#b3261e"
STYLE = {
    "font.family": "sans-serif",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "legend.frameon": False,
    "text.parse_math": False,  # a "$" in a user's label is a dollar sign
    "svg.fonttype": "none",  # the reader's fonts draw the text, in whatever script it is
    "svg.hashsalt": "spacy-learner",  # the same data gives the same file
}


@contextmanager
def drawing(target: Path | IO[bytes], kind: str = "svg", size: tuple[float, float] = (5, 4)) -> Iterator[Axes]:
    """Give axes to draw on, and save them afterwards. `size` is in inches. No window or global state is touched."""
    with matplotlib.style.context(["default", STYLE]), warnings.catch_warnings():
        if kind == "svg":
            warnings.filterwarnings("ignore", "Glyph .* missing from font")
        figure = Figure(figsize=size, layout="constrained")
        yield figure.subplots()
        figure.savefig(target, format=kind, dpi=200, metadata={"Date": None} if kind == "svg" else None)


def data_url(svg: BytesIO) -> str:
    """The `src` of an <img>, in which no script can run."""
    return f"data:image/svg+xml;base64,{b64encode(svg.getvalue()).decode()}"
