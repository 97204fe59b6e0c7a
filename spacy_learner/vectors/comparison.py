"""Folds, scores, and how sure a difference between two classifiers is."""

from collections.abc import Hashable, Sequence

import numpy as np
from numpy.typing import NDArray

from spacy_learner.errors import UserError
from spacy_learner.vectors.table import Indices

METRICS = ("accuracy", "macro_f1")
RESAMPLES = 1_000
CONFIDENCE = 0.95


def assign_folds(texts: Sequence[Hashable], labels: Indices, folds: int, random: np.random.Generator) -> Indices:
    """Each text's fold. Every label is spread evenly, and copies of a text stay together."""
    first: dict[Hashable, int] = {}
    originals = np.array([first.setdefault(text, index) for index, text in enumerate(texts)])
    order = random.permutation(np.unique(originals))
    if np.count_nonzero(np.bincount(labels[order]) >= folds) < 2:
        raise UserError(
            f"{folds} folds need two labels with at least {folds} different texts each. "
            "Add texts, or check which column --target names."
        )
    fold_of = np.zeros_like(labels)
    fold_of[order[np.argsort(labels[order], kind="stable")]] = np.arange(len(order)) % folds
    return fold_of[originals]


def scores(labels: Indices, guesses: Indices) -> NDArray[np.float64]:
    """Accuracy, and F1 averaged over the labels that are true or guessed. scikit-learn's is too slow to resample."""
    size = max(labels.max(), guesses.max()) + 1
    right = np.bincount(labels[labels == guesses], minlength=size)
    seen = np.bincount(labels, minlength=size) + np.bincount(guesses, minlength=size)
    return np.array([right.sum() / len(labels), np.mean(2 * right[seen > 0] / seen[seen > 0])])


def paired_gain(labels: Indices, guesses: Indices, control: Indices, fold_of: Indices) -> dict[str, dict[str, float]]:
    """The gain in each metric, with an interval that covers both a bootstrap over texts and a t interval over folds.

    The first misses the luck of a training run, and the second can be narrow by accident.
    """
    from scipy.special import stdtrit

    def gain(chosen: Indices) -> NDArray[np.float64]:
        return scores(labels[chosen], guesses[chosen]) - scores(labels[chosen], control[chosen])

    random = np.random.default_rng(0)
    tail = (1 - CONFIDENCE) / 2
    overall = gain(np.arange(len(labels)))
    resampled = [gain(random.integers(len(labels), size=len(labels))) for _ in range(RESAMPLES)]
    low, high = np.quantile(resampled, [tail, 1 - tail], axis=0)
    by_fold = np.array([gain(np.flatnonzero(fold_of == fold)) for fold in np.unique(fold_of)])
    margin = stdtrit(len(by_fold) - 1, 1 - tail) * by_fold.std(axis=0, ddof=1) / np.sqrt(len(by_fold))
    bounds = np.column_stack([overall, np.minimum(low, overall - margin), np.maximum(high, overall + margin)])
    return {
        metric: dict(zip(("gain", "low", "high"), row, strict=True))
        for metric, row in zip(METRICS, bounds.tolist(), strict=True)
    }
