"""Marked essays -> a trained pipeline."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc

from ..corpus.scores import MarkedEssays
from ..measures.pipeline import measuring_pipeline
from ..parsing.upstream import parse_before, parser_version
from .description import Description
from .fitting import check_essay_count, find_scales
from .model import ScoringModel
from .pipeline import SCORER, method_config, scorer_of
from .predictions import Details, headline_scores

Progress = Callable[[Iterable[Any], int], Iterable[Any]]


def no_progress(items: Iterable[Any], total: int) -> Iterable[Any]:
    return items


def untrained_pipeline(
    marked: MarkedEssays, method: str, levels: Sequence[str] | None, parser: str | None, pretrained: bool
) -> Language:
    """Checks the marks first, since parsing takes long."""
    orders = {target: list(levels) for target in marked.targets} if levels else {}
    check_essay_count(len(marked.essays))
    find_scales(marked.labels, marked.targets, orders)
    nlp = measuring_pipeline(parser)
    settings = {} if method == "knn" else {"pretrained": pretrained}
    nlp.add_pipe(SCORER, config={**method_config(method, **settings), "targets": marked.targets, "levels": orders})
    return nlp


def parsed_essays(nlp: Language, marked: MarkedEssays, progress: Progress) -> Iterator[Doc]:
    return iter(progress(parse_before(nlp, SCORER, (essay.text for essay in marked.essays)), len(marked.essays)))


def name_duplicates(marked: MarkedEssays, essays: Sequence[Description], treatment: str) -> list[str]:
    first_of: dict[int, int] = {}
    remarks = []
    for n, essay in enumerate(essays):
        if not essay.refusal and (first := first_of.setdefault(essay.fingerprint, n)) != n:
            marks = "" if marked.labels[n] == marked.labels[first] else ", with another score"
            remarks.append(f"{marked.essays[n].id} is a duplicate of {marked.essays[first].id}{marks}; {treatment}.")
    return remarks


def train(
    nlp: Language, marked: MarkedEssays, remark: Callable[[str], None], progress: Progress = no_progress
) -> dict[str, Any]:
    """Fit the scorer of an untrained pipeline. Returns its leave-one-out figures, by target."""
    scorer = scorer_of(nlp)
    essays = list(map(scorer.describe, parsed_essays(nlp, marked, progress)))
    for source, essay in zip(marked.essays, essays, strict=True):
        if essay.refusal:
            remark(f"{source.id} is left out: {essay.refusal}.")
    for duplicate in name_duplicates(marked, essays, "they count as one"):
        remark(duplicate)
    scorer.fit(essays, marked.labels, marked.targets, parser_version(nlp))
    details = [unseen_details(scorer.fitted, essay) for essay in essays]
    return headline_scores(scorer.fitted.targets, details, marked.labels)["proficiency_per_target"]


def unseen_details(model: ScoringModel, essay: Description) -> Details:
    """Scores, bands and intervals that owe nothing to having seen this essay."""
    if model.refusal(essay):
        return model.score(essay)
    outputs = model.unseen_outputs(essay)
    return {target.name: target.result(outputs) for target in model.targets}
