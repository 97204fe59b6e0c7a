"""What is asked about the options of a gap for a whole sentence.

A sentence that belongs makes the start of the next one likely, and is itself likelier in the passage than alone.
"""

import re
from collections.abc import Sequence

import numpy as np
from wordfreq import zipf_frequency

from .passage import Passage
from .probes import Probe, hiding

LEFT, RIGHT = 32, 28
FADING_BEFORE, FADING_AFTER = 0.9, 0.8  # for each piece of distance from the gap
FUNCTION_WORD = 5.3  # on the Zipf scale
STEM_LETTERS = 5


def sentence_probes(passage: Passage, gap: int) -> list[list[Probe]]:
    """For each option three pairs: the context, the option in it, and the option alone, half masked at a time."""
    before, after = passage.around(gap, LEFT, RIGHT)
    probes = []
    for option in passage.options[gap]:
        pieces, start, end = before + option + after, len(before), len(before) + len(option)
        context = [(pieces, [*range(half, start, 2), *range(end + half, len(pieces), 2)]) for half in (0, 1)]
        within = [(pieces, [*range(start + half, end, 2)]) for half in (0, 1)]
        alone = [(option, [*range(half, len(option), 2)]) for half in (0, 1)]
        probes.append([hiding(text, places, passage.mask) for text, places in (*context, *within, *alone)])
    return probes


def sentence_features(passage: Passage, gap: int, answers: Sequence[Sequence[list[float]]]) -> dict[str, list[float]]:
    """`answers` are those to `sentence_probes`."""
    start = len(passage.around(gap, LEFT, RIGHT)[0])
    features: dict[str, list[float]] = {name: [] for name in ("before", "after", "own", "gain")}
    for option, (even, odd, *rest) in zip(passage.options[gap], answers, strict=True):
        before = interleaved(even[: (start + 1) // 2], odd[: start // 2])[::-1]
        after = interleaved(even[(start + 1) // 2 :], odd[start // 2 :])
        within, alone = sum(rest[0] + rest[1]), sum(rest[2] + rest[3])
        features["before"].append(float(before @ FADING_BEFORE ** np.arange(len(before))))
        features["after"].append(float(after @ FADING_AFTER ** np.arange(len(after))))
        features["own"].append(within / len(option))
        features["gain"].append((within - alone) / len(option) ** 0.5)
    gaps, text = passage.item.gaps, passage.item.text
    nearby = set(stems(text[max(0, gaps[gap].start - 400) : gaps[gap].end + 400]))
    # A model favours any sentence that repeats the passage's words, and so do those who write wrong options.
    features["echo"] = [
        sum(stem in nearby for stem in own) / max(1, len(own)) for own in map(stems, passage.item.options[gap])
    ]
    return features


def interleaved(even: list[float], odd: list[float]) -> np.ndarray:
    values = np.empty(len(even) + len(odd))
    values[::2], values[1::2] = even, odd
    return values


def stems(text: str) -> list[str]:
    words = re.findall(r"[a-z]+", text.lower())
    return [word[:STEM_LETTERS] for word in words if zipf_frequency(word, "en") < FUNCTION_WORD]
