"""An essay's sequences of words, tags and letters, as numbers: a stored model holds no text."""

from functools import lru_cache
from zlib import crc32

import numpy as np

from ..measures.tree import Tree
from .features import showy_words

_MIXER = np.uint32(0x9E3779B1)
_OPEN_CLASS_TAGS = frozenset("NN NNS NNP NNPS JJ JJR JJS VB VBD VBG VBN VBP VBZ CD RB".split())
_SHORT_LIST = frozenset("be am is are was were been being have has had do does did not very".split())
_LONGEST_WORD = 20

SEQUENCE_TOPICS = {
    "words": "word_choice",
    "letters": "word_choice",
    "word_pairs": "phrasing",
    "tag_triples": "grammar_patterns",
    "frame_triples": "grammar_patterns",
    "arcs": "grammar_patterns",
}


@lru_cache(maxsize=1 << 15)
def _key(text: str) -> int:
    return crc32(text.encode(errors="replace"))


@lru_cache(maxsize=1 << 15)
def _letter_keys(word: str) -> bytes:
    marked = f"<{word[:_LONGEST_WORD]}>".encode(errors="replace")
    keys = [crc32(marked[i : i + n]) for n in (3, 4) for i in range(len(marked) - n + 1)]
    return np.array(keys, dtype=np.uint32).tobytes()


def keys_of(texts: list[str]) -> np.ndarray:
    return np.array(list(map(_key, texts)), dtype=np.uint32)


def _joined(first: np.ndarray, *others: np.ndarray) -> np.ndarray:
    for other in others:
        first = ((first ^ (first >> np.uint32(15))) * _MIXER) + other
    return first


def runs(keys: np.ndarray, n: int) -> np.ndarray:
    return _joined(*(keys[i : max(len(keys) - n + 1, 0) + i] for i in range(n)))


def find_sequences(tree: Tree) -> dict[str, np.ndarray]:
    """By kind, one key for each occurrence."""
    words, tags, deps, heads = keys_of(tree.word), keys_of(tree.tag), keys_of(tree.dep), np.array(tree.head)
    is_open = [
        tag in _OPEN_CLASS_TAGS and word not in _SHORT_LIST for word, tag in zip(tree.word, tree.tag, strict=True)
    ]
    frames = np.where(is_open, tags, words)  # "he VBP to the NN"
    showy = showy_words(tree)
    forms = [form for form in tree.writing.forms if form.lower() not in showy]
    return {
        "words": keys_of(forms),
        "word_pairs": runs(words, 2),
        "letters": np.frombuffer(b"".join(map(_letter_keys, set(forms))), dtype=np.uint32),
        "tag_triples": runs(tags, 3),
        "frame_triples": runs(frames, 3),
        "arcs": _joined(frames, deps, frames[heads]),
    }
