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
from .ridge import RidgeEstimator
from .scale import Scale
from .target import Target

SHIPPED = Path(__file__).parent / "weights"
FEWEST_WORDS = 25


@dataclass
class Memory:
    """Which essays a model was trained on, so that no figure on them comes from a model that knew the answer."""

    fingerprints: np.ndarray  # sorted
    held_out: np.ndarray  # for each, the outputs of an estimator that was fitted without it; NaN if there was none

    def recall(self, essay: Description) -> np.ndarray | None:
        row = int(self.fingerprints.searchsorted(np.uint64(essay.fingerprint)))
        is_known = row < len(self.fingerprints) and int(self.fingerprints[row]) == essay.fingerprint
        return self.held_out[row].astype(float) if is_known else None


@dataclass
class ScoringModel:
    method: str
    settings: dict[str, Any]  # of the method
    estimator: Estimator
    targets: list[Target]
    parser: str
    lengths: list[int]  # in words: the shortest text that is scored, and the range of the training essays
    memory: Memory
    base_memory: Memory | None  # that of the shipped model on which this one builds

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

    def has_seen(self, essay: Description) -> bool:
        return any(memory and memory.recall(essay) is not None for memory in (self.memory, self.base_memory))

    def unseen_outputs(self, essay: Description) -> np.ndarray:
        """What the model says of an essay or, if it or its base was trained on it, would have said otherwise."""
        if (held_out := self.memory.recall(essay)) is not None:
            return held_out
        outputs = self.estimator.explain(essay)[0]
        if self.base_memory and (base_outputs := self.base_memory.recall(essay)) is not None:
            assert isinstance(self.estimator, RidgeEstimator) and self.estimator.base
            outputs = outputs + (base_outputs - self.estimator.base.explain(essay)[0]) @ self.estimator.base_weights
        return outputs

    def files(self) -> dict[str, bytes]:
        nested = {
            "estimator": self.estimator.state(),
            "targets": [asdict(target) for target in self.targets],
            "memory": vars(self.memory),
            "base_memory": self.base_memory and vars(self.base_memory),
        }
        return storage.pack(vars(self) | nested)

    @classmethod
    def from_state(cls, state: Mapping[str, Any], method: Method) -> "ScoringModel":
        if state["method"] != method.name:
            raise UserError(f'This scorer was trained with the method "{state["method"]}", not "{method.name}".')
        if state["settings"] != method.settings:
            raise UserError(
                f"This scorer was trained with {state['settings']}, not {method.settings}. Use those settings, or "
                "train a new one with pretrained = false."
            )
        return cls(
            method=state["method"],
            settings=state["settings"],
            estimator=method.restore(state["estimator"]),
            targets=[Target(**{**target, "scale": Scale(**target["scale"])}) for target in state["targets"]],
            parser=state["parser"],
            lengths=state["lengths"],
            memory=Memory(**state["memory"]),
            base_memory=state["base_memory"] and Memory(**state["base_memory"]),
        )

    @classmethod
    def from_folder(cls, folder: Path, method: Method) -> "ScoringModel":
        return cls.from_state(storage.unpack(lambda name: (folder / name).read_bytes(), str(folder)), method)


def base_for(method: Method) -> ScoringModel | None:
    """What a new model builds on."""
    return shipped_model(method) if method.builds_on_shipped else None


def shipped_model(method: Method) -> ScoringModel:
    if not (SHIPPED / method.name).is_dir():
        raise UserError(f'No weights come with the method "{method.name}". Train it with: spacy-learner train')
    return ScoringModel.from_folder(SHIPPED / method.name, method)
