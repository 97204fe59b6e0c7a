import json
import shutil

import numpy as np
import pytest
import spacy

from spacy_learner.cli.vectors import METHODS
from spacy_learner.errors import UserError
from spacy_learner.vectors import WordVectors, expand, read_vectors, write_vectors
from spacy_learner.vectors.maps import FITTERS
from spacy_learner.vectors.selection import PLAIN
from spacy_learner.vectors.table import lengths, unit


@pytest.mark.parametrize("method", ["auto", "least-squares", "procrustes", "whitened"])
@pytest.mark.parametrize("width", [10, 25])
def test_a_rotation_is_undone(named, random, method, width):
    truth = random.normal(size=(500, 10)) * np.linspace(1, 3, 10) + 2
    rotation = np.linalg.qr(random.normal(size=(width, width)))[0][:10]
    expansion = expand(named(truth[:400]), named(3 * truth @ rotation - 1), method=method)
    assert np.array_equal(expansion.vectors.matrix[:400], truth[:400].astype("f"))
    assert np.allclose(expansion.vectors.matrix[400:], truth[400:], atol=1e-3)
    assert expansion.report["map"]["precision_at_1"] == 1


@pytest.mark.parametrize("method", FITTERS)
@pytest.mark.parametrize("width", [12, 40])
def test_lengths_do_not_shrink(named, random, method, width):
    truth = random.normal(size=(3000, 20))
    donor = truth @ random.normal(size=(20, width)) + 4 * random.normal(size=(3000, width))
    imported = expand(named(truth[:2000]), named(donor), method=method).vectors.matrix[2000:]
    assert lengths(imported).mean() == pytest.approx(lengths(truth).mean(), rel=0.05)
    assert (unit(imported) * unit(truth[2000:])).sum(axis=1).mean() > 0.35


def test_the_default_beats_plain_least_squares(named, random):
    meaning = random.normal(size=(4000, 20))
    base, donor = named(meaning[:3000] + 2), named(meaning + random.normal(size=(4000, 20)))
    report = expand(base, donor).report["map"]
    assert report["precision_at_10"] > report["maps"][PLAIN]["precision_at_10"] + 0.03
    plain = expand(base, donor, method="least-squares", rescale=False).vectors.matrix[3000:]
    assert lengths(plain - 2).mean() < 0.75 * lengths(meaning).mean()


def test_the_local_map_is_chosen_where_no_linear_one_fits(named, random):
    donor = unit(random.normal(size=(2000, 4)))
    truth = np.sin(3 * donor @ random.normal(size=(4, 16)))
    expansion = expand(named(truth[:1800]), named(donor))
    assert expansion.report["map"]["method"] == "local"
    assert (unit(expansion.vectors.matrix[1800:]) * unit(truth[1800:])).sum(axis=1).mean() > 0.85


@pytest.mark.parametrize("shared", [60, 1000])
@pytest.mark.parametrize("copies", [1, 5])
def test_unrelated_vectors_are_refused(named, random, shared, copies):
    """Neither a common lean nor a held-out word's twin may pass for a map."""
    base, donor = (np.tile(random.normal(size=(shared, 40)) + 5, (copies, 1)) for _ in range(2))
    with pytest.raises(UserError, match="no better than chance"):
        expand(named(base), named(donor))


def test_too_few_shared_words(named, random):
    vectors = random.normal(size=(200, 5))
    with pytest.raises(UserError, match="too few shared words: 20"):
        expand(named(vectors[:20]), named(vectors))


def test_shared_rows_stay_shared_and_zero_vectors_stay_out(named, random):
    vectors = np.vstack([random.normal(size=(101, 5)), np.zeros(5)])
    donor = named(vectors)
    donor.rows["twin"] = 100
    expansion = expand(named(vectors[:100]), donor)
    assert expansion.imported == ["w100", "twin"]
    assert len(expansion.vectors.matrix) == 101


def test_only_the_words_of_the_corpus(files, tmp_path):
    (tmp_path / "essay.txt").write_text("my teecher, my Judo\n\ntofu tofu", encoding="utf-8")
    expansion = expand(*files[:2], corpus=tmp_path / "essay.txt")
    assert expansion.imported == ["tofu", "teecher"]
    assert json.loads(json.dumps(expansion.report))["coverage"] == {
        "words": {"total": 5, "before": 1 / 5, "after": 3 / 5},
        "tokens": {"total": 7, "before": 2 / 7, "after": 5 / 7},
    }
    assert expansion.report["examples"]["teecher"][0] == "teacher"
    assert expand(*files[:2], texts=["Judo, tofu"], lowercase=True).imported == ["judo", "tofu"]
    assert expand(*files[:2], texts=["judo, tofu"], pretokenized=True).imported == ["tofu"]
    assert expand(*files[:2], texts=["my bread"]).imported == []


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"texts": [" "]}, "no words"),
        ({"texts": ["これは単語の間に空白のない日本語の文章です。" * 3]}, "--language"),
        ({"texts": ["tofu"], "language": "klingon"}, "Cannot tokenise"),
        ({"method": "best"}, "no map called"),
    ],
)
def test_mistakes(files, options, message):
    with pytest.raises(UserError, match=message):
        expand(*files[:2], **options)


def test_a_long_japanese_text(files):
    pytest.importorskip("sudachipy")
    donor = read_vectors(files[1])
    donor.rows["豆腐"] = donor.rows["tofu"]
    assert expand(files[0], donor, texts=["私は豆腐が好きです。" * 1800], language="ja").imported == ["豆腐"]


def test_a_pipeline_keeps_its_components_and_vectors(files, tmp_path):
    base = read_vectors(files[0])
    nlp = spacy.blank("de")
    nlp.add_pipe("sentencizer")
    nlp.vocab.vectors = spacy.vectors.Vectors(data=base.matrix, keys=map(nlp.vocab.strings.add, base.rows))
    nlp.to_disk(tmp_path / "base")
    expansion = expand(tmp_path / "base", files[1], tmp_path / "out", texts=["my tofu"])
    doc = spacy.load(tmp_path / "out")("tofu! bread")
    assert (doc.lang_, len(list(doc.sents))) == ("de", 2)
    assert np.array_equal(doc[0].vector, expansion.vectors["tofu"])
    assert np.array_equal(doc[2].vector, base["bread"])
    assert json.loads((tmp_path / "out" / "meta.json").read_text())["vectors"]["keys"] == len(base) + 1


def test_files_make_a_blank_pipeline(files, tmp_path):
    expansion = expand(*files[:2], tmp_path / "out", language="fr")
    nlp = spacy.load(tmp_path / "out")
    assert nlp.lang == "fr"
    assert all(np.array_equal(nlp.vocab[word].vector, expansion.vectors[word]) for word in expansion.vectors.rows)


def test_no_input_is_replaced(files, tmp_path):
    donor = shutil.copy(files[1], tmp_path)
    write_vectors(read_vectors(files[0]), tmp_path / "base")
    for output in (donor, tmp_path / "base", tmp_path / "base" / "vocab", tmp_path):
        with pytest.raises(UserError, match="replace input"):
            expand(tmp_path / "base", donor, output)
    with pytest.raises(UserError, match=r"ends in \.vec"):
        expand(tmp_path / "base", donor, tmp_path / "out.bin")


def test_the_command_offers_every_map():
    assert ("auto", *FITTERS) == METHODS


def test_neighbours_are_different_words():
    vectors = WordVectors(
        {"loss": 0, "LOSS": 1, "lack": 1, "gap": 2, "gain": 3}, np.float32([[9, 1], [9, 2], [1, 1], [0, 1]])
    )
    assert vectors.neighbours(np.float32([[1, 0]]), 2) == [["loss", "gap"]]
