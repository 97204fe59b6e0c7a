import csv
from dataclasses import replace
from itertools import islice

import pytest

from spacy_learner.batch import Settings, analyze_essays, open_journal, workers
from spacy_learner.cli import main


@pytest.fixture
def examined(monkeypatch):
    """The texts that reach the pipeline."""
    seen, examine = [], workers.examine
    monkeypatch.setattr(
        workers, "examine", lambda nlp, texts, evidence: seen.extend(texts) or examine(nlp, texts, evidence)
    )
    return seen


def interrupt(output, essays, nlp, after):
    with pytest.raises(KeyboardInterrupt), open_journal(output, Settings(), True) as journal:
        list(islice(analyze_essays(essays, nlp, evidence=True, journal=journal), after))
        raise KeyboardInterrupt


def test_only_unfinished_and_edited_essays_are_done_again(tmp_path, essays, nlp, examined):
    essays = essays[:8]
    interrupt(tmp_path / "out.csv", essays, nlp, after=2)
    (path,) = tmp_path.iterdir()
    path.write_bytes(path.read_bytes() + b'["half a li')
    interrupt(tmp_path / "out.csv", essays, nlp, after=6)
    essays[1] = replace(essays[1], text="It has been edited.")
    expected = list(analyze_essays(essays, nlp, evidence=True))
    examined.clear()
    with open_journal(tmp_path / "out.csv", Settings(), True) as journal:
        assert list(analyze_essays(essays, nlp, evidence=True, journal=journal)) == expected
    assert examined == [essays[1].text, essays[6].text, None]
    assert not list(tmp_path.iterdir())


def test_other_settings_neither_use_nor_lose_the_work(tmp_path, essays, nlp):
    interrupt(tmp_path / "out.csv", essays, nlp, after=2)
    for settings, finished in [(Settings(model="mistyped"), 0), (Settings(), 2)]:
        with pytest.raises(KeyboardInterrupt), open_journal(tmp_path / "out.csv", settings, True) as journal:
            assert journal.finished == finished
            raise KeyboardInterrupt


def test_the_same_command_resumes(tmp_path, essays, nlp, examined, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(Settings, "load", lambda settings: nlp)
    with (tmp_path / "in.csv").open("w", newline="", encoding="utf-8") as stream:
        csv.writer(stream).writerows([("id", "text"), *((essay.id, essay.text) for essay in essays[:6])])
    assert main(["analyze", "in.csv", "-o", "whole.csv"]) == 0
    examine = workers.examine

    def stop_at_the_third_chunk(nlp, texts, evidence):
        if len(examined) == 4:
            raise KeyboardInterrupt
        return examine(nlp, texts, evidence)

    examined.clear()
    with monkeypatch.context() as patch:
        patch.setattr(workers, "examine", stop_at_the_third_chunk)
        assert main(["analyze", "in.csv", "-o", "out.csv"]) == 130
    assert not (tmp_path / "out.csv").exists()
    assert main(["analyze", "in.csv", "-o", "out.csv"]) == 0
    assert len(examined) == 6
    assert "Resuming: 4 of 6" in capsys.readouterr().err
    assert (tmp_path / "out.csv").read_bytes() == (tmp_path / "whole.csv").read_bytes()
