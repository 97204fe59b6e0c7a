"""Lexical diversity: how seldom a text repeats its words."""

from collections import Counter
from collections.abc import Iterable, Sequence
from math import prod

import numpy as np

MTLD_THRESHOLD = 0.72
MATTR_WINDOW = 50
HDD_SAMPLE = 42


def mtld(words: Sequence[str]) -> float | None:
    """McCarthy and Jarvis (2010): the mean length of a run before its type-token ratio falls to 0.72, both ways."""
    forward, backward = _factors(words), _factors(reversed(words))
    return (len(words) / forward + len(words) / backward) / 2 if forward and backward else None


def _factors(words: Iterable[str]) -> float:
    factors, tokens = 0, 0
    types: set[str] = set()
    for word in words:
        types.add(word)
        tokens += 1
        if len(types) / tokens <= MTLD_THRESHOLD:
            factors, tokens, types = factors + 1, 0, set()
    return factors + ((1 - len(types) / tokens) / (1 - MTLD_THRESHOLD) if tokens else 0)


def mattr(words: Sequence[str]) -> float | None:
    """Covington and McFall (2010): the mean type-token ratio of every window of 50 words."""
    windows = len(words) - MATTR_WINDOW + 1
    if windows < 1:
        return None
    last_seen: dict[str, int] = {}
    previous = []
    for i, word in enumerate(words):
        previous.append(last_seen.get(word, -1))
        last_seen[word] = i
    # A word adds a type to the windows that hold it and start after its previous use.
    places = np.arange(len(words))
    first = np.maximum(np.array(previous) + 1, places - MATTR_WINDOW + 1)
    last = np.minimum(places, windows - 1)
    return int(np.maximum(last - first + 1, 0).sum()) / (windows * MATTR_WINDOW)


def hdd(words: Sequence[str]) -> float | None:
    """McCarthy and Jarvis (2007): the expected type-token ratio of 42 words drawn without replacement."""
    total = len(words)
    if total < HDD_SAMPLE:
        return None
    types_by_uses = Counter(Counter(words).values())
    expected_types = sum(
        types * (1 - prod((total - HDD_SAMPLE - k) / (total - k) for k in range(min(uses, total - HDD_SAMPLE + 1))))
        for uses, types in sorted(types_by_uses.items())
    )
    return expected_types / HDD_SAMPLE
