"""The default method: one glance at every gap, then closer reading only of those that it leaves open."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np

from .items import Item
from .passage import Passage
from .probes import Probe
from .ranker import Evidence, Ranker
from .sentences import sentence_features, sentence_probes
from .words import neighbour_probes, piece_probes

if TYPE_CHECKING:
    from .masked import MaskedModel

# In log-probabilities, not in the ranker's scores, so that refitting the ranker hardly changes what is read.
CLEAR_LEAD = 4.0
CLEAR_LEAD_OVER_PHRASES = 8.0  # one mask favours one word: "knew" over "had known"
EXPECTED_PIECE = -3.0
CLEAR_LEAD_IN_PIECES = 5.0
MAX_GAPS_IN_TURNS = 8  # among more, the guesses at open gaps mislead as often as they help


@dataclass(eq=False)
class Reading:
    """What is known so far about one gap."""

    passage: Passage
    gap: int
    stage: str = "glance"
    features: dict[str, list[float]] = field(default_factory=dict)
    asked: dict[str, list[list[Probe]]] = field(default_factory=dict)  # by stage; only a new context is read again

    @property
    def is_sentence(self) -> bool:
        return self.passage.kinds[self.gap] == "sentence"

    @property
    def lengths(self) -> list[int]:
        return [len(option) for option in self.passage.options[self.gap]]

    @property
    def evidence(self) -> Evidence:
        return Evidence(self.stage, self.features | {"length": [float(length) for length in self.lengths]})

    def is_plain_at_a_glance(self) -> bool:
        """One mask shows only an option's first piece; a longer option is out if a whole word is expected there."""
        first = self.features["first"]
        best = int(np.argmax(first))
        expected = max(self.lengths) == 1 or (self.lengths[best] == 1 and first[best] > EXPECTED_PIECE)
        needed = CLEAR_LEAD_OVER_PHRASES if self.passage.kinds[self.gap] == "phrase" else CLEAR_LEAD
        return expected and lead(first) > needed

    def is_plain_in_pieces(self) -> bool:
        pieces = self.features["pieces"]
        return lead(pieces) > CLEAR_LEAD_IN_PIECES and np.argmax(pieces) == np.argmax(self.features["first"])

    def is_open(self) -> bool:
        return self.stage == "neighbours" or (self.stage == "glance" and not self.is_plain_at_a_glance())


def turns(gaps: Sequence[Reading]) -> tuple[list[Reading], list[Reading]]:
    """A passage's open gaps, in two groups that are read again, each with the answers to all others in place."""
    unsure = [reading for reading in gaps if len(reading.passage.options) > 1 and reading.is_open()]
    return (unsure, []) if len(gaps) > MAX_GAPS_IN_TURNS else (unsure[::2], unsure[1::2])


def lead(values: Sequence[float]) -> float:
    second, best = sorted(values)[-2:]
    return best - second


class Likelihood:
    def __init__(self, model: "MaskedModel", ranker: Ranker) -> None:
        self.model, self.ranker = model, ranker

    def __call__(self, items: Sequence[Item]) -> list[list[np.ndarray]]:
        return [[self.ranker.probabilities(evidence) for evidence in gaps] for gaps in self.evidence(items)]

    def evidence(self, items: Sequence[Item]) -> list[list[Evidence]]:
        passages = [Passage(item, self.model.encode, self.model.mask, self.model.window) for item in items]
        readings = [[Reading(passage, gap) for gap in range(len(passage.options))] for passage in passages]
        words = [[reading for reading in gaps if not reading.is_sentence] for gaps in readings]
        sentences = [[reading for reading in gaps if reading.is_sentence] for gaps in readings]

        self._glance(words)
        self._read_closely([reading for gaps in words for reading in gaps])
        for half in (0, 1):
            self._read_sentences([reading for gaps in sentences for reading in gaps[half::2]])
        for turn in zip(*map(turns, words), strict=True):
            self._glance(turn)
            self._read_closely([reading for gaps in turn for reading in gaps])
        return [[reading.evidence for reading in gaps] for gaps in readings]

    def _glance(self, groups: Sequence[Sequence[Reading]]) -> None:
        """One pass over each passage, in which a group of its gaps is masked."""
        asked = [
            (reading, probe)
            for group in filter(None, groups)
            for reading, probe in zip(group, group[0].passage.glances([r.gap for r in group]), strict=True)
        ]
        for (reading, _), values in zip(asked, self.model.answer([probe for _, probe in asked]), strict=True):
            reading.features["first"] = values
            self._settle(reading, reading.stage)

    def _read_closely(self, readings: Sequence[Reading]) -> None:
        longer = [r for r in readings if max(r.lengths) > 1 and not r.is_plain_at_a_glance()]
        self._add_sums("pieces", piece_probes, longer)
        self._add_sums("neighbours", neighbour_probes, [r for r in longer if not r.is_plain_in_pieces()])

    def _add_sums(self, stage: str, ask: Callable[[Passage, int], list[list[Probe]]], readings: list[Reading]) -> None:
        probes = {reading: ask(reading.passage, reading.gap) for reading in readings}
        new = [reading for reading in readings if reading.asked.get(stage) != probes[reading]]
        for reading, options in zip(new, self._answers([probes[reading] for reading in new]), strict=True):
            reading.asked[stage] = probes[reading]
            reading.features[stage] = [sum(map(sum, answers)) for answers in options]
        for reading in readings:
            self._settle(reading, stage)

    def _read_sentences(self, readings: Sequence[Reading]) -> None:
        probes = [sentence_probes(reading.passage, reading.gap) for reading in readings]
        for reading, answers in zip(readings, self._answers(probes), strict=True):
            reading.features = sentence_features(reading.passage, reading.gap, answers)
        for reading in readings:
            self._settle(reading, "sentence")

    def _answers(self, probes: list[list[list[Probe]]]) -> list[list[list[list[float]]]]:
        """By gap, option and probe, from one call to the model."""
        flat = iter(self.model.answer([probe for gap in probes for option in gap for probe in option]))
        return [[[next(flat) for _ in option] for option in gap] for gap in probes]

    def _settle(self, reading: Reading, stage: str) -> None:
        reading.stage = stage
        reading.passage.answers[reading.gap] = int(self.ranker.probabilities(reading.evidence).argmax())
