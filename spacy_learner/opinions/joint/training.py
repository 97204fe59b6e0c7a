"""Trains the joint model: a structured perceptron with a margin, with averaged AdaGrad steps."""

from collections.abc import Callable, Iterable, Sequence

import numpy as np
from scipy.sparse import csc_array
from scipy.special import expit, softmax

from .. import EXPRESSION, TARGET
from .model import JOINT, TEMPLATES, JointModel, Task, marked
from .pairs import Candidates
from .sentences import Sentences
from .spans import Spans
from .tables import WEIGHT_STEP, Table
from .texts import Sentence
from .triplets import PolarityFeatures, link_rows

_EPOCHS = 8
_BATCH_SENTENCES = 24
_RATES = dict.fromkeys(TEMPLATES, 0.08) | dict.fromkeys(("relation_word", "relation_span"), 0.04)
_DAMPING = 1.0
_MARGIN = 2.5
_WORD_DROPOUT = 0.2  # hides a word's spelling, so that its classes and context are learnt too
_FEATURE_DROPOUT = 0.3
_LEAST_GRADIENT = 0.003
_INHERITED = 0.5  # of the weights that training builds on: other labels follow other conventions


class Learner(Table):
    """A table that is being trained. Features drop out at random, so that none is relied on alone."""

    def __init__(self, shape: tuple[int, int], rate: float, random: np.random.Generator) -> None:
        super().__init__(np.zeros(shape, dtype=np.float32))
        self._rate, self._random = rate, random
        self._squares = np.full(shape, _DAMPING, dtype=np.float32)
        self._lateness = np.zeros(shape, dtype=np.float32)  # each change, times the step at which it came
        self._steps = 0

    def scores(self, rows: np.ndarray) -> np.ndarray:
        """Points the features that drop out at row 0, in place, so that `learn` passes them over too."""
        rows *= self._random.integers(256, size=rows.shape, dtype=np.uint8) >= 256 * _FEATURE_DROPOUT
        return super().scores(rows) / (1 - _FEATURE_DROPOUT)

    def learn(self, rows: np.ndarray, gradient: np.ndarray) -> None:
        self._steps += 1
        items = np.flatnonzero(abs(gradient) @ np.ones(gradient.shape[1]) > _LEAST_GRADIENT)
        touched, places = np.unique(rows[:, items].T.ravel(), return_inverse=True)
        ends = np.arange(len(items) + 1) * len(rows)
        features = csc_array((np.ones(len(places), dtype=np.float32), places, ends), (len(touched), len(items)))
        summed = features @ gradient[items].astype(np.float32)
        summed[touched == 0] = 0
        squares = self._squares[touched] = self._squares.take(touched, axis=0) + summed**2
        change = self._rate * summed / np.sqrt(squares)
        self.weights[touched] = self.weights.take(touched, axis=0) - change
        self._lateness[touched] = self._lateness.take(touched, axis=0) - self._steps * change

    def averaged(self) -> Table:
        mean = self.weights - self._lateness / (self._steps + 1)
        return Table(np.round(mean / WEIGHT_STEP) * np.float32(WEIGHT_STEP))


class Trainer:
    def __init__(self, dependencies: bool, task: Task, seed: int, base: JointModel | None) -> None:
        self.seed, self.random = seed, np.random.default_rng(seed)
        self.tables = {name: Learner(of.shape, _RATES[name], self.random) for name, of in TEMPLATES.items()}
        if base:
            for name, table in self.tables.items():
                table.weights[1:] = _INHERITED * base.tables[name].weights[1:]
        self.model = JointModel(self.tables, dependencies, task=task)

    def step(self, batch: Sequence[Sentence]) -> None:
        sentences = Sentences([sentence.table for sentence in batch])
        sentences["word"][self.random.random(len(sentences["word"])) < _WORD_DROPOUT] = 0
        spans, task = Spans(sentences), self.model.task
        gold = marked(spans, [sentence.spans(task.sought + task.given) for sentence in batch])
        self._learn_spans(spans, gold)
        if task == JOINT:
            self._learn_triplets(Candidates(spans, gold), batch)

    def _learn_spans(self, spans: Spans, gold: np.ndarray) -> None:
        is_sought = np.isin([EXPRESSION, TARGET], self.model.task.sought)
        scores = spans.scores(self.tables)
        graphs = self.model.graphs(spans, scores, gold)
        places = graphs.candidates.number, graphs.candidates.kind
        right = gold[places]
        # The labels must win by a margin, so the search is drawn towards mistakes.
        handicapped = scores[places] + np.where(right, -_MARGIN, _MARGIN)
        found = graphs.search(handicapped, (gold & ~is_sought)[places], self.seed)
        relations, partners = (ours - due for ours, due in zip(graphs.counts(found), graphs.counts(right), strict=True))
        self.tables["relation_span"].learn(graphs.span_rows, relations)
        self.tables["relation_word"].learn(graphs.word_rows, relations[graphs.owners])
        self.tables["partner"].learn(graphs.pair_rows, partners)
        # Beside the perceptron's step, a logistic loss keeps each span's own score a log-odds, for the shortlist.
        gradient = (expit(scores) - gold) * is_sought
        gradient[places] += (found.astype(float) - right) / 2
        self.tables["span"].learn(spans.span_rows, gradient)
        self.tables["word"].learn(spans.word_rows, spans.word_gradient(gradient))

    def _learn_triplets(self, gold: Candidates, batch: Sequence[Sentence]) -> None:
        spans = list(zip(gold.start.tolist(), gold.end.tolist(), strict=True))
        offsets = gold.sentences.bounds.tolist()
        triplets = [
            t.shifted(offset) for sentence, offset in zip(batch, offsets, strict=False) for t in sentence.triplets
        ]
        links = {triplet[:2] for triplet in triplets}
        linked = [(spans[e], spans[t]) in links for e, t in zip(gold.expressions, gold.targets, strict=True)]
        rows = link_rows(gold)
        self.tables["link"].learn(rows, expit(self.tables["link"].scores(rows)) - np.array(linked)[:, None])

        features = PolarityFeatures(gold)
        polarities = {triplet.expression: triplet.polarity for triplet in triplets}
        gradient = softmax(features.scores(self.tables), axis=1)
        gradient[np.arange(len(spans)), [polarities.get(span, 0) for span in spans]] -= 1
        gradient[gold.kind == TARGET] = 0
        self.tables["polarity_span"].learn(features.span_rows, gradient)
        self.tables["polarity_word"].learn(features.word_rows, gradient[features.owners])


def train(
    sentences: Sequence[Sentence],
    dependencies: bool,
    seed: int,
    task: Task = JOINT,
    base: JointModel | None = None,
    progress: Callable[[range], Iterable[int]] = iter,
) -> JointModel:
    trainer = Trainer(dependencies, task, seed, base)
    for _ in progress(range(_EPOCHS)):
        order = trainer.random.permutation(len(sentences))
        for start in range(0, len(order), _BATCH_SENTENCES):
            trainer.step([sentences[i] for i in order[start : start + _BATCH_SENTENCES]])
    return JointModel({name: table.averaged() for name, table in trainer.tables.items()}, dependencies, task=task)
