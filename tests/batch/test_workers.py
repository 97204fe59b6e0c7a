import multiprocessing

import joblib
import pytest

from spacy_learner.batch import Settings, analyze_essays, default_jobs, workers
from spacy_learner.errors import UserError


def test_two_processes_give_the_results_of_one(essays, nlp):
    assert list(analyze_essays(essays, Settings(), evidence=True, jobs=2)) == list(
        analyze_essays(essays, nlp, evidence=True)
    )
    assert not multiprocessing.active_children()


def test_a_dead_worker_is_an_error_and_not_a_wait(essays):
    def killing():
        yield from essays[:4]
        for child in multiprocessing.active_children():
            child.kill()
        yield from essays[4:]

    with pytest.raises(UserError, match="worker process died"):
        list(analyze_essays(killing(), Settings(), jobs=2))


def test_a_pipeline_that_has_seen_many_words_is_replaced(monkeypatch):
    loads, load = [], Settings.load
    monkeypatch.setattr(Settings, "load", lambda settings: loads.append(settings) or load(settings))
    monkeypatch.setattr(workers, "MAX_NEW_WORDS", 2000)
    examiner = workers.Examiner(Settings(score=False))
    first = examiner(["I like school."], False)
    examiner([" ".join(f"word{n}" for n in range(2000))], False)
    assert len(loads) == 1
    assert examiner(["I like school."], False) == first
    assert len(loads) == 2


@pytest.mark.parametrize(
    ("characters", "model", "jobs"),
    [(50_000, None, 1), (1_000_000, None, 2), (10**9, None, 4), (10**9, "transformer", 1)],
)
def test_default_jobs(characters, model, jobs, monkeypatch):
    monkeypatch.setattr(joblib, "cpu_count", lambda: 4)
    assert default_jobs(characters, Settings(model=model)) == jobs
