import pytest

from spacy_learner.opinions.pipeline import opinion_pipeline
from spacy_learner.opinions.records import read_records


@pytest.fixture(scope="session")
def shipped():
    return opinion_pipeline()


@pytest.fixture(scope="session")
def labelled(samples):
    return read_records(samples / "opinions-train.jsonl")


@pytest.fixture(scope="session")
def triplets():
    return lambda doc: [(o["expression_text"], o["target_text"], o["polarity"]) for o in doc._.opinions]
