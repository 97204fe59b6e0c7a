import csv
import json
import subprocess
import sys
from pathlib import Path

import pytest

from spacy_learner.batch import Settings
from spacy_learner.cli import main
from spacy_learner.measures.table import MEASURES
from spacy_learner.report.essays import MAX_REPORT_ESSAYS


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch, nlp):
    """Work in an empty folder, and load the default pipeline only once."""
    monkeypatch.chdir(tmp_path)
    load = Settings.load
    monkeypatch.setattr(Settings, "load", lambda settings: nlp if settings == Settings() else load(settings))


def read_rows(path):
    with Path(path).open(encoding="utf-8-sig", newline="") as stream:
        return list(csv.DictReader(stream))


def test_the_samples_are_printed_and_their_scores_rise(samples, capsys):
    assert main(["analyze", str(samples / "essays")]) == 0
    header, *lines = capsys.readouterr().out.splitlines()
    assert header.split()[:4] == ["id", "score", "band", "words"]
    assert len(header) <= 100
    scores = [float(line.split()[1]) for line in lines]
    assert len(scores) == 6
    assert scores[0] < scores[2] < scores[4]


def test_a_table_becomes_a_table(samples):
    text = (samples / "essays" / "5-advanced.txt").read_text("utf-8")
    with Path("in.csv").open("w", encoding="utf-8", newline="") as stream:
        csv.writer(stream).writerows([["id", "text", "note"], ["007", text, "late"], ["=1+1", "", ""]])
    Path("out.csv").write_text("earlier")
    assert main(["analyze", "in.csv", "--output", "out.csv"]) == 0
    scored, empty = read_rows("out.csv")
    assert (scored["id"], scored["note"], scored["note_input"]) == ("007", "", "late")
    assert 3.5 < float(scored["score_overall"]) <= 5
    assert (empty["id"], empty["score_overall"], empty["W"], bool(empty["note"])) == ("'=1+1", "", "0", True)
    assert sorted(path.name for path in Path().iterdir()) == ["in.csv", "out.csv"]


def test_an_unreadable_file_gives_status_1(capsys):
    Path("a.txt").write_bytes(bytes(range(256)))
    Path("b.txt").write_text("I like school.")
    assert main(["analyze", ".", "--output", "out.jsonl"]) == 1
    bad, good = map(json.loads, Path("out.jsonl").read_text("utf-8").splitlines())
    assert "not a text file" in bad["note"]
    assert (good["W"], good["text"]) == (3, "I like school.")
    assert good["spans"]["noun_phrases"][0]["end"] == 1
    assert "1 of 2 could not be read" in capsys.readouterr().err


def test_without_a_scorer_an_empty_essay_still_has_a_note():
    Path("a.txt").touch()
    assert main(["analyze", "a.txt", "--no-score", "--output", "out.csv"]) == 0
    (row,) = read_rows("out.csv")
    assert row["note"] == "The essay is empty."
    assert "score_overall" not in row


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("missing.txt", "no such file"),
        ("in.csv --output in.csv", "would replace input"),
        ("in.csv --output out.doc", "must end in"),
        ("in.csv --text-column body", 'The columns are "id", "text"'),
        ("in.csv --parser xx_no_such_sm --output out.csv", "spacy-learner download xx_no_such_sm"),
        ("in.csv --model nowhere --output out.csv", "nowhere"),
    ],
)
def test_a_mistake_is_one_line_and_changes_nothing(arguments, message, capsys):
    Path("in.csv").write_text("id,text\n1,Hello.\n")
    assert main(["analyze", *arguments.split()]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert message in line
    assert {path.name: path.read_text() for path in Path().iterdir()} == {"in.csv": "id,text\n1,Hello.\n"}


def test_standard_input_with_nothing_heavy_imported():
    command = [sys.executable, "-X", "importtime", "-m", "spacy_learner", "analyze", "-"]
    done = subprocess.run(command, input="I like school.", capture_output=True, text=True, check=True)
    assert done.stdout.splitlines()[1].split()[:4] == ["stdin", "-", "-", "3"]
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "spacy" in imported
    assert not imported & {"openpyxl", "pypdfium2", "distributed", "fastapi"}


def test_help_does_not_wait_for_spacy():
    code = "import sys; from spacy_learner.cli import build_parser; build_parser(); sys.exit('spacy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


@pytest.mark.parametrize("output", ["out.csv", "out.xlsx", "out.jsonl"])
def test_results_may_be_kept_beside_the_essays(output, capsys):
    Path("a.txt").write_text("I like school.")
    for _ in range(2):
        assert main(["analyze", ".", "--output", output, "--report", "report.html"]) == 0
        assert f"Wrote 1 row to {output}" in capsys.readouterr().err
    assert "I like school." in Path("report.html").read_text("utf-8")
    assert {path.name for path in Path().iterdir()} == {"a.txt", output, "report.html"}


def test_forms_of_one_essay_give_one_row(shared):
    assert main(["analyze", str(shared / "inputs" / "same"), "--output", "out.csv"]) == 0
    rows = {row.pop("id"): row for row in read_rows("out.csv")}
    clean, unspaced = rows.pop("clean.txt"), rows.pop("no-space-after-stop.txt")
    assert rows == dict.fromkeys(rows, clean)
    assert len(rows) >= 8
    assert all(unspaced[measure.name] == clean[measure.name] for measure in MEASURES if measure.unit == "count")
    assert float(unspaced["score_overall"]) == pytest.approx(float(clean["score_overall"]), abs=0.25)


def test_odd_files_get_notes(shared):
    assert main(["analyze", str(shared / "inputs" / "odd"), "--output", "out.csv"]) == 1
    rows = {row["id"]: row for row in read_rows("out.csv")}
    assert [name for name, row in rows.items() if row["score_overall"]] == ["markup.txt"]
    assert (rows["one-word.txt"]["W"], rows["one-word.txt"]["MLT"], rows["no-word-twice.txt"]["mtld"]) == ("1", "", "")
    notes = {
        "empty.txt": "empty",
        "japanese.txt": "not English",
        "one-sentence-repeated.txt": "repeats itself",
        "cut-short.docx": "damaged",
    }
    assert all(words in rows[name]["note"] for name, words in notes.items())


def test_too_many_essays_for_a_report_are_refused_before_the_work(capsys):
    Path("in.csv").write_text("id,text\n" + "1,Hello.\n" * (MAX_REPORT_ESSAYS + 1))
    assert main(["analyze", "in.csv", "--report", "report.html", "--parser", "never_loaded"]) == 2
    assert "A report holds up to" in capsys.readouterr().err
