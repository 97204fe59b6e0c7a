"""From the spans that were found to triplets: which expression goes with which target, and with what polarity."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from thinc.api import NumpyOps

from .. import EXPRESSION, POLARITIES, TARGET
from ..words import Triplet
from .graph import PAIR_TEMPLATES
from .pairs import Candidates, ranges
from .sentences import NEUTRAL_VALENCE, Sentences
from .tables import Table, Templates

LINK = Templates(
    f"""{PAIR_TEMPLATES}, rank_for_e rank_for_t, path_rank_for_e path_rank_for_t, rank_for_e path_rank_for_e,
    rank_for_t path_rank_for_t, expressions_between targets_between side, expressions targets,
    expressions_between targets_between breaks, expressions_between verbs side""",
    bits=17,
    outputs=1,
)
# "zone" tells a word of the expression from those before and after it.
POLARITY_WORD = Templates(
    """zone word@0, zone word@0 negated, zone class1@0 negated, zone class2@0 negated, zone class3@0 negated,
    zone class4@0 negated, zone valence@0 negated, zone valence@0 strength@0 negated, zone word@-1 word@0""",
    bits=17,
    outputs=len(POLARITIES),
)
POLARITY_SPAN = Templates(
    """negated, words negated, valence negated, sentence_valence, sentence_negations, valence sentence_valence,
    valence@head negated, word@governor dep@head, word@auxiliary, word@auxiliary valence""",
    bits=16,
    outputs=len(POLARITIES),
)
_BEFORE, _AFTER = 3, 2
_NEGATION_REACH = 3
_LEAST_CONFIDENCE = 0.25
_CREDIT = 1.0  # a span that the sampler has kept is likelier than its own score says
_OPS: Any = NumpyOps()  # scipy has the same functions, but is slow to import


def _ranks(owners: np.ndarray, distances: np.ndarray) -> np.ndarray:
    """How many of its owner's pairs are nearer than each pair, up to two."""
    keys = owners * 1_000 + distances
    ordered = np.sort(keys)
    return np.minimum(np.searchsorted(ordered, keys) - np.searchsorted(ordered, owners * 1_000), 2)


def link_rows(found: Candidates) -> np.ndarray:
    values = found.pair_values(found.relations())
    since, until = found.between()
    for name, kind, owners in (("expressions", EXPRESSION, found.expressions), ("targets", TARGET, found.targets)):
        starts = np.bincount(found.start[found.kind == kind], minlength=len(found.sentences.words))
        values[f"rank_for_{name[0]}"] = _ranks(owners, until - since)
        values[f"path_rank_for_{name[0]}"] = _ranks(owners, values["path_length"])
        values[f"{name}_between"] = np.minimum(found.sentences.total(starts, since, until), 2)
        words = found.start[owners]
        values[name] = np.minimum(
            found.sentences.total(starts, found.sentences.first[words], found.sentences.end[words]), 3
        )
    return LINK.rows(found.sentences, values)


def _negated(sentences: Sentences) -> np.ndarray:
    """Whether a negation stands shortly before a word in its clause, or hangs on its verb."""
    words = sentences.words
    negation, _ = sentences.nearest(sentences["negates"][:-1] > 0)
    pause, _ = sentences.nearest(sentences.has("tag", ", : CC"))
    on_verb = (sentences.child("neg")[sentences.heads[:-1]] >= 0) & sentences.has("dep", "acomp attr dobj xcomp advmod")
    return on_verb | ((negation > pause) & (words - negation <= _NEGATION_REACH))


class PolarityFeatures:
    """Of every span that was found; only an expression's are used."""

    def __init__(self, found: Candidates) -> None:
        sentences, start, end, head = found.sentences, found.start, found.end, found.head
        negated = _negated(sentences)
        first, last = sentences.first[start], sentences.end[start]
        since = np.maximum(start - _BEFORE, first)
        self.owners, words = ranges(since, np.minimum(end + _AFTER, last) - since)
        zone = (words >= start[self.owners]).astype(int) + (words >= end[self.owners])
        places = {"0": words, "-1": sentences.beside(words, -1), "zone": zone, "negated": negated[words]}
        self.word_rows = POLARITY_WORD.rows(sentences, places)
        valences = (sentences["valence"][:-1] - NEUTRAL_VALENCE) * np.where(negated, -1, 1)
        valences *= sentences["strength"][:-1] > 2
        inner, auxiliaries = sentences.total(valences, start, end), sentences.child("aux")
        values = {
            "head": head,
            "governor": sentences.heads[head],
            "auxiliary": np.maximum(auxiliaries[head], auxiliaries[sentences.heads[head]]),
            "words": found.spans.text[found.number],
            "negated": sentences.total(negated, start, end) > 0,
            "valence": inner.clip(-3, 3),
            "sentence_valence": (sentences.total(valences, first, last) - inner).clip(-5, 5) // 2,
            "sentence_negations": sentences.total(sentences["negates"], first, last).clip(0, 2),
        }
        self.span_rows = POLARITY_SPAN.rows(sentences, values)

    def scores(self, tables: Mapping[str, Table]) -> np.ndarray:
        scores = tables["polarity_span"].scores(self.span_rows)
        np.add.at(scores, self.owners, tables["polarity_word"].scores(self.word_rows))
        return scores


def triplets_of(found: Candidates, own_odds: np.ndarray, tables: Mapping[str, Table]) -> list[list[Triplet]]:
    """Each sentence's triplets. A target goes with every likely expression, or else with its likeliest."""
    odds = tables["link"].scores(link_rows(found))[:, 0]
    best = np.full(len(found), -np.inf)
    np.maximum.at(best, found.targets, odds)
    chances = _OPS.softmax(PolarityFeatures(found).scores(tables))
    of_spans = np.sqrt(_OPS.sigmoid(own_odds + _CREDIT))
    confidence = _OPS.sigmoid(odds) * (chances.max(axis=1) * of_spans)[found.expressions] * of_spans[found.targets]
    linked = ((odds > 0) | (odds == best[found.targets])) & (confidence > _LEAST_CONFIDENCE)
    targets: dict[int, list] = {e: [] for e in np.flatnonzero(found.kind == EXPRESSION).tolist()}
    spans = found.ranges()
    for e, t in zip(found.expressions[linked].tolist(), found.targets[linked].tolist(), strict=True):
        targets[e].append(spans[t])
    polarities = chances.argmax(axis=1).tolist()
    triplets: list[list[Triplet]] = [[] for _ in range(len(found.sentences))]
    for e, its_targets in targets.items():
        triplets[found.sentence[e]] += [Triplet(spans[e], target, polarities[e]) for target in its_targets or [None]]
    return triplets
