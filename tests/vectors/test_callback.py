from pathlib import Path

import numpy as np
import pytest
import spacy
from spacy.cli.train import train
from spacy.tokens import DocBin

from spacy_learner.corpus import read_essays
from spacy_learner.errors import UserError
from spacy_learner.vectors import expand, read_vectors, write_vectors

CONFIG = Path(__file__).parents[2] / "configs" / "vectors.cfg"
CALLBACK = {"@callbacks": "spacy_learner.expand_vectors.v1"}


def save_docs(essays, path):
    nlp, docs = spacy.blank("en"), DocBin()
    for text, label in essays:
        doc = nlp(text)
        doc.cats = {name: float(name == label) for name in ("food", "school", "sport", "travel")}
        docs.add(doc)
    docs.to_disk(path)
    return str(path)


def test_spacy_train(files, tmp_path):
    data = save_docs([(essay.text, essay.columns["label"]) for essay in read_essays(files[2])], tmp_path / "all.spacy")
    paths = {"paths.train": data, "paths.dev": data, "paths.base": str(files[0]), "paths.donor": str(files[1])}
    train(CONFIG, tmp_path / "out", overrides=paths | {"training.max_epochs": 1})
    doc = spacy.load(tmp_path / "out" / "model-last")("tofu")
    assert np.array_equal(doc.vector, expand(*files[:2]).vectors["tofu"])
    assert sum(doc.cats.values()) == pytest.approx(1, abs=1e-4)


def test_after_the_vectors_are_loaded(files, tmp_path):
    write_vectors(read_vectors(files[0]), tmp_path / "base")
    callback = CALLBACK | {"donor": str(files[1]), "corpus": save_docs([("my tofu", "food")], tmp_path / "one.spacy")}
    nlp = spacy.blank("en", config={"initialize": {"vectors": str(tmp_path / "base"), "after_init": callback}})
    nlp.initialize()
    assert [token.has_vector for token in nlp("bread tofu judo")] == [True, True, False]
    assert nlp.meta["vector_expansion"]["imported"] == 1


def test_a_misplaced_callback(files):
    callback = CALLBACK | {"donor": str(files[1])}
    with pytest.raises(UserError, match="no vectors to expand"):
        spacy.blank("en", config={"initialize": {"before_init": callback}}).initialize()
    both = {"vectors": "other", "before_init": callback | {"base": str(files[0])}}
    with pytest.raises(UserError, match="Keep one"):
        spacy.blank("en", config={"initialize": both}).initialize()
