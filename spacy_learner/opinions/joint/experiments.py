"""Does knowing the expressions help to find the targets, and the other way round? (Klinger and Cimiano 2013)"""

from collections.abc import Iterable, Iterator, Sequence
from statistics import mean, stdev
from typing import Any, NamedTuple

from .. import EXPRESSION, SPAN_GROUPS, TARGET
from ..metrics import exact, overlap, spans_of
from ..records import Opinion
from ..words import Alignment
from .model import Labelling, Task
from .texts import Sentence, Text, by_text
from .training import train

MATCHES = {"exact": exact, "overlap": overlap}
# How the spans of each class are found.
SETTINGS = {
    EXPRESSION: ("alone", "targets, then expressions", "joint", "given the true targets"),
    TARGET: ("alone", "expressions, then targets", "joint", "given the true expressions"),
}
TRIALS_PER_SEED = sum(map(len, SETTINGS.values()))
_ROLES = ("expression", "target")


class Trial(NamedTuple):
    kind: int
    setting: str
    f1: dict[str, float]


class Experiments:
    def __init__(
        self, training: Sequence[Sentence], texts: Sequence[Text], labels: Sequence[list[Opinion]], dependencies: bool
    ) -> None:
        self.training, self.texts, self.labels, self.dependencies = training, texts, labels, dependencies
        self.alignment = Alignment()
        self._held_out = [
            sentence
            for text, opinions in zip(texts, labels, strict=True)
            for sentence in text.labelled(opinions, self.alignment)
        ]

    def trials(self, seed: int) -> Iterator[Trial]:
        """The second step of a pipeline is the model that was trained on the true spans of the first."""
        tables = [sentence.table for sentence in self._held_out]
        kinds = EXPRESSION, TARGET
        joint = train(self.training, self.dependencies, seed).spans(tables, seed)
        alone = [train(self.training, self.dependencies, seed, Task((kind,))).spans(tables, seed) for kind in kinds]
        for kind, other in (kinds, kinds[::-1]):
            second = train(self.training, self.dependencies, seed, Task((kind,), (other,)))
            true = [sentence.spans([other]) for sentence in self._held_out]
            found = alone[kind], second.spans(tables, seed, alone[other]), joint, second.spans(tables, seed, true)
            for setting, spans in zip(SETTINGS[kind], found, strict=True):
                yield Trial(kind, setting, self._f1(kind, spans))

    def _f1(self, kind: int, found: Labelling) -> dict[str, float]:
        compared = []
        for text, sentences, opinions in zip(self.texts, by_text(self.texts, found), self.labels, strict=True):
            spans = [(at + start, at + end) for at, some in sentences for its, (start, end) in some if its == kind]
            compared.append(({tuple(text.words.characters(span)) for span in spans}, spans_of(opinions, _ROLES[kind])))
        return {name: match(compared)["f1"] or 0.0 for name, match in MATCHES.items()}


def summarize(trials: Iterable[Trial]) -> list[dict[str, Any]]:
    """A row for each class and setting, with the F1 of each seed, their mean and their standard deviation."""
    runs: dict[tuple[int, str], list[dict[str, float]]] = {}
    for kind, setting, f1 in trials:
        runs.setdefault((kind, setting), []).append(f1)
    return [
        {"spans": SPAN_GROUPS[kind], "setting": setting} | {name: _spread([f1[name] for f1 in all]) for name in MATCHES}
        for (kind, setting), all in runs.items()
    ]


def _spread(values: list[float]) -> dict[str, Any]:
    return {"mean": mean(values), "sd": stdev(values) if values[1:] else None, "by_seed": values}
