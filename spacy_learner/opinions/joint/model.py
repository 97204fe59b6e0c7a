"""The joint model: its tables of weights, and how it finds spans and triplets."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from .. import EXPRESSION, TARGET
from ..words import Range, Triplet
from .graph import PARTNER, RELATION_SPAN, RELATION_WORD, Graphs, shortlist
from .pairs import Candidates
from .sentences import Sentences
from .spans import SPAN, WORD, Spans
from .tables import Table
from .triplets import LINK, POLARITY_SPAN, POLARITY_WORD, triplets_of

TEMPLATES = {
    "word": WORD,
    "span": SPAN,
    "relation_word": RELATION_WORD,
    "relation_span": RELATION_SPAN,
    "partner": PARTNER,
    "link": LINK,
    "polarity_word": POLARITY_WORD,
    "polarity_span": POLARITY_SPAN,
}
# F1 is highest when spans are reported at less than even odds.
EAGERNESS = 1.0
_BATCH_WORDS = 2_000

# For each sentence, spans with their class.
Labelling = Sequence[list[tuple[int, Range]]]


class Task(NamedTuple):
    """The classes that the sampler looks for, and those whose spans it is told. Only the experiments change them."""

    sought: tuple[int, ...] = (EXPRESSION, TARGET)
    given: tuple[int, ...] = ()


JOINT = Task()


def marked(spans: Spans, labelling: Labelling) -> np.ndarray:
    """Whether each span is listed in each class."""
    listed = [(number, kind, *span) for number, some in enumerate(labelling) for kind, span in some]
    sentence, kind, start, end = np.array(listed, dtype=int).reshape(-1, 4).T
    offsets = spans.sentences.bounds[sentence]
    marks = np.zeros((len(spans.start), 2), dtype=bool)
    marks[spans.numbers(start + offsets, end + offsets), kind] = True
    return marks


def in_batches(tables: Sequence[np.ndarray]) -> Iterator[slice]:
    start = words = 0
    for end, table in enumerate(tables, 1):
        words += len(table)
        if words >= _BATCH_WORDS or end == len(tables):
            yield slice(start, end)
            start, words = end, 0


@dataclass
class JointModel:
    tables: Mapping[str, Table]
    dependencies: bool
    parser: str | None = None  # the one that it was trained with
    task: Task = JOINT

    def graphs(self, spans: Spans, scores: np.ndarray, included: np.ndarray) -> Graphs:
        """Over the likely spans of the classes that are sought, and those in `included`."""
        likely = shortlist(spans, scores) & [kind in self.task.sought for kind in (EXPRESSION, TARGET)]
        return Graphs(Candidates(spans, likely | included), self.tables, self.dependencies)

    def find(self, tables: Sequence[np.ndarray], seed: int, given: Labelling = ()) -> tuple[Candidates, np.ndarray]:
        """The spans of the best state, and the log-odds of each on its own."""
        spans = Spans(Sentences(tables))
        scores, fixed = spans.scores(self.tables), marked(spans, given)
        graphs = self.graphs(spans, scores, fixed)
        places = graphs.candidates.number, graphs.candidates.kind
        found = np.zeros_like(fixed)
        found[places] = graphs.search(scores[places] + EAGERNESS, fixed[places], seed)
        best = Candidates(spans, found)
        return best, scores[best.number, best.kind]

    def spans(self, tables: Sequence[np.ndarray], seed: int, given: Labelling = ()) -> Labelling:
        labelling: list[list[tuple[int, Range]]] = [[] for _ in tables]
        for batch in in_batches(tables):
            found, _ = self.find(tables[batch], seed, given[batch])
            for number, kind, span in zip(found.sentence.tolist(), found.kind.tolist(), found.ranges(), strict=True):
                labelling[batch.start + number].append((kind, span))
        return labelling

    def triplets(self, tables: Sequence[np.ndarray], seed: int) -> Iterator[list[Triplet]]:
        for batch in in_batches(tables):
            yield from triplets_of(*self.find(tables[batch], seed), self.tables)
