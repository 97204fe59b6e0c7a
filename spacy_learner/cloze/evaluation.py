"""How often the answers are the keys, and how far the probabilities can be trusted."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from .items import KINDS, kind_of
from .solver import Solution

Z = 1.96
BINS = 10


def evaluate(solutions: Sequence[Solution]) -> dict[str, dict[str, Any]]:
    """The figures for all gaps that have a key, and for each kind of gap among them."""
    gaps = [
        (kind_of(options), (number, answer == key, probabilities[answer]))
        for number, solution in enumerate(solutions)
        for options, key, answer, probabilities in zip(
            solution.item.options, solution.item.keys, solution.answers, solution.probabilities, strict=True
        )
        if key is not None
    ]
    groups = {name: [row for kind, row in gaps if name in ("all", kind)] for name in ("all", *KINDS)}
    return {name: figures(*np.array(rows, float).T) for name, rows in groups.items() if rows}


def figures(items: np.ndarray, right: np.ndarray, confidence: np.ndarray) -> dict[str, Any]:
    bins = np.minimum(confidence * BINS, BINS - 1).astype(int)
    return {
        "gaps": len(right),
        "correct": int(right.sum()),
        "accuracy": float(right.mean()),
        "interval": interval(right, items),
        "confidence": float(confidence.mean()),
        "calibration_error": float(np.abs(np.bincount(bins, confidence - right)).sum() / len(right)),
    }


def interval(right: np.ndarray, items: np.ndarray) -> list[float]:
    """Wilson's 95% interval. Gaps of one passage that stand or fall together count as fewer (the design effect)."""
    share = right.mean()
    spread = share * (1 - share) * len(right)
    together = np.sum(np.bincount(items.astype(int), right - share) ** 2)
    count = len(right) / max(1, together / spread if spread else 1)
    middle = (share + Z**2 / (2 * count)) / (1 + Z**2 / count)
    reach = Z * np.sqrt(share * (1 - share) / count + Z**2 / (4 * count**2)) / (1 + Z**2 / count)
    return [float(max(0, middle - reach)), float(min(1, middle + reach))]
