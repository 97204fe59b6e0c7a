"""Corpus readers for `spacy train`."""

import warnings
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path

from spacy.language import Language
from spacy.training import Corpus, Example

from ..errors import UserError
from .essays import read_essays
from .labels import as_cats
from .scores import MarkedEssays, read_marked


class MarkedCorpus:
    """Whatever `spacy-learner train` reads, or a .spacy file, as examples with the marks in their `cats`."""

    def __init__(
        self,
        path: str | Sequence[str] | None,
        targets: Sequence[str],
        scores: str | None = None,
        text_column: str | None = None,
        id_column: str | None = None,
    ) -> None:
        if not path:
            raise UserError("The essays are not named. Give them with --paths.train and --paths.dev.")
        self.paths = [path] if isinstance(path, str | Path) else list(path)
        self.targets, self.scores, self.text_column, self.id_column = targets, scores, text_column, id_column

    @cached_property
    def _marked(self) -> MarkedEssays:
        source = read_essays(self.paths, text_column=self.text_column, id_column=self.id_column)
        marked = read_marked(source, self.targets, self.scores)
        if marked.remarks:
            warnings.warn("\n".join(marked.remarks), stacklevel=1)
        return marked

    def __call__(self, nlp: Language) -> Iterator[Example]:
        if all(Path(path).suffix == ".spacy" for path in self.paths):
            for path in self.paths:
                yield from Corpus(path)(nlp)
            return
        for essay, labels in zip(self._marked.essays, self._marked.labels, strict=True):
            doc = nlp.make_doc(essay.text)
            reference = doc.copy()
            reference.cats = as_cats(labels)
            yield Example(doc, reference)
