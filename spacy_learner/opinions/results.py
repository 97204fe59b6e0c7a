"""Texts to one result each, and a result to rows of a spreadsheet."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from spacy.language import Language

from ..corpus import Essay
from .records import Opinion

_CONTEXT_CHARACTERS = 60


class Result(NamedTuple):
    source: Essay
    opinions: list[Opinion]

    def record(self) -> dict[str, Any]:
        """In the format of training data. A text that could not be read has a note."""
        record = {"id": self.source.id, "text": self.source.text, "opinions": self.opinions}
        return record | {"note": self.source.problem} if self.source.problem else record

    def rows(self) -> Iterator[dict[str, Any]]:
        """One for each opinion, or one with empty cells for a text that has none. The input's columns come last."""
        opinions: list[Opinion] = self.opinions or [{}]
        for opinion in opinions:
            row = {"id": self.source.id, "polarity": opinion.get("polarity")}
            row |= {role: opinion.get(f"{role}_text") for role in ("expression", "target")}
            row["context"] = self._context(opinion) if opinion else None
            for role in ("expression", "target"):
                row[f"{role}_start"], row[f"{role}_end"] = opinion.get(role) or (None, None)
            row["note"] = self.source.problem
            yield row | self.source.columns_beside(row)

    def _context(self, opinion: Opinion) -> str:
        """Whole words around both spans, on one line."""
        text, offsets = self.source.text, [*opinion["expression"], *(opinion["target"] or ())]
        start, end = max(min(offsets) - _CONTEXT_CHARACTERS, 0), max(offsets) + _CONTEXT_CHARACTERS
        words = text[start:end].split()
        if start and len(text[start : min(offsets) + 1].split()) > 1:
            words[0] = "…"
        if end < len(text) and len(text[max(offsets) - 1 : end].split()) > 1:
            words[-1] = "…"
        return " ".join(words)


def extract(nlp: Language, texts: Iterable[Essay]) -> Iterator[Result]:
    for doc, source in nlp.pipe(((source.text, source) for source in texts), as_tuples=True):
        yield Result(source, doc._.opinions)
