"""Maps from the donor's space to the base's, fitted on the vectors that each has for the same words."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from spacy_learner.vectors.table import TINY, Matrix, lengths, unit

Projection = Callable[[Matrix], Matrix]

BLOCK_ROWS = 512
LOCAL_ANCHORS = 10_000  # every imported word is compared with each of these
LOCAL_NEIGHBOURS = 30
LOCAL_PENALTY = 0.5
RANK_TOLERANCE = 1e-6  # directions with less of the variance than this hold only rounding error


@dataclass(frozen=True)
class Map:
    donor_mean: Matrix
    base_mean: Matrix
    project: Projection  # between the centred spaces
    stretch: float = 1.0

    def __call__(self, donor: Matrix) -> Matrix:
        return self.project(donor - self.donor_mean) * self.stretch + self.base_mean

    def unshrunk(self, donor: Matrix, base: Matrix) -> "Map":
        """Regression pulls its answers towards the mean. Push them out as far as these unseen words really lie."""
        reached = lengths(self.project(donor - self.donor_mean)).mean()
        return replace(self, stretch=float(lengths(base - self.base_mean).mean() / max(reached, TINY)))


class Anchors:
    """Centred pairs of vectors, and the products of them that the linear maps share."""

    def __init__(self, donor: Matrix, base: Matrix) -> None:
        self.donor_mean, self.base_mean = donor.mean(axis=0), base.mean(axis=0)
        self.donor, self.base = donor - self.donor_mean, base - self.base_mean

    @cached_property
    def cross(self) -> NDArray[np.float64]:
        return (self.donor.T @ self.base).astype(np.float64)

    @cached_property
    def donor_spread(self) -> "Spread":
        return Spread(self.donor)

    def fit(self, method: str, *settings: float) -> Map:
        return Map(self.donor_mean, self.base_mean, FITTERS[method](self, *settings))


class Spread:
    """The directions in which centred vectors vary, and how much."""

    def __init__(self, vectors: Matrix) -> None:
        values, directions = np.linalg.eigh((vectors.T @ vectors).astype(np.float64))
        kept = values > RANK_TOLERANCE * values[-1]
        self.values, self.directions = values[kept], directions[:, kept]

    def power(self, exponent: float, penalty: float = 0.0) -> NDArray[np.float64]:
        return self.directions * (self.values + penalty * self.values.mean()) ** exponent @ self.directions.T


def linear(weights: NDArray[np.float64]) -> Projection:
    matrix = weights.astype(np.float32)
    return lambda donor: donor @ matrix


def ridge(anchors: Anchors, penalty: float = 0.0) -> Projection:
    """Least squares, with a penalty that is relative to the donor's mean variance."""
    return linear(anchors.donor_spread.power(-1, penalty) @ anchors.cross)


def procrustes(anchors: Anchors) -> Projection:
    """The best rotation, and one change of scale."""
    left, strengths, right = np.linalg.svd(anchors.cross, full_matrices=False)
    return linear(left @ right * strengths.sum() / max(np.square(anchors.donor @ left.astype(np.float32)).sum(), TINY))


def whitened(anchors: Anchors, penalty: float = 0.0) -> Projection:
    """The best rotation after both spaces are made round, so that mapped words spread as the base's own do."""
    base_spread = Spread(anchors.base)
    to_round = anchors.donor_spread.power(-0.5, penalty)
    left, _, right = np.linalg.svd(to_round @ anchors.cross @ base_spread.power(-0.5), full_matrices=False)
    return linear(to_round @ left @ right @ base_spread.power(0.5))


def local(anchors: Anchors) -> Projection:
    """Rebuild a word from its nearest shared words in the donor, and mix their base vectors by the same weights."""
    directions, base = unit(anchors.donor[:LOCAL_ANCHORS]), anchors.base[:LOCAL_ANCHORS]
    base_lengths = lengths(base)
    count = min(LOCAL_NEIGHBOURS, len(base))
    penalty = LOCAL_PENALTY * np.eye(count, dtype=np.float32)

    def rebuild(donor: Matrix) -> Matrix:
        similarity = unit(donor) @ directions.T
        nearest = np.argpartition(similarity, -count, axis=1)[:, -count:]
        around = directions[nearest]
        closeness = np.take_along_axis(similarity, nearest, axis=1)[:, :, None]
        weights = np.linalg.solve(around @ around.transpose(0, 2, 1) + penalty, closeness)
        mixed = (weights.transpose(0, 2, 1) @ base[nearest])[:, 0]
        # A mix is the shorter the stranger the word, and imported words are stranger than any held-out ones.
        length = np.average(base_lengths[nearest], axis=1, weights=np.abs(weights[:, :, 0]) + TINY)
        return unit(mixed) * length[:, None]

    return lambda donor: np.concatenate(
        [rebuild(donor[at : at + BLOCK_ROWS]) for at in range(0, len(donor), BLOCK_ROWS)]
    )


FITTERS: dict[str, Callable[..., Projection]] = {
    "least-squares": ridge,
    "ridge": ridge,
    "procrustes": procrustes,
    "whitened": whitened,
    "local": local,
}
