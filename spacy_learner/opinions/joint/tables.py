"""Feature templates, and the hashed tables of weights that they point into."""

from collections.abc import Mapping
from hashlib import blake2b

import numpy as np

from .sentences import Sentences

# Weights are whole multiples of this, so that their sums are exact in any order and any batch.
WEIGHT_STEP = 1 / 64
MIXER = 0x1E3779B97F4A7C15


def _odd_number(name: str) -> int:
    return int.from_bytes(blake2b(name.encode(), digest_size=8).digest(), signed=True) | 1


class Templates:
    """Templates stand between commas. Each joins values: "tag@head" is a column at a place, "length" is passed in."""

    def __init__(self, written: str, bits: int, outputs: int) -> None:
        templates = [template.split() for template in written.split(",")]
        self.shape = (1 << bits, outputs)
        self._shift = 64 - bits
        self._names = sorted({name for template in templates for name in template})
        self._parts = np.array([self._names.index(name) for template in templates for name in template])
        self._factors = np.array([[_odd_number(f"{name} in {whole}")] for whole in templates for name in whole])
        self._salts = np.array([[_odd_number(str(template))] for template in templates])
        sizes = np.array([len(template) for template in templates])
        starts = sizes.cumsum() - sizes
        self._rounds = [(np.flatnonzero(sizes > i), starts[sizes > i] + i) for i in range(sizes.max())]

    def rows(self, sentences: Sentences, values: Mapping[str, np.ndarray]) -> np.ndarray:
        """The row of each template (first axis) for each item. `values` holds the places too."""
        columns = []
        for name in self._names:
            column, _, place = name.rpartition("@")
            columns.append(sentences[column][values[place]] if column else values[place])
        parts = np.array(columns, dtype=np.int64)[self._parts] * self._factors
        keys = parts[self._rounds[0][1]] + self._salts
        for templates, members in self._rounds[1:]:
            keys[templates] += parts[members]
        keys ^= keys >> 29
        keys *= MIXER
        return (keys.view(np.uint64) >> self._shift).view(np.int64)


class Table:
    def __init__(self, weights: np.ndarray) -> None:
        self.weights = weights

    def scores(self, rows: np.ndarray) -> np.ndarray:
        return self.weights.take(rows, axis=0).sum(axis=0)
