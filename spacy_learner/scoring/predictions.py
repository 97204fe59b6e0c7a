"""A target's predictions beside the raters' marks, as arrays."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from . import statistics
from .scale import Label, Scale
from .target import Target

Details = Mapping[str, Any]  # one essay's `proficiency_details`


@dataclass
class Predictions:
    """For the essays that have a mark. A refused one counts as the middle of the scale, so refusing never pays."""

    scale: Scale
    rows: list[int]
    human: np.ndarray
    scores: np.ndarray
    bands: np.ndarray  # as points on the scale
    covered: np.ndarray  # whether the interval holds the mark, for the essays that have one
    refused: int

    @classmethod
    def collect(
        cls, name: str, scale: Scale, details: Sequence[Details], labels: Sequence[Mapping[str, Label]]
    ) -> "Predictions":
        rows = [n for n, marks in enumerate(labels) if name in marks]
        results = [details[n][name] for n in rows]
        human = np.array([scale.number(labels[n][name], name) for n in rows], dtype=float)
        middle = scale.points[[0, -1]].mean()
        # Among classes there is no middle: a refusal is simply wrong.
        no_band = 0.0 if scale.kind == "classes" else scale.points[scale.nearest(middle)]
        return cls(
            scale,
            rows,
            human,
            np.array([middle if r["score"] is None else r["score"] for r in results], dtype=float),
            np.array([no_band if r["band"] is None else scale.number(r["band"], name) for r in results], dtype=float),
            np.array(
                [
                    r["interval"][0] <= h <= r["interval"][1]
                    for r, h in zip(results, human, strict=True)
                    if r["interval"]
                ]
            ),
            sum(result["band"] is None for result in results),
        )


def headline_scores(
    targets: Sequence[Target], details: Sequence[Details], labels: Sequence[Mapping[str, Label]]
) -> dict[str, Any]:
    """What `spacy train` and `spacy evaluate` show. The first target's QWK is its plain kappa if it is a class."""
    by_target: dict[str, dict[str, float | None]] = {}
    for target in targets:
        found = Predictions.collect(target.name, target.scale, details, labels)
        if found.rows:
            name, agreement = ("kappa", statistics.kappa) if target.is_classes else ("qwk", statistics.qwk)
            by_target[target.name] = {
                name: statistics.plain_number(agreement(found.human, found.bands)),
                "exact": float(statistics.exact(*map(target.scale.steps, (found.human, found.bands)))),
                "rmse": None if target.is_classes else float(statistics.rmse(found.human, found.scores)),
                "coverage": float(found.covered.mean()) if len(found.covered) else None,
            }
    return {
        "proficiency_qwk": next((scores.get("qwk", scores.get("kappa")) for scores in by_target.values()), None),
        "proficiency_mcrmse": mcrmse({name: scores["rmse"] for name, scores in by_target.items()}),
        "proficiency_per_target": by_target,
    }


def mcrmse(errors: Mapping[str, float | None]) -> float | None:
    """The mean RMSE of the traits. "overall" is their summary and easier, so it counts only when it is alone."""
    known = {name: error for name, error in errors.items() if error is not None}
    traits = [error for name, error in known.items() if name.casefold() != "overall"] or list(known.values())
    return sum(traits) / len(traits) if traits else None
