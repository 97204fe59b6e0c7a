import numpy as np
import pytest

from spacy_learner.vectors import WordVectors


@pytest.fixture
def files(samples):
    return samples / "vectors" / "base.vec", samples / "vectors" / "donor.vec", samples / "vectors" / "messages.csv"


@pytest.fixture
def named():
    """Make vectors for the words w0, w1 and so on."""
    return lambda matrix: WordVectors({f"w{row}": row for row in range(len(matrix))}, matrix.astype(np.float32))


@pytest.fixture
def random():
    return np.random.default_rng(0)
