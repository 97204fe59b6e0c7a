import gc

import pytest
from spacy.tokens import Doc

from spacy_learner.batch import Settings
from spacy_learner.batch.results import CHUNK_ESSAYS
from spacy_learner.corpus import Essay
from spacy_learner.web.analyst import Analyst
from spacy_learner.web.uploads import Job


@pytest.fixture(scope="module")
def analyst():
    return Analyst(Settings())


def test_no_essay_stays_in_memory(analyst, results):
    text = f"A private matter. {results[2]['text']}"
    [[result]] = analyst.analyze(Job.of([Essay("a", text)]), evidence=True)
    assert result["score_overall"]
    gc.collect()
    assert not [held for held in gc.get_objects() if type(held) is Doc and held[:3].text == "A private matter"]


def test_a_long_job_gives_way_and_does_no_more_than_is_asked_for(analyst):
    essays = iter([Essay(str(n), "Hello.") for n in range(3 * CHUNK_ESSAYS)])
    long = analyst.analyze(Job(essays, 3 * CHUNK_ESSAYS, 0), evidence=False)
    assert len(next(long)) == CHUNK_ESSAYS
    [[other]] = analyst.analyze(Job.of([Essay("other", "Two words.")]), evidence=False)
    assert (other["id"], other["W"]) == ("other", 2)
    assert len(list(essays)) == 2 * CHUNK_ESSAYS
