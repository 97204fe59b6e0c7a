"""A fitted scorer: an estimator, its targets, and what it knows of its own training data."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np

from ..errors import UserError
from . import storage
from .description import Description
from .methods import Estimator, Method
from .reasons import word_reasons
from .scale import Scale
from .target import Target

SHIPPED = Path(__file__).parent / "weights"
FEWEST_WORDS = 25


@dataclass
class ScoringModel:
    method: str
    estimator: Estimator
    targets: list[Target]
    parser: str
    lengths: list[int]  # in words: the shortest text that is scored, and the range of the training essays
    fingerprints: np.ndarray  # sorted, of the training essays
    held_out: np.ndarray  # for each of those, the outputs of an estimator that was fitted without it
    base_fingerprints: np.ndarray  # of the training essays of the model that this one builds on

    def score(self, essay: Description) -> dict[str, Any]:
        """The value of `doc._.proficiency_details`."""
        if refusal := self.refusal(essay):
            nothing = dict.fromkeys(["score", "band", "interval"])
            return {**{t.name: {**nothing, "reasons": []} for t in self.targets}, "note": f"No score: {refusal}."}
        outputs, parts, is_unusual = self.estimator.explain(essay)
        details: dict[str, Any] = {}
        for target in self.targets:
            details[target.name] = result = target.result(outputs)
            towards = result["band"] if target.is_classes else None
            output = target.first_output + (target.scale.values.index(result["band"]) if towards else 0)
            result["reasons"] = word_reasons({t: float(p[output]) for t, p in parts.items()}, essay.evidence, towards)
        notes = [note for note in (essay.note, self._caution(essay, is_unusual)) if note]
        return {**details, "note": " ".join(notes) or None}

    def refusal(self, essay: Description) -> str | None:
        if essay.refusal or essay.words >= self.lengths[0]:
            return essay.refusal
        return f"the text is too short (it needs {self.lengths[0]} words, and has {essay.words})"

    def _caution(self, essay: Description, is_unusual: bool) -> str | None:
        _, shortest, longest = self.lengths
        if not shortest <= essay.words <= longest:
            difference = f"much {'shorter' if essay.words < shortest else 'longer'} than"
        elif is_unusual:
            difference = "unlike"
        else:
            return None
        return f"The text is {difference} the essays that the model was trained on; treat the score with caution."

    def row_of(self, essay: Description) -> int | None:
        """Where the essay is among the training essays, if it is one."""
        row = int(self.fingerprints.searchsorted(np.uint64(essay.fingerprint)))
        return row if row < len(self.fingerprints) and int(self.fingerprints[row]) == essay.fingerprint else None

    def unseen_outputs(self, essay: Description) -> np.ndarray:
        """What the model says of an essay or, if it was trained on it, would have said otherwise."""
        row = self.row_of(essay)
        return self.estimator.explain(essay)[0] if row is None else self.held_out[row].astype(float)

    def files(self) -> dict[str, bytes]:
        targets = [asdict(target) for target in self.targets]
        return storage.pack({**vars(self), "estimator": self.estimator.state(), "targets": targets})

    @classmethod
    def from_state(cls, state: Mapping[str, Any], method: Method) -> "ScoringModel":
        if state["method"] != method.name:
            raise UserError(f'This scorer was trained with the method "{state["method"]}", not "{method.name}".')
        targets = [Target(**{**target, "scale": Scale(**target["scale"])}) for target in state["targets"]]
        settings = {name: value for name, value in state.items() if name != "format_version"}
        return cls(**{**settings, "estimator": method.restore(state["estimator"]), "targets": targets})

    @classmethod
    def from_folder(cls, folder: Path, method: Method) -> "ScoringModel":
        return cls.from_state(storage.unpack(lambda name: (folder / name).read_bytes(), str(folder)), method)


def shipped_model(method: Method) -> ScoringModel:
    if not (SHIPPED / method.name).is_dir():
        raise UserError(f'No weights come with the method "{method.name}". Train it with: spacy-learner train')
    return ScoringModel.from_folder(SHIPPED / method.name, method)
