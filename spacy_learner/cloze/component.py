"""The spaCy component."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

from spacy.tokens import Doc
from spacy.util import minibatch, raise_error

from ..errors import UserError
from .gaps import find_gaps
from .items import Faulty, Item, make_item
from .solver import Solution, Solver

EXTENSIONS = ("cloze_options", "cloze_answers", "cloze_probabilities", "cloze_filled")


class ClozeSolver:
    """Reads `doc._.cloze_options`. A Doc without them gets its gaps marked, and no answers."""

    def __init__(self, name: str, model: str | None, method: str) -> None:
        self.name = name
        self.solver = Solver.named(model, method)
        self.error_handler: Callable[..., Any] = raise_error
        register_extensions()

    def __setstate__(self, state: dict) -> None:
        # A spawned process unpickles the pipeline, and runs no factory.
        self.__dict__.update(state)
        register_extensions()

    def __call__(self, doc: Doc) -> Doc:
        item = item_of(doc)
        annotate(doc, next(self.solver.solve([item])) if item else None)
        return doc

    def pipe(self, docs: Iterable[Doc], batch_size: int = 256) -> Iterator[Doc]:
        for batch in minibatch(docs, batch_size):
            items = [item_of(doc) for doc in batch]
            results = self.solver.solve(item for item in items if item)
            for doc, item in zip(batch, items, strict=True):
                result = next(results) if item else None
                try:
                    annotate(doc, result)
                except UserError as error:
                    self.error_handler(self.name, self, [doc], error)
                else:
                    yield doc

    def set_error_handler(self, handler: Callable[..., Any]) -> None:
        self.error_handler = handler

    def get_error_handler(self) -> Callable[..., Any]:
        return self.error_handler

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        self.solver.save(Path(path))

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> "ClozeSolver":
        self.solver.load(Path(path))
        return self

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return self.solver.to_bytes()

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> "ClozeSolver":
        self.solver.from_bytes(data)
        return self


def register_extensions() -> None:
    for extension in EXTENSIONS:
        if not Doc.has_extension(extension):
            Doc.set_extension(extension, default=None)


def item_of(doc: Doc) -> Item | Faulty | None:
    options, text = doc._.cloze_options, doc.text
    if options is None or (options in ([], ()) and not find_gaps(text)):
        return None
    name = " ".join(text[:40].split()) + "..." * (len(text) > 40)
    try:
        return make_item(name, text, options)
    except UserError as error:
        return Faulty(name, f'Item "{name}": {error}')


def annotate(doc: Doc, result: Solution | Faulty | None) -> None:
    if isinstance(result, Faulty):
        raise UserError(result.problem)
    gaps = result.item.gaps if result else find_gaps(doc.text)
    spans = [doc.char_span(*gap, label="gap", alignment_mode="expand") for gap in gaps]
    doc.spans["gaps"] = [span for span in spans if span is not None]
    doc._.cloze_answers = result.answers if result else None
    doc._.cloze_probabilities = result.probabilities if result else None
    doc._.cloze_filled = result.filled if result else None
