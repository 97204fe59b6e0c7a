"""One target's section of an evaluation: agreement with the raters, between raters, and by subgroup."""

from collections.abc import Mapping, Sequence
from itertools import combinations
from typing import Any

import numpy as np

from . import statistics
from .predictions import Predictions
from .scale import Scale
from .statistics import bootstrap_interval, plain_number

LEAST_QWK, MOST_DIFFERENCE, MOST_GROUP_DIFFERENCE = 0.70, 0.15, 0.10  # Williamson, Xi and Breyer (2012)
_CALIBRATION_BINS = 10
_FEWEST_FOR_BOOTSTRAP = 20  # with fewer essays its interval is too narrow


def _comparisons(scale: Scale, human: np.ndarray, scores: np.ndarray, bands: np.ndarray) -> dict[str, tuple]:
    """Each statistic with what it compares: bands for agreement, scores for the rest."""
    if scale.kind == "classes":
        return {"exact": (statistics.exact, human, bands), "kappa": (statistics.kappa, human, bands)}
    steps = scale.steps(human), scale.steps(bands)
    return {
        "qwk": (statistics.qwk, human, bands),
        "exact": (statistics.exact, *steps),
        "adjacent": (statistics.adjacent, *steps),
        "r": (statistics.pearson, human, scores),
        "rmse": (statistics.rmse, human, scores),
        "smd": (statistics.smd, human, scores),
    }


def _values(comparisons: Mapping[str, tuple]) -> dict[str, Any]:
    return {name: plain_number(statistic(a, b)) for name, (statistic, a, b) in comparisons.items()}


def agreement(found: Predictions, rows: np.ndarray | slice = slice(None)) -> dict[str, Any]:
    return _values(_comparisons(found.scale, found.human[rows], found.scores[rows], found.bands[rows]))


def summary(found: Predictions) -> dict[str, Any]:
    comparisons = _comparisons(found.scale, found.human, found.scores, found.bands)
    confusion = np.zeros((len(found.scale.values),) * 2, dtype=int)
    banded = found.bands >= found.scale.points[0]
    np.add.at(confusion, (found.scale.nearest(found.human[banded]), found.scale.nearest(found.bands[banded])), 1)
    return {
        "kind": found.scale.kind,
        "values": found.scale.values,
        "n": len(found.rows),
        "refused": found.refused,
        **_values(comparisons),
        "intervals": {name: bootstrap_interval(*comparison) for name, comparison in comparisons.items()},
        "coverage": float(found.covered.mean()) if len(found.covered) else None,
        "confusion": confusion.tolist(),  # a row for each of the raters' bands
        "calibration": [] if found.scale.kind == "classes" else _calibration(found),
    }


def _calibration(found: Predictions) -> list[dict[str, float]]:
    bins = np.array_split(np.argsort(found.scores), min(_CALIBRATION_BINS, max(1, len(found.rows) // 8)))
    return [{"n": len(b), "score": float(found.scores[b].mean()), "human": float(found.human[b].mean())} for b in bins]


def between_raters(found: Predictions, raters: Mapping[str, np.ndarray]) -> dict[str, Any]:
    """`raters` holds each one's marks for the same essays as `found`, with NaN where there is none."""
    pairs = []
    for (first, a), (second, b) in combinations(raters.items(), 2):
        both = ~np.isnan(a + b)
        if both.sum() > 1:
            comparisons = _comparisons(found.scale, a[both], b[both], b[both])
            if "smd" in comparisons:
                comparisons["smd"] = statistics.pooled_smd, a[both], b[both]
            pairs.append({"first": first, "second": second, "n": int(both.sum()), **_values(comparisons)})
    ratings = np.column_stack(list(raters.values()))
    rated = ~np.isnan(ratings).all(axis=1)
    has_scores = found.scale.kind != "classes" and rated.any()
    return {"pairs": pairs, "prmse": statistics.prmse(ratings[rated], found.scores[rated]) if has_scores else None}


def by_group(found: Predictions, groups: Sequence[str]) -> list[dict[str, Any]]:
    differences = statistics.standardised_differences(found.human, found.scores)
    names = np.array([group.strip() or "(empty)" for group in groups])
    table = []
    for name in np.unique(names).tolist():
        rows = np.flatnonzero(names == name)
        entry = {"group": name, "n": len(rows), **(agreement(found, rows) if len(rows) > 1 else {})}
        if found.scale.kind != "classes":
            entry["human_mean"], entry["score_mean"] = float(found.human[rows].mean()), float(found.scores[rows].mean())
            entry["dsm"] = plain_number(differences[rows].mean())
            entry["dsm_interval"] = bootstrap_interval(_mean, differences[rows]) if len(rows) > 1 else None
        table.append(entry)
    return table


def _mean(values: np.ndarray) -> np.ndarray:
    return values.mean(axis=-1)


def flags(name: str, section: Mapping[str, Any]) -> list[str]:
    """What falls short of the usual standards for automated scoring, in plain words."""
    found = []
    statistic = "QWK" if "qwk" in section else "kappa"
    if (value := section[statistic.lower()]) is not None and value < LEAST_QWK:
        found.append(
            f"{name}: agreement with the raters is too low to use the score on its own "
            f"({statistic} {value:.3f}; the usual standard is {LEAST_QWK:.2f})."
        )
    if abs(smd := section.get("smd") or 0) > MOST_DIFFERENCE:
        found.append(
            f"{name}: the model marks {'higher' if smd > 0 else 'lower'} than the raters on average "
            f"(mean difference {abs(smd):.3f} standard deviations; the usual limit is {MOST_DIFFERENCE:.2f})."
        )
    for column, groups in section["groups"].items():
        for group in groups:
            if abs(dsm := group.get("dsm") or 0) > MOST_GROUP_DIFFERENCE:
                low, high = group["dsm_interval"] or (0, 0)
                may_be_chance = low <= 0 <= high or group["n"] < _FEWEST_FOR_BOOTSTRAP
                doubt = f" With {group['n']} essay{'s' * (group['n'] > 1)}, this may be chance." * may_be_chance
                found.append(
                    f'{name}: the subgroup with {column} "{group["group"]}" fares {"better" if dsm > 0 else "worse"} '
                    f"with the model than with the raters (difference {abs(dsm):.3f} standard deviations; the usual "
                    f"limit is {MOST_GROUP_DIFFERENCE:.2f}).{doubt}"
                )
    return found
