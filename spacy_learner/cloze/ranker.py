"""Evidence about each option -> probabilities: a small conditional logit model for each stage of reading."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np


class Evidence(NamedTuple):
    stage: str  # how far the gap had to be read
    features: dict[str, list[float]]  # one value for each option


@dataclass(frozen=True)
class Ranker:
    weights: dict[str, dict[str, float]]  # stage -> feature -> weight

    def probabilities(self, evidence: Evidence) -> np.ndarray:
        return softmax(self._table(evidence) @ list(self.weights[evidence.stage].values()))

    def _table(self, evidence: Evidence) -> np.ndarray:
        return np.array([evidence.features[name] for name in self.weights[evidence.stage]]).T

    def fitted(self, examples: Iterable[tuple[Evidence, int]], firmness: float) -> "Ranker":
        """The weights under which the keys are likeliest. `firmness` holds them near these when examples are few."""
        examples = list(examples)
        weights = {}
        for stage, prior in self.weights.items():
            tables = [(self._table(evidence), key) for evidence, key in examples if evidence.stage == stage]
            found = likeliest(tables, np.array(list(prior.values())), firmness)
            weights[stage] = dict(zip(prior, found.round(4).tolist(), strict=True))
        return Ranker(weights)


def softmax(scores: np.ndarray) -> np.ndarray:
    odds = np.exp(scores - scores.max())
    return odds / odds.sum()


def likeliest(tables: Sequence[tuple[np.ndarray, int]], prior: np.ndarray, firmness: float) -> np.ndarray:
    from scipy.optimize import minimize

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        value, slope = firmness / 2 * np.sum((weights - prior) ** 2), firmness * (weights - prior)
        for table, key in tables:
            scores = table @ weights
            value += np.logaddexp.reduce(scores) - scores[key]
            slope += softmax(scores) @ table - table[key]
        return value, slope

    return minimize(loss, prior, jac=True).x
