"""All that a scoring method may know about one essay. It does not depend on any label."""

from dataclasses import dataclass, field
from hashlib import blake2b

import numpy as np
from spacy.tokens import Doc

from ..measures.tree import Tree
from ..measures.words import find_vocabulary, find_words
from . import guards
from .features import Features

_NOTABLE_COPYING = 0.2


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
    digest = blake2b(" ".join(find_vocabulary(tree).texts).encode(errors="replace"), digest_size=8).digest()
    description = Description(len(find_words(tree)), int.from_bytes(digest))
    if not description.words:
        description.refusal = "the text is empty" if not tree.size else "the text has no words"
        return description, tree
    copied = guards.copied_tokens(tree)
    if not guards.is_in_english(tree):
        description.refusal = "the text is not English"
    elif guards.is_mostly_repeated(tree, copied):
        description.refusal = "the text mostly repeats itself"
    elif copied.any():
        if copied.mean() >= _NOTABLE_COPYING:
            description.note = f"{copied.mean():.0%} of the text is copied from earlier in it, and was scored once."
        tree = guards.without_tokens(doc, tree, copied)
    return description, tree
