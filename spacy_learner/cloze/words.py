"""What is asked about the options of a gap for a word or phrase."""

from .passage import Passage
from .probes import Probe, hiding

LEFT, RIGHT = 24, 20  # pieces of context; the glance has seen the rest
NEIGHBOURS = 2
MAX_STEPS = 4


def piece_probes(passage: Passage, gap: int) -> list[list[Probe]]:
    """For each option, how likely its pieces are, unmasked from left to right; a long one takes several at a step."""
    before, after = passage.around(gap, LEFT, RIGHT)
    probes = []
    for option in passage.options[gap]:
        start, end, step = len(before), len(before) + len(option), -(-len(option) // MAX_STEPS)
        probes.append(
            [
                hiding(before + option + after, range(place, end), passage.mask, range(place, min(place + step, end)))
                for place in range(start, end, step)
            ]
        )
    return probes


def neighbour_probes(passage: Passage, gap: int) -> list[list[Probe]]:
    """For each option, how likely it makes the pieces on either side. The masks tell its length; this tests it."""
    before, after = passage.around(gap, LEFT, RIGHT)
    probes = []
    for option in passage.options[gap]:
        pieces, start, end = before + option + after, len(before), len(before) + len(option)
        places = [*range(max(0, start - NEIGHBOURS), start), *range(end, min(end + NEIGHBOURS, len(pieces)))]
        probes.append([hiding(pieces, places, passage.mask)])
    return probes
