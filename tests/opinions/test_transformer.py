import json
import shutil
from pathlib import Path

import pytest
import spacy
from spacy.cli.train import train

from spacy_learner.cli import main
from spacy_learner.errors import UserError
from spacy_learner.opinions.pipeline import opinion_pipeline
from spacy_learner.opinions.records import read_records
from spacy_learner.opinions.transformer.component import choose
from spacy_learner.opinions.words import Triplet

pytest.importorskip("spacy_transformers", reason='needs the "transformers" extra')

STORED = Path(__file__).with_name("stored")
CONFIG = Path(__file__).parents[2] / "configs" / "opinions_transformer.cfg"


def test_spacy_train_teaches_a_small_encoder_and_the_commands_use_it(samples, tmp_path):
    labelled = str(samples / "opinions-train.jsonl")
    overrides = {
        "paths.train": labelled,
        "paths.dev": labelled,
        "vars.encoder": "sentence-transformers/all-MiniLM-L6-v2",
        "vars.steps": 60,
        "components.opinion_extractor.model.encoder.transformer_config": {"num_hidden_layers": 1},
        "training.eval_frequency": 60,
        "training.optimizer.learn_rate.initial_rate": 3e-4,
        "training.optimizer.learn_rate.warmup_steps": 5,
    }
    train(CONFIG, tmp_path / "training", overrides=overrides)
    model = ["--model", str(tmp_path / "training" / "model-last")]
    assert main(["opinions", "evaluate", labelled, *model, "-o", str(tmp_path / "figures.json")]) == 0
    assert json.loads((tmp_path / "figures.json").read_text())["triplets"]["exact"]["f1"] > 0.9
    assert main(["opinions", "extract", labelled, *model, "-o", str(tmp_path / "found.jsonl")]) == 0
    found = dict(read_records(tmp_path / "found.jsonl"))
    assert found["Highly recommended."] == [{"expression": [0, 18], "target": None, "polarity": "positive"}]


@pytest.fixture(scope="module")
def stored():
    return opinion_pipeline(STORED / "v1-transformer")


def test_format_version_1_gives_its_values(stored):
    for text, opinions in read_records(STORED / "v1-transformer.jsonl"):
        assert stored.get_pipe("opinion_extractor").predict([stored.make_doc(text)]) == [opinions]


def test_pipe_equals_call_on_empty_and_long_texts(stored):
    texts = ["", " \n", "The teacher was patient.", "The exam was unfair. " * 200 + "x" * 5_000]
    docs = list(stored.pipe(texts))
    assert [doc._.opinions for doc in docs] == [stored(text)._.opinions for text in texts]
    assert [bool(doc.spans["expressions"]) for doc in docs] == [False, False, True, True]


def test_a_newer_model_is_refused(tmp_path):
    shutil.copytree(STORED / "v1-transformer", tmp_path, dirs_exist_ok=True)
    (tmp_path / "opinion_extractor" / "cfg").write_text('{"format_version": 2}')
    with pytest.raises(UserError, match=r"format version 2.*Upgrade"):
        spacy.load(tmp_path)


def test_the_best_triplets_may_share_a_span_but_not_overlap():
    best, sharing = Triplet((0, 1), (2, 4), 0), Triplet((0, 1), (5, 6), 0)
    overlapping, targetless, weak = Triplet((7, 8), (3, 4), 0), Triplet((0, 1), None, 0), Triplet((9, 10), None, 1)
    scored = [(0.6, sharing), (0.8, overlapping), (0.9, best), (0.7, targetless), (0.4, weak)]
    assert choose(scored, threshold=0.5) == [best, sharing]
