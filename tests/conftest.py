from pathlib import Path

import pytest
import spacy

import spacy_learner

ROOT = Path(__file__).parents[1]


@pytest.fixture(scope="session")
def nlp():
    """Every measure and the scorer. Shared: a test that changes a pipeline loads its own."""
    return spacy_learner.load()


@pytest.fixture(scope="session")
def stock():
    """The parser as spaCy ships it. Shared, like `nlp`."""
    return spacy.load("en_core_web_sm", exclude=["ner"])


@pytest.fixture(scope="session")
def samples():
    return ROOT / "assets" / "samples"


@pytest.fixture(scope="session")
def shared():
    folder = ROOT.parent / "shared"
    if not folder.is_dir():
        pytest.skip("needs the research data in ../shared, which may not be redistributed")
    return folder
