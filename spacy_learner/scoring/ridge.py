"""An additive model: ridge regression on features, sequences, an embedding, and what a shipped model knows.

scikit-learn fits it. Applying it is a few sums, which also say exactly what each topic added to the score.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from .description import Description
from .sequences import SEQUENCE_TOPICS

_FURTHEST_DEVIATION = 4.0
_BENDS = np.array([-1.0, 0.0, 1.0])  # a feature's effect may change slope at these standard scores


@dataclass
class SequenceTable:
    """The sequences of one kind that enough training essays share."""

    keys: np.ndarray  # sorted
    essays: np.ndarray  # how many hold each
    total: int
    fewest: int

    @classmethod
    def fit(cls, found: Sequence[np.ndarray]) -> "SequenceTable":
        keys, essays = np.unique(np.concatenate(found), return_counts=True)
        fewest = min(3 + len(found) // 1500, 5)
        return cls(keys[essays >= fewest], essays[essays >= fewest].astype(np.uint16), len(found), fewest)

    def look_up(self, keys: np.ndarray, uses: np.ndarray, seen: bool) -> tuple[np.ndarray, np.ndarray, float]:
        """The rows of an essay's known sequences, their tf-idf, and how usual its sequences are in other essays."""
        if not len(keys) or not len(self.keys):
            return np.zeros(0, dtype=int), np.zeros(0), np.nan
        rows = np.minimum(self.keys.searchsorted(keys), len(self.keys) - 1)
        known = self.keys[rows] == keys
        essays = np.maximum(np.where(known, self.essays[rows], 0) - float(seen), self.fewest - 1)
        weights = (1 + np.log(uses, dtype=float)) * np.sqrt(np.log1p(self.total / essays))
        return rows[known], weights[known] / np.sqrt(weights @ weights), float(np.log(essays).mean())


def bent(standard: np.ndarray) -> np.ndarray:
    """Each feature as a line and three hinges, along a new last axis."""
    clipped = np.nan_to_num(standard).clip(-_FURTHEST_DEVIATION, _FURTHEST_DEVIATION)[..., None]
    hinges = np.maximum((clipped - _BENDS) * np.where(_BENDS < 0, -1, 1), 0)
    return np.concatenate([clipped, hinges], axis=-1)


@dataclass
class RidgeEstimator:
    features: list[list[str]]  # topic and name; after them comes one "how usual" feature for each table
    means: np.ndarray
    deviations: np.ndarray
    feature_weights: np.ndarray  # feature, line or hinge, output
    tables: dict[str, SequenceTable]
    sequence_weights: dict[str, np.ndarray]  # in half precision, so in units of `units`
    units: np.ndarray
    embedding_weights: np.ndarray | None
    base: "RidgeEstimator | None"
    base_weights: np.ndarray | None
    average: np.ndarray  # of each output, over the training essays
    topics: list[str]
    offsets: np.ndarray  # by topic and output: makes the average training essay's part zero
    furthest: float  # from the average essay; past it, an essay is unlike the training data

    def explain(self, essay: Description) -> tuple[np.ndarray, dict[str, np.ndarray], bool]:
        """The outputs, each topic's part in their distance from the average, and whether the essay is unusual."""
        parts, standard = self.raw_parts(essay)
        centred = {topic: parts[topic] - offset for topic, offset in zip(self.topics, self.offsets, strict=True)}
        return self.average + sum(centred.values()), centred, distance(standard) > self.furthest

    def raw_parts(self, essay: Description) -> tuple[dict[str, np.ndarray], np.ndarray]:
        parts: dict[str, Any] = defaultdict(float)
        values = [essay.features[topic, name] for topic, name in self.features]
        for kind, table in self.tables.items():
            rows, weights, usualness = table.look_up(*essay.sequences[kind], seen=False)
            parts[SEQUENCE_TOPICS[kind]] += weights @ self.sequence_weights[kind][rows].astype(float) * self.units
            values.append(usualness)
        standard = (np.array(values, dtype=float) - self.means) / self.deviations
        by_feature = np.einsum("fb,fbo->fo", bent(standard), self.feature_weights)
        topics = [topic for topic, _ in self.features] + [SEQUENCE_TOPICS[kind] for kind in self.tables]
        for topic, part in zip(topics, by_feature, strict=True):
            parts[topic] = parts[topic] + part
        if self.embedding_weights is not None:
            parts["wording"] += essay.embedding @ self.embedding_weights.astype(float)
        if self.base is not None:
            for topic, part in self.base.explain(essay)[1].items():
                parts[topic] = parts[topic] + part @ self.base_weights
        return parts, standard

    def state(self) -> dict[str, Any]:
        tables = {kind: vars(table) for kind, table in self.tables.items()}
        return {**vars(self), "tables": tables, "base": self.base and self.base.state()}

    @classmethod
    def from_state(cls, state: dict[str, Any]) -> "RidgeEstimator":
        tables = {kind: SequenceTable(**table) for kind, table in state["tables"].items()}
        return cls(**{**state, "tables": tables, "base": state["base"] and cls.from_state(state["base"])})


def distance(standard: np.ndarray) -> float:
    return float(np.sqrt(np.mean(np.nan_to_num(standard) ** 2)))
