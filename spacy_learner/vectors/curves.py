"""Draw an evaluation's learning curves."""

from pathlib import Path
from typing import Any

from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from spacy_learner.corpus.writing import whole_or_nothing

LINES = {"base": ("no import", "s--"), "random": ("random vectors", "^:"), "imported": ("imported vectors", "o-")}


def draw_curves(result: dict[str, Any], path: str | Path) -> None:
    """Accuracy by the size of the training set and, for the LSTM, by epoch on the whole of it."""
    curve = result["learning_curve"]
    sizes = [point["training_texts"] for point in curve]
    panels = 2 if result["classifier"] == "lstm" else 1
    figure = Figure(figsize=(5 * panels, 3.6), layout="constrained")
    by_size, *by_epoch = figure.subplots(1, panels, squeeze=False)[0]
    for condition, (label, style) in LINES.items():
        by_size.plot(sizes, [point["scores"][condition]["accuracy"] for point in curve], style, label=label)
        for axes in by_epoch:
            accuracies = curve[-1]["accuracy_by_epoch"][condition]
            axes.plot(range(1, len(accuracies) + 1), accuracies, style)
            axes.set(xlabel="epoch", ylabel="held-out accuracy")
            axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    by_size.set(xlabel="training texts", ylabel="held-out accuracy", xscale="log")
    by_size.set_xticks(sizes, [f"{size:,}" for size in sizes])
    by_size.minorticks_off()
    by_size.legend()
    with whole_or_nothing(path) as draft:
        figure.savefig(draft, format=Path(path).suffix[1:].lower(), dpi=150)
