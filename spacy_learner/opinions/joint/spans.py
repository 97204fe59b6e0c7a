"""Single-span factors: every span of some sentences, and its own score as an expression and as a target."""

from collections.abc import Mapping

import numpy as np

from .. import LONGEST_SPAN
from .sentences import Sentences
from .tables import MIXER, Table, Templates

# A word scores for each class of span and each role that it may have there.
_FIRST, _LAST, _WITHIN, _ALONE, _HEAD = _ROLES = range(5)

WORD = Templates(
    """tag@0, word@0, tag@0 word@0, suffix@0, shape@0, shape@0 tag@0,
    class0@0, class1@0, class2@0, class3@0, class4@0, class0@0 tag@0, valence@0 tag@0, strength@0 tag@0,
    valence@0 strength@0,
    word@-1, word@+1, word@-2, word@+2, tag@-1, tag@+1, tag@-1 tag@0, tag@0 tag@+1, tag@-1 tag@0 tag@+1,
    tag@-2 tag@-1, tag@+1 tag@+2, word@-1 word@0, word@0 word@+1, word@-1 tag@0, tag@0 word@+1,
    class1@-1, class1@+1, class3@-1, class3@+1, valence@-1 tag@0, valence@+1 tag@0, strength@-1 tag@0,
    dep@0 tag@0, dep@0 word@0, dep@0 class1@0, dep@0 word@head, dep@0 class2@head, dep@0 dep@head tag@head,
    dep@0 valence@head strength@head, word@subject tag@0, class1@subject tag@0 dep@0,
    valence@modifier strength@modifier, class2@modifier, dep@0 strength@predicate, dep@0 class2@predicate""",
    bits=18,
    outputs=2 * len(_ROLES),
)
SPAN = Templates(
    """length, tags, words, tags tag@after, tag@before tags, tag@first tag@last length, tag@before tag@after,
    class0@first class0@last, word@first tag@last, tag@first word@last, roots dependents length,
    roots dependents dep@head tag@head, length dep@head, charged length, charged_sentence charged""",
    bits=18,
    outputs=2,
)


def _word_places(sentences: Sentences) -> dict[str, np.ndarray]:
    words, heads = sentences.words, sentences.heads[:-1]
    subjects = sentences.child("nsubj nsubjpass")
    return {f"{offset:+}": sentences.beside(words, offset) for offset in (-2, -1, 1, 2)} | {
        "0": words,
        "head": heads,
        "subject": np.where(subjects[:-1] >= 0, subjects[:-1], subjects[heads]),
        "modifier": sentences.child("amod")[:-1],
        "predicate": sentences.child("acomp attr advmod")[heads],
    }


def _sequences(column: np.ndarray, grid: np.ndarray) -> np.ndarray:
    """A key for the values from each word (second axis) over each length (first axis)."""
    return (column[grid] * np.cumprod(np.full((LONGEST_SPAN, 1), MIXER), axis=0)).cumsum(axis=0)


class Spans:
    """Ordered by start, then length."""

    def __init__(self, sentences: Sentences) -> None:
        self.sentences = sentences
        words, steps = sentences.words, np.arange(LONGEST_SPAN)[:, None]
        grid = sentences.beside(words, steps)
        self.start, step = np.nonzero(grid.T >= 0)
        self.end = self.start + step + 1
        self.first_at = np.searchsorted(self.start, words)
        # The head is the span's highest word; of equals, the last.
        highest = np.minimum.accumulate(sentences.depths[grid] * LONGEST_SPAN - steps, axis=0)
        self.head = self.start + -highest[step, self.start] % LONGEST_SPAN
        self.tags = _sequences(sentences["tag"], grid)[step, self.start]
        self.text = _sequences(sentences["word"], grid)[step, self.start]
        edges = self._inner_edges()[step, self.start]
        children = np.bincount(sentences.heads + 1, minlength=len(words) + 1)[1:]
        charged = sentences["strength"][:-1] > 3
        values = {
            "length": step,
            "tags": self.tags,
            "words": self.text,
            "first": self.start,
            "last": self.end - 1,
            "head": self.head,
            "before": sentences.beside(self.start, -1),
            "after": sentences.beside(self.start, step + 1),
            "roots": np.minimum(step + 1 - edges, 4),
            "dependents": np.minimum(sentences.total(children, self.start, self.end) - edges, 3),
            "charged": np.minimum(sentences.total(charged, self.start, self.end), 2),
            "charged_sentence": np.minimum(sentences.total(charged, sentences.first, sentences.end), 3)[self.start],
        }
        self.word_rows = WORD.rows(sentences, _word_places(sentences))
        self.span_rows = SPAN.rows(sentences, values)

    def _inner_edges(self) -> np.ndarray:
        """How many dependency edges lie inside the span of each length (first axis) from each word."""
        words, heads = self.sentences.words, self.sentences.heads[:-1]
        reach = np.where(heads >= 0, abs(heads - words), LONGEST_SPAN)
        near = reach < LONGEST_SPAN
        edges = np.zeros((LONGEST_SPAN, len(words)), dtype=np.int64)
        edges[reach[near], np.minimum(words, heads)[near]] = 1
        edges = edges.cumsum(axis=0)  # those that leave the first word
        for step in range(1, LONGEST_SPAN):
            edges[step, :-1] += edges[step - 1, 1:]
        return edges

    def numbers(self, start: np.ndarray, end: np.ndarray) -> np.ndarray:
        return self.first_at[start] + end - start - 1

    def scores(self, tables: Mapping[str, Table]) -> np.ndarray:
        """The log-odds of each span as an expression and as a target."""
        roles = tables["word"].scores(self.word_rows).reshape(-1, len(_ROLES), 2).transpose(1, 0, 2).copy()
        within = np.vstack([np.zeros(2), roles[_WITHIN].cumsum(axis=0, dtype=float)])
        scores = within.take(self.end, axis=0) - within.take(self.start, axis=0) + tables["span"].scores(self.span_rows)
        for role, words in ((_FIRST, self.start), (_LAST, self.end - 1), (_HEAD, self.head)):
            scores += roles[role].take(words, axis=0)
        scores[self.first_at] += roles[_ALONE]
        return scores

    def word_gradient(self, gradient: np.ndarray) -> np.ndarray:
        """Hand the gradient of `scores` down to the words."""
        size = len(self.first_at)
        roles = np.zeros((size, len(_ROLES), 2))
        for kind, of_spans in enumerate(gradient.T):
            for role, words in ((_FIRST, self.start), (_LAST, self.end - 1), (_HEAD, self.head)):
                roles[:, role, kind] = np.bincount(words, of_spans, size)
        roles[:, _WITHIN] = (roles[:, _FIRST] - roles[:, _LAST]).cumsum(axis=0) + roles[:, _LAST]
        roles[:, _ALONE] = gradient[self.first_at]
        return roles.reshape(size, -1)
