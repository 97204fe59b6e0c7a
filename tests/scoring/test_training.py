import csv
import json
import shutil
from pathlib import Path

import pytest
import spacy
from spacy.cli.train import train as spacy_train

import spacy_learner
from spacy_learner.cli import main
from spacy_learner.errors import UserError

CONFIGS = Path(__file__).parents[2] / "configs"
STORED = Path(__file__).with_name("stored")
SMALL_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"


@pytest.fixture(scope="module")
def rows(samples):
    with (samples / "marked.csv").open(encoding="utf-8") as stream:
        return list(csv.DictReader(stream))


@pytest.fixture(scope="module")
def trained(samples, tmp_path_factory):
    folder = tmp_path_factory.mktemp("trained")
    assert main(["train", str(samples / "marked.csv"), "--target", "mark", "level", "--output", str(folder)]) == 0
    return folder


def details(nlp, rows):
    return [doc._.proficiency_details for doc in nlp.pipe(row["text"] for row in rows)]


def from_config(name, samples, output, **overrides):
    table = str(samples / "marked.csv")
    spacy_train(CONFIGS / name, output, overrides={"paths.train": table, "paths.dev": table, **overrides})
    return spacy.load(output / "model-last")


def test_it_learns_numbers_and_levels_and_loads_both_ways(trained, rows):
    found = details(spacy.load(trained), rows)
    assert found == details(spacy_learner.load(model=trained), rows)
    assert sum(essay["level"]["band"] == row["level"] for essay, row in zip(found, rows, strict=True)) >= 20
    assert sum(abs(essay["mark"]["score"] - int(row["mark"])) for essay, row in zip(found, rows, strict=True)) < 8


def test_a_saved_model_holds_no_word_of_the_essays(trained, rows):
    assert "Pochi" in rows[0]["text"]
    assert not [path for path in trained.rglob("*") if path.is_file() and b"pochi" in path.read_bytes().lower()]


def test_spacy_train_gives_the_same_model(trained, samples, rows, tmp_path):
    nlp = from_config("scorer.cfg", samples, tmp_path, **{"vars.targets": ["mark", "level"]})
    assert details(nlp, rows) == details(spacy.load(trained), rows)


def test_it_trains_behind_a_frozen_stock_parser(samples, rows, tmp_path):
    sourced = ["tok2vec", "tagger", "parser", "attribute_ruler"]
    config = spacy.util.load_config(CONFIGS / "scorer.cfg")
    config["nlp"] = {"lang": "en", "pipeline": [*sourced, "proficiency_scorer"]}
    config["components"] = {name: {"source": "en_core_web_sm"} for name in sourced} | {
        "proficiency_scorer": {"factory": "proficiency_scorer"}
    }
    config["training"]["frozen_components"] = sourced
    config.to_disk(tmp_path / "own.cfg", interpolate=False)
    nlp = from_config(tmp_path / "own.cfg", samples, tmp_path, **{"vars.targets": ["mark"]})
    assert nlp(rows[0]["text"])._.proficiency < 2 < 4 < nlp(rows[-1]["text"])._.proficiency


def test_initializing_without_marks_keeps_the_shipped_weights(nlp, rows):
    fresh = spacy_learner.load()
    fresh.initialize()
    assert details(fresh, rows[-1:]) == details(nlp, rows[-1:])


@pytest.mark.parametrize("method", ["fast", "knn"])
def test_classes_by_folder(method, rows, tmp_path, capsys):
    for row in rows:
        folder = tmp_path / ("strong" if int(row["mark"]) > 2 else "weak")
        folder.mkdir(exist_ok=True)
        (folder / f"{row['id']}.txt").write_text(row["text"], "utf-8")
    shutil.copy(tmp_path / "weak" / "01.txt", tmp_path / "weak" / "copy.txt")
    (tmp_path / "weak" / "blank.txt").touch()
    plot = ["--plot", str(tmp_path / "k.png")] * (method == "knn")
    folders = [str(tmp_path / name) for name in ("strong", "weak")]
    assert main(["train", *folders, "--target", "folder", "--method", method, "-o", str(tmp_path / "m"), *plot]) == 0
    told = capsys.readouterr().err
    assert "copy.txt is a duplicate of 01.txt" in told and "blank.txt is left out" in told
    assert (tmp_path / "k.png").exists() == bool(plot)
    first, last = (essay["folder"] for essay in details(spacy.load(tmp_path / "m"), [rows[2], rows[-1]]))
    assert (first["band"], last["band"]) == ("weak", "strong")
    assert sum(last["probabilities"].values()) == pytest.approx(1, abs=0.002)


def test_too_few_essays_is_an_error_and_writes_nothing(samples, tmp_path, capsys):
    lines = (samples / "marked.csv").read_text("utf-8").splitlines()
    (tmp_path / "few.csv").write_text("\n".join(lines[:8]), "utf-8")
    assert main(["train", str(tmp_path / "few.csv"), "--target", "mark", "--output", str(tmp_path / "m")]) == 2
    assert "Too few essays: 7" in capsys.readouterr().err
    assert not (tmp_path / "m").exists()


@pytest.mark.parametrize("folder", sorted(STORED.glob("*/")), ids=lambda folder: folder.name)
def test_every_stored_format_still_gives_its_values(folder):
    expected = json.loads((folder / "expected.json").read_text("utf-8"))
    found = spacy.load(folder)(expected["text"])._.proficiency_details
    for target, result in expected["targets"].items():
        assert found[target]["score"] == pytest.approx(result["score"], abs=0.01)
        assert found[target]["band"] == result["band"]


@pytest.mark.parametrize(
    ("file", "change", "message"),
    [
        ("scorer.json", lambda data: data.replace(b'"format_version": 1', b'"format_version": 99'), "Upgrade"),
        ("arrays.npz", lambda data: data[:1000], "damaged"),
    ],
)
def test_a_newer_or_damaged_model_is_a_clear_error(trained, tmp_path, file, change, message):
    path = shutil.copytree(trained, tmp_path / "m") / "proficiency_scorer" / file
    path.write_bytes(change(path.read_bytes()))
    with pytest.raises(UserError, match=message):
        spacy.load(tmp_path / "m")


def test_windows_leave_nothing_out(rows):
    from spacy_learner.scoring.encoder import frozen_encoder

    encoder = frozen_encoder(SMALL_ENCODER, (2,))
    text = " ".join(row["text"] for row in rows) + " " + "x7" * 600
    windows = encoder.windows(text)
    assert "".join(windows) == text
    assert max(len(encoder.model.tokenizer(window)["input_ids"]) for window in windows) <= 512
    assert abs(encoder.embed(text) - encoder.embed(text + " The very end.")).max() > 0


def test_the_shipped_transformer_head(samples):
    nlp = spacy_learner.load(model="transformer")
    weak, strong = (
        nlp((samples / "essays" / f"{name}.txt").read_text("utf-8")) for name in ("1-beginner", "5-advanced")
    )
    assert weak._.proficiency < 2.5 < 4 < strong._.proficiency


def test_fine_tuning_learns_and_is_saved_without_a_pickle(samples, rows, tmp_path):
    settings = {
        "vars.targets": ["mark"],
        "vars.encoder": SMALL_ENCODER,
        "vars.steps": 15,
        "training.optimizer.learn_rate.warmup_steps": 1,
        "training.optimizer.learn_rate.initial_rate": 0.0005,
    }
    scores = [
        essay["mark"]["score"]
        for essay in details(from_config("scorer_finetune.cfg", samples, tmp_path, **settings), rows)
    ]
    assert sum(scores[-5:]) / 5 - sum(scores[:5]) / 5 > 1
    assert {path.name for path in (tmp_path / "model-last" / "proficiency_scorer").iterdir()} == {
        "scorer.json",
        "arrays.npz",
    }
