import os
import shutil
import signal
import socket

import pytest
from distributed import Client, LocalCluster

from spacy_learner.batch import Settings, analyze_essays
from spacy_learner.batch import cluster as cluster_module
from spacy_learner.cli import main
from spacy_learner.corpus.writing import write_rows


@pytest.fixture(scope="module")
def cluster():
    options = {"host": "127.0.0.1", "dashboard_address": None, "memory_limit": None, "silence_logs": 50}
    with LocalCluster(n_workers=2, threads_per_worker=1, processes=True, **options) as cluster:
        yield cluster


def test_a_mistake_on_a_worker_is_one_line(cluster, samples, capsys):
    arguments = [str(samples / "essays"), "--scheduler", cluster.scheduler_address, "--parser", "xx_no_such_sm"]
    assert main(["analyze", *arguments]) == 2
    assert "spacy-learner download xx_no_such_sm" in capsys.readouterr().err.splitlines()[-1]


def test_an_own_model_reaches_the_workers_and_a_killed_one_costs_no_row(cluster, essays, tmp_path):
    marked = [{"text": text, "mark": mark} for mark in range(6) for text in essays[mark].text.split("\n\n")]
    write_rows(marked, tmp_path / "marked.csv")
    assert main(["train", str(tmp_path / "marked.csv"), "--target", "mark", "--output", str(tmp_path / "model")]) == 0
    settings = Settings(model=str(tmp_path / "model"))
    expected = list(analyze_essays(essays, settings, evidence=True))
    assert expected[0]["score_mark"] < expected[5]["score_mark"]

    def then_out_of_reach():
        shutil.rmtree(tmp_path / "model")
        yield from essays

    with Client(cluster, set_as_default=False) as client:
        pids = client.run(os.getpid)
        results = analyze_essays(then_out_of_reach(), settings, evidence=True, scheduler=cluster.scheduler_address)
        received = [next(results)]
        # One that holds work which has not been fetched yet.
        holding, running = client.has_what(), client.processing()
        busiest = max(pids, key=lambda address: len(holding[address]) + len(running[address]))
        assert holding[busiest] or running[busiest]
        os.kill(pids[busiest], signal.SIGKILL)
        received.extend(results)
    assert received == expected
    assert not [name for name in cluster.scheduler.worker_plugins if name.startswith("spacy-learner")]


def test_no_scheduler(samples, capsys, monkeypatch):
    monkeypatch.setattr(cluster_module, "CONNECT_SECONDS", 0.2)
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{unused.getsockname()[1]}"
        assert main(["analyze", str(samples / "essays"), "--scheduler", address]) == 2
    assert f"No Dask scheduler answers at {address}" in capsys.readouterr().err
