import pytest

from spacy_learner.batch import results
from spacy_learner.corpus import Essay, read_essays


@pytest.fixture
def essays(samples, monkeypatch):
    """Thirty different texts, in chunks of two."""
    monkeypatch.setattr(results, "CHUNK_ESSAYS", 2)
    texts = [essay.text for essay in read_essays(samples / "essays")]
    essays = [Essay(str(n), f"{texts[n % 6]} That makes {n}.", {"class": "3A"}) for n in range(30)]
    essays[7] = Essay("7", "", {"class": "3A"}, "Damaged.")
    return essays
