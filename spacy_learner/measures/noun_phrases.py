"""The `np_length` component: how many noun phrases, and how long."""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import accumulate

from spacy.tokens import Doc, Span

from ..errors import UserError
from .component import ParseReader, checked_labels, ratio, span_of
from .tree import Tree


class NounPhraseLength(ParseReader):
    """Counts subjects and objects, and measures noun phrases with and without what follows the head."""

    extensions = ("np_count", "np_lengths", "mean_np_length", "full_np_lengths", "mean_full_np_length")

    def __init__(self, name: str, labels: Sequence[str], respace: bool) -> None:
        super().__init__(name)
        self.labels = checked_labels(name, labels)
        self.respace = respace

    def __call__(self, doc: Doc) -> Doc:
        tree = self.tree(doc)
        doc.spans["noun_chunks"] = chunks = noun_chunks(doc)
        phrases = [span_of(doc, tree, tree.extent(i), tree.label[i]) for i in tree.labelled(self.labels)]
        doc.spans["noun_phrases"] = phrases
        lengths = lengths_in_words(tree, chunks, self.respace)
        full_lengths = lengths_in_words(tree, phrases, self.respace)
        doc._.np_count = len(phrases)
        doc._.np_lengths = lengths
        doc._.mean_np_length = ratio(sum(lengths), len(lengths))
        doc._.full_np_lengths = full_lengths
        doc._.mean_full_np_length = ratio(sum(full_lengths), len(full_lengths))
        return doc


def noun_chunks(doc: Doc) -> list[Span]:
    if len(doc) and not doc.has_annotation("POS"):
        raise UserError('Noun chunks need parts of speech. Keep the "attribute_ruler" in the pipeline.')
    return list(doc.noun_chunks)


def lengths_in_words(tree: Tree, spans: list[Span], respace: bool) -> list[int]:
    """Words between whitespace: as typed or, with `respace`, as they would be in well-typed text."""
    positions = tree.writing.positions
    spaces = tree.writing.spaces if respace else (not joined for joined in tree.writing.joined)
    word_of = [0, *accumulate(spaces)]
    bounds = ((bisect_left(positions, span.start), bisect_left(positions, span.end)) for span in spans)
    return [word_of[end - 1] - word_of[start] + 1 if end > start else 0 for start, end in bounds]
