"""All that a scoring method may know about one essay. It does not depend on any label."""

import re
from dataclasses import dataclass, field
from hashlib import blake2b

import numpy as np
from spacy.tokens import Doc

from ..measures.tree import Tree
from ..measures.words import find_words
from . import guards
from .features import Features

_NOTABLE_PADDING, _MOST_PADDING = 0.2, 0.7


@dataclass
class Description:
    words: int
    fingerprint: int  # equal for two copies of an essay, however they were typed
    refusal: str | None = None
    note: str | None = None
    features: Features = field(default_factory=dict)
    sequences: dict[str, tuple[np.ndarray, np.ndarray]] = field(default_factory=dict)  # distinct keys, and their uses
    evidence: dict[str, str] = field(default_factory=dict)  # by topic, a count that a teacher can check
    embedding: np.ndarray | None = None
    text: str | None = None  # in plain characters, for a method that reads it itself


def screen(doc: Doc, tree: Tree) -> tuple[Description, Tree]:
    """The start of a description, and the part of the text that is to be scored."""
    letters = re.sub(r"\W", "", "".join(tree.writing.forms)).lower()
    digest = blake2b(letters.encode(errors="replace"), digest_size=8).digest()
    description = Description(len(find_words(tree)), int.from_bytes(digest))
    if not description.words:
        description.refusal = "the text is empty" if not tree.size else "the text has no words"
        return description, tree
    copied, listed = guards.copied_tokens(tree), guards.listed_tokens(tree)
    padding = copied | listed
    if not guards.is_in_english(tree):
        description.refusal = "the text is not English"
    elif guards.is_mostly_repeated(tree, copied):
        description.refusal = "the text mostly repeats itself"
    elif padding.mean() > _MOST_PADDING:
        description.refusal = "the text is mostly a list of words"
    elif padding.any():
        if padding.mean() >= _NOTABLE_PADDING:
            kind = "repeats earlier passages" if copied.sum() >= listed.sum() else "is a list of words"
            description.note = f"{padding.mean():.0%} of the text {kind}, and was not scored."
        tree = guards.without_tokens(doc, tree, padding)
    return description, tree
