"""Word vectors in memory, whatever they were read from."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Matrix = NDArray[np.float32]
Indices = NDArray[np.intp]

TINY = 1e-12


@dataclass
class WordVectors:
    """`rows` gives each word's row of `matrix`, in the source's order. Several words may share a row."""

    rows: dict[str, int]
    matrix: Matrix
    name: str = "vectors"
    from_subwords: Callable[[Sequence[str]], Matrix] | None = None  # gives a vector to any word
    pipeline: Path | None = None  # the folder of the spaCy pipeline that they belong to

    def __contains__(self, word: object) -> bool:
        return word in self.rows

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, word: str) -> Matrix:
        if word not in self.rows and self.from_subwords:
            return self.from_subwords([word])[0]
        return self.matrix[self.rows[word]]

    @property
    def width(self) -> int:
        return self.matrix.shape[1]

    def neighbours(self, queries: Matrix, count: int) -> list[list[str]]:
        """The words nearest to each query by cosine; of those that share a row or differ only in case, one."""
        first_word = {row: word for word, row in reversed(self.rows.items())}
        used = np.fromiter(first_word, int)
        similarity = (queries @ self.matrix.T / np.maximum(lengths(self.matrix), TINY))[:, used]
        return [first_distinct(map(first_word.__getitem__, used[np.argsort(-row)]), count) for row in similarity]


def first_distinct(words: Iterable[str], count: int) -> list[str]:
    found: dict[str, str] = {}
    for word in words:
        found.setdefault(word.casefold(), word)
        if len(found) == count:
            break
    return list(found.values())


def lengths(matrix: Matrix) -> Matrix:
    return np.sqrt(np.einsum("ij,ij->i", matrix, matrix))  # numpy.linalg.norm would copy the matrix


def unit(matrix: Matrix) -> Matrix:
    return matrix / lengths(matrix).clip(TINY)[:, None]
