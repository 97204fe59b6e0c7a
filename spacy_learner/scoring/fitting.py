"""Described essays and their labels -> a fitted scorer."""

from collections.abc import Mapping, Sequence

import numpy as np

from ..errors import UserError
from .description import Description
from .methods import Method
from .model import FEWEST_WORDS, Memory, ScoringModel
from .scale import Label, Scale, find_scale
from .target import Target

FEWEST_ESSAYS = 20
MOST_ESSAYS = 10_000  # exact leave-one-out takes memory by the square of this
_FEWEST_IN_CLASS = 3

Labels = Mapping[str, Label]  # one essay's, by target; an unmarked target is left out


def check_essay_count(count: int) -> None:
    if count > MOST_ESSAYS:
        raise UserError(f"{count:,} essays are more than the {MOST_ESSAYS:,} that one model takes. Train on a sample.")


def find_scales(
    labels: Sequence[Labels], names: Sequence[str], levels: Mapping[str, Sequence[str]]
) -> dict[str, Scale]:
    if "note" in names:
        raise UserError('A target cannot be called "note", which is where remarks on a score go. Rename the column.')
    scales = {}
    for name in names:
        given = [essay[name] for essay in labels if name in essay]
        if len(given) < FEWEST_ESSAYS:
            raise UserError(f'Too few essays: {len(given)} have a "{name}", and at least {FEWEST_ESSAYS} are needed.')
        scales[name] = scale = find_scale(name, given, levels.get(name))
        counts = np.bincount(scale.nearest(label_numbers(labels, name, scale, known_only=True)))
        if scale.kind == "classes" and counts.min() < _FEWEST_IN_CLASS:
            raise UserError(
                f'Too few essays: {counts.min()} have "{scale.values[counts.argmin()]}" as their "{name}", and each '
                f"class needs {_FEWEST_IN_CLASS}. If the values are ordered levels, give their order."
            )
    return scales


def label_numbers(labels: Sequence[Labels], name: str, scale: Scale, known_only: bool = False) -> np.ndarray:
    numbers = np.array([scale.number(essay[name], name) if name in essay else np.nan for essay in labels])
    return numbers[~np.isnan(numbers)] if known_only else numbers


def make_targets(scales: Mapping[str, Scale]) -> list[Target]:
    targets: list[Target] = []
    for name, scale in scales.items():
        targets.append(Target(name, scale, targets[-1].outputs.stop if targets else 0))
    return targets


def fit_model(
    method: Method,
    essays: Sequence[Description],
    labels: Sequence[Labels],
    scales: Mapping[str, Scale],
    parser: str,
    base: ScoringModel | None,
) -> ScoringModel:
    """The essays are ones that the guards let through. Their order does not matter, and copies count once."""
    targets = make_targets(scales)
    numbers = np.column_stack([label_numbers(labels, name, scale) for name, scale in scales.items()])
    outputs = _filled(np.hstack([target.encode(numbers[:, n]) for n, target in enumerate(targets)]))
    fingerprints = np.array([essay.fingerprint for essay in essays], dtype=np.uint64)
    distinct, first, copy_of = np.unique(fingerprints, return_index=True, return_inverse=True)
    if len(distinct) < FEWEST_ESSAYS // 2:  # a fold of the smallest set is still let through
        raise UserError(f"Too few essays: only {len(distinct)} differ, and at least {FEWEST_ESSAYS} are needed.")
    merged = np.zeros((len(distinct), outputs.shape[1]))
    np.add.at(merged, copy_of, outputs / np.bincount(copy_of)[copy_of, None])
    known = ~np.isnan(numbers[:, 0])

    def accuracy(predicted: np.ndarray) -> float:
        return float(np.mean(targets[0].nearest(predicted[copy_of][known]) == targets[0].nearest(outputs[known])))

    estimator, held_out = method.fit([essays[i] for i in first], merged, accuracy, base)
    for n, target in enumerate(targets):
        target.calibrate(held_out[copy_of], numbers[:, n])
    words = [essay.words for essay in essays]
    shortest, longest = np.quantile(words, [0.01, 0.99])
    return ScoringModel(
        method=method.name,
        settings=method.settings,
        estimator=estimator,
        targets=targets,
        parser=parser,
        lengths=[min(FEWEST_WORDS, max(5, int(shortest * 0.8))), int(shortest * 0.7), int(longest * 1.5)],
        memory=Memory(distinct, held_out.astype(np.float32)),
        base_memory=base.memory if base else None,
    )


def _filled(outputs: np.ndarray) -> np.ndarray:
    """A missing mark is estimated from the essay's other marks. Cut points and intervals use real marks only."""
    if not np.isnan(outputs).any():
        return outputs
    from sklearn.experimental import enable_iterative_imputer  # noqa: F401
    from sklearn.impute import IterativeImputer

    return IterativeImputer(random_state=0, max_iter=30, keep_empty_features=True).fit_transform(outputs)
