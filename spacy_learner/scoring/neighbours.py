"""The textbook method: an essay is like the k essays that are nearest in two measures."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any

import numpy as np
from sklearn.neighbors import NearestNeighbors
from sklearn.preprocessing import StandardScaler

from .description import Description

MOST_NEIGHBOURS = 30


@dataclass
class NeighboursEstimator:
    means: np.ndarray
    deviations: np.ndarray
    places: np.ndarray  # of the training essays, in standard scores
    outputs: np.ndarray
    k: int
    accuracies: list[float]  # leave-one-out, for k = 1, 2, ...

    @cached_property
    def _index(self) -> NearestNeighbors:
        return NearestNeighbors(n_neighbors=self.k).fit(self.places)

    def explain(self, essay: Description) -> tuple[np.ndarray, dict[str, np.ndarray], bool]:
        place = np.nan_to_num((_measures([essay]) - self.means) / self.deviations)
        outputs = self.outputs[self._index.kneighbors(place, return_distance=False)[0]].mean(axis=0)
        is_unusual = bool(np.any((place < self.places.min(axis=0) - 1) | (place > self.places.max(axis=0) + 1)))
        return outputs, {"neighbours": outputs - self.outputs.mean(axis=0)}, is_unusual

    def state(self) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in fields(self)}


def _measures(essays: Sequence[Description]) -> np.ndarray:
    return np.array([list(essay.features.values()) for essay in essays], dtype=float)


def fit_neighbours(
    essays: Sequence[Description], outputs: np.ndarray, accuracy: Callable[[np.ndarray], float], k: int | None
) -> tuple[NeighboursEstimator, np.ndarray]:
    """Without `k`, the most accurate one is taken; of equals, the largest, which is the steadiest."""
    scaler = StandardScaler().fit(_measures(essays))
    places = np.nan_to_num(scaler.transform(_measures(essays)))
    most = min(max(MOST_NEIGHBOURS, k or 0), len(essays) - 1)
    others = NearestNeighbors(n_neighbors=most).fit(places).kneighbors(return_distance=False)
    held_out = outputs[others].cumsum(axis=1) / np.arange(1, most + 1)[:, None]
    accuracies = [accuracy(held_out[:, n]) for n in range(most)]
    k = min(k, most) if k else most - int(np.argmax(accuracies[::-1]))
    return NeighboursEstimator(scaler.mean_, scaler.scale_, places, outputs, k, accuracies), held_out[:, k - 1]
