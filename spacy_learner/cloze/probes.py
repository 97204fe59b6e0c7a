"""The one kind of question that is put to a masked language model."""

from collections.abc import Iterable
from typing import NamedTuple

Pieces = tuple[int, ...]


class Probe(NamedTuple):
    pieces: Pieces
    asked: tuple[tuple[int, int], ...]  # (place, piece): how likely is this piece there?


def hiding(pieces: Pieces, hidden: Iterable[int], mask: int, asked: Iterable[int] | None = None) -> Probe:
    """Mask some places, and ask about what stood there (or only at the `asked` ones among them)."""
    places = sorted(hidden)
    masked = list(pieces)
    for place in places:
        masked[place] = mask
    return Probe(tuple(masked), tuple((place, pieces[place]) for place in (places if asked is None else asked)))
