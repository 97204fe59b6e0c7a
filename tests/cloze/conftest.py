import pytest
import spacy

from spacy_learner.cloze.solver import Solver


@pytest.fixture(scope="session")
def small():
    """The name of a real masked model that is quick enough for tests."""
    return "distilbert/distilroberta-base"


@pytest.fixture(scope="session")
def solver(small):
    return Solver.named(small)


@pytest.fixture(scope="session")
def cloze(small):
    nlp = spacy.blank("en")
    nlp.add_pipe("cloze_solver", config={"model": small})
    return nlp
