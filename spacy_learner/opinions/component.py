"""What the two models of `opinion_extractor` share: their output, their labels and their scores."""

import warnings
from collections.abc import Iterable, Iterator
from typing import Any

from spacy.pipeline import TrainablePipe
from spacy.tokens import Doc, Span
from spacy.training import Example

from ..parsing.parser import batches_by_tokens
from . import POLARITIES, SPAN_GROUPS
from .metrics import evaluate
from .records import Opinion
from .words import Alignment

_BATCH_TOKENS = 4_000


def register_extension() -> None:
    if not Doc.has_extension("opinions"):
        Doc.set_extension("opinions", default=None)


class OpinionExtractor(TrainablePipe):
    """`predict` gives each Doc's opinions. An example's labels are its `reference._.opinions`."""

    def __init__(self, *args: Any, **settings: Any) -> None:
        super().__init__(*args, **settings)
        register_extension()

    @property
    def labels(self) -> tuple[str, ...]:
        return POLARITIES

    def report(self, alignment: Alignment) -> None:
        """Say what became of the training labels, unless all were used as they stand."""
        if alignment["exact"] < alignment.total():
            warnings.warn(str(alignment), stacklevel=1)

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 0) -> Iterator[Doc]:
        """Batches are cut by tokens, whatever `batch_size` says."""
        for docs in batches_by_tokens(stream, _BATCH_TOKENS):
            yield from super().pipe(docs, batch_size=len(docs))

    def set_annotations(self, docs: Iterable[Doc], scores: Iterable[list[Opinion]]) -> None:
        for doc, opinions in zip(docs, scores, strict=True):
            text = doc.text if opinions else ""
            groups: dict[str, dict[tuple, Span]] = {"expression": {}, "target": {}}
            for opinion in opinions:
                for role, spans in groups.items():
                    offsets = opinion[role]
                    opinion[f"{role}_text"] = text[slice(*offsets)] if offsets else None
                    if offsets:
                        label = opinion["polarity"] if role == "expression" else role
                        span = doc.char_span(offsets[0], offsets[1], label)
                        assert span is not None  # both models give whole tokens
                        spans.setdefault(tuple(offsets), span)
            doc._.opinions = opinions
            for name, spans in zip(SPAN_GROUPS, groups.values(), strict=True):
                doc.spans[name] = [spans[offsets] for offsets in sorted(spans)]

    def score(self, examples: Iterable[Example], **_: Any) -> dict[str, Any]:
        labelled = list(with_labels(examples))
        scores = evaluate([eg.predicted._.opinions for eg in labelled], [eg.reference._.opinions for eg in labelled])
        headline = {f"{name}_f": kinds["exact"]["f1"] for name, kinds in scores.items()}
        return headline | {"opinions_per_type": scores}


def with_labels(examples: Iterable[Example]) -> Iterator[Example]:
    """An empty list says that a text has no opinion; None says nothing."""
    return (example for example in examples if example.reference._.opinions is not None)
