"""The factor graph against its definition, and the sampler against exhaustive search."""

import numpy as np
import pytest

from spacy_learner.opinions import EXPRESSION, TARGET
from spacy_learner.opinions.joint.model import EAGERNESS, marked
from spacy_learner.opinions.joint.pairs import CLOSEST_NOUN, ONE_EDGE, SAME_SENTENCE, Candidates
from spacy_learner.opinions.joint.sampler import Variable, sample, score_of
from spacy_learner.opinions.joint.sentences import Sentences
from spacy_learner.opinions.joint.spans import Spans
from spacy_learner.opinions.pipeline import joint_extractor_of
from spacy_learner.opinions.records import read_records


def every_state(graph):
    states = [0]
    for i, variable in enumerate(graph):
        states += [state | 1 << i for state in states if not state & variable.overlaps]
    return states


def spans_in(nlp, text):
    return Spans(Sentences(joint_extractor_of(nlp).read(nlp(text)).tables))


def graphs_of(nlp, text, every_span=False):
    model, spans = joint_extractor_of(nlp).fitted, spans_in(nlp, text)
    scores = spans.scores(model.tables)
    graphs = model.graphs(spans, scores, np.full(scores.shape, every_span))
    return graphs, scores[graphs.candidates.number, graphs.candidates.kind] + EAGERNESS


def is_best(graph, state):
    states = every_state(graph)
    return state in states and score_of(graph, state) == max(score_of(graph, other) for other in states)


@pytest.mark.parametrize("text", ["Nice screen", "I love this phone", "The strap broke too soon", "We met on Monday"])
def test_the_model_finds_the_best_of_all_labellings_of_a_short_sentence(shipped, text):
    graphs, scores = graphs_of(shipped, text, every_span=True)
    (graph,), everything = graphs.sentence_graphs(scores), graphs.candidates
    assert len(graph) == len(text.split()) * (len(text.split()) + 1)  # each span, in each class
    extractor = joint_extractor_of(shipped)
    found = marked(everything.spans, extractor.fitted.spans(extractor.read(shipped(text)).tables, seed=0))
    assert is_best(graph, graphs.states(found[everything.number, everything.kind]).item())


def test_the_sampler_finds_the_best_state_of_each_sample_sentence(shipped, labelled):
    graphs, scores = graphs_of(shipped, "\n\n".join(record.text for record in labelled))
    sentences = [graph for graph in graphs.sentence_graphs(scores) if graph]
    assert len(sentences) > 20
    assert all(is_best(graph, sample(graph, seed=0)) for graph in sentences)


def test_the_sampler_seldom_misses_on_real_reviews(shipped, shared):
    records = read_records(shared / "data" / "opinions" / "reviews_dev.jsonl")[:100]
    graphs, scores = graphs_of(shipped, "\n\n".join(record.text for record in records))
    sentences = [graph for graph in graphs.sentence_graphs(scores) if 1 < len(graph) <= 14]
    assert len(sentences) > 250
    assert np.mean([is_best(graph, sample(graph, seed=0)) for graph in sentences]) > 0.97


def test_two_spans_that_are_unlikely_alone_are_found_together():
    graph = [Variable(-1.0, 0, 0, [(0b10, 2.0)], []), Variable(-1.0, 0, 0, [], [(2.0, 0b01)])]
    assert sample(graph, seed=0) == 0b11


def test_a_given_span_stays_and_keeps_its_words():
    graph = [Variable(-9.0, 0b10, 0b10, [], []), Variable(9.0, 0b01, 0b01, [], [])]
    assert (sample(graph, seed=0), sample(graph, seed=0, fixed=0b01)) == (0b10, 0b01)


def test_a_step_changes_the_class_or_one_word(shipped):
    graphs, scores = graphs_of(shipped, "I love this phone", every_span=True)
    (graph,), candidates = graphs.sentence_graphs(scores), graphs.candidates
    spans = list(zip(candidates.kind.tolist(), candidates.ranges(), strict=True))
    neighbours = graph[spans.index((EXPRESSION, (1, 3)))].neighbours
    resized = [(EXPRESSION, span) for span in [(0, 3), (1, 2), (1, 4), (2, 3)]]
    assert [span for i, span in enumerate(spans) if neighbours >> i & 1] == [*resized, (TARGET, (1, 3))]


def test_training_counts_the_factors_that_the_sampler_scores(shipped):
    graphs, scores = graphs_of(shipped, "The screen is very bright, but I hate the keyboard.")
    (graph,) = graphs.sentence_graphs(scores)
    for state in every_state(graph)[::17]:
        present = graphs.bits & state != 0
        relations, partners = graphs.counts(present)
        inter_span = (
            relations * np.hstack([graphs.if_holding, graphs.if_not])
        ).sum() + partners.T.ravel() @ graphs.worth
        assert scores[present].sum() + inter_span == score_of(graph, state)


def test_inter_span_templates(shipped):
    spans = spans_in(shipped, "I like the low weight of the camera")
    pairs = Candidates(spans, marked(spans, [[(EXPRESSION, (1, 2)), (TARGET, (3, 5)), (TARGET, (7, 8))]]))
    holds = pairs.relations().tolist()
    assert holds[CLOSEST_NOUN] == holds[ONE_EDGE] == [True, False]
    assert holds[SAME_SENTENCE] == [True, True]
