"""`opinion_extractor` with the joint model."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import srsly
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.vocab import Vocab
from thinc.api import noop

from ...errors import UserError
from ...parsing.upstream import parse_before, parser_version
from ..component import OpinionExtractor, with_labels
from ..records import Opinion, Record
from ..words import Alignment
from . import storage
from .model import JointModel
from .texts import Sentence, Text, opinions_in, training_sentences

Progress = Callable[[Iterable[Any], int, str], Iterable[Any]]  # passes on items, given their number and unit


def no_progress(items: Iterable[Any], total: int, unit: str) -> Iterable[Any]:
    return items


class JointExtractor(OpinionExtractor):
    """Uses the shipped weights until it is trained or loaded. It is fitted in one go, in `initialize`."""

    def __init__(self, vocab: Vocab, name: str, dependencies: bool, seed: int, pretrained: bool) -> None:
        for setting, value in (("dependencies", dependencies), ("pretrained", pretrained)):
            if not isinstance(value, bool):
                raise UserError(f'The "{setting}" of "{name}" must be true or false, not {value!r}.')
        if type(seed) is not int or seed < 0:
            raise UserError(f'The "seed" of "{name}" must be a whole number of 0 or more, not {seed!r}.')
        super().__init__(vocab, noop(), name)
        self.dependencies, self.seed, self.pretrained = dependencies, seed, pretrained
        self._fitted: JointModel | None = None

    def __reduce__(self) -> tuple:
        return type(self), (self.vocab, self.name, self.dependencies, self.seed, self.pretrained), self._fitted

    def __setstate__(self, fitted: JointModel) -> None:
        if fitted.dependencies != self.dependencies:
            raise UserError(
                f'"{self.name}" was trained {"with" if fitted.dependencies else "without"} dependencies, and cannot be '
                "used otherwise. Leave the setting as it was, or train it again."
            )
        self._fitted = fitted

    @property
    def fitted(self) -> JointModel:
        return self._fitted or storage.shipped_model(self.dependencies)

    def read(self, doc: Doc) -> Text:
        if len(doc) and not (doc.has_annotation("TAG") and (doc.has_annotation("DEP") or not self.dependencies)):
            raise UserError(
                f'"{self.name}" needs a tagger{" and a dependency parser" * self.dependencies} before it. Add it to '
                'the end of a pipeline such as spacy.load("en_core_web_sm"), or use spacy_learner.load().'
            )
        return Text(doc, self.dependencies)

    def read_all(self, nlp: Language, records: Sequence[Record], progress: Progress = no_progress) -> list[Text]:
        docs = parse_before(nlp, self.name, (record.text for record in records))
        return list(map(self.read, progress(docs, len(records), "texts")))

    def predict(self, docs: Iterable[Doc]) -> list[list[Opinion]]:
        return opinions_in(list(map(self.read, docs)), self.fitted, self.seed)

    def initialize(self, get_examples: Callable[[], Iterable[Example]], *, nlp: Language | None = None) -> None:
        """Without labelled examples, as under `spacy assemble`, the weights stay."""
        records = [Record(eg.reference.text, eg.reference._.opinions) for eg in with_labels(get_examples())]
        if not records:
            return
        if nlp is None:
            raise UserError(f'"{self.name}" parses its examples, so it needs the pipeline: call nlp.initialize().')
        sentences, alignment = self.labelled(nlp, records)
        self.report(alignment)
        self.fit(nlp, sentences)

    def labelled(
        self, nlp: Language, records: Sequence[Record], progress: Progress = no_progress
    ) -> tuple[list[Sentence], Alignment]:
        texts = self.read_all(nlp, records, progress)
        return training_sentences(zip(texts, (record.opinions for record in records), strict=True))

    def fit(self, nlp: Language, sentences: Sequence[Sentence], progress: Progress = no_progress) -> None:
        from .training import train  # scipy is slow to import, and only training needs it

        base = storage.shipped_model(self.dependencies) if self.pretrained else None
        model = train(
            sentences,
            self.dependencies,
            self.seed,
            base=base,
            progress=lambda some: progress(some, len(some), "passes"),
        )
        self._fitted = replace(model, parser=parser_version(nlp))

    def update(self, examples: Iterable[Example], *, losses: dict[str, float] | None = None, **_: Any) -> dict:
        """Nothing is left to learn step by step."""
        losses = {} if losses is None else losses
        losses.setdefault(self.name, 0.0)
        return losses

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return srsly.msgpack_dumps(storage.pack(self.fitted))

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> "JointExtractor":
        self.__setstate__(storage.unpack(srsly.msgpack_loads(data).__getitem__, self.name))
        return self

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        """The shipped weights are written too, so that a saved pipeline finds the same opinions after an upgrade."""
        Path(path).mkdir(parents=True, exist_ok=True)
        for name, contents in storage.pack(self.fitted).items():
            Path(path, name).write_bytes(contents)

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> "JointExtractor":
        self.__setstate__(storage.read_folder(Path(path)))
        return self
