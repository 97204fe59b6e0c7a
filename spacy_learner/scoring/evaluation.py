"""How well a model, or a method under cross-validation, agrees with the raters. The result is plain JSON."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from spacy.language import Language

from .. import __version__
from ..corpus.scores import MarkedEssays, read_label
from ..corpus.tables import find_column, match_column
from ..errors import UserError
from ..measures.tree import tree_of
from ..parsing.upstream import parser_version
from . import agreement
from .description import Description
from .fitting import FEWEST_ESSAYS, MOST_ESSAYS, find_scales, label_numbers
from .folds import Folds, cross_validate, cross_validate_mean, length_alone, make_folds
from .methods import Fast, Neighbours
from .model import ScoringModel, base_for
from .pipeline import scorer_of
from .predictions import Details, Predictions, mcrmse
from .scale import Scale
from .training import Progress, name_duplicates, no_progress, parsed_essays, unseen_details

FORMAT_VERSION = 1
_BASELINE_FOLDS = 5


@dataclass(frozen=True)
class Plan:
    folds: int | None = None  # without it, the pipeline's own model is tested
    groups: Sequence[str] = ()
    raters: Sequence[str] = ()
    keep_apart: str | None = None


def evaluate(nlp: Language, marked: MarkedEssays, plan: Plan, progress: Progress = no_progress) -> dict[str, Any]:
    scorer = scorer_of(nlp)
    for column in [*plan.groups, *plan.raters, *filter(None, [plan.keep_apart])]:
        _cells(marked, column)  # fail before the slow part
    if plan.raters and len(marked.targets) > 1:
        raise UserError("A second rater's marks belong to one target. Give a single --target with --rater.")
    if plan.folds is None:
        marked = _under_model_names(marked, scorer.fitted)
        scales = {t.name: t.scale for name in marked.targets for t in scorer.fitted.targets if t.name == name}
    else:
        scales = find_scales(marked.labels, marked.targets, scorer.cfg["levels"])
    _check_marks(marked, scales)

    described = [
        (scorer.describe(doc), Neighbours().describe(doc, tree_of(doc))) for doc in parsed_essays(nlp, marked, progress)
    ]
    essays, textbook = [own for own, _ in described], [other for _, other in described]
    remarks = [*marked.remarks, *name_duplicates(marked, essays, "they share a fold" if plan.folds else "both count")]
    folds = _folds(marked, essays, scales, plan)
    if plan.folds is None:
        details = _test_model(scorer.fitted, essays, remarks)
    else:
        base = base_for(scorer.method)
        if base and (seen := sum(map(base.has_seen, essays))):
            remarks.append(
                f"The shipped weights were trained on {seen:,} of these essays, so the folds do not use them."
            )
            base = None
        details = cross_validate(scorer.method, essays, marked.labels, scales, folds, base)
    remarks += [
        f"{e.id} counts as the middle of the scale. {d['note']}"
        for e, d in zip(marked.essays, details, strict=True)
        if d[marked.targets[0]]["band"] is None
    ]

    baselines = _baselines(essays, textbook, marked, scales, folds)
    targets = {name: _section(name, scale, marked, plan, details, baselines) for name, scale in scales.items()}
    return {
        "format_version": FORMAT_VERSION,
        "version": __version__,
        "parser": parser_version(nlp),
        "method": scorer.method.name,
        "folds": plan.folds,
        "kept_apart": plan.keep_apart,
        "essays": len(essays),
        "mcrmse": mcrmse({name: section.get("rmse") for name, section in targets.items()}),
        "flags": [flag for name, section in targets.items() for flag in agreement.flags(name, section)],
        "remarks": remarks,
        "targets": targets,
        "predictions": [
            {"id": essay.id, "targets": {name: _pair(labels.get(name), found[name]) for name in scales}}
            for essay, labels, found in zip(marked.essays, marked.labels, details, strict=True)
        ],
    }


def _pair(human: float | str | None, result: Mapping[str, Any]) -> dict[str, Any]:
    return {"human": human, "score": result["score"], "band": result["band"]}


def _cells(marked: MarkedEssays, name: str) -> list[str]:
    column = find_column(marked.columns, name, where="the essays")
    return [essay.columns.get(column, "") for essay in marked.essays]


def _under_model_names(marked: MarkedEssays, model: ScoringModel) -> MarkedEssays:
    known = [target.name for target in model.targets]
    names = {}
    for target in marked.targets:
        if (name := match_column(known, target)) is None:
            raise UserError(
                f'The model does not score "{target}"; it scores {", ".join(known)}. '
                "To see how well your own marks can be learnt, add --folds 5."
            )
        names[target] = name
    labels = [{names[target]: label for target, label in essay.items()} for essay in marked.labels]
    return replace(marked, labels=labels, targets=list(names.values()))


def _check_marks(marked: MarkedEssays, scales: Mapping[str, Scale]) -> None:
    for name, scale in scales.items():
        numbers = label_numbers(marked.labels, name, scale, known_only=True)
        if len(numbers) < 2:
            raise UserError(f'Too few essays: {len(numbers)} have a "{name}", and agreement needs at least 2.')
        low, high = scale.points[[0, -1]]
        if np.mean((numbers < low) | (numbers > high)) > 0.5:
            raise UserError(
                f'The marks for "{name}" run from {numbers.min():g} to {numbers.max():g}, but the model scores from '
                f"{low:g} to {high:g}. To see how well your own scale can be learnt, add --folds 5."
            )


def _folds(marked: MarkedEssays, essays: Sequence[Description], scales: Mapping[str, Scale], plan: Plan) -> Folds:
    """A model's test has folds only for the baselines, and none if they cannot be fitted."""
    if plan.folds is None:
        usable = len({essay.fingerprint for essay in essays if not essay.refusal})
        fewest_marks = min(sum(name in labels for labels in marked.labels) for name in scales)
        if min(usable, fewest_marks) < FEWEST_ESSAYS or len(essays) > MOST_ESSAYS:
            return []
    name, scale = next(iter(scales.items()))
    classes = np.nan_to_num(label_numbers(marked.labels, name, scale)).astype(int) if scale.kind == "classes" else None
    apart = _cells(marked, plan.keep_apart) if plan.keep_apart else None
    return make_folds(essays, _BASELINE_FOLDS if plan.folds is None else plan.folds, apart, classes)


def _test_model(model: ScoringModel, essays: Sequence[Description], remarks: list[str]) -> list[Details]:
    seen = [essay for essay in essays if not essay.refusal and model.has_seen(essay)]
    if any(np.isnan(model.unseen_outputs(essay)).any() for essay in seen):
        raise UserError(f"The model was fine-tuned on {len(seen):,} of these essays. Evaluate it on others.")
    if seen:
        remarks.append(
            f"The model was trained on {len(seen):,} of these essays. For each of those, the figures use the "
            "prediction of a model that was fitted without it."
        )
    return [unseen_details(model, essay) for essay in essays]


def _baselines(
    essays: Sequence[Description],
    textbook: Sequence[Description],
    marked: MarkedEssays,
    scales: Mapping[str, Scale],
    folds: Folds,
) -> dict[str, list[Details]]:
    if not folds:
        return {}
    return {
        "mean": cross_validate_mean(marked.labels, scales, folds),
        "length": cross_validate(Fast(), list(map(length_alone, essays)), marked.labels, scales, folds),
        "knn": cross_validate(Neighbours(), textbook, marked.labels, scales, folds),
    }


def _section(
    name: str,
    scale: Scale,
    marked: MarkedEssays,
    plan: Plan,
    details: Sequence[Details],
    baselines: Mapping[str, Sequence[Details]],
) -> dict[str, Any]:
    found = Predictions.collect(name, scale, details, marked.labels)
    # One more rater is compared with the target's own marks; several are compared with one another.
    raters = {name: found.human} if len(plan.raters) == 1 else {}
    for rater in plan.raters:
        marks = [read_label(cell, rater) for cell in _cells(marked, rater)]
        raters[rater] = np.array([np.nan if marks[n] is None else scale.number(marks[n], rater) for n in found.rows])  # type: ignore[arg-type]
    return {
        **agreement.summary(found),
        "baselines": {
            baseline: agreement.agreement(Predictions.collect(name, scale, results, marked.labels))
            for baseline, results in baselines.items()
        },
        "raters": agreement.between_raters(found, raters) if raters else None,
        "groups": {
            column: agreement.by_group(found, np.array(_cells(marked, column))[found.rows].tolist())
            for column in plan.groups
        },
    }
