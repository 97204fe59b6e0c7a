import gzip
import pickle
from contextlib import suppress

import numpy as np
import pytest
import spacy
from gensim.models import KeyedVectors
from gensim.models.fasttext import FastText, save_facebook_model
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from spacy.vectors import Vectors

from spacy_learner.errors import UserError
from spacy_learner.vectors import WordVectors, expand, read_vectors, write_vectors

CLEAN = "3 2\ncafé 1 2\n1999 -0.5 1e-3\n#tag 0 4\n"
VALUES = {"café": [1, 2], "1999": [-0.5, np.float32(0.001)], "#tag": [0, 4]}
BINARY = b"2 2\na " + np.float32([1, 2]).tobytes() + b"\nb " + np.float32([3, 4]).tobytes() + b"\n"


def values(vectors):
    return {word: vectors[word].tolist() for word in vectors.rows}


def read(folder, data, name="given.vec"):
    (folder / name).write_bytes(data)
    return read_vectors(folder / name)


@pytest.mark.parametrize(
    "data",
    [
        CLEAN.encode(),
        CLEAN[4:].encode(),
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.encode("cp1252"),
        CLEAN.replace("\n", " \r\n").encode(),
        CLEAN.replace("\n", "\n\n").encode(),
        CLEAN.replace(" ", "\t").encode(),
        CLEAN.replace(" ", "  ").rstrip().encode(),
        (CLEAN[4:] + "café 9 9\n").encode(),
    ],
)
def test_text_as_it_is_saved(tmp_path, data):
    assert values(read(tmp_path, data)) == VALUES
    assert values(read(tmp_path, gzip.compress(data), "given.txt.gz")) == VALUES


def test_odd_words_are_kept(tmp_path):
    words = ["the", ". . .", "\xa0", "\u3000", "a\x85b", "\ufeff", "nan"]
    assert list(read(tmp_path, "".join(f"{word} 1 2\n" for word in words).encode()).rows) == words


@pytest.mark.parametrize("word", ["日本語", "naïve", "\xa0"])
def test_one_foreign_word_late_in_a_file(tmp_path, word):
    lines = [f"w{number} {'0.123456 ' * 50}\n" for number in range(2000)]
    lines[1500] = lines[1500].replace("w1500", word)
    assert word in read(tmp_path, "".join(lines).encode())


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "empty"),
        (b"just\nwords\n", "not word vectors"),
        (b"3 2\na 1 2\n", "promises 3 words, but it holds 1"),
        (b"a 1 2\nb 1\n", "line 2: expected a word and 2 numbers"),
        (b"a 1 2\nb 1 2 3\n", "line 2: expected a word and 2 numbers"),
        (b"a 1 2\nb 0,5 2\n", 'line 2: "0,5"'),
        (b"a 1 2\nb nan 2\n", 'line 2: "nan"'),
        (BINARY[:-4], "breaks off after 1 of 2"),
        (b"1" + BINARY[1:], "more than the 1 words"),
        (BINARY[:-5] + np.float32("inf").tobytes(), 'vector of "b"'),
        (b"999999999999" + BINARY[1:], "breaks off"),
        (pickle.dumps({}), "pickle"),
        (b"PK\x03\x04", "zip"),
        (b"\xba\x16\x4f\x2f\x0c\0\0\0", "fastText"),
    ],
)
def test_faults_are_named(tmp_path, data, message):
    with pytest.raises(UserError, match=message):
        read(tmp_path, data)


def test_what_holds_no_vectors(tmp_path):
    for source, message in [("en_core_web_sm", "no word vectors"), (tmp_path, "not a spaCy"), ("absent", "no such")]:
        with pytest.raises(UserError, match=message):
            read_vectors(source)
    with pytest.raises(UserError, match="damaged"):
        read(tmp_path, gzip.compress(CLEAN.encode())[:-12], "cut.vec.gz")


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.sampled_from([CLEAN.encode(), BINARY]), st.integers(0, 40), st.integers(0, 4), st.binary(max_size=4))
def test_damage_gives_vectors_or_a_message(tmp_path_factory, data, start, length, patch):
    with suppress(UserError):
        vectors = read(tmp_path_factory.getbasetemp(), data[:start] + patch + data[start + length :])
        assert len(vectors) == len(vectors.matrix)
        assert np.isfinite(vectors.matrix).all()


@settings(max_examples=30, derandomize=True, deadline=None)
@given(arrays(np.float32, (3, 4), elements=st.floats(-(2.0**50), 2.0**50, width=32)))
def test_text_reads_back_exactly(tmp_path_factory, matrix):
    path = tmp_path_factory.getbasetemp() / "exact.vec"
    assert write_vectors(WordVectors({"a": 0, "b c": 1, "犬": 1, "d": 2, "\n": 0}, matrix), path) == ["b c", "\n"]
    assert np.array_equal(read_vectors(path).matrix, matrix)
    assert np.array_equal(KeyedVectors.load_word2vec_format(path).vectors, matrix)


def test_gensims_binary_files(tmp_path, random):
    theirs = KeyedVectors(300)
    theirs.add_vectors([f"語{number}" for number in range(2000)], random.normal(size=(2000, 300)))
    for name in ("theirs.bin", "theirs.bin.gz"):
        theirs.save_word2vec_format(str(tmp_path / name), binary=True)
        ours = read_vectors(tmp_path / name)
        assert list(ours.rows) == theirs.index_to_key
        assert np.array_equal(ours.matrix, theirs.vectors)
    assert values(read_vectors(tmp_path / "theirs.bin", {"語7"})) == {"語7": theirs["語7"].tolist()}


def test_fasttext_gives_a_vector_to_any_word(tmp_path, files):
    words = list(read_vectors(files[0]).rows)
    model = FastText([words], vector_size=8, min_count=1, bucket=2000, workers=1)
    save_facebook_model(model, str(tmp_path / "donor.bin"))
    base = WordVectors(model.wv.key_to_index, model.wv.vectors * 2)
    expansion = expand(base, tmp_path / "donor.bin", texts=["my homeworkk"])
    assert expansion.imported == ["homeworkk"]
    assert np.allclose(expansion.vectors["homeworkk"], model.wv["homeworkk"] * 2, atol=1e-4)


def test_floret_can_only_give(tmp_path, random):
    nlp = spacy.blank("en")
    nlp.vocab.vectors = Vectors(data=random.normal(size=(500, 8)).astype("f"), mode="floret", minn=2, maxn=3)
    nlp.to_disk(tmp_path)
    words = [f"w{number}" for number in range(100)]
    base = WordVectors({word: row for row, word in enumerate(words)}, nlp.vocab.vectors.get_batch(words) * 2)
    assert np.allclose(expand(base, tmp_path, texts=["new"]).vectors["new"], nlp("new").vector * 2, atol=1e-4)
    with pytest.raises(UserError, match="--corpus"):
        expand(base, tmp_path)
    with pytest.raises(UserError, match="only be the donor"):
        expand(tmp_path, base)
