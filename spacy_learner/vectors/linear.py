"""A quick classifier: logistic regression on the mean of a text's word vectors."""

import warnings
from collections.abc import Iterator, Sequence

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from spacy_learner.vectors.table import Indices, Matrix, lengths


class LinearClassifier:
    def __init__(self, table: Matrix, texts: Sequence[Indices], labels: Indices) -> None:
        known = lengths(table) > 0
        self.means = np.array([table[text].sum(axis=0) / max(int(known[text].sum()), 1) for text in texts])
        self.labels = labels

    def __call__(self, train: Indices, test: Indices, seed: int) -> Iterator[Indices]:
        model = make_pipeline(StandardScaler(), LogisticRegression(C=0.1, max_iter=200))
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", ConvergenceWarning)
            warnings.filterwarnings("ignore", "The number of unique classes")  # one example a class was asked for
            model.fit(self.means[train], self.labels[train])
        yield model.predict(self.means[test])
