import csv
import json

import pytest

from spacy_learner.cli import main
from spacy_learner.opinions.records import read_records


def opinions(*arguments):
    return main(["opinions", *map(str, arguments)])


def test_extract_writes_what_train_and_evaluate_read(samples, tmp_path):
    found = tmp_path / "found.jsonl"
    assert opinions("extract", samples / "opinions-feedback.csv", "-o", found) == 0
    first = json.loads(found.read_text().splitlines()[0])
    assert list(first) == ["id", "text", "opinions"]
    assert first["opinions"][0] == {
        "expression": [16, 28],
        "target": [4, 11],
        "polarity": "positive",
        "expression_text": "very helpful",
        "target_text": "teacher",
    }
    assert len(read_records(found)) == 10
    assert opinions("evaluate", found, "-o", tmp_path / "figures.json") == 0
    assert json.loads((tmp_path / "figures.json").read_text())["triplets"]["exact"]["f1"] == 1


def test_a_spreadsheet_has_a_row_for_each_opinion_and_carries_columns(tmp_path):
    long = "We all met there on one Monday in March of last year, at the old school. Nice screen."
    (tmp_path / "in.csv").write_text(f'id,target,text\n=a,x,"{long} The strap is flimsy."\nb,y,We met on Monday.\n')
    assert opinions("extract", tmp_path / "in.csv", "-o", tmp_path / "out.csv") == 0
    rows = list(csv.DictReader((tmp_path / "out.csv").read_text("utf-8-sig").splitlines()))
    assert [(row["id"], row["expression"], row["target"], row["target_input"]) for row in rows] == [
        ("'=a", "Nice", "screen", "x"),
        ("'=a", "flimsy", "strap", "x"),
        ("b", "", "", "y"),
    ]
    assert rows[0]["context"] == f"… {long[long.index('on one') :]} The strap is flimsy."


def test_an_unreadable_file_gets_a_note_and_status_1(tmp_path, capsys):
    (tmp_path / "a.txt").write_text("Nice screen")
    (tmp_path / "b.docx").write_text("PK")
    assert opinions("extract", tmp_path, "--no-dependencies") == 1
    _, first, second = capsys.readouterr().out.splitlines()
    assert first.split() == ["a.txt", "positive", "Nice", "screen"]
    assert second.count("b.docx") == 2


@pytest.mark.parametrize("action", ["extract", "train"])
def test_an_input_is_never_replaced(tmp_path, capsys, action):
    (path := tmp_path / "texts.jsonl").write_text(line := '{"text": "Nice screen", "opinions": []}\n')
    assert opinions(action, path, "-o", path) == 2
    assert "would replace input" in capsys.readouterr().err
    assert path.read_text() == line


def test_train_counts_the_labels_and_its_model_is_used(samples, tmp_path, capsys):
    model = tmp_path / "model"
    assert opinions("train", samples / "opinions-train.jsonl", "--no-dependencies", "-o", model) == 0
    assert "Of 27 labelled opinions, 27 match the tokens." in capsys.readouterr().out
    assert json.loads((model / "opinion_extractor" / "joint.json").read_text())["dependencies"] is False
    assert "homework" not in (model / "vocab" / "strings.json").read_text()
    figures = []
    for choice in (["--model", model], ["--no-dependencies"]):
        assert opinions("evaluate", samples / "opinions-train.jsonl", *choice, "-o", tmp_path / "f.json") == 0
        figures.append(json.loads((tmp_path / "f.json").read_text())["triplets"]["exact"]["f1"])
    assert figures[0] > figures[1]


def test_a_second_run_replaces_its_table_inside_the_input_folder(tmp_path):
    (tmp_path / "a.txt").write_text("The teacher was very helpful.")
    assert opinions("extract", tmp_path, "-o", tmp_path / "found.csv") == 0
    first = (tmp_path / "found.csv").read_bytes()
    assert opinions("extract", tmp_path, "-o", tmp_path / "found.csv") == 0
    assert (tmp_path / "found.csv").read_bytes() == first


def test_training_without_an_opinion_leaves_nothing(tmp_path, capsys):
    (tmp_path / "none.jsonl").write_text('{"text": "We met.", "opinions": []}')
    assert opinions("train", tmp_path / "none.jsonl", "-o", tmp_path / "m") == 2
    assert "no opinion to learn from" in capsys.readouterr().err
    assert not (tmp_path / "m").exists()


def test_experiments_give_every_setting_for_each_seed(samples, tmp_path):
    (train := tmp_path / "train.jsonl").write_text((samples / "opinions-train.jsonl").read_text() * 2)
    outputs = ["-o", tmp_path / "f.json", "--plot", tmp_path / "f.svg"]
    assert opinions("experiments", train, samples / "opinions-dev.jsonl", "--seeds", 2, *outputs) == 0
    rows = {(row["spans"], row["setting"]): row for row in json.loads((tmp_path / "f.json").read_text())}
    assert len(rows) == 8
    assert all(len(row["exact"]["by_seed"]) == 2 for row in rows.values())
    assert all(0.5 < row["exact"]["mean"] <= row["overlap"]["mean"] for row in rows.values())
    assert "Targets: given the true expressions" in (tmp_path / "f.svg").read_text()
