"""The plot by which the number of nearest neighbours is chosen."""

from collections.abc import Sequence
from pathlib import Path

from matplotlib.ticker import MaxNLocator, PercentFormatter

from spacy_learner.corpus.writing import check_output, whole_or_nothing
from spacy_learner.report.plots import ACCENT, BAD, drawing

PLOT_SUFFIXES = (".png", ".svg")


def plot_accuracy(accuracies: Sequence[float], chosen_k: int, path: str | Path) -> None:
    """Draw the cross-validated accuracy for k = 1, 2, ... into a .png or .svg file."""
    check_output(path, [], PLOT_SUFFIXES)
    chosen = accuracies[chosen_k - 1]
    with whole_or_nothing(path) as draft, drawing(draft, Path(path).suffix.lower()[1:], (6.5, 4)) as axes:
        axes.plot(range(1, len(accuracies) + 1), accuracies, "o-", color=ACCENT, markersize=4)
        axes.plot(
            chosen_k, chosen, "o", color=BAD, markersize=11, fillstyle="none", label=f"k = {chosen_k}: {chosen:.1%}"
        )
        axes.set(xlabel="Number of neighbours (k)", ylabel="Cross-validated accuracy", xlim=(0, len(accuracies) + 1))
        axes.xaxis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10]))
        axes.yaxis.set_major_formatter(PercentFormatter(1))
        axes.grid(axis="y", alpha=0.3)
        axes.legend(loc="lower right", bbox_to_anchor=(1, 1))
