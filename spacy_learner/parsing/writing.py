"""A Doc as it was written, less how it was typed: plain tokens, paragraphs and sentences."""

import re
from bisect import bisect
from collections.abc import Iterator
from functools import cached_property
from itertools import compress, pairwise

import numpy as np
from spacy.attrs import NORM, ORTH, SPACY
from spacy.strings import StringStore
from spacy.tokens import Doc

from .characters import plain
from .lines import LINE_BREAK, SENTENCE_OPENERS, closed_lines

_END_MARKS = frozenset(".!?")
_CLOSING_BRACKETS = frozenset(")]}")
_CLINGS_LEFT = frozenset(",.;:!?%)]}") | {"...", "n't", "'s", "'m", "'re", "'ve", "'ll", "'d"}
_CLINGS_RIGHT = frozenset("([{$")
_QUOTES = frozenset({'"', "''"})
_WRITTEN_APART = frozenset({"--", "---"}) | _QUOTES
_PAUSES = frozenset(",;:")
# spaCy leaves the full stop on other abbreviations, and cuts it off these.
_ABBREVIATIONS = frozenset(
    "etc ect al cf ca approx fig figs no nos vol vols pp p ch sec ex eg ie vs dept est min max lbs oz ft".split()
)
_TITLES = frozenset("mr mrs ms dr prof st mt lt sgt capt col gen rev sen gov".split())
_FOOTNOTE = re.compile(r"\[[\d,]+\]")
_ITEM_NUMBER = re.compile(r"\d\d?(?:\.\d\d?)*")
_INITIAL = re.compile(r"[A-Z]\.")


def decode(strings: StringStore, keys: np.ndarray) -> list[str]:
    """A column of `Doc.to_array` as text."""
    column = keys.tolist()
    texts = {key: strings[key] for key in set(column)}
    return [texts[key] for key in column]


class Writing:
    """The visible tokens of a Doc. Every index here counts those alone; `positions` leads back to the Doc."""

    def __init__(self, doc: Doc) -> None:
        columns = doc.to_array([ORTH, NORM, SPACY]).reshape(-1, 3)
        self.typed = decode(doc.vocab.strings, columns[:, 0])
        self.typed_spaces: list[int] = columns[:, 2].tolist()
        forms = list(map(plain, self.typed))
        self.positions = [i for i, form in enumerate(forms) if form]
        self.forms = list(filter(None, forms))
        self.norms = decode(doc.vocab.strings, columns[self.positions, 1])
        adjacent = np.diff(self.positions) == 1
        # Whether the next token follows with nothing between.
        self.joined: list[bool] = [*(adjacent & (columns[self.positions[:-1], 2] == 0)).tolist(), False]
        self.paragraph_starts, self._line_starts = self._find_breaks((np.flatnonzero(~adjacent) + 1).tolist())

    def __len__(self) -> int:
        return len(self.forms)

    def _typed_between(self, start: int, end: int) -> str:
        return "".join(self.typed[i] + " " * self.typed_spaces[i] for i in range(start, end))

    def _find_breaks(self, after_gaps: list[int]) -> tuple[list[int], list[int]]:
        paragraphs, lines = [0], []
        for i in after_gaps:
            gap = self._typed_between(self.positions[i - 1] + 1, self.positions[i])
            breaks = len(LINE_BREAK.findall(gap.replace("\r\r\n", "\n")))
            if breaks > 1 or "\u2029" in gap:
                paragraphs.append(i)
            elif breaks:
                lines.append(i)
        return paragraphs, lines

    def _after_closed_lines(self) -> Iterator[int]:
        for start, end in pairwise([*self.paragraph_starts, len(self)]):
            breaks = self._line_starts[bisect(self._line_starts, start) : bisect(self._line_starts, end)]
            if breaks:
                spans = pairwise([start, *breaks, end])
                lines = [self._typed_between(self.positions[a], self.positions[b - 1] + 1) for a, b in spans]
                yield from compress(breaks, closed_lines(lines))

    @cached_property
    def closing_quotes(self) -> set[int]:
        """Straight quotes look alike. Where spacing does not tell, they pair in order, afresh in each paragraph."""
        closing, open_in = set(), None
        for i in [i for i, form in enumerate(self.forms) if form in _QUOTES]:
            paragraph = bisect(self.paragraph_starts, i)
            if self._looks_closing(i, default=open_in == paragraph):
                closing.add(i)
                open_in = None
            else:
                open_in = paragraph
        return closing

    def _looks_closing(self, i: int, default: bool) -> bool:
        before, after = self.joined[i - 1], self.joined[i]
        if before and not after:
            return default or self.forms[i - 1] not in _PAUSES  # said," Hello
        return default and (before or not after or not self.forms[i + 1].isalpha() or self.forms[i - 1] in _END_MARKS)

    @cached_property
    def sentence_starts(self) -> list[int]:
        """A sentence runs to its end mark, or to the end of a paragraph, heading, greeting or list item."""
        if not self.forms:
            return []
        starts = {*self.paragraph_starts, *self._after_closed_lines()}
        forms, resume = self.forms, 0
        for i in [i for i, form in enumerate(forms) if form[-1] in _END_MARKS]:
            if i < resume:
                continue
            resume = i + 1
            while resume < len(forms) and resume not in starts and self._closes(resume):
                resume += 1
            while resume not in starts and _FOOTNOTE.fullmatch("".join(forms[resume : resume + 3])):
                resume += 3
            if resume < len(forms) and self._ends_sentence(i, resume, is_second=i - 1 in starts):
                starts.add(resume)
        return sorted(starts)

    def _closes(self, i: int) -> bool:
        form = self.forms[i]
        if form == "'":
            return self.joined[i - 1]
        return i in self.closing_quotes or form in _CLOSING_BRACKETS or not form.strip(".!?")

    def _ends_sentence(self, mark: int, following: int, is_second: bool) -> bool:
        form, next_form, before = self.forms[mark], self.forms[following], self.forms[mark - 1] if mark else ""
        if next_form in _PAUSES:
            return False
        if form.strip(".!?"):  # an abbreviation: "in the U.S. The"
            is_name = form[:-1].lower() in _TITLES or form in {"e.g.", "i.e.", "vs.", "v."}
            return not is_name and (next_form in SENTENCE_OPENERS or (next_form == "I" and not _INITIAL.match(form)))
        if form != "." and self.forms[following - 1] not in _END_MARKS:  # "Why?" she asked; well... maybe
            return not next_form[0].islower()
        if form == ".":
            if before.lower() in _TITLES or (is_second and _ITEM_NUMBER.fullmatch(before)):
                return False
            if before.isdigit() and len(before) == 1 and self.forms[mark - 2] in {":", ";", ",", "and"}:
                return not next_form[0].islower()  # "two claims: 1. that"
            if before.lower() == "no":
                return not next_form[0].isdigit()
            if before.lower() in _ABBREVIATIONS:
                return next_form[0].isupper()
        return True

    @cached_property
    def spaces(self) -> list[bool]:
        """Whether a space follows each token in well-typed text."""
        forms = self.forms
        spaces = [not joined for joined in self.joined[: len(forms)]]
        for i in [i for i, form in enumerate(forms) if not form[0].isalnum() or form[-1] == "." or form == "n't"]:
            form = forms[i]
            if form in _WRITTEN_APART or form in _CLINGS_RIGHT:
                spaces[i - 1] = spaces[i - 1] or not self._opens(i - 1)
            if form in _CLINGS_LEFT or i in self.closing_quotes:
                spaces[i - 1] = False
            if self._opens(i):
                spaces[i] = False
            elif form in _WRITTEN_APART or form in _CLINGS_LEFT or form[-1] == ".":
                spaces[i] = True
        if spaces:
            spaces[-1] = False
        return spaces

    def _opens(self, i: int) -> bool:
        return self.forms[i] in _CLINGS_RIGHT or (self.forms[i] in _QUOTES and i not in self.closing_quotes)

    def plain_text(self, start: int = 0, end: int | None = None) -> str:
        """The text on one line, in plain characters and with the usual spacing."""
        tokens = zip(self.forms[start:end], self.spaces[start:end], strict=True)
        return "".join([form + " " * space for form, space in tokens])
