"""One thing that is scored: turns an estimator's outputs into a score, a band and an interval."""

from bisect import bisect
from dataclasses import dataclass, field
from math import ceil
from typing import Any

import numpy as np

from ..errors import UserError
from .scale import Scale

COVERAGE = 0.8
_MOST_STRETCH = 2.0  # a model that knows little must not spread its noise over the whole rubric


@dataclass
class Target:
    name: str
    scale: Scale
    first_output: int
    cuts: list[float] = field(default_factory=list)
    margin: float = 0.0  # half the width of the interval
    sharpness: float = 1.0  # turns the outputs for classes into probabilities

    @property
    def outputs(self) -> slice:
        """A class has an output of its own; a number or a level has one in all."""
        return slice(self.first_output, self.first_output + (len(self.scale.values) if self.is_classes else 1))

    @property
    def is_classes(self) -> bool:
        return self.scale.kind == "classes"

    def encode(self, numbers: np.ndarray) -> np.ndarray:
        """The outputs to learn; NaN stays NaN."""
        if not self.is_classes:
            return numbers[:, None]
        return np.where(np.isnan(numbers)[:, None], np.nan, numbers[:, None] == self.scale.points)

    def nearest(self, outputs: np.ndarray) -> np.ndarray:
        own = outputs[:, self.outputs]
        return own.argmax(axis=1) if self.is_classes else self.scale.nearest(own[:, 0])

    def calibrate(self, held_out: np.ndarray, numbers: np.ndarray) -> None:
        """Fit to predictions for essays that the estimator had not seen."""
        known = ~np.isnan(numbers + held_out[:, self.first_output])
        if not known.any():
            raise UserError(f'Too few essays have a "{self.name}" to fit its bands. Mark more of them.')
        outputs, truth = held_out[known, self.outputs], numbers[known]
        if self.is_classes:
            # Smoothed, so that a few essays that are all told apart do not make the model certain.
            wanted = (self.encode(truth) * len(truth) + 1) / (len(truth) + outputs.shape[1])
            fits = {s: (wanted * np.log(_softmax(outputs * s))).sum() for s in np.geomspace(0.1, 30, 50).tolist()}
            self.sharpness = max(fits, key=fits.__getitem__)
            return
        points = self.scale.points
        scores = outputs[:, 0].clip(points[0], points[-1])
        # Scores huddle round the mean. Giving bands the raters' spread maximises quadratic weighted kappa.
        shrinkage = np.clip(scores.std() / (truth.std() or 1), 1 / _MOST_STRETCH, 1)
        self.cuts = (scores.mean() + ((points[:-1] + points[1:]) / 2 - truth.mean()) * shrinkage).tolist()
        errors = np.sort(np.abs(scores - truth))
        self.margin = float(errors[min(ceil(COVERAGE * (len(errors) + 1)), len(errors)) - 1])

    def result(self, outputs: np.ndarray) -> dict[str, Any]:
        own, values = outputs[self.outputs], self.scale.values
        if self.is_classes:
            chances = _softmax(own * self.sharpness).round(3).tolist()
            best = int(own.argmax())
            return {
                "score": chances[1 if len(values) == 2 else best],
                "band": values[best],
                "interval": None,
                "probabilities": dict(zip(values, chances, strict=True)),
            }
        low, high = self.scale.points[[0, -1]].tolist()
        estimate = min(max(float(own[0]), low), high)
        return {
            "score": round(estimate, 3),
            "band": values[bisect(self.cuts, estimate)],
            "interval": [round(max(estimate - self.margin, low), 3), round(min(estimate + self.margin, high), 3)],
        }


def _softmax(logits: np.ndarray) -> np.ndarray:
    weights = np.exp(logits - logits.max(axis=-1, keepdims=True))
    return weights / weights.sum(axis=-1, keepdims=True)
