"""What a report knows of each thing that is scored, and how it words and places a score."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import ceil, floor
from pathlib import Path
from typing import Any

from spacy_learner.scoring import storage
from spacy_learner.scoring.model import SHIPPED
from spacy_learner.scoring.scale import Label, Scale

Mark = Mapping[str, Any]  # one target's part of `proficiency_details`

MOST_BARS = 13
SHIPPED_MODELS = (None, "fast", "transformer")
SHIPPED_MEANINGS = {
    "cohesion": "how ideas are linked",
    "syntax": "how sentences are built",
    "vocabulary": "range and choice of words",
    "phraseology": "natural word combinations",
    "grammar": "correct word forms",
    "conventions": "spelling and punctuation",
}


@dataclass(frozen=True)
class Rubric:
    name: str
    scale: Scale
    is_shipped: bool = False

    @property
    def title(self) -> str:
        return self.name[:1].upper() + self.name[1:]

    @property
    def meaning(self) -> str:
        return SHIPPED_MEANINGS.get(self.name, "") if self.is_shipped else ""

    @property
    def is_ordered(self) -> bool:
        return self.scale.kind != "classes"

    @cached_property
    def ends(self) -> list[float]:
        return self.scale.points[[0, -1]].tolist()

    @cached_property
    def _decimals(self) -> int:
        return max(len(f"{point:g}".partition(".")[2]) for point in self.scale.points)

    def label(self, band: Label) -> str:
        return band if isinstance(band, str) else f"{band:.{self._decimals}f}"

    def rank(self, band: Label) -> int:
        return self.scale.values.index(band)

    def place(self, score: float) -> float:
        """How far along the scale a score lies, in per cent."""
        low, high = self.ends
        return round(100 * (score - low) / (high - low or 1), 1)

    def likely_range(self, mark: Mark) -> str:
        low, high = mark["interval"]
        if self.scale.kind == "numbers":
            digits = max(self._decimals, 1)
            return f"{low:.{digits}f} to {high:.{digits}f}"
        # Levels count from 1. A rater gives a whole level, so the range is of those inside the interval.
        own = self.rank(mark["band"])
        first, last = self.scale.values[min(ceil(low) - 1, own)], self.scale.values[max(floor(high) - 1, own)]
        return f"{first}" if first == last else f"{first} to {last}"

    @cached_property
    def value_groups(self) -> dict[str, list[Label]]:
        """The values by their labels; on a long scale, neighbouring ones share a label."""
        values = self.scale.values
        width = ceil(len(values) / MOST_BARS) if self.scale.kind == "numbers" else 1
        groups = [values[start : start + width] for start in range(0, len(values), width)]
        return {"–".join(dict.fromkeys(map(self.label, (group[0], group[-1])))): group for group in groups}

    def group_of(self, band: Label) -> str:
        return next(label for label, group in self.value_groups.items() if band in group)

    def distribution(self, bands: Sequence[Label]) -> list[tuple[str, int]]:
        counts = Counter(bands)
        return [(label, sum(counts[value] for value in group)) for label, group in self.value_groups.items()]


def rubrics_of(model: str | Path | None) -> list[Rubric]:
    """The targets of a scorer that is named as in `spacy_learner.load`, without loading its pipeline."""
    is_shipped = model in SHIPPED_MODELS
    # The shipped scorers share one rubric.
    home = SHIPPED / "fast" if is_shipped else Path(str(model))
    folder = next((file.parent for file in home.glob(f"*/{storage.SETTINGS_FILE}")), home)
    targets = storage.unpack(lambda name: (folder / name).read_bytes(), str(folder))["targets"]
    return [Rubric(target["name"], Scale(**target["scale"]), is_shipped) for target in targets]


def fitting_rubrics(rubrics: list[Rubric], marks: Mapping[str, Sequence[Mark]]) -> list[Rubric]:
    """These rubrics, if the marks can be theirs; else as much of each as the marks show."""
    if [rubric.name for rubric in rubrics] == list(marks) and all(
        mark["band"] in rubric.scale.values for rubric in rubrics for mark in marks[rubric.name]
    ):
        return rubrics
    return [Rubric(name, _scale_seen(own)) for name, own in marks.items() if own]


def _scale_seen(marks: Sequence[Mark]) -> Scale:
    if "probabilities" in marks[0]:
        return Scale("classes", list(marks[0]["probabilities"]))
    bands = list(dict.fromkeys(mark["band"] for mark in sorted(marks, key=lambda mark: mark["score"])))
    if isinstance(bands[0], str):  # where these levels lie on the line of scores is not known
        return Scale("classes", bands)
    ends = floor(min(mark["interval"][0] for mark in marks)), ceil(max(mark["interval"][1] for mark in marks))
    return Scale("numbers", sorted({*bands, *ends}))
