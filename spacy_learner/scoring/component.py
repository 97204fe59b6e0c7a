"""The `proficiency_scorer` component."""

import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import srsly
from spacy.language import Language
from spacy.pipeline import TrainablePipe
from spacy.tokens import Doc
from spacy.training import Example
from spacy.vocab import Vocab
from thinc.api import noop

from ..corpus.labels import labels_of
from ..errors import UserError
from ..measures.component import ParseReader
from ..parsing.upstream import parse_before, parser_version
from . import storage
from .description import Description
from .fitting import Labels, check_essay_count, find_scales, fit_model
from .methods import Method
from .model import ScoringModel, base_for, shipped_model
from .predictions import headline_scores


class _Reader(ParseReader):
    extensions = ("proficiency", "proficiency_band", "proficiency_details")


class ProficiencyScorer(TrainablePipe):
    """Scores with the shipped weights until it is trained or loaded. It is fitted in one go, in `initialize`."""

    def __init__(
        self,
        vocab: Vocab,
        name: str,
        method: Method,
        targets: Sequence[str] | None,
        levels: Mapping[str, Sequence[str]] | None,
    ) -> None:
        if not isinstance(method, Method):
            raise UserError(f'The "method" of "{name}" is a registered function: {{"@misc": "spacy_learner.fast.v1"}}.')
        if targets is not None and (not isinstance(targets, list | tuple) or not targets):
            raise UserError(f'The "targets" of "{name}" must be a list of names, not {targets!r}.')
        super().__init__(vocab, noop(), name, targets=targets, levels=levels or {})
        self.method = method
        self._reader = _Reader(name)
        self._fitted: ScoringModel | None = None

    def __reduce__(self) -> tuple:
        settings = self.vocab, self.name, self.method, self.cfg["targets"], self.cfg["levels"]
        return type(self), settings, self._fitted

    def __setstate__(self, fitted: ScoringModel) -> None:
        self._fitted = fitted

    @property
    def fitted(self) -> ScoringModel:
        if self._fitted is None:
            self._fitted = shipped_model(self.method)
        return self._fitted

    @property
    def targets(self) -> list[str]:
        return [target.name for target in self.fitted.targets]

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(self.targets if self._fitted else self.cfg["targets"] or ())

    def describe(self, doc: Doc) -> Description:
        return self.method.describe(doc, self._reader.tree(doc))

    def predict(self, docs: Iterable[Doc]) -> list[dict[str, Any]]:
        return [self.fitted.score(essay) for essay in map(self.describe, docs)]

    def set_annotations(self, docs: Iterable[Doc], scores: Iterable[dict[str, Any]]) -> None:
        first = self.targets[0]
        for doc, details in zip(docs, scores, strict=True):
            doc._.proficiency = details[first]["score"]
            doc._.proficiency_band = details[first]["band"]
            doc._.proficiency_details = details

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 1) -> Iterator[Doc]:
        """One at a time: the measures' work on a Doc is reused only while it is the latest."""
        return super().pipe(stream, batch_size=1)

    def initialize(self, get_examples: Callable[[], Iterable[Example]], *, nlp: Language | None = None) -> None:
        """Fit to the marks in the examples' `cats`. Without any, as under `spacy assemble`, keep the weights."""
        marked = [(eg.reference.text, labels) for eg in get_examples() if (labels := labels_of(eg.reference))]
        # A text classifier's `cats` are not marks.
        has_classifier = nlp and any("textcat" in nlp.get_pipe_meta(name).factory for name in nlp.component_names)
        if not marked or (has_classifier and not self.cfg["targets"]):
            return
        if nlp is None:
            raise UserError(f'"{self.name}" parses its examples, so it needs the pipeline: call nlp.initialize().')
        names = self.cfg["targets"] or list(dict.fromkeys(name for _, labels in marked for name in labels))
        marked = [(text, labels) for text, labels in marked if not labels.keys().isdisjoint(names)]
        check_essay_count(len(marked))
        find_scales([labels for _, labels in marked], names, self.cfg["levels"])  # fail before the slow part
        essays = list(map(self.describe, parse_before(nlp, self.name, (text for text, _ in marked))))
        for essay, (text, _) in zip(essays, marked, strict=True):
            if essay.refusal:
                warnings.warn(f"Not trained on {text[:40]!r}: {essay.refusal}.", stacklevel=1)
        self.fit(essays, [labels for _, labels in marked], names, parser_version(nlp))

    def fit(self, essays: Sequence[Description], labels: Sequence[Labels], names: Sequence[str], parser: str) -> None:
        """Essays that the guards refuse are left out."""
        usable = [marks for essay, marks in zip(essays, labels, strict=True) if not essay.refusal]
        scales = find_scales(usable, names, self.cfg["levels"])
        self._fitted = fit_model(
            self.method, [e for e in essays if not e.refusal], usable, scales, parser, base_for(self.method)
        )

    def update(self, examples: Iterable[Example], *, losses: dict[str, float] | None = None, **_: Any) -> dict:
        """Nothing is left to learn step by step."""
        losses = {} if losses is None else losses
        losses.setdefault(self.name, 0.0)
        return losses

    def score(self, examples: Iterable[Example], **_: Any) -> dict[str, Any]:
        examples = list(examples)
        details = [eg.predicted._.proficiency_details for eg in examples]
        return headline_scores(self.fitted.targets, details, [labels_of(eg.reference) for eg in examples])

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return srsly.msgpack_dumps(self.fitted.files())

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> "ProficiencyScorer":
        state = storage.unpack(srsly.msgpack_loads(data).__getitem__, self.name)
        self._fitted = ScoringModel.from_state(state, self.method)
        return self

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        """The shipped weights are written too, so that a saved pipeline gives the same scores after an upgrade."""
        Path(path).mkdir(parents=True, exist_ok=True)
        for name, contents in self.fitted.files().items():
            Path(path, name).write_bytes(contents)

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> "ProficiencyScorer":
        self._fitted = ScoringModel.from_folder(Path(path), self.method)
        return self
