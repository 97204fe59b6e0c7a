"""A Doc's words as both models see them, and the way between word numbers and characters."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise
from math import inf
from typing import NamedTuple

from spacy.attrs import IDX, LENGTH
from spacy.tokens import Doc

from ..parsing.writing import Writing
from . import LONGEST_SPAN, POLARITIES
from .records import Opinion

Range = tuple[int, int]

LONGEST_SENTENCE = 100  # a text without end marks is cut, so that the work stays in proportion to its length
_CLITICS = frozenset("t s m re ve ll d".split())
_BEFORE_NOT = {"can": "ca", "won": "wo"}


class Triplet(NamedTuple):
    expression: Range
    target: Range | None
    polarity: int

    def shifted(self, by: int) -> "Triplet":
        (start, end), target = self.expression, self.target
        return Triplet((start + by, end + by), target and (target[0] + by, target[1] + by), self.polarity)


class Words:
    """Visible tokens in plain spelling. Corpora that write "didn 't" get the words of "didn't"."""

    def __init__(self, doc: Doc) -> None:
        writing = Writing(doc)
        forms, kept = list(writing.forms), list(range(len(writing)))
        ends = list(writing.positions)
        for i in reversed([i for i, form in enumerate(forms[:-1]) if form == "'" and i]):
            if writing.joined[i] and forms[i + 1].lower() in _CLITICS:
                forms[i], ends[i] = "'" + forms[i + 1], ends[i + 1]
                del kept[i + 1]
        for before, i in pairwise(kept):
            if forms[i] == "'t" and forms[before].endswith("n"):
                forms[before], forms[i] = _BEFORE_NOT.get(forms[before], forms[before][:-1] or "n"), "n't"
        self.forms = [forms[i] for i in kept]
        self.positions = [writing.positions[i] for i in kept]
        characters = doc.to_array([IDX, LENGTH]).reshape(-1, 2)
        self._starts: list[int] = characters[self.positions, 0].tolist()
        self._ends: list[int] = characters[[ends[i] for i in kept]].sum(axis=1).tolist()
        bounds = [*(bisect_left(kept, start) for start in writing.sentence_starts), len(kept)]
        self.sentences: list[Range] = [
            (start, min(start + LONGEST_SENTENCE, end))
            for first, end in pairwise(bounds)
            for start in range(first, end, LONGEST_SENTENCE)
        ]

    def characters(self, words: Range) -> list[int]:
        return [self._starts[words[0]], self._ends[words[1] - 1]]

    def covering(self, characters: Sequence[int]) -> Range:
        return bisect_right(self._ends, characters[0]), bisect_left(self._starts, characters[1])

    def opinions(self, triplets: Iterable[Triplet]) -> list[Opinion]:
        return [
            {
                "expression": self.characters(expression),
                "target": self.characters(target) if target else None,
                "polarity": POLARITIES[polarity],
            }
            for expression, target, polarity in sorted(triplets, key=lambda t: (t.expression, t.target or ()))
        ]

    def align(
        self, opinions: Iterable[Opinion], pieces: Sequence[Range], tally: "Alignment", most_spans: float = inf
    ) -> list[list[Triplet]]:
        """The labelled triplets of each piece of the text, in words from the piece's start."""
        aligned: list[list[Triplet]] = [[] for _ in pieces]
        held: list[set[tuple[int, Range]]] = [set() for _ in pieces]
        for opinion in opinions:
            given = [list(opinion[role]) for role in ("expression", "target") if opinion[role]]
            spans = [self.covering(characters) for characters in given]
            number = bisect_right(pieces, spans[0][0], key=lambda piece: piece[0]) - 1
            if not all(0 < end - start <= LONGEST_SPAN for start, end in spans):
                tally["long"] += 1
            elif not all(pieces[number][0] <= start and end <= pieces[number][1] for start, end in spans):
                tally["apart"] += 1
            elif len(held[number].union(enumerate(spans))) > most_spans:
                tally["crowded"] += 1
            else:
                held[number].update(enumerate(spans))
                tally["exact" if list(map(self.characters, spans)) == given else "moved"] += 1
                triplet = Triplet(spans[0], spans[1] if spans[1:] else None, POLARITIES.index(opinion["polarity"]))
                aligned[number].append(triplet.shifted(-pieces[number][0]))
        return aligned


class Alignment(Counter[str]):
    """What became of the labelled opinions."""

    @property
    def usable(self) -> int:
        return self["exact"] + self["moved"]

    def __str__(self) -> str:
        fates = {
            "exact": "match the tokens",
            "moved": "missed the tokens and were moved to whole ones",
            "long": f"were left out for a span that is not 1 to {LONGEST_SPAN} tokens long",
            "apart": "were left out for running over the end of a sentence",
            "crowded": "were left out of a sentence that has too many",
        }
        told = "; ".join(f"{self[fate]:,} {words}" for fate, words in fates.items() if self[fate])
        return f"Of {self.total():,} labelled opinions, {told or 'there is nothing to tell'}."
