"""Make the opinion model's table of word classes: python scripts/build_word_classes.py OUTPUT.npz

Needs en_core_web_lg, for its vectors, and the package vaderSentiment, for its lexicon (Hutto and Gilbert 2014).
"""

import sys
from importlib.resources import files

import numpy as np
import spacy
from sklearn.cluster import MiniBatchKMeans
from sklearn.decomposition import PCA
from sklearn.linear_model import Ridge
from sklearn.preprocessing import normalize
from wordfreq import top_n_list

WORDS = 40_000
CLUSTERS = (48, 128, 320, 800, 2_000)
COMMON_WORDS = 12_000  # clusters are fitted to these, or most would be spent on names
VALENCE_STEPS = (-1.8, -1.1, -0.5, 0.5, 1.1, 1.8)
STRENGTH_STEPS = (0.15, 0.35, 0.6, 0.9, 1.3)


def read_valences() -> dict[str, float]:
    lines = (files("vaderSentiment") / "vader_lexicon.txt").read_text("utf-8").splitlines()
    return {word: float(valence) for word, valence, *_ in (line.split("\t") for line in lines)}


def main(output: str) -> None:
    vocab = spacy.load("en_core_web_lg", enable=[], exclude=["tok2vec", "tagger", "parser", "ner", "senter"]).vocab
    words = [word for word in top_n_list("en", 2 * WORDS) if word.isascii() and vocab.has_vector(word)][:WORDS]
    vectors = normalize(np.array([vocab.get_vector(word) for word in words]))
    reduced = normalize(PCA(128, random_state=0).fit(vectors[:COMMON_WORDS]).transform(vectors))
    columns = [
        MiniBatchKMeans(size, init="random", n_init=1, batch_size=4096, max_iter=15, random_state=size)
        .fit(reduced[:COMMON_WORDS])
        .predict(reduced)
        for size in CLUSTERS
    ]
    # The lexicon lacks words such as "sturdy" and "bland"; their vectors tell what it would have said.
    lexicon = read_valences()
    listed = np.array([word in lexicon for word in words])
    valences = np.array([lexicon.get(word, 0.0) for word in words])
    guessed = Ridge().fit(vectors[listed], valences[listed]).predict(vectors)
    strength = Ridge().fit(vectors, abs(valences)).predict(vectors)
    columns.append(np.digitize(np.where(listed, (valences + guessed) / 2, guessed), VALENCE_STEPS))
    columns.append(np.digitize(strength, STRENGTH_STEPS))
    spelled = np.frombuffer("\n".join(words).encode(), dtype=np.uint8)
    np.savez_compressed(output, words=spelled, classes=np.column_stack(columns).astype(np.int16))


if __name__ == "__main__":
    main(sys.argv[1])
