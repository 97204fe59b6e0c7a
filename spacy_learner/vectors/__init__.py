"""Expand one set of word vectors from another, and measure whether it helps."""

from spacy_learner.vectors.evaluation import evaluate
from spacy_learner.vectors.expansion import Expansion, expand
from spacy_learner.vectors.formats import read_vectors, write_vectors
from spacy_learner.vectors.table import WordVectors

__all__ = ["Expansion", "WordVectors", "evaluate", "expand", "read_vectors", "write_vectors"]
