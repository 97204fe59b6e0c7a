import json
import shutil
import subprocess
import sys
import textwrap
from itertools import pairwise
from pathlib import Path

import pytest
import spacy
from hypothesis import given, settings
from hypothesis import strategies as st
from spacy.cli.train import train

from spacy_learner.errors import UserError
from spacy_learner.opinions.joint.sentences import WEIGHTS
from spacy_learner.opinions.metrics import evaluate
from spacy_learner.opinions.pipeline import joint_extractor_of, joint_pipeline, opinion_pipeline
from spacy_learner.opinions.readers import as_examples
from spacy_learner.opinions.records import Record, read_records

STORED = Path(__file__).with_name("stored")
CONFIG = Path(__file__).parents[2] / "configs" / "opinions.cfg"
FEEDBACK = "The teacher was very helpful. I didn't enjoy the group project. The textbook is boring and expensive!"
IN_FEEDBACK = [
    ("very helpful", "teacher", "positive"),
    ("didn't enjoy", "group project", "negative"),
    ("boring", "textbook", "negative"),
    ("expensive", "textbook", "negative"),
]


def f1(nlp, records):
    found = [doc._.opinions for doc in nlp.pipe(record.text for record in records)]
    return [kinds["exact"]["f1"] for kinds in evaluate(found, [record.opinions for record in records]).values()]


def test_opinions_and_span_groups(shipped, triplets):
    doc = shipped(FEEDBACK)
    assert triplets(doc) == IN_FEEDBACK
    assert (doc._.opinions[0]["expression"], doc._.opinions[0]["target"]) == ([16, 28], [4, 11])
    assert [span.text for span in doc.spans["targets"]] == ["teacher", "group project", "textbook"]
    assert [span.label_ for span in doc.spans["expressions"]] == ["positive", "negative", "negative", "negative"]


def test_an_unstated_target_is_none_and_a_fact_is_no_opinion(shipped, triplets):
    assert triplets(shipped("Highly recommended.")) == [("Highly recommended", None, "positive")]
    assert shipped("I bought it on Tuesday.")._.opinions == shipped("")._.opinions == []


def test_a_long_document_gives_each_part_its_own_answer(shipped, triplets):
    assert triplets(shipped("\n\n".join([FEEDBACK] * 150))) == IN_FEEDBACK * 150


PIECES = ["great", "screen", "I", "hate", "not", "n't", "'", "t", "can", " ", " ", " ", ". ", "\n", ",", "😀", "\u200b"]


@settings(derandomize=True, deadline=None, max_examples=100)
@given(st.lists(st.sampled_from(PIECES), max_size=40).map("".join))
def test_on_any_text_spans_quote_it_and_do_not_overlap(shipped, text):
    found = shipped(text)._.opinions
    quoted = {(*o[role], o[f"{role}_text"]) for o in found for role in ("expression", "target") if o[role]}
    assert all(text[start:end] == words == words.strip() for start, end, words in quoted)
    assert all(one[1] <= other[0] for one, other in pairwise(sorted(quoted)))


def test_without_dependencies_a_tagger_is_enough_and_the_parse_is_not_read(stock, triplets):
    extractor = stock.create_pipe("opinion_extractor", config={"dependencies": False})
    tagged = stock(FEEDBACK, disable=["parser"])
    assert extractor(tagged)._.opinions == extractor(stock(FEEDBACK))._.opinions
    assert triplets(tagged)[0] == IN_FEEDBACK[0]


def test_shipped_weights_are_small_and_reach_their_figures(shipped, shared):
    assert sum(file.stat().st_size for file in WEIGHTS.rglob("*")) < 4_500_000
    expressions, targets, triplets = f1(shipped, read_records(shared / "data" / "opinions" / "reviews_dev.jsonl"))
    assert (expressions, targets, triplets) == pytest.approx((0.544, 0.626, 0.481), abs=0.005)


def test_training_from_scratch_learns_repeats_and_survives_saving(labelled, tmp_path):
    first, second = joint_pipeline(pretrained=False), joint_pipeline(pretrained=False)
    for nlp in (first, second):
        nlp.initialize(lambda nlp=nlp: as_examples(nlp, labelled * 6))
    assert min(f1(first, labelled)) > 0.9
    assert joint_extractor_of(first).to_bytes() == joint_extractor_of(second).to_bytes()
    first.to_disk(tmp_path)
    loaded = spacy.load(tmp_path)
    assert loaded(FEEDBACK)._.opinions == first(FEEDBACK)._.opinions
    assert joint_extractor_of(loaded).fitted.parser.startswith("en_core_web_sm 3.8")


def test_spacy_train_builds_on_the_shipped_weights_and_leaves_them_alone(shipped, samples, tmp_path, triplets):
    paths = {f"paths.{split}": str(samples / f"opinions-{split}.jsonl") for split in ("train", "dev")}
    train(CONFIG, tmp_path, overrides=paths)
    with pytest.raises(UserError, match=r"Try .*model-best"):
        opinion_pipeline(tmp_path)
    assert json.loads((tmp_path / "model-best" / "meta.json").read_text())["performance"]["triplets_f"] > 0.6
    assert triplets(opinion_pipeline(tmp_path / "model-best")("Sturdy tripod.")) == [("Sturdy", "tripod", "positive")]
    assert triplets(shipped(FEEDBACK)) == IN_FEEDBACK


def test_initialize_tells_of_moved_labels_and_without_labels_keeps_the_weights(triplets):
    nlp = joint_pipeline()
    nlp.initialize()
    assert triplets(nlp(FEEDBACK)) == IN_FEEDBACK
    moved = Record("Nice screen", [{"expression": [1, 4], "target": None, "polarity": "positive"}])
    with pytest.warns(UserWarning, match="1 missed the tokens"):
        nlp.initialize(lambda: as_examples(nlp, [moved]))


def test_a_pipeline_with_a_parser_of_its_own_is_loaded_whole(tmp_path, triplets):
    nlp = spacy.load("en_core_web_sm", exclude=["ner", "lemmatizer", "senter"])
    nlp.add_pipe("opinion_extractor", name="stance")
    nlp.to_disk(tmp_path)
    assert triplets(opinion_pipeline(tmp_path)(FEEDBACK)) == IN_FEEDBACK


def test_it_needs_no_torch():
    code = """
        import sys
        sys.modules["torch"] = None
        from spacy.tokens import Doc
        from spacy.vocab import Vocab
        from spacy_learner.opinions import pipeline
        from spacy_learner.opinions.joint import training
        doc = Doc(Vocab(), ["Nice", "screen"], tags=["JJ", "NN"], deps=["amod", "ROOT"], heads=[1, 1])
        print(pipeline.JointExtractor(doc.vocab, "opinions", True, 0, True)(doc).spans["targets"])
    """
    done = subprocess.run([sys.executable, "-c", textwrap.dedent(code)], capture_output=True, text=True)
    assert done.stdout.strip() == "[screen]", done.stderr


def stored_extractor(folder, **config):
    return spacy.blank("en").create_pipe("opinion_extractor", config=config).from_disk(folder)


def test_format_version_1_gives_its_values(shipped):
    extractor = stored_extractor(STORED / "v1-joint")
    for text, opinions in read_records(STORED / "v1-joint.jsonl"):
        assert [opinions] == extractor.predict([shipped(text)])


@pytest.mark.parametrize(
    ("file", "contents", "message"),
    [("joint.json", '{"format_version": 2}', "format version 2.*Upgrade"), ("weights.npz", "PK", "damaged")],
)
def test_a_newer_or_damaged_model_is_refused(tmp_path, file, contents, message):
    shutil.copytree(STORED / "v1-joint", tmp_path, dirs_exist_ok=True)
    (tmp_path / file).write_text(contents)
    with pytest.raises(UserError, match=message):
        stored_extractor(tmp_path)


def test_a_model_keeps_the_setting_that_it_was_trained_with():
    with pytest.raises(UserError, match="trained with dependencies"):
        stored_extractor(STORED / "v1-joint", dependencies=False)
