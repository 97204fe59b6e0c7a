"""The `clause_counter` component: clauses by dependency label."""

from collections import Counter
from collections.abc import Sequence
from functools import cache
from itertools import pairwise
from typing import Any

import numpy as np
from spacy.attrs import SENT_START
from spacy.tokens import Doc

from ..errors import UserError
from .component import ParseReader, checked_labels, ratio, span_of
from .tree import Tree

DEFAULT_LABELS = ("advcl", "relcl", "ccomp", "xcomp", "acl", "csubj")
# Punkt learns these from a corpus; giving them spares users a download.
_ABBREVIATIONS = "mr mrs ms dr prof st mt jr sr vs etc e.g i.e a.m p.m u.s u.k u.s.a inc ltd co fig cf al ph.d"


class ClauseCounter(ParseReader):
    """Counts the tokens that head a clause of one of the given kinds."""

    extensions = ("clause_count", "clause_counts", "clauses_per_sentence")

    def __init__(self, name: str, labels: Sequence[str], sentences: str) -> None:
        super().__init__(name)
        if sentences not in ("parser", "punkt"):
            raise UserError(f'The "sentences" of "{name}" must be "parser" or "punkt", not {sentences!r}.')
        self.labels = checked_labels(name, labels)
        self.sentences = sentences

    def __call__(self, doc: Doc) -> Doc:
        tree = self.tree(doc)
        heads = tree.labelled(self.labels)
        doc.spans["clauses"] = spans = [span_of(doc, tree, tree.extent(i), tree.label[i]) for i in heads]
        counts = Counter(tree.label[i] for i in heads)
        sentences = punkt_sentence_count(tree) if self.sentences == "punkt" else _parser_sentence_count(doc, tree)
        doc._.clause_count = len(spans)
        doc._.clause_counts = {label: counts[label] for label in self.labels}
        doc._.clauses_per_sentence = ratio(len(spans), sentences)
        return doc


def _parser_sentence_count(doc: Doc, tree: Tree) -> int:
    """As `doc.sents`, less those that are only whitespace."""
    sentence_of = np.cumsum(doc.to_array(SENT_START) == 1)
    return len(set(sentence_of[tree.writing.positions].tolist()))


def punkt_sentence_count(tree: Tree) -> int:
    paragraphs = pairwise([*tree.writing.paragraph_starts, tree.size])
    return sum(len(_punkt().tokenize(tree.writing.plain_text(*paragraph))) for paragraph in paragraphs)


@cache
def _punkt() -> Any:
    from nltk.tokenize.punkt import PunktParameters, PunktSentenceTokenizer

    parameters = PunktParameters()
    parameters.abbrev_types = set(_ABBREVIATIONS.split())
    return PunktSentenceTokenizer(parameters)
