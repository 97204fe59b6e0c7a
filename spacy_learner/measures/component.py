"""What every component that reads a parse shares: its checks, its extensions and its way of showing evidence."""

from collections.abc import Iterable, Sequence
from typing import ClassVar

from spacy.tokens import Doc, Span

from ..errors import UserError
from .tree import Range, Tree, tree_of


class ParseReader:
    """Base of the components that set `doc._` values from tags and dependencies."""

    extensions: ClassVar[tuple[str, ...]] = ()

    def __init__(self, name: str) -> None:
        self.name = name
        self._register_extensions()

    def __setstate__(self, state: dict) -> None:
        # A spawned process unpickles the pipeline, and runs no factory.
        self.__dict__.update(state)
        self._register_extensions()

    def _register_extensions(self) -> None:
        for extension in self.extensions:
            if not Doc.has_extension(extension):
                Doc.set_extension(extension, default=None)

    def tree(self, doc: Doc) -> Tree:
        if len(doc) and not (doc.has_annotation("DEP") and doc.has_annotation("TAG")):
            raise UserError(
                f'"{self.name}" needs a tagger and a dependency parser before it. Add it to the end of a pipeline '
                'such as spacy.load("en_core_web_sm"), or use spacy_learner.load().'
            )
        return tree_of(doc)


def checked_labels(name: str, labels: Sequence[str]) -> list[str]:
    """spaCy does not hold a config's values to their types, and a lone string would be read letter by letter."""
    if not isinstance(labels, list | tuple) or not labels or not all(isinstance(label, str) for label in labels):
        raise UserError(f'The "labels" of "{name}" must be a list of dependency labels, not {labels!r}.')
    return list(dict.fromkeys(labels))


def span_of(doc: Doc, tree: Tree, tokens: Range, label: str) -> Span:
    positions = tree.writing.positions
    return Span(doc, positions[tokens[0]], positions[tokens[1] - 1] + 1, label)


def spans_of(doc: Doc, tree: Tree, ranges: Iterable[Range], label: str) -> list[Span]:
    key, positions = doc.vocab.strings.add(label), tree.writing.positions
    return [Span(doc, positions[start], positions[end - 1] + 1, key) for start, end in ranges]


def ratio(numerator: float, denominator: float) -> float | None:
    return numerator / denominator if denominator else None
