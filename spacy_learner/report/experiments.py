"""The plot of the experiments on opinions."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from spacy_learner.corpus.writing import whole_or_nothing
from spacy_learner.report.plots import ACCENT, MUTED, drawing

_BAR = 0.38


def plot_experiments(rows: Sequence[Mapping[str, Any]], title: str, path: str | Path) -> None:
    """Mean F1 with one standard deviation over the seeds, as a .png or .svg file."""
    places = [number + (row["spans"] != rows[0]["spans"]) / 2 for number, row in enumerate(rows)]
    with whole_or_nothing(path) as draft, drawing(draft, Path(path).suffix.lower()[1:], (7.5, 4.6)) as axes:
        for match, colour, shift in (("exact", ACCENT, -_BAR / 2), ("overlap", MUTED, _BAR / 2)):
            means, spreads = [row[match]["mean"] for row in rows], [row[match]["sd"] or 0 for row in rows]
            bars = axes.barh([place + shift for place in places], means, _BAR, xerr=spreads, color=colour, label=match)
            axes.bar_label(bars, [f"{mean:.3f}" for mean in means], padding=3, fontsize=8)
        axes.set_yticks(places, [f"{row['spans'].capitalize()}: {row['setting']}" for row in rows])
        axes.set(xlabel="F1", xlim=(0, 1))
        axes.invert_yaxis()
        axes.set_title(title, loc="left")
        axes.legend(loc="lower right", bbox_to_anchor=(1, 1), ncols=2, borderaxespad=0)
