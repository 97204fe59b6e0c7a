"""An item in a model's pieces, with the answers so far."""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from typing import NamedTuple

from .items import Item, kind_of
from .probes import Pieces, Probe
from .spacing import respaced
from .wording import tidied, worded

Encode = Callable[[Sequence[str]], list[Pieces]]


class Window(NamedTuple):
    pieces: Pieces
    places: dict[int, int]  # gap -> where its mask is


class Passage:
    def __init__(self, item: Item, encode: Encode, mask: int, window: int) -> None:
        self.item, self.mask, self.window = item, mask, window
        self.kinds = [kind_of(options) for options in item.options]
        stretches, options = worded(item)
        stretches = [tidied(stretch) for stretch in stretches]
        stretches[0], stretches[-1] = stretches[0].lstrip(), stretches[-1].rstrip()
        # Without an end mark, a model expects one in a last gap.
        if stretches[-1][-1:].isalnum() or not (stretches[-1] or self.kinds[-1] == "sentence"):
            stretches[-1] += "."
        self.options: list[list[Pieces]] = []
        for gap, choices in enumerate(map(respaced, options)):
            # Many tokenizers hold a word's space in its first piece.
            space = " " * stretches[gap].endswith(" ")
            stretches[gap] = stretches[gap].removesuffix(" ")
            if self.kinds[gap] == "sentence":
                choices = [choice + "." * choice[-1].isalnum() for choice in choices]
                stretches[gap + 1] = stretches[gap + 1].removeprefix(".")
            encoded = encode([space + tidied(choice) for choice in choices])
            if self.kinds[gap] != "sentence" and re.search(r"[a-z,]\Z", stretches[gap][-1:]):
                encoded = without_idle_capitals(choices, space, encode) or encoded
            self.options.append([pieces[: window // 3] or (mask,) for pieces in encoded])
        self.stretches = encode(stretches)
        self.answers: list[int | None] = [None] * len(options)

    def filling(self, gap: int) -> Pieces:
        answer = self.answers[gap]
        return (self.mask,) if answer is None else self.options[gap][answer]

    def around(self, gap: int, left: int, right: int) -> tuple[Pieces, Pieces]:
        """So many pieces on each side of a gap, with the answers to the others in place."""
        left, right = min(left, self.window // 3), min(right, self.window // 3)
        before, other = self.stretches[gap][-left:], gap - 1
        while len(before) < left and other >= 0:
            before, other = self.stretches[other][-left:] + self.filling(other) + before, other - 1
        after, other = self.stretches[gap + 1][:right], gap + 1
        while len(after) < right and other < len(self.options):
            after, other = after + self.filling(other) + self.stretches[other + 1][:right], other + 1
        return before[-left:], after[:right]

    def windows(self, gaps: Collection[int]) -> Iterator[Window]:
        """The whole text with one mask for each of `gaps`; a long one in overlapping parts, with no gap at an edge."""
        pieces, waiting, hidden = list(self.stretches[0]), [], set(gaps)
        for gap, stretch in enumerate(self.stretches[1:]):
            if gap in hidden:
                waiting.append((gap, len(pieces)))
            pieces += (self.mask,) if gap in hidden else self.filling(gap)
            pieces += stretch
        margin = self.window // 5
        waiting.reverse()
        while waiting:
            start = 0 if len(pieces) <= self.window else max(0, waiting[-1][1] - margin)
            end = start + self.window
            places = {}
            while waiting and (end >= len(pieces) or waiting[-1][1] < end - margin):
                gap, place = waiting.pop()
                places[gap] = place - start
            if len(pieces) > self.window:
                end = min(end, place + 1 + margin)
            yield Window(tuple(pieces[start:end]), places)

    def glance(self, window: Window, gap: int) -> Probe:
        """How likely is each option's first piece at the gap's mask?"""
        return Probe(window.pieces, tuple((window.places[gap], option[0]) for option in self.options[gap]))

    def glances(self, gaps: Collection[int]) -> list[Probe]:
        """For each of `gaps`, in the order of the text."""
        return [self.glance(window, gap) for window in self.windows(gaps) for gap in window.places]


def without_idle_capitals(options: Sequence[str], space: str, encode: Encode) -> list[Pieces] | None:
    """Word processors capitalise every option. They are no names if the vocabulary ranks each higher in lower case."""
    if not all(option[0].isupper() for option in options):
        return None
    lowered = [option.lower() if option.isupper() else option[0].lower() + option[1:] for option in options]
    typed, lower = (encode([space + tidied(option) for option in form]) for form in (options, lowered))
    commoner = all((len(small), small) <= (len(big), big) for small, big in zip(lower, typed, strict=True))
    return lower if commoner else None
