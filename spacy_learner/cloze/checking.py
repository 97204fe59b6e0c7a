"""Gaps that a test writer should look at again."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from .solver import Solution

DOUBTFUL_KEY = 0.2  # of its rival's probability
BOTH_FIT = 0.4


class Finding(NamedTuple):
    gap: int
    problem: Literal["key", "two_fit"]
    options: tuple[int, int]  # the key (or the likeliest option) and its rival


def findings(solution: Solution) -> Iterator[Finding]:
    item = solution.item
    for gap, (options, key, chances) in enumerate(zip(item.options, item.keys, solution.probabilities, strict=True)):
        ranked = sorted(range(len(options)), key=lambda index: -chances[index])
        first = ranked[0] if key is None else key
        rival = next(index for index in ranked if index != first)
        twin = next((index for index in ranked if index != first and options[index] == options[first]), None)
        if twin is not None:
            yield Finding(gap, "two_fit", (first, twin))
        elif chances[first] < DOUBTFUL_KEY * chances[rival]:
            yield Finding(gap, "key", (first, rival))
        elif min(chances[first], chances[rival]) >= BOTH_FIT:
            yield Finding(gap, "two_fit", (first, rival))
