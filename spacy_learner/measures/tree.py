"""A parse as plain lists, which rules read many times faster than Token objects."""

from collections.abc import Callable, Container, Iterable
from functools import cached_property, wraps
from itertools import pairwise
from typing import Any, TypeVar

import numpy as np
from spacy.attrs import DEP, HEAD, NORM, ORTH, SPACY, TAG
from spacy.tokens import Doc

from ..parsing import RUN_ON
from ..parsing.characters import is_punctuation
from ..parsing.writing import Writing, decode

Range = tuple[int, int]  # first token, and one past the last
T = TypeVar("T")


class Tree:
    """Indexed like its `Writing`. No arc leaves a written sentence, and a run-on sentence has several roots."""

    def __init__(self, doc: Doc) -> None:
        self.writing = writing = Writing(doc)
        self.word = writing.norms
        self.size = size = len(writing)
        self.sentences: list[Range] = list(pairwise([*writing.sentence_starts, size]))
        self.is_punct = list(map(is_punctuation, writing.forms))
        self.found: dict[Callable, Any] = {}

        positions = np.array(writing.positions, dtype=np.int64)
        columns = doc.to_array([TAG, DEP, HEAD]).reshape(-1, 3)[positions]
        own = np.arange(size)
        index_of = np.full(len(doc), -1)
        index_of[positions] = own
        heads = index_of[positions + columns[:, 2].astype(np.int64)]
        sentence = np.searchsorted(writing.sentence_starts, own, side="right") - 1
        is_root = (heads < 0) | (sentence[heads] != sentence) | (columns[:, 1] == doc.vocab.strings[RUN_ON])
        heads[is_root] = own[is_root]

        self.tag = decode(doc.vocab.strings, columns[:, 0])
        self.label = decode(doc.vocab.strings, columns[:, 1])  # as the parser gave it
        self.dep = self.label.copy()
        for i in np.flatnonzero(is_root).tolist():
            self.dep[i] = "ROOT"
        self.head: list[int] = heads.tolist()
        self.sentence_of: list[int] = sentence.tolist()
        self.children: list[list[int]] = [[] for _ in range(size)]
        roots: list[int] = []
        for i, head in enumerate(self.head):
            (roots if head == i else self.children[head]).append(i)
        self.top_down = roots
        for i in self.top_down:  # grows as it is read
            self.top_down += self.children[i]

    def labelled(self, labels: Iterable[str]) -> list[int]:
        wanted = frozenset(labels)
        return [i for i, label in enumerate(self.label) if label in wanted]

    def child(self, i: int, labels: Container[str]) -> int | None:
        """The first child that has one of these labels."""
        for child in self.children[i]:
            if self.dep[child] in labels:
                return child
        return None

    def end_marks(self, sentence: int) -> str:
        """Empty for a heading, or a sentence that just stops."""
        start, end = self.sentences[sentence]
        last = end - 1
        while last > start and (self.is_punct[last] or self.word[last - 1 : last + 2 : 2] == ["[", "]"]):
            last -= 1
        return "".join(word[-1] for word in self.word[last:end] if word[-1] in ".!?")

    @cached_property
    def edges(self) -> tuple[list[int], list[int]]:
        """The first and the last token under each token."""
        left, right = list(range(self.size)), list(range(self.size))
        heads = self.head
        for i in reversed(self.top_down):
            head = heads[i]
            if left[i] < left[head]:
                left[head] = left[i]
            if right[i] > right[head]:
                right[head] = right[i]
        return left, right

    def extent(self, i: int, without: Iterable[int] = ()) -> Range:
        """A token with all that hangs on it, less the given children and the marks and conjunctions at its ends."""
        left, right = self.edges
        start, end = left[i], right[i] + 1
        for child in without:
            if child > i:
                end = min(end, max(left[child], i + 1))
            else:
                start = max(start, min(right[child] + 1, i))
        while start < i and (self.is_punct[start] or self.dep[start] == "cc"):
            start += 1
        while end - 1 > i and (self.is_punct[end - 1] or self.dep[end - 1] == "cc"):
            end -= 1
        return start, end


# A span group dies with its Doc, so holding the Doc too lets `nlp(text).spans[name]` be read in one expression.
_latest: tuple[bytes, Tree, Doc] | None = None


def tree_of(doc: Doc) -> Tree:
    """Components get a Doc one after the other, so each can reuse the Tree of the one before if nothing changed."""
    global _latest
    key = doc.to_array([ORTH, NORM, SPACY, TAG, DEP, HEAD]).tobytes()
    latest = _latest
    if latest is None or latest[2] is not doc or latest[0] != key:
        _latest = latest = key, Tree(doc), doc
    return latest[1]


def once_per_tree(find: Callable[[Tree], T]) -> Callable[[Tree], T]:
    """Keep what a rule found, for the other measures and the scorer."""

    @wraps(find)
    def cached(tree: Tree) -> T:
        if find not in tree.found:
            tree.found[find] = find(tree)
        return tree.found[find]

    return cached
