"""The `learner_parser` component: parses a well-typed copy of each Doc and writes the result on the Doc itself."""

from bisect import bisect, bisect_left
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import pairwise

import numpy as np
from spacy.attrs import DEP, HEAD, POS, SENT_START, TAG
from spacy.parts_of_speech import IDS as POS_IDS
from spacy.tokens import Doc

from . import RUN_ON
from .backend import load_parser
from .writing import Writing, decode

_PIECE_TOKENS = 150  # the parser steps through a batch's pieces side by side, so many short ones are faster
_LONGEST_PIECE = 600  # bounds the work on a text without end marks
_BATCH_TOKENS = 8_000  # keeps the network's arrays in the processor's cache

_PADDING = 4  # the rows that the encoder puts between two Docs

_TAGS_BY_POS = {
    "NOUN": "NN NNS",
    "PROPN": "NNP NNPS",
    "VERB": "VB VBD VBG VBN VBP VBZ",
    "AUX": "MD",
    "ADJ": "JJ JJR JJS AFX",
    "ADV": "RB RBR RBS",
    "SCONJ": "WRB",
    "PRON": "PRP PRP$ WP WP$ EX",
    "DET": "PDT",
    "ADP": "IN RP",
    "PART": "TO POS",
    "CCONJ": "CC",
    "NUM": "CD",
    "INTJ": "UH",
    "SYM": "SYM $",
    "PUNCT": ". , : `` '' -LRB- -RRB- HYPH NFP",
}
_POS_BY_TAG = {tag: POS_IDS[pos] for pos, tags in _TAGS_BY_POS.items() for tag in tags.split()}
_POS_BY_DEP = {"aux": "AUX", "auxpass": "AUX", "mark": "SCONJ", "neg": "PART"}


class LearnerParser:
    """Tags and parses with any English pipeline, which it refers to by name and does not copy when saved."""

    def __init__(self, parser: str) -> None:
        self.parser = parser
        self.backend = load_parser(parser)

    def __reduce__(self) -> tuple:
        return LearnerParser, (self.parser,)

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], batch_size: int | None = None) -> Iterator[Doc]:
        """Batches are cut by tokens, whatever `batch_size` says: texts differ too much in length."""
        for batch in batches_by_tokens(docs, _BATCH_TOKENS):
            writings = [Writing(doc) for doc in batch]
            bounds = [list(pairwise(_piece_bounds(writing))) for writing in writings]
            pieces = (self._piece(w, *span) for w, spans in zip(writings, bounds, strict=True) for span in spans)
            parses = self._parse(pieces)
            for doc, writing, spans in zip(batch, writings, bounds, strict=True):
                self._annotate(doc, writing, [next(parses) for _ in spans])
                yield doc

    def _piece(self, writing: Writing, start: int, end: int) -> Doc:
        forms = writing.forms[start:end]
        piece = Doc(self.backend.vocab, words=forms, spaces=writing.spaces[start:end])
        for i, (form, norm) in enumerate(zip(forms, writing.norms[start:end], strict=True)):
            if norm != form and norm != form.lower():  # "ca" in "can't" is "can"
                piece[i].norm_ = norm
        starts = writing.sentence_starts
        is_start = np.zeros(end - start, dtype=np.uint64)
        is_start[[0, *(i - start for i in starts[bisect(starts, start) : bisect_left(starts, end)])]] = 1
        return piece.from_array([SENT_START], is_start)  # type: ignore[arg-type]

    def _parse(self, pieces: Iterable[Doc]) -> Iterator[np.ndarray]:
        for batch in batches_by_tokens(pieces, _BATCH_TOKENS * 5 // 4):
            for piece in self.backend.pipe(batch, batch_size=len(batch)):
                yield piece.to_array([TAG, DEP, HEAD])

    def _annotate(self, doc: Doc, writing: Writing, parses: list[np.ndarray]) -> None:
        if not len(doc):
            return
        add = doc.vocab.strings.add
        # Whitespace hangs on the token before it, or on the first visible one.
        visible = np.array(writing.positions or [0])
        everywhere = np.arange(len(doc))
        heads = visible[np.maximum(np.searchsorted(visible, everywhere, side="right") - 1, 0)]
        columns = np.tile(np.array([add("_SP"), add("dep"), POS_IDS["SPACE"], 0], dtype=np.uint64), (len(doc), 1))
        if parses:
            parse = np.concatenate(parses)
            tags, deps = (decode(self.backend.vocab.strings, parse[:, column]) for column in (0, 1))
            for label in {*tags, *deps}:
                add(label)
            inner_heads = np.arange(len(parse)) + parse[:, 2].astype(np.int64)
            roots = np.flatnonzero(parse[:, 2] == 0)
            sentences = np.searchsorted(writing.sentence_starts, roots, side="right")
            first_roots = roots[np.searchsorted(sentences, sentences)]
            inner_heads[roots] = first_roots
            parse[roots[roots != first_roots], 1] = add(RUN_ON)
            heads[visible] = visible[inner_heads]
            columns[visible, :2] = parse[:, :2]
            columns[visible, 2] = list(map(_part_of_speech, tags, deps))
        else:
            columns[0, 1] = add("ROOT")
        columns[:, 3] = (heads - everywhere).astype(np.uint64)
        doc.from_array([TAG, DEP, POS, HEAD], columns)  # type: ignore[arg-type]


@cache
def _part_of_speech(tag: str, dep: str) -> int:
    if dep in _POS_BY_DEP and tag != "TO":
        return POS_IDS[_POS_BY_DEP[dep]]
    if tag in {"DT", "WDT"}:
        return POS_IDS["DET" if dep in {"det", "predet"} else "PRON"]
    return _POS_BY_TAG.get(tag, POS_IDS["X"])


def _piece_bounds(writing: Writing) -> list[int]:
    """Cut between sentences: when a piece is full, and after a heading, which should not colour what follows."""
    bounds = [0]
    for start, end in pairwise([*writing.sentence_starts, len(writing)]):
        unmarked = start and writing.forms[start - 1][-1].isalnum()
        if start > bounds[-1] and (unmarked or end - bounds[-1] > _PIECE_TOKENS):
            bounds.append(start)
        bounds += range(start + _LONGEST_PIECE, end, _LONGEST_PIECE)
    return [*bounds, len(writing)] if len(writing) else []


def batches_by_tokens(docs: Iterable[Doc], tokens: int) -> Iterator[list[Doc]]:
    """Consecutive Docs, in lists that close as soon as they hold this many tokens."""
    batch: list[Doc] = []
    size = 0
    for doc in docs:
        batch.append(doc)
        size += len(doc) + _PADDING
        if size >= tokens:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
