"""Which texts get no score, and which part of a text counts."""

import numpy as np
from spacy.attrs import NORM
from spacy.tokens import Doc

from ..measures.dictionary import frequency, is_english
from ..measures.tree import Range, Tree
from ..measures.words import find_vocabulary
from .sequences import keys_of, runs

_COPIED_RUN = 15  # tokens; a writer does not repeat so many by chance
_LEAST_FRESH_SHARE = 0.4  # an essay pasted twice is still scored, once
_LISTED_ZIPF, _SHORTEST_LIST = 4.3, 7
_LIST_JOINTS = frozenset({",", ".", ";", "and", "or"})
_LEAST_ENGLISH_SHARE = 0.6
_ENGLISH_GLUE = frozenset(
    "the of and to is are was were that it for you with have has this they not be but my we he she at from i".split()
)


def is_in_english(tree: Tree) -> bool:
    """By letters, since some scripts have no spaces. French passes a spelling test, so grammar words count too."""
    words = find_vocabulary(tree).texts
    english = [word for word in words if is_english(word)]
    foreign_script = sum(len(form) for form in tree.writing.forms if not form.isascii())
    if not words or 2 * foreign_script > sum(map(len, tree.writing.forms)):
        return False
    share = len(english) / len(words)
    has_glue = sum(word in _ENGLISH_GLUE for word in english) >= 0.08 * len(words)
    return share >= (_LEAST_ENGLISH_SHARE if has_glue else 0.85)


def copied_tokens(tree: Tree) -> np.ndarray:
    """For each token: is it in a long run that stands earlier in the text too?"""
    keys = runs(keys_of(tree.word).astype(np.uint64), _COPIED_RUN)
    is_repeat = np.ones(len(keys), dtype=int)
    is_repeat[np.unique(keys, return_index=True)[1]] = 0
    if not is_repeat.any():
        return np.zeros(tree.size, dtype=bool)
    return np.convolve(is_repeat, np.ones(_COPIED_RUN, dtype=int)) > 0


def listed_tokens(tree: Tree) -> np.ndarray:
    """For each token: is it in a long row of uncommon words, which is padding and not writing?"""
    vocabulary = find_vocabulary(tree)
    rows: list[list[Range]] = []
    for word, text in zip(vocabulary.ranges, vocabulary.texts, strict=True):
        if frequency(text)[0] < _LISTED_ZIPF:
            if not rows or not _LIST_JOINTS.issuperset(tree.word[rows[-1][-1][1] : word[0]]):
                rows.append([])
            rows[-1].append(word)
    listed = np.zeros(tree.size, dtype=bool)
    for row in rows:
        if len(row) >= _SHORTEST_LIST:
            listed[row[0][0] : row[-1][1]] = True
    return listed


def is_mostly_repeated(tree: Tree, copied: np.ndarray) -> bool:
    """Whole passages copied, or a few words over and over."""
    fresh_triples = len(np.unique(runs(keys_of(tree.word), 3))) / max(tree.size - 2, 1)
    return 1 - copied.mean() < _LEAST_FRESH_SHARE or (tree.size > _COPIED_RUN and fresh_triples < 0.25)


def without_tokens(doc: Doc, tree: Tree, dropped: np.ndarray) -> Tree:
    """The tree of the text that is left, with the parse that it had."""
    kept = np.flatnonzero(~dropped)
    paragraphs = np.searchsorted(tree.writing.paragraph_starts, kept, side="right")
    tokens = np.insert(kept, np.flatnonzero(np.diff(paragraphs)) + 1, -1).tolist()  # -1: a paragraph break
    place = {i: n for n, i in enumerate(tokens)}
    heads = [place.get(tree.head[i], n) if i >= 0 else n - 1 for n, i in enumerate(tokens)]
    rest = Doc(
        doc.vocab,
        words=[tree.writing.forms[i] if i >= 0 else "\n\n" for i in tokens],
        spaces=[i >= 0 and (tree.writing.spaces[i] or i + 1 not in place) for i in tokens],
        tags=[tree.tag[i] for i in tokens],
        deps=[tree.dep[i] if tree.head[i] in place else "ROOT" for i in tokens],
        heads=heads,
    )
    norms = [doc.vocab.strings.add(tree.word[i] if i >= 0 else "\n\n") for i in tokens]
    return Tree(rest.from_array([NORM], np.array(norms, dtype=np.uint64)))  # type: ignore[arg-type]
