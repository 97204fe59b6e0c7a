"""`opinion_extractor` with a transformer and a span-pair head."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import accumulate, pairwise, product
from pathlib import Path
from typing import Any

import numpy as np
import srsly
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import minibatch
from spacy.vocab import Vocab
from thinc.api import Model, Optimizer, set_dropout_rate

from ...errors import UserError
from .. import EXPRESSION, LONGEST_SPAN, POLARITIES, TARGET
from ..component import OpinionExtractor, with_labels
from ..records import Opinion
from ..storage import check_version
from ..words import LONGEST_SENTENCE, Alignment, Range, Triplet, Words

FORMAT_VERSION = 1
NO_SPAN, NO_PAIR = 2, len(POLARITIES)
NO_TARGET = (-1, 0)

_PASSAGES_AT_ONCE = 16
_LONGEST_WORD = 24  # an address or a row of dashes must not push words out of the encoder's window
_LEAST_PROBABILITY = 0.02
_HEAD_RATE = 20.0  # the new layers learn this much faster than the pretrained ones


def passages_of(words: Words) -> list[Range]:
    """Runs of whole sentences, which the encoder reads in one go."""
    passages: list[Range] = []
    for start, end in words.sentences:
        if passages and end - passages[-1][0] <= LONGEST_SENTENCE:
            start = passages.pop()[0]
        passages.append((start, end))
    return passages


class SpanPairExtractor(OpinionExtractor):
    def __init__(self, vocab: Vocab, model: Model, name: str, threshold: float) -> None:
        if not isinstance(model, Model) or not model.has_ref("pairs"):
            raise UserError(f'The "model" of "{name}" must be null, or built by "spacy_learner.SpanPairs.v1".')
        if not isinstance(threshold, float) or not 0 < threshold < 1:
            raise UserError(f'The "threshold" of "{name}" must lie between 0 and 1, not {threshold!r}.')
        super().__init__(vocab, model, name, format_version=FORMAT_VERSION)
        self.threshold = threshold

    def __reduce__(self) -> tuple:
        return type(self), (self.vocab, self.model, self.name, self.threshold)

    def _passage(self, forms: list[str]) -> Doc:
        """Evenly spaced, so that tokenized and plain text look alike to the encoder."""
        return Doc(self.vocab, [form[:_LONGEST_WORD] for form in forms], [True] * (len(forms) - 1) + [False])

    def predict(self, docs: Iterable[Doc]) -> list[list[Opinion]]:
        texts = list(map(Words, docs))
        found: list[list[Triplet]] = [[] for _ in texts]
        places = [(i, start, end) for i, words in enumerate(texts) for start, end in passages_of(words)]
        for batch in minibatch(sorted(places, key=lambda place: place[2] - place[1]), _PASSAGES_AT_ONCE):
            passages = [self._passage(texts[i].forms[start:end]) for i, start, end in batch]
            for (i, start, _), triplets in zip(batch, self._extract(passages), strict=True):
                found[i] += [triplet.shifted(start) for triplet in triplets]
        return [words.opinions(triplets) for words, triplets in zip(texts, found, strict=True)]

    def _extract(self, passages: list[Doc]) -> list[list[Triplet]]:
        vectors, spans = self.model.predict(passages), _Spans(passages)
        classes = self._probabilities(self.model.get_ref("spans").predict((vectors, spans.ranges)))
        pairs = [spans.pairs(number, classes, []) for number in range(len(passages))]
        if not any(pairs):
            return [[] for _ in passages]
        logits = self.model.get_ref("pairs").predict((vectors, _as_array(pairs)))
        polarities = iter(self._probabilities(logits)[:, :NO_PAIR])
        found = []
        for offset, candidates in zip(spans.offsets, pairs, strict=False):
            scored = []
            for (expression, target), polarity in zip(candidates, polarities, strict=False):
                of_spans = classes[spans.rows[expression], EXPRESSION]
                of_spans *= classes[spans.rows[target], TARGET] if target else of_spans
                triplet = Triplet(expression, target, int(polarity.argmax())).shifted(-offset)
                scored.append((float(polarity.max() * of_spans**0.25), triplet))
            found.append(choose(scored, self.threshold))
        return found

    def _probabilities(self, logits: Any) -> np.ndarray:
        return self.model.ops.to_numpy(self.model.ops.softmax(logits))

    def _labelled(self, examples: Iterable[Example], tally: Alignment) -> tuple[list[Doc], list[list[Triplet]]]:
        passages, labels = [], []
        for example in with_labels(examples):
            words = Words(example.predicted)
            ranges = passages_of(words)
            passages += [self._passage(words.forms[start:end]) for start, end in ranges]
            labels += words.align(example.reference._.opinions, ranges, tally)
        return passages, labels

    def initialize(self, get_examples: Callable[[], Iterable[Example]], *, nlp: Language | None = None) -> None:
        self._labelled(get_examples(), tally := Alignment())
        self.report(tally)
        self.model.initialize(X=[self._passage(["Nice", "screen"])])

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        losses = {} if losses is None else losses
        losses.setdefault(self.name, 0.0)
        passages, labels = self._labelled(examples, Alignment())
        if not passages:
            return losses
        set_dropout_rate(self.model, drop)
        vectors, backprop = self.model.begin_update(passages)
        spans = _Spans(passages)
        labels = [[t.shifted(offset) for t in gold] for gold, offset in zip(labels, spans.offsets, strict=False)]
        truths = np.full(len(spans.ranges), NO_SPAN)
        polarities = {(t.expression, t.target): t.polarity for gold in labels for t in gold}
        for kind in (TARGET, EXPRESSION):
            truths[[spans.rows[span] for pair in polarities if (span := pair[kind])]] = kind
        classes, gradient = self._learn("spans", (vectors, spans.ranges), truths, losses)
        if any(pairs := [spans.pairs(number, classes, gold) for number, gold in enumerate(labels)]):
            truths = np.array([polarities.get(pair, NO_PAIR) for candidates in pairs for pair in candidates])
            gradient += self._learn("pairs", (vectors, _as_array(pairs)), truths, losses)[1]
        backprop(gradient)
        if sgd:
            self.finish_update(sgd)
        return losses

    def _learn(self, layer: str, inputs: tuple, truths: np.ndarray, losses: dict[str, float]) -> tuple[np.ndarray, Any]:
        """Cross-entropy. Gives the probabilities, and the gradient of the word vectors."""
        logits, backprop = self.model.get_ref(layer).begin_update(inputs)
        probabilities = self._probabilities(logits)
        right = np.eye(probabilities.shape[1], dtype="f")[truths]
        losses[self.name] -= float(np.log((probabilities * right).sum(axis=1) + 1e-9).sum())
        return probabilities, backprop(self.model.ops.asarray2f(probabilities - right))

    def finish_update(self, sgd: Optimizer) -> None:
        self.model.get_ref("encoder").finish_update(sgd)
        for layer in ("spans", "pairs"):
            self.model.get_ref(layer).finish_update(partial(sgd, lr_scale=_HEAD_RATE))

    def from_disk(self, path: Any, *, exclude: Iterable[str] = ()) -> "SpanPairExtractor":
        check_version(srsly.read_json(Path(path, "cfg"))["format_version"], FORMAT_VERSION, str(path))
        return super().from_disk(path, exclude=exclude)


class _Spans:
    """Every span of some passages, in words from the start of the first."""

    def __init__(self, passages: Sequence[Doc]) -> None:
        self.offsets = list(accumulate(map(len, passages), initial=0))
        self._listed: list[Range] = []
        self._first_rows = [0]
        for first, last in pairwise(self.offsets):
            self._listed += [(i, j) for i in range(first, last) for j in range(i + 1, min(i + LONGEST_SPAN, last) + 1)]
            self._first_rows.append(len(self._listed))
        self.ranges = np.array(self._listed)
        self.rows = {span: row for row, span in enumerate(self._listed)}

    def pairs(self, passage: int, classes: np.ndarray, labelled: list[Triplet]) -> list[tuple[Range, Range | None]]:
        """The likely and the labelled expressions of a passage, each with every such target and with none."""
        first, last = self._first_rows[passage : passage + 2]
        most = 4 + (self.offsets[passage + 1] - self.offsets[passage]) // 6
        chosen = []
        for kind in (EXPRESSION, TARGET):
            best = first + np.argsort(-classes[first:last, kind], kind="stable")[:most]
            likely = {self._listed[row] for row in best if classes[row, kind] > _LEAST_PROBABILITY}
            chosen.append(sorted(likely | {span for triplet in labelled if (span := triplet[:2][kind])}))
        return list(product(chosen[EXPRESSION], [*chosen[TARGET], None]))


def _as_array(pairs: Iterable[Iterable[tuple[Range, Range | None]]]) -> np.ndarray:
    return np.array([(*expression, *(target or NO_TARGET)) for some in pairs for expression, target in some])


def choose(scored: Iterable[tuple[float, Triplet]], threshold: float) -> list[Triplet]:
    """Best first. Spans may be shared but not overlap, and an expression has either targets or none."""
    chosen: list[Triplet] = []
    owners: dict[int, tuple[int, Range]] = {}
    for _, triplet in sorted((item for item in scored if item[0] >= threshold), key=lambda item: -item[0]):
        claims = [(word, (kind, span)) for kind, span in enumerate(triplet[:2]) if span for word in range(*span)]
        is_free = len(dict(claims)) == len(claims) and all(owners.get(word, claim) == claim for word, claim in claims)
        if is_free and all(t.target and triplet.target for t in chosen if t.expression == triplet.expression):
            owners.update(claims)
            chosen.append(triplet)
    return chosen
