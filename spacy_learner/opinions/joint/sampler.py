"""The factor graph of one sentence, and the Metropolis sampler that searches it.

A state is a set of candidate spans that do not overlap, kept as the bits of an integer.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

SWEEPS = 24
_HOT, _COLD = 2.5, 0.4


class Variable(NamedTuple):
    """A candidate span, with every factor that touches it."""

    score: float  # when no inter-span template holds
    overlaps: int
    neighbours: int  # the same words in the other class, or one word more or fewer
    relations: list[tuple[int, float]]  # the spans that make a template hold, and what it then adds
    partners: list[tuple[float, int]]  # best first; the best that is present adds its score


def score_of(graph: list[Variable], state: int) -> float:
    total, rest = 0.0, state
    while rest:
        score, _, _, relations, partners = graph[last := rest.bit_length() - 1]
        rest ^= 1 << last
        total += score
        for others, gain in relations:
            if others & state:
                total += gain
        for gain, partner in partners:
            if partner & state:
                total += gain
                break
    return total


@lru_cache(maxsize=256)
def _draws(size: int, seed: int) -> list[tuple[int, float]]:
    """For each step, a candidate and the least gain that is accepted, as the chain cools."""
    random = np.random.default_rng(seed)
    candidates = random.permuted(np.tile(np.arange(size), (SWEEPS, 1)), axis=1).ravel()
    least_gains = -random.exponential(np.geomspace(_HOT, _COLD, len(candidates)))
    return list(zip(candidates.tolist(), least_gains.tolist(), strict=True))


def sample(graph: list[Variable], seed: int, fixed: int = 0) -> int:
    """The best state that the chain visits. The spans in `fixed` stay.

    A step draws a candidate. If it is present it is removed, and if its words are free it is added. If a neighbour
    alone is in its way it takes that one's place, which changes a span's class, or grows or shrinks it by one word.
    """
    state = fixed
    for i in sorted(range(len(graph)), key=lambda i: -graph[i].score):
        if graph[i].score > 0 and not graph[i].overlaps & state:
            state |= 1 << i
    best, scores = state, {state: score_of(graph, state)}
    current = highest = scores[state]
    moves = [(1 << i, variable.overlaps | 1 << i, variable.neighbours) for i, variable in enumerate(graph)]
    for i, least_gain in _draws(len(graph), seed):
        bit, words, neighbours = moves[i]
        in_the_way = words & state
        if not in_the_way:
            proposed = state | bit
        elif in_the_way & fixed:
            continue
        elif in_the_way == bit:
            proposed = state ^ bit
        elif in_the_way & neighbours and in_the_way.bit_count() == 1:
            proposed = state ^ in_the_way | bit
        else:
            continue
        score = scores.get(proposed)
        if score is None:
            score = scores[proposed] = score_of(graph, proposed)
        if score - current >= least_gain:
            state, current = proposed, score
            if score > highest:
                best, highest = state, score
    return best
