import csv
import json
import shutil

import pytest
import spacy

from spacy_learner.cli import main
from spacy_learner.cloze.formats import read_items
from spacy_learner.cloze.solver import Solver


@pytest.fixture
def run(small, capsys):
    def run(action, *args):
        status = main(["cloze", action, "--model", small, *map(str, args)])
        return status, *capsys.readouterr()

    return run


def lines(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def write(path, *items):
    records = [{"id": f"q{n}", "text": t, "options": [o], "answers": [k]} for n, (t, o, k) in enumerate(items, 1)]
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path


@pytest.mark.parametrize(
    "args",
    [
        ["--text", "Thank you very ___.", "--options", "many", "much"],
        ["Thank you very ___.", "--options", "many", "much"],
        ["--text", "Thank you very ___. (A) many (B) much"],
    ],
)
def test_one_item(run, args):
    status, out, _ = run("solve", *args)
    assert status == 0
    assert "Thank you very much." in out and "Gap 1: B" in out


def test_a_faulty_item_is_named_and_the_rest_solved(run, tmp_path):
    items = write(tmp_path / "a.jsonl", ("No gap.", ["a", "b"], 0), ("Thank you very ___.", ["=many", "much"], 9))
    status, _, err = run("solve", items, "--output", tmp_path / "out.jsonl")
    faulty, solved = lines(tmp_path / "out.jsonl")
    assert status == 1 and 'item "q1"' in err
    assert faulty["answers"] is None and "0 gaps" in faulty["error"]
    assert (solved["id"], solved["answers"], solved["filled"]) == ("q2", [1], "Thank you very much.")

    run("solve", items, "--output", tmp_path / "out.csv")
    rows = list(csv.DictReader((tmp_path / "out.csv").read_text("utf-8-sig").splitlines()))
    assert [(row["id"], row["answer"], bool(row["error"])) for row in rows] == [("q1", "", True), ("q2", "B", False)]


def test_nothing_is_done_on_a_mistake(run, tmp_path):
    items = write(tmp_path / "a.jsonl", ("She ___.", ["left", "leave"], None))
    before = items.read_text()
    for args, message in [
        (["solve", items, "--output", items], "would replace input"),
        (["solve"], "Give either"),
        (["solve", "--text", "No gap", "--options", "a", "b"], "0 gaps"),
        (["solve", items, "--model", tmp_path], "could not be loaded"),
        (["evaluate", items], "no item has a key"),
        (["train", items, "--output", tmp_path / "new"], "No item has a key"),
        (["train", items, "--output", tmp_path], "would replace input"),
    ]:
        status, _, err = run(*args)
        assert status == 2 and message in err
    assert items.read_text() == before and list(tmp_path.iterdir()) == [items]


def test_evaluate(run, samples, tmp_path):
    status, out, _ = run("evaluate", samples / "cloze.csv", "--output", tmp_path / "a.json")
    figures = json.loads((tmp_path / "a.json").read_text())
    assert status == 0 and "95% interval" in out
    assert {kind: row["gaps"] for kind, row in figures.items()} == {"all": 6, "word": 3, "phrase": 2, "sentence": 1}
    assert figures["word"]["accuracy"] == 1


def test_check(run, tmp_path):
    items = write(
        tmp_path / "a.jsonl",
        ("Thank you very ___.", ["many", "much"], 1),
        ("She is good ___ tennis.\x1b[2J", ["at", "of"], 1),
        ("The meeting is on ___.", ["Tuesday", "Wednesday", "very"], 0),
    )
    run("check", items, "--output", tmp_path / "out.jsonl")
    assert [(row["id"], row["problem"], row["rival"]) for row in lines(tmp_path / "out.jsonl")] == [
        ("q2", "key", "A"),
        ("q3", "two_fit", "B"),
    ]
    out = run("check", items)[1]
    assert "Item q2, gap 1: the key looks wrong" in out and "\x1b" not in out


def test_training_learns_a_house_style_that_carries_to_new_items(run, solver, tmp_path):
    people = ["We", "They", "The girls", "My parents", "Our guests", "The staff"]
    things = ["sang", "waited", "talked", "read", "slept", "worked", "laughed", "ate", "knitted", "listened"]
    options = ["while", "whilst", "during"]
    items = [(f"{who} {did} ___ it rained.", options, 1) for who in people for did in things]
    new = read_items(write(tmp_path / "new.jsonl", ("He cooked ___ she read the paper.", options, 1)))
    assert next(solver.solve(new)).answers == [0]

    args = ["--output", tmp_path / "tuned", "--epochs", 2, "--layers", 2, "--learning-rate", 2e-4]
    status, out, _ = run("train", write(tmp_path / "a.jsonl", *items), *args)
    assert status == 0 and "12 held-out gaps: 0.000 before, 1.000 after" in out

    spacy.load(tmp_path / "tuned").to_disk(tmp_path / "copy")
    shutil.rmtree(tmp_path / "tuned")
    assert next(Solver.named(tmp_path / "copy").solve(new)).answers == [1]
    assert next(solver.solve(new)).answers == [0]
    assert {path.suffix for path in (tmp_path / "copy" / "cloze_solver").rglob("*.*")} == {".json", ".safetensors"}
    shutil.rmtree(tmp_path / "copy")
