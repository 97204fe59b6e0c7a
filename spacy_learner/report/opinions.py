"""The report on opinions: a table of targets by polarity, and each text with its spans marked."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from spacy_learner.opinions import POLARITIES
from spacy_learner.opinions.records import Opinion
from spacy_learner.opinions.results import Result
from spacy_learner.report.page import write_page

MAX_REPORT_TEXTS = 20_000
NO_TARGET = ""


@dataclass
class Target:
    polarities: Counter[str] = field(default_factory=Counter)
    expressions: Counter[str] = field(default_factory=Counter)


class Piece(NamedTuple):
    text: str
    mark: str | None  # "target", or an expression's polarity


def name_of(words: str | None) -> str:
    """Spans that differ only in case or spacing count as one."""
    return " ".join(words.lower().split()) if words else NO_TARGET


def targets_in(opinions: Iterable[Opinion]) -> list[tuple[str, Target]]:
    """The most discussed first; opinions without a target last."""
    targets: dict[str, Target] = defaultdict(Target)
    for opinion in opinions:
        target = targets[name_of(opinion["target_text"])]
        target.polarities[opinion["polarity"]] += 1
        target.expressions[name_of(opinion["expression_text"])] += 1
    return sorted(targets.items(), key=lambda item: (item[0] == NO_TARGET, -item[1].polarities.total(), item[0]))


def pieces_of(result: Result) -> Iterator[Piece]:
    """Both models give spans that are the same or apart."""
    marks = {tuple(opinion["expression"]): opinion["polarity"] for opinion in result.opinions}
    marks |= {tuple(opinion["target"]): "target" for opinion in result.opinions if opinion["target"]}
    text, done = result.source.text, 0
    for (start, end), mark in sorted(marks.items()):
        yield Piece(text[done:start], None)
        yield Piece(text[start:end], mark)
        done = end
    yield Piece(text[done:], None)


def write_report(results: list[Result], path: str | Path) -> None:
    opinions = [opinion for result in results for opinion in result.opinions]
    write_page(
        "opinions.html",
        path,
        results=results,
        polarities=POLARITIES,
        totals=Counter(opinion["polarity"] for opinion in opinions),
        targets=targets_in(opinions),
        pieces_of=pieces_of,
        name_of=name_of,
    )
