"""Candidate spans, and what holds between each expression and each target of a sentence."""

import numpy as np

from .. import EXPRESSION, LONGEST_SPAN, TARGET
from ..words import Range
from .sentences import Sentences
from .spans import Spans
from .tables import MIXER

NOUNS = "NN NNS NNP NNPS"
# The inter-span templates.
CLOSEST_NOUN, SAME_SENTENCE, ONE_EDGE = RELATIONS = range(3)

_LONGEST_PATH = 6
_GAPS = np.array([0, 1, 2, 3, 4, 6, 9, 14, 22])


def ranges(starts: np.ndarray, lengths: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Several ranges end to end: the number of the range that each value belongs to, and the values."""
    owners = np.repeat(np.arange(len(starts)), lengths)
    return owners, np.arange(len(owners)) + (starts - lengths.cumsum() + lengths)[owners]


class Candidates:
    """Spans with a class, ordered by sentence, class and position, and all their expression-target pairs."""

    def __init__(self, spans: Spans, chosen: np.ndarray) -> None:
        """`chosen` says for each span and class whether it is a candidate."""
        self.spans, self.sentences = spans, spans.sentences
        number, kind = np.nonzero(chosen)
        group = 2 * self.sentences.sentence[spans.start[number]] + kind
        order = np.argsort(group, kind="stable")
        self.number, self.kind, self.sentence = number[order], kind[order], group[order] // 2
        self.start, self.end, self.head = spans.start[self.number], spans.end[self.number], spans.head[self.number]
        groups = np.searchsorted(group[order], np.arange(2 * len(self.sentences) + 1))
        self.bounds = groups[::2]
        expressions = np.flatnonzero(self.kind == EXPRESSION)
        of_targets = 2 * self.sentence[expressions] + TARGET
        owners, targets = ranges(groups[of_targets], np.diff(groups)[of_targets])
        expressions = expressions[owners]
        apart = (self.end[expressions] <= self.start[targets]) | (self.end[targets] <= self.start[expressions])
        self.expressions, self.targets = expressions[apart], targets[apart]

    def __len__(self) -> int:
        return len(self.number)

    def ranges(self) -> list[Range]:
        """In words from the start of each one's sentence."""
        offsets = self.sentences.bounds[self.sentence]
        return list(zip((self.start - offsets).tolist(), (self.end - offsets).tolist(), strict=True))

    def between(self) -> tuple[np.ndarray, np.ndarray]:
        """Where the words between the two spans of each pair start and end."""
        e, t = self.expressions, self.targets
        return np.minimum(self.end[e], self.end[t]), np.maximum(self.start[e], self.start[t])

    def relations(self) -> np.ndarray:
        """Whether each inter-span template (first axis) holds for each pair."""
        e, t = self.expressions, self.targets
        before, after = self.sentences.nearest(self.sentences.has("tag", NOUNS))
        before, after = before[self.start], after[self.end - 1]
        noun = np.where((before < 0) | ((after >= 0) & (after - self.end < self.start - before)), after, before)
        words = self.start + np.arange(LONGEST_SPAN)[:, None]
        heads = self.sentences.heads[np.where(words < self.end, words, -1)]

        def inside(words: np.ndarray, spans: np.ndarray) -> np.ndarray:
            return (self.start[spans] <= words) & (words < self.end[spans])

        joined = (inside(heads[:, e], t) | inside(heads[:, t], e)).any(axis=0)
        return np.array([inside(noun[e], t), np.ones_like(joined), joined])

    def pair_values(self, relations: np.ndarray) -> dict[str, np.ndarray]:
        """What templates may say of a pair; "e" and "t" are the heads of its two spans."""
        sentences, e, t = self.sentences, self.expressions, self.targets
        since, until = self.between()
        side = np.where(self.start[t] > self.start[e], 1, -1)
        inner = since + np.arange(4)[:, None]
        inner = np.where(inner < until, inner, -1)
        factors = np.cumprod(np.full((4, 1), MIXER), axis=0)

        def count(tags: str) -> np.ndarray:
            return np.minimum(sentences.total(sentences.has("tag", tags), since, until), 2)

        return _path(sentences, self.head[e], self.head[t]) | {
            "e": self.head[e],
            "t": self.head[t],
            "side": side,
            "gap": side * (1 + np.searchsorted(_GAPS, until - since)),
            "tags_between": (sentences["tag"][inner] * factors).sum(axis=0) + side * (1 + (until - since > 4)),
            "words_between": (sentences["word"][inner] * factors).sum(axis=0) + side * (1 + (until - since > 4)),
            "gap_first": inner[0],
            "gap_last": np.where(until > since, until - 1, -1),
            "breaks": count(", : -LRB- -RRB-") + 3 * count("CC"),
            "verbs": count("VBZ VBP VBD MD"),
            "nouns": count(NOUNS),
            "pronouns": count("PRP"),
            "closest": relations[CLOSEST_NOUN],
            "edge": relations[ONE_EDGE],
        }


def _path(sentences: Sentences, one: np.ndarray, other: np.ndarray) -> dict[str, np.ndarray]:
    """Climb from two words to where they meet. "short_path" leaves out the steps from conjunct to conjunct."""
    ends = np.array([one, other])
    paths, short_paths, steps = np.zeros_like(ends), np.zeros_like(ends), np.zeros_like(ends)
    is_conjunct = np.append(sentences.has("dep", "conj compound appos"), False)
    for _ in range(_LONGEST_PATH):
        depths = sentences.depths[ends]
        climbs = (ends[0] != ends[1]) & (depths >= depths[::-1]) & (ends >= 0)
        labels = sentences["dep"][ends]
        paths = np.where(climbs, (paths + labels) * MIXER, paths)
        short_paths = np.where(climbs & ~is_conjunct[ends], (short_paths + labels) * MIXER, short_paths)
        steps += climbs
        ends = np.where(climbs, sentences.heads[ends], ends)
    return {
        "path": paths[0] * 3 + paths[1],
        "short_path": short_paths[0] * 3 + short_paths[1],
        "path_from_e": paths[0],
        "path_from_t": paths[1],
        "path_shape": steps[0] * 8 + steps[1],
        "path_length": steps.sum(axis=0),
        "top": np.where(ends[0] == ends[1], ends[0], -1),
    }
