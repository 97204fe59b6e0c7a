"""Precision, recall and F1 against the labelled characters, over distinct spans and triplets."""

from collections.abc import Iterable, Sequence
from typing import Any

from .records import Opinion

Figures = dict[str, float | int | None]


def figures(found_right: int, found: int, labelled_found: int, labelled: int) -> Figures:
    precision = found_right / found if found else None
    recall = labelled_found / labelled if labelled else None
    f1 = 2 * precision * recall / (precision + recall) if precision and recall else 0.0 if found or labelled else None
    return {"precision": precision, "recall": recall, "f1": f1, "found": found, "labelled": labelled}


def exact(texts: Iterable[tuple[set, set]]) -> Figures:
    """Each text gives what was found and what was labelled."""
    counts = [(len(found & gold), len(found), len(found & gold), len(gold)) for found, gold in texts]
    return figures(*map(sum, zip((0, 0, 0, 0), *counts, strict=True)))


def overlap(texts: Iterable[tuple[set, set]]) -> Figures:
    """A span counts if it shares a character with any span of the other side."""

    def touching(spans: set, others: set) -> int:
        return sum(any(start < to and since < end for since, to in others) for start, end in spans)

    counts = [(touching(found, gold), len(found), touching(gold, found), len(gold)) for found, gold in texts]
    return figures(*map(sum, zip((0, 0, 0, 0), *counts, strict=True)))


def spans_of(opinions: Iterable[Opinion], role: str) -> set[tuple[int, int]]:
    return {tuple(opinion[role]) for opinion in opinions if opinion[role]}


def _triplets(opinions: Iterable[Opinion]) -> set[tuple]:
    return {(*o["expression"], *o["target"], o["polarity"]) for o in opinions if o["target"]}


def evaluate(found: Sequence[Sequence[Opinion]], labelled: Sequence[Sequence[Opinion]]) -> dict[str, Any]:
    """Only the figure for triplets leaves out the opinions that have no stated target."""
    texts = list(zip(found, labelled, strict=True))
    scores = {}
    for role in ("expression", "target"):
        spans = [(spans_of(ours, role), spans_of(theirs, role)) for ours, theirs in texts]
        scores[f"{role}s"] = {"exact": exact(spans), "overlap": overlap(spans)}
    return scores | {"triplets": {"exact": exact((_triplets(ours), _triplets(theirs)) for ours, theirs in texts)}}
