"""The report on how far a scorer can be trusted."""

from collections.abc import Mapping, Sequence
from io import BytesIO
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from spacy_learner.report.page import write_page
from spacy_learner.report.plots import ACCENT, MUTED, data_url, drawing
from spacy_learner.report.rubrics import Rubric
from spacy_learner.scoring.agreement import LEAST_QWK, MOST_DIFFERENCE, MOST_GROUP_DIFFERENCE
from spacy_learner.scoring.scale import Scale
from spacy_learner.scoring.target import COVERAGE

Section = Mapping[str, Any]  # one target's part of an evaluation


class Statistic(NamedTuple):
    key: str
    title: str
    meaning: str
    is_share: bool = False


STATISTICS = (
    Statistic(
        "qwk", "QWK", f"Agreement, where a far miss costs more: 0 is chance, 1 is perfect, {LEAST_QWK:.2f} will do"
    ),
    Statistic("kappa", "Kappa", f"Agreement: 0 is chance, 1 is perfect, {LEAST_QWK:.2f} will do"),
    Statistic("exact", "Exact", "Essays that get the very mark that the raters gave", is_share=True),
    Statistic("adjacent", "Adjacent", "Essays that get that mark or one next to it", is_share=True),
    Statistic("r", "r", "How closely the score rises and falls with the marks: 1 is perfect"),
    Statistic("rmse", "RMSE", "The usual distance from score to mark, in points or levels"),
    Statistic(
        "smd",
        "Mean difference",
        f"Above 0, kinder than the raters; below, harsher. In standard deviations; within {MOST_DIFFERENCE} will do",
    ),
)
BASELINES = {
    "mean": "Giving every essay the same mark",
    "length": "Going by length alone",
    "knn": "Going by clauses and noun phrases (knn)",
}


def confusion_table(rubric: Rubric, section: Section) -> tuple[list[str], list[list[int]]]:
    """The labels and the counts, with the values of a long scale grouped as in a histogram."""
    groups = rubric.value_groups
    starts = [rubric.rank(group[0]) for group in groups.values()]
    counts = np.add.reduceat(np.add.reduceat(section["confusion"], starts, axis=0), starts, axis=1)
    return list(groups), counts.tolist()


def calibration_plot(rubric: Rubric, bins: Sequence[Mapping[str, float]]) -> str:
    with drawing(svg := BytesIO(), size=(4.6, 3.9)) as axes:
        axes.plot(rubric.ends, rubric.ends, "--", color=MUTED, label="perfect")
        axes.plot([b["score"] for b in bins], [b["human"] for b in bins], "o-", color=ACCENT, label="this model")
        axes.set(xlabel="The model's mean score", ylabel="The raters' mean mark")
        if rubric.scale.kind == "levels":
            for axis in (axes.xaxis, axes.yaxis):
                axis.set_ticks(rubric.scale.points, list(map(rubric.label, rubric.scale.values)))
        axes.legend(loc="upper left")
    return data_url(svg)


def target_context(name: str, section: Section) -> dict[str, Any]:
    rubric = Rubric(name, Scale(section["kind"], section["values"]))
    labels, counts = confusion_table(rubric, section)
    return {
        "rubric": rubric,
        "section": section,
        "statistics": [statistic for statistic in STATISTICS if statistic.key in section],
        "labels": labels,
        "counts": counts,
        "calibration": calibration_plot(rubric, section["calibration"]) if section["calibration"] else None,
    }


def write_evaluation_report(evaluation: Mapping[str, Any], path: str | Path) -> None:
    """Write what `scoring.evaluation.evaluate` returned as one HTML file."""
    write_page(
        "evaluation.html",
        path,
        evaluation=evaluation,
        targets=[target_context(name, section) for name, section in evaluation["targets"].items()],
        baselines=BASELINES,
        group_limit=MOST_GROUP_DIFFERENCE,
        coverage=COVERAGE,
    )
