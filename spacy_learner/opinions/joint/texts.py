"""Parsed texts as the joint model reads them, with or without labels."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np
from spacy.tokens import Doc

from ...errors import UserError
from ..records import Opinion
from ..words import Alignment, Range, Triplet, Words
from .graph import MOST_CANDIDATES
from .model import JointModel
from .sentences import describe


class Sentence(NamedTuple):
    table: np.ndarray
    triplets: list[Triplet]

    def spans(self, kinds: Iterable[int]) -> list[tuple[int, Range]]:
        return sorted({(kind, span) for kind in kinds for triplet in self.triplets if (span := triplet[:2][kind])})


class Text:
    def __init__(self, doc: Doc, dependencies: bool) -> None:
        self.words = Words(doc)
        self.tables = describe(doc, self.words, dependencies)

    def labelled(self, opinions: Iterable[Opinion], tally: Alignment) -> list[Sentence]:
        # Labelled spans share a state with the shortlist, which takes up to half of it.
        triplets = self.words.align(opinions, self.words.sentences, tally, most_spans=MOST_CANDIDATES // 2)
        return list(map(Sentence, self.tables, triplets))


def training_sentences(texts: Iterable[tuple[Text, list[Opinion]]]) -> tuple[list[Sentence], Alignment]:
    tally = Alignment()
    sentences = [sentence for text, opinions in texts for sentence in text.labelled(opinions, tally)]
    if not tally.usable:
        raise UserError(f"There is no opinion to learn from. {tally if tally else 'Label some of the texts.'}")
    return sentences, tally


def by_text(texts: Sequence[Text], by_sentence: Iterable[list]) -> Iterator[list[tuple[int, list]]]:
    """Hand out what was found in all sentences: for each text, where each sentence starts and its findings."""
    remaining = iter(by_sentence)
    for text in texts:
        found = islice(remaining, len(text.tables))
        yield [(start, some) for (start, _), some in zip(text.words.sentences, found, strict=True)]


def opinions_in(texts: Sequence[Text], model: JointModel, seed: int) -> list[list[Opinion]]:
    found = by_text(texts, model.triplets([table for text in texts for table in text.tables], seed))
    return [
        text.words.opinions(triplet.shifted(start) for start, triplets in sentences for triplet in triplets)
        for text, sentences in zip(texts, found, strict=True)
    ]
