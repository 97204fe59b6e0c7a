"""Labelled opinions as spaCy's examples."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import Path

from spacy.language import Language
from spacy.training import Example

from ..errors import UserError
from .component import register_extension
from .records import Record, read_records


def as_examples(nlp: Language, records: Iterable[Record]) -> Iterator[Example]:
    register_extension()
    for text, opinions in records:
        doc = nlp.make_doc(text)
        reference = doc.copy()
        reference._.opinions = opinions
        yield Example(doc, reference)


class OpinionCorpus:
    """The reader of a JSON Lines file for `spacy train`."""

    def __init__(self, path: str | Path | None) -> None:
        if not path:
            raise UserError("The labelled opinions are not named. Give them with --paths.train and --paths.dev.")
        self.path = path

    @cached_property
    def _records(self) -> list[Record]:
        return read_records(self.path)

    def __call__(self, nlp: Language) -> Iterator[Example]:
        return as_examples(nlp, self._records)
