"""The essays that each essay's measures are set against."""

import json
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.resources import files

import numpy as np

from spacy_learner.measures.table import MEASURES
from spacy_learner.report.rubrics import Rubric

Values = Sequence[float | None]  # in the order of MEASURES

FEWEST_PEERS = 8
PERCENTILES = (5, 25, 50, 75, 95)
REFERENCE = files("spacy_learner.report") / "reference.json"


@dataclass(frozen=True)
class Peers:
    description: str
    percentiles: list[list[float] | None]  # for each measure


def percentiles_of(essays: Sequence[Values]) -> list[list[float] | None]:
    known = (column[~np.isnan(column)] for column in np.array(essays, dtype=float).T)
    return [np.percentile(column, PERCENTILES).round(4).tolist() if len(column) else None for column in known]


def find_peers(essays: Sequence[tuple[str | None, Values]], rubric: Rubric | None) -> dict[str | None, Peers]:
    """For each band: its essays in this report; if they are few, the shipped reference; failing that, all essays.

    A band is a label of the rubric's `value_groups`. Without a rubric every essay's is None. With one, an essay
    without a band is compared with nothing.
    """
    by_band: dict[str | None, list[Values]] = defaultdict(list)
    for band, values in essays:
        if band is not None or rubric is None:
            by_band[band].append(values)
    everyone = [values for group in by_band.values() for values in group]
    peers: dict[str | None, Peers] = {}
    for band, group in by_band.items():
        if band and len(group) >= FEWEST_PEERS:
            description = f"the {len(group):,} essays of this report that are marked {band}"
            peers[band] = Peers(description, percentiles_of(group))
        elif band and rubric and rubric.is_shipped:
            peers[band] = reference_peers(float(band))
        elif len(everyone) >= FEWEST_PEERS:
            reason = ", since too few are in the same band" if rubric else ""
            peers[band] = Peers(f"all {len(everyone):,} essays of this report{reason}", percentiles_of(everyone))
    return peers


def reference_peers(band: float) -> Peers:
    group = next(group for group in json.loads(REFERENCE.read_bytes()) if band in group["bands"])
    marks = " to ".join(dict.fromkeys(f"{mark:.1f}" for mark in (group["bands"][0], group["bands"][-1])))
    return Peers(
        f"{group['essays']} essays by English learners in US schools that raters marked {marks}",
        [group["percentiles"].get(measure.name) for measure in MEASURES],
    )
