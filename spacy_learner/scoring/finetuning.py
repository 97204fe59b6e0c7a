"""The scorer that `spacy train` teaches step by step, encoder and all."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from spacy.tokens import Doc
from spacy.training import Example
from thinc.api import Model, Optimizer

from ..corpus.labels import labels_of
from ..measures.tree import Tree
from .component import ProficiencyScorer
from .description import Description
from .fitting import Labels, label_numbers
from .methods import Accuracy, Estimator, Method, plain_paragraphs
from .model import ScoringModel
from .network import NetworkEstimator

_SET_ASIDE = 10  # one essay in so many is not learnt from, but fits the cut points and intervals


class FineTuned(Method):
    name = "finetuned"

    def __init__(self, network: Model) -> None:
        self.network = network

    def observe(self, essay: Description, doc: Doc, tree: Tree) -> None:
        essay.text = plain_paragraphs(tree)

    def fit(
        self, essays: Sequence[Description], outputs: np.ndarray, accuracy: Accuracy, base: ScoringModel | None
    ) -> tuple[Estimator, np.ndarray]:
        """Only makes the head, which says "average" until it is updated."""
        estimator = NetworkEstimator(self.network, outputs.mean(axis=0), outputs.std(axis=0) + 1e-9)
        held_out = np.full(outputs.shape, np.nan)
        held_out[::_SET_ASIDE] = estimator.average
        return estimator, held_out

    def restore(self, state: dict[str, Any]) -> Estimator:
        return NetworkEstimator.from_state(self.network, state)


class FineTunedScorer(ProficiencyScorer):
    def __init__(self, vocab: Any, name: str, method: FineTuned, *settings: Any) -> None:
        super().__init__(vocab, name, method, *settings)
        self.model = method.network
        self._set_aside: list[tuple[Description, Labels]] = []
        self._is_calibrated = True

    def fit(self, essays: Sequence[Description], labels: Sequence[Labels], names: Sequence[str], parser: str) -> None:
        super().fit(essays, labels, names, parser)
        self._set_aside = [pair for pair in zip(essays, labels, strict=True) if self._is_set_aside(pair[0])]

    def _is_set_aside(self, essay: Description) -> bool:
        held_out = super().fitted.memory.recall(essay)
        return held_out is not None and not np.isnan(held_out).any()

    def update(
        self, examples: Iterable[Example], *, sgd: Optimizer | None = None, losses: dict | None = None, **_: Any
    ) -> dict:
        losses = super().update(examples, losses=losses)
        model = super().fitted
        described = [(self.describe(eg.predicted), labels_of(eg.reference)) for eg in examples]
        if batch := [(essay, marks) for essay, marks in described if not (essay.refusal or self._is_set_aside(essay))]:
            labels = [marks for _, marks in batch]
            outputs = np.hstack([t.encode(label_numbers(labels, t.name, t.scale)) for t in model.targets])
            assert isinstance(model.estimator, NetworkEstimator)
            losses[self.name] += model.estimator.learn([essay for essay, _ in batch], outputs)
            self._is_calibrated = False
            if sgd:
                self.finish_update(sgd)
        return losses

    @property
    def fitted(self) -> ScoringModel:
        model = super().fitted
        if not self._is_calibrated and self._set_aside:
            essays, labels = zip(*self._set_aside, strict=True)
            outputs = np.array([model.estimator.explain(essay)[0] for essay in essays])
            rows = model.memory.fingerprints.searchsorted(np.array([e.fingerprint for e in essays], dtype=np.uint64))
            model.memory.held_out[rows] = outputs
            for target in model.targets:
                target.calibrate(outputs, label_numbers(labels, target.name, target.scale))
            self._is_calibrated = True
        return model
