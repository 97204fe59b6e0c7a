"""Choose a map on some held-out shared words, and judge it on others."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from spacy_learner.errors import UserError
from spacy_learner.vectors.maps import FITTERS, Anchors, Map
from spacy_learner.vectors.table import Indices, Matrix, WordVectors, unit

MIN_SHARED = 50
MAX_SHARED = 50_000
MAX_HELD_OUT = 1_000  # for choosing, and as many again for judging
MAX_RIVALS = 10_000
SETTINGS = {"ridge": [(0.03,), (0.3,), (3.0,)], "whitened": [(0.0,), (0.3,)]}  # the penalties to try
CHANCE_DEVIATIONS = 3.1  # unrelated vectors get this far once in a thousand times
PLAIN = "plain least squares"


@dataclass(frozen=True)
class HeldOut:
    """Words that a map was not fitted on. It must find their base vectors among `rivals`, at `places`."""

    donor: Matrix
    base: Matrix
    rivals: Matrix  # directions from `origin`
    places: Indices
    origin: Matrix

    def ranks_and_cosines(self, mapping: Map) -> tuple[Indices, Matrix]:
        similarity = unit(mapping(self.donor) - self.origin) @ self.rivals.T
        cosines = similarity[np.arange(len(similarity)), self.places]
        return np.count_nonzero(similarity >= cosines[:, None], axis=1), cosines

    def quality(self, mapping: Map) -> dict[str, float]:
        ranks, cosines = self.ranks_and_cosines(mapping)
        return {
            "cosine": float(cosines.mean()),
            "precision_at_1": float(np.mean(ranks <= 1)),
            "precision_at_10": float(np.mean(ranks <= 10)),
        }

    def beats_chance(self, mapping: Map) -> bool:
        """Whether words land nearer to their own base vectors than to each other's.

        A high cosine proves nothing: where all vectors lean one way, a map to their mean has one too.
        """
        similarity = unit(mapping(self.donor) - mapping.base_mean) @ unit(self.base - mapping.base_mean).T
        count = len(similarity)
        beaten = np.count_nonzero(similarity < similarity.diagonal()[:, None]) / (count * (count - 1))
        return bool(beaten > 0.5 + CHANCE_DEVIATIONS * np.sqrt((count + 1) / (12 * count * (count - 1))))


@dataclass(frozen=True)
class Candidate:
    method: str
    settings: tuple[float, ...]
    mapping: Map
    merits: NDArray[np.float64]  # each word's reciprocal rank
    cosine: float


def check_method(method: str) -> None:
    if method != "auto" and method not in FITTERS:
        raise UserError(f'There is no map called "{method}". Choose auto, {", ".join(FITTERS)}.')


def shared_vectors(base: WordVectors, donor: WordVectors) -> tuple[Matrix, Matrix]:
    """The donor's and the base's vectors for the words in both, in the base's order.

    No vector is taken twice: pruned tables give one to many words, and a held-out copy would have been seen.
    """
    donor_seen, base_seen = {hash(bytes(4 * donor.width))}, {hash(bytes(4 * base.width))}
    pairs = []
    for word in base.rows:
        if word in donor or (donor.from_subwords and not donor.rows):
            pair = donor[word], base[word]
            donor_key, base_key = hash(pair[0].tobytes()), hash(pair[1].tobytes())
            if donor_key not in donor_seen and base_key not in base_seen:
                donor_seen.add(donor_key)
                base_seen.add(base_key)
                pairs.append(pair)
                if len(pairs) == MAX_SHARED:
                    break
    needed = max(MIN_SHARED, min(base.width, donor.width))
    if len(pairs) < needed:
        raise UserError(
            f"{base.name} and {donor.name} have too few shared words: {len(pairs)} with vectors of their own, where "
            f"a map needs {needed}. Check that they have the same language, letter case and way of splitting words."
        )
    return np.array([pair[0] for pair in pairs], np.float32), np.array([pair[1] for pair in pairs], np.float32)


def best_of(candidates: list[Candidate]) -> Candidate:
    """Of those within a standard error of the best mean reciprocal rank: a quick map, then the highest cosine."""
    leader = max(candidates, key=lambda candidate: candidate.merits.mean())

    def keeps_up(candidate: Candidate) -> bool:
        gaps = leader.merits - candidate.merits
        return gaps.mean() <= gaps.std(ddof=1) / np.sqrt(len(gaps))

    return max(filter(keeps_up, candidates), key=lambda candidate: (candidate.method != "local", candidate.cosine))


def choose_map(base: WordVectors, donor: WordVectors, method: str, rescale: bool) -> tuple[Map, dict[str, Any]]:
    """The map to import with, and a report on it."""
    sources, targets = shared_vectors(base, donor)
    held = min(MAX_HELD_OUT, len(sources) // 5)
    drawn = np.random.default_rng(0).choice(len(sources), 2 * held, replace=False)
    rest = np.setdiff1d(np.arange(len(sources)), drawn)
    anchors = Anchors(sources[rest], targets[rest])
    rivals = targets[np.concatenate([drawn, rest])[:MAX_RIVALS]]

    def held_out(places: Indices, origin: Matrix) -> HeldOut:
        return HeldOut(sources[drawn[places]], targets[drawn[places]], unit(rivals - origin), places, origin)

    # Seen from zero, as they are reported, vectors that crowd near the mean look good; but they tell words apart badly.
    choosing = held_out(np.arange(held), anchors.base_mean)
    judging = held_out(np.arange(held, 2 * held), np.zeros_like(anchors.base_mean))

    def fit(anchors: Anchors, name: str, settings: tuple[float, ...]) -> Map:
        mapping = anchors.fit(name, *settings)
        return mapping.unshrunk(choosing.donor, choosing.base) if rescale else mapping

    def candidates(name: str) -> Iterator[Candidate]:
        for settings in SETTINGS.get(name, [()]):
            mapping = fit(anchors, name, settings)
            ranks, cosines = choosing.ranks_and_cosines(mapping)
            yield Candidate(name, settings, mapping, 1 / ranks, float(cosines.mean()))

    finalists = [best_of(list(candidates(name))) for name in (FITTERS if method == "auto" else [method])]
    chosen = best_of(finalists)
    if not judging.beats_chance(chosen.mapping):
        raise UserError(
            f"The map from {donor.name} to {base.name} is no better than chance on {held:,} held-out shared words. "
            "Check that both hold trained vectors for the same language, with each word on its own vector's line."
        )
    qualities = {finalist.method: judging.quality(finalist.mapping) for finalist in finalists}
    qualities[PLAIN] = judging.quality(anchors.fit("least-squares"))
    # The judging words have done their job, and may now be learnt from. The others still measure the shrinkage.
    rest = np.union1d(rest, drawn[held:])
    mapping = fit(Anchors(sources[rest], targets[rest]), chosen.method, chosen.settings)
    return mapping, {
        "method": chosen.method,
        **qualities[chosen.method],
        "stretch": mapping.stretch,
        "shared": len(sources),
        "held_out": held,
        "ranked_among": len(rivals),
        "maps": qualities,
    }
