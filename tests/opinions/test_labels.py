"""Reading labelled opinions, aligning them with the tokens, and counting what is right."""

import json
import runpy
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_learner.errors import UserError
from spacy_learner.opinions.metrics import evaluate
from spacy_learner.opinions.pipeline import joint_extractor_of
from spacy_learner.opinions.records import Record, read_records
from spacy_learner.opinions.words import Alignment, Words


def opinion(expression, target=None, polarity="positive"):
    return {"expression": expression, "target": target, "polarity": polarity}


@pytest.mark.parametrize(
    ("wrong", "message"),
    [
        (opinion([0, 40]), "runs past its 11 characters"),
        (opinion([4, 0]), "holds no word"),
        (opinion([0, 4], [4, 5]), "the target .* holds no word"),
        (opinion("Nice"), "two whole numbers"),
        (opinion([0, 4], polarity="good"), "Use positive, negative, neutral"),
        (opinion([1, 4]) | {"expression_text": "Nice"}, "is 'ice', not 'Nice'"),
        ({"expression": [0, 4]}, "write each opinion as"),
    ],
)
def test_a_faulty_row_is_named(tmp_path, wrong, message):
    rows = [{"text": "Nice screen", "opinions": opinions} for opinions in ([], [wrong])]
    (path := tmp_path / "labels.jsonl").write_text("\n".join(map(json.dumps, rows)))
    with pytest.raises(UserError, match=f"labels.jsonl, line 2: .*{message}"):
        read_records(path)


VALUE = st.none() | st.booleans() | st.integers(-2, 13) | st.floats() | st.sampled_from(["", "4"])
ANY = VALUE | st.lists(VALUE, max_size=3)
OFFSETS = ANY | st.lists(st.integers(-2, 13), min_size=2, max_size=2)


@settings(derandomize=True, deadline=None, max_examples=100)
@given(st.builds(opinion, OFFSETS, OFFSETS, st.just("Neutral") | ANY))
def test_any_opinion_is_refused_or_accounted_for(shipped, tmp_path_factory, given_opinion):
    path = tmp_path_factory.getbasetemp() / "fuzzed.jsonl"
    path.write_text(json.dumps({"text": "Nice screen", "opinions": [given_opinion]}))
    try:
        ((text, opinions),) = read_records(path)
    except UserError as error:
        assert "line 1" in str(error)
    else:
        words, tally = Words(shipped.make_doc(text)), Alignment()
        assert len(words.align(opinions, words.sentences, tally)[0]) == tally.usable == 1


def test_every_label_is_used_or_counted(shipped):
    records = [
        Record("Nice screen", [opinion([0, 4], [5, 11])]),
        Record("Nice screen", [opinion([1, 3], [5, 10])]),
        Record("The screen. So nice.", [opinion([15, 19], [4, 10])]),
        Record("so " * 11 + "nice", [opinion([0, 37])]),
        Record("ok " * 33, [opinion([i, i + 2]) for i in range(0, 99, 3)]),
    ]
    sentences, tally = joint_extractor_of(shipped).labelled(shipped, records)
    assert tally == {"exact": 32, "moved": 1, "apart": 1, "long": 1, "crowded": 2}
    assert sentences[0].triplets == sentences[1].triplets == [((0, 1), (1, 2), 0)]
    assert sum(len(sentence.triplets) for sentence in sentences) == tally.usable
    assert str(tally).startswith("Of 37 labelled opinions, 32 match the tokens; 1 missed the tokens and were moved")


@pytest.mark.parametrize("text", ["I didn't, can't", "I didn 't , can 't", "I did n't , ca n't", "I didn’t,\n can’t"])
def test_tokenized_and_plain_text_have_the_same_words(shipped, text):
    assert Words(shipped.make_doc(text)).forms == ["I", "did", "n't", ",", "ca", "n't"]


def test_figures_count_distinct_spans_and_only_triplets_need_a_target():
    labels = [opinion([0, 4], [5, 9]), opinion([0, 4], [10, 14]), opinion([20, 28])]
    found = [opinion([0, 4], [5, 9]), opinion([0, 4], [10, 14], "negative"), opinion([24, 28]), opinion([30, 34])]
    scores = evaluate([found], [labels])
    assert list(scores["expressions"]["exact"].values()) == pytest.approx([1 / 3, 1 / 2, 0.4, 3, 2])
    assert list(scores["expressions"]["overlap"].values()) == pytest.approx([2 / 3, 1, 0.8, 3, 2])
    assert scores["targets"]["exact"]["f1"] == 1
    assert list(scores["triplets"]["exact"].values()) == [0.5, 0.5, 0.5, 2, 2]


def test_a_span_is_not_right_for_another_text_and_nothing_has_no_figure():
    assert evaluate([[opinion([0, 4])], []], [[], [opinion([0, 4])]])["expressions"]["overlap"]["f1"] == 0
    assert evaluate([[]], [[]])["triplets"]["exact"]["f1"] is None


def test_the_published_format_is_converted_to_characters(tmp_path):
    script = runpy.run_path(Path(__file__).parents[2] / "scripts" / "convert_opinions.py")
    (path := tmp_path / "home_dev.txt").write_text(
        "The desk lamp is far too dim . Avoid####[([1, 2], [4, 6], 'NEG'), ([-1], [8], 'NEG')]####Home\n404: Not Found"
    )
    records = script["read_published"](path)
    assert next(records).opinions == [opinion([17, 28], [4, 13], "negative"), opinion([31, 36], None, "negative")]
    with pytest.raises(UserError, match="line 2"):
        next(records)
