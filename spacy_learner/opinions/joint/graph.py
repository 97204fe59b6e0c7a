"""Inter-span factors: the factor graphs of some sentences over their likeliest spans."""

from collections.abc import Iterator, Mapping
from itertools import pairwise

import numpy as np

from .pairs import RELATIONS, Candidates, ranges
from .sampler import Variable, sample
from .spans import Spans
from .tables import Table, Templates

LEAST_LOG_ODDS = -4.0
MOST_CANDIDATES = 62  # of one sentence: their bits must fit a machine word

# The single-span templates again, with a weight for each inter-span template and for its negation.
RELATION_WORD = Templates("kind tag@0, kind word@0, kind tag@0 word@0, kind class1@0", 16, 2 * len(RELATIONS))
RELATION_SPAN = Templates("kind, kind tags, kind dep@head", 15, 2 * len(RELATIONS))
PAIR_TEMPLATES = """side, gap, path, short_path, path_shape side, path_length gap, path tag@e tag@t, tags_between,
    words_between, gap tag@e tag@t, breaks side verbs, nouns side closest edge, pronouns side verbs, dep@e dep@t side,
    short_path word@e, short_path class1@e, short_path class1@t, side word@e, side word@t, class0@e class0@t,
    path_from_e side, path_from_t side, path_shape word@top, side word@gap_first, side word@gap_last"""
# What a partner is worth to an expression, and to a target.
PARTNER = Templates(PAIR_TEMPLATES, 17, 2)


def shortlist(spans: Spans, scores: np.ndarray) -> np.ndarray:
    """The spans that have a chance in each class; more of them in a longer sentence."""
    number, kind = np.nonzero(scores > LEAST_LOG_ODDS)
    group = 2 * spans.sentences.sentence[spans.start[number]] + kind
    order = np.lexsort((-scores[number, kind], group))
    number, kind, group = number[order], kind[order], group[order]
    most = np.minimum(4 + np.diff(spans.sentences.bounds) // 5, MOST_CANDIDATES // 4)
    kept = np.arange(len(group)) - np.searchsorted(group, group) < most[group // 2]
    chosen = np.zeros(scores.shape, dtype=bool)
    chosen[number[kept], kind[kept]] = True
    return chosen


class Graphs:
    def __init__(self, candidates: Candidates, tables: Mapping[str, Table], dependencies: bool) -> None:
        self.candidates = c = candidates
        self.bits = 1 << np.arange(len(c)) - c.bounds[c.sentence]
        relations = c.relations()
        self.used = np.array([True, True, dependencies])
        self.owners, words = ranges(c.start, c.end - c.start)
        self.word_rows = RELATION_WORD.rows(c.sentences, {"kind": c.kind[self.owners], "0": words})
        self.span_rows = RELATION_SPAN.rows(
            c.sentences, {"kind": c.kind, "tags": c.spans.tags[c.number], "head": c.head}
        )
        self.pair_rows = PARTNER.rows(c.sentences, c.pair_values(relations))
        weights = tables["relation_span"].scores(self.span_rows).astype(float)
        np.add.at(weights, self.owners, tables["relation_word"].scores(self.word_rows))
        self.if_holding, self.if_not = np.hsplit(weights * np.tile(self.used, 2), 2)
        # Each pair counts twice: as its expression sees it, then as its target does.
        self.seers, self.seen = np.append(c.expressions, c.targets), np.append(c.targets, c.expressions)
        self.worth = tables["partner"].scores(self.pair_rows).T.ravel()
        self.by_worth = np.lexsort((-self.worth, self.seers))
        self.related = np.zeros((len(c), len(RELATIONS)), dtype=np.int64)
        np.add.at(self.related, self.seers, np.tile(relations, 2).T * self.bits[self.seen, None])

    def sentence_graphs(self, own_scores: np.ndarray) -> Iterator[list[Variable]]:
        c = self.candidates
        one, other = ranges(c.bounds[c.sentence], np.diff(c.bounds)[c.sentence])
        overlap = (c.start[one] < c.end[other]) & (c.start[other] < c.end[one]) & (one != other)
        changes = abs(c.start[one] - c.start[other]) + abs(c.end[one] - c.end[other]) + (c.kind[one] != c.kind[other])
        overlaps, neighbours = np.zeros((2, len(c)), dtype=np.int64)
        np.add.at(overlaps, one, overlap * self.bits[other])
        np.add.at(neighbours, one, (changes == 1) * self.bits[other])
        gains = zip(self.related.tolist(), (self.if_holding - self.if_not).tolist(), strict=True)
        relations = [[(others, gain) for others, gain in zip(*row, strict=True) if others] for row in gains]
        order = self.by_worth
        ranked = list(zip(self.worth[order].tolist(), self.bits[self.seen[order]].tolist(), strict=True))
        cuts = np.searchsorted(self.seers[order], np.arange(len(c) + 1)).tolist()
        partners = [ranked[start:end] for start, end in pairwise(cuts)]
        scores = (own_scores + self.if_not.sum(axis=1)).tolist()
        variables = list(map(Variable, scores, overlaps.tolist(), neighbours.tolist(), relations, partners))
        return (variables[start:end] for start, end in pairwise(c.bounds.tolist()))

    def states(self, present: np.ndarray) -> np.ndarray:
        states = np.zeros(len(self.candidates.sentences), dtype=np.int64)
        np.add.at(states, self.candidates.sentence, present * self.bits)
        return states

    def search(self, own_scores: np.ndarray, fixed: np.ndarray, seed: int) -> np.ndarray:
        """Which candidates are in the best state that is found."""
        graphs = zip(self.sentence_graphs(own_scores), self.states(fixed).tolist(), strict=True)
        best = np.array([sample(graph, seed, given) if graph else 0 for graph, given in graphs])
        return best[self.candidates.sentence] & self.bits != 0

    def counts(self, present: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Which weights a state uses: those of each candidate's relations, and those of each pair."""
        holds = self.related & self.states(present)[self.candidates.sentence, None] != 0
        relations = np.hstack([holds, ~holds]) * np.tile(self.used, 2) * present[:, None]
        live = self.by_worth[(present[self.seers] & present[self.seen])[self.by_worth]]
        partners = np.zeros(len(self.worth))
        partners[live[np.unique(self.seers[live], return_index=True)[1]]] = 1
        return relations.astype(float), partners.reshape(2, -1).T
