"""Parsed sentences as one table of numbers, a row for each word."""

import re
from collections.abc import Sequence
from functools import cache, lru_cache
from pathlib import Path
from zlib import crc32

import numpy as np
from spacy.attrs import DEP, HEAD, TAG
from spacy.strings import get_string_id
from spacy.tokens import Doc

from ..words import Words

WEIGHTS = Path(__file__).parents[1] / "weights"

_OF_CLASS = ("class0", "class1", "class2", "class3", "class4", "valence", "strength")
COLUMNS = {name: i for i, name in enumerate(("word", "suffix", "shape", "negates", *_OF_CLASS, "tag", "dep", "head"))}
NEUTRAL_VALENCE = 4
_UNLISTED = [0, 0, 0, 0, 0, NEUTRAL_VALENCE, 0]
_NEGATIONS = frozenset("not n't nt no never nothing without hardly barely cannot nor neither none less lack".split())
_DEEPEST = 30


@cache
def _word_classes() -> tuple[dict[str, int], np.ndarray]:
    """Stored models depend on this table: it must not change within a format version."""
    with np.load(WEIGHTS / "word_classes.npz") as table:
        words = table["words"].tobytes().decode().split("\n")
        return {word: row for row, word in enumerate(words)}, table["classes"] + 1


@lru_cache(maxsize=1 << 16)
def _lexical(form: str) -> bytes:
    word = form.lower()
    rows, classes = _word_classes()
    shape = re.sub(r"(.)\1+", r"\1", re.sub(r"\d", "0", re.sub("[A-Z]", "X", re.sub("[a-z]", "x", form))))
    spelling = [crc32(text.encode(errors="replace")) for text in (word, word[-3:], shape)]
    of_class = classes[rows[word]].tolist() if word in rows else _UNLISTED
    return np.array([*spelling, word in _NEGATIONS, *of_class], dtype=np.int64).tobytes()


def describe(doc: Doc, words: Words, dependencies: bool) -> list[np.ndarray]:
    """A table for each sentence; "head" is the distance to a word's head."""
    if not words.forms:
        return []
    lexical = np.frombuffer(b"".join(map(_lexical, words.forms)), dtype=np.int64).reshape(len(words.forms), -1)
    positions = np.array(words.positions)
    parse = doc.to_array([TAG, DEP, HEAD])[positions].view(np.int64)
    parse[:, 2] = np.searchsorted(positions, positions + parse[:, 2], side="right") - 1 - np.arange(len(positions))
    if not dependencies:
        parse[:, 1:] = 0
    table = np.hstack([lexical, parse])
    return [table[start:end] for start, end in words.sentences]


@cache
def _keys(labels: str) -> np.ndarray:
    return np.array([get_string_id(label) for label in labels.split()], dtype=np.uint64).view(np.int64)


class Sentences:
    """Several sentences end to end. Word -1 stands for "no such word", and has zeros in every column."""

    def __init__(self, tables: Sequence[np.ndarray]) -> None:
        lengths = np.array([len(table) for table in tables])
        self._columns = np.vstack([*tables, np.zeros(len(COLUMNS), dtype=np.int64)]).T.copy()
        self.bounds = np.concatenate([[0], lengths.cumsum()])
        self.words = np.arange(self.bounds[-1])
        self.sentence = np.repeat(np.arange(len(tables)), lengths)
        self.first, self.end = self.bounds[self.sentence], self.bounds[self.sentence + 1]
        offsets = self["head"][:-1]
        self.heads = np.append(np.where(offsets, self.beside(self.words, offsets), -1), -1)
        self.depths = np.zeros_like(self.heads)
        above = self.heads
        for _ in range(_DEEPEST):
            if not (present := above >= 0).any():
                break
            self.depths += present
            above = self.heads[above]

    def __len__(self) -> int:
        return len(self.bounds) - 1

    def __getitem__(self, column: str) -> np.ndarray:
        return self._columns[COLUMNS[column]]

    def beside(self, words: np.ndarray, offset: int | np.ndarray) -> np.ndarray:
        moved = words + offset
        return np.where((moved >= self.first[words]) & (moved < self.end[words]), moved, -1)

    def has(self, column: str, labels: str) -> np.ndarray:
        return (self[column][:-1] == _keys(labels)[:, None]).any(axis=0)

    def child(self, labels: str) -> np.ndarray:
        """Each word's last dependent with one of these labels."""
        children = np.flatnonzero(self.has("dep", labels))
        found = np.full(len(self.heads), -1)
        np.maximum.at(found, self.heads[children], children)
        found[-1] = -1
        return found

    def nearest(self, chosen: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The chosen word before each word of a sentence, and the one after it."""
        before = np.maximum.accumulate(np.append(-1, np.where(chosen, self.words, -1)))[:-1]
        after = np.minimum.accumulate(np.append(np.where(chosen, self.words, len(chosen)), len(chosen))[::-1])[-2::-1]
        return np.where(before >= self.first, before, -1), np.where(after < self.end, after, -1)

    def total(self, values: np.ndarray, start: np.ndarray, end: np.ndarray) -> np.ndarray:
        sums = np.append(0, values.cumsum())
        return sums[np.maximum(start, end)] - sums[start]
