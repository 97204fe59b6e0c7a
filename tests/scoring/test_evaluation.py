import csv
import json
import random

import numpy as np
import pytest
from sklearn.metrics import cohen_kappa_score

from spacy_learner.cli import main
from spacy_learner.scoring import agreement, statistics
from spacy_learner.scoring.description import Description
from spacy_learner.scoring.folds import make_folds
from spacy_learner.scoring.predictions import Predictions
from spacy_learner.scoring.scale import Scale

FIVE = Scale("numbers", [1.0, 2.0, 3.0, 4.0, 5.0])


def evaluate(tmp_path, *arguments):
    assert main(["evaluate", *map(str, arguments), "--output", str(tmp_path / "e.json")]) == 0
    return json.loads((tmp_path / "e.json").read_text("utf-8"))


@pytest.fixture
def table(samples, tmp_path):
    def write(change):
        with (samples / "marked.csv").open(encoding="utf-8") as stream:
            rows = change(list(csv.DictReader(stream)))
        with (tmp_path / "t.csv").open("w", encoding="utf-8", newline="") as stream:
            writer = csv.DictWriter(stream, rows[0])
            writer.writeheader()
            writer.writerows(rows)
        return tmp_path / "t.csv"

    return write


@pytest.mark.parametrize("seed", range(5))
def test_kappas_are_scikit_learns(seed):
    generator = np.random.default_rng(seed)
    human = generator.integers(1, 6, 200)
    system = (human + generator.integers(-1, 3, 200)).clip(1, 5)
    assert statistics.qwk(human, system) == pytest.approx(cohen_kappa_score(human, system, weights="quadratic"))
    assert statistics.kappa(human, system) == pytest.approx(cohen_kappa_score(human, system))


def test_prmse_sees_through_the_raters_noise():
    generator = np.random.default_rng(0)
    truth = generator.normal(size=20_000)
    ratings = truth[:, None] + generator.normal(size=(len(truth), 2))
    ratings[::2, 1] = np.nan
    assert statistics.prmse(ratings, truth + generator.normal(size=len(truth)) * 0.5) == pytest.approx(0.75, abs=0.03)


def test_a_refused_essay_counts_as_the_middle():
    details = [{"mark": {"score": None, "band": None, "interval": None}}]
    found = Predictions.collect("mark", FIVE, details, [{"mark": 5.0}])
    assert (found.scores[0], found.bands[0], found.refused) == (3, 3, 1)


def test_flags_name_a_shift_and_a_subgroup():
    human = np.tile(FIVE.points, 40)
    groups = np.repeat(["a", "b"], 100)

    def flags(scores):
        found = Predictions(FIVE, list(range(200)), human, scores, scores.round().clip(1, 5), np.zeros(0), 0)
        return agreement.flags("mark", agreement.summary(found) | {"groups": {"L1": agreement.by_group(found, groups)}})

    assert flags(human) == []
    assert ["marks higher" in flag for flag in flags(human + 0.3)] == [True]
    assert ['"b" fares worse' in flag for flag in flags(human + np.where(groups == "a", 0.2, -0.2))] == [False, True]
    assert "too low" in flags(human[::-1])[0]


@pytest.mark.parametrize("seed", range(5))
def test_copies_and_prompts_stay_in_one_fold(seed):
    generator = random.Random(seed)
    essays = [Description(100, generator.randrange(3000)) for _ in range(100)] * 2
    prompts = [str(n % 20) for n in range(200)]
    for apart in (None, prompts):
        folds = make_folds(essays, 3, apart)
        assert sorted(n for _, test in folds for n in test) == list(range(200))
        for train, test in folds:
            assert {essays[n].fingerprint for n in train}.isdisjoint(essays[n].fingerprint for n in test)
            assert not apart or {prompts[n] for n in train}.isdisjoint(prompts[n] for n in test)


def test_cross_validation_with_a_rater_groups_and_a_report(table, tmp_path):
    path = table(lambda rows: [row | {"second": row["mark"], "side": n % 2} for n, row in enumerate(rows)])
    options = ["--folds", 4, "--rater", "second", "--group", "side", "--report", tmp_path / "e.html"]
    found = evaluate(tmp_path, path, "--target", "mark", *options)["targets"]["mark"]
    assert found["intervals"]["qwk"][0] < found["qwk"] < found["intervals"]["qwk"][1]
    assert found["qwk"] > 0.7 > found["baselines"]["mean"]["qwk"]
    assert found["raters"]["pairs"][0]["exact"] == 1
    assert np.sum(found["confusion"]) == sum(group["n"] for group in found["groups"]["side"]) == 24
    assert "QWK" in (tmp_path / "e.html").read_text("utf-8")


def test_random_marks_cannot_be_learnt_even_from_copies(table, tmp_path):
    generator = random.Random(1)
    path = table(lambda rows: [row | {"mark": generator.randint(1, 5)} for row in rows] * 3)
    found = evaluate(tmp_path, path, "--target", "mark", "--folds", 4)
    assert found["targets"]["mark"]["qwk"] < 0.4
    assert "too low" in found["flags"][0]


def test_a_model_gets_no_credit_for_its_own_training_essays(table, tmp_path):
    generator = random.Random(1)
    path = table(lambda rows: [row | {"mark": generator.randint(1, 5)} for row in rows])
    assert main(["train", str(path), "--target", "mark", "--output", str(tmp_path / "m")]) == 0
    found = evaluate(tmp_path, path, "--target", "MARK", "--model", tmp_path / "m")
    assert "trained on 24 of these" in found["remarks"][0]
    assert found["targets"]["mark"]["r"] < 0.3


def test_the_shipped_model_knows_which_essays_it_has_seen(shared, tmp_path):
    with (shared / "data" / "essays" / "dev.csv").open(encoding="utf-8") as source:
        rows = list(csv.reader(source))[:41]
    with (tmp_path / "t.csv").open("w", encoding="utf-8", newline="") as stream:
        csv.writer(stream).writerows(rows)
    assert "trained on 40 of these" in evaluate(tmp_path, tmp_path / "t.csv", "--target", "overall")["remarks"][0]
    assert (
        "do not use them" in evaluate(tmp_path, tmp_path / "t.csv", "--target", "overall", "--folds", 2)["remarks"][0]
    )


def test_a_target_that_the_model_lacks(samples, capsys):
    assert main(["evaluate", str(samples / "marked.csv"), "--target", "mark"]) == 2
    assert "--folds 5" in capsys.readouterr().err


@pytest.mark.parametrize("targets", [1, 3])
def test_held_out_predictions_are_those_of_a_fit_without_the_essay(targets, monkeypatch):
    from spacy_learner.scoring import ridge_fitting

    monkeypatch.setattr(ridge_fitting, "_PENALTIES", np.array([2.0]))
    generator = np.random.default_rng(0)
    design, outputs = generator.normal(size=(12, 30)), generator.normal(50, 10, size=(12, targets))
    held_out = ridge_fitting._solve({"block": (design, 0.5)}, outputs)[1]
    weights = ridge_fitting._solve({"block": (design[1:], 0.5)}, outputs[1:])[0]["block"]
    assert held_out[0] == pytest.approx(outputs[1:].mean(axis=0) + (design[0] - design[1:].mean(axis=0)) @ weights)


@pytest.mark.parametrize(("essays", "is_doubted"), [(2, True), (200, False)])
def test_a_tiny_subgroup_may_differ_by_chance(essays, is_doubted):
    group = {"group": "9", "n": essays, "dsm": 0.4, "dsm_interval": [0.3, 0.5]}
    (flag,) = agreement.flags("mark", {"qwk": 0.8, "groups": {"grade": [group]}})
    assert ("may be chance" in flag) == is_doubted


def test_a_mark_beyond_the_models_scale_is_not_matched_by_its_last_band():
    human, bands = np.array([7.0, 6.0, 5.0, 0.0]), np.array([5.0, 5.0, 5.0, 1.0])
    found = agreement.agreement(Predictions(FIVE, [0, 1, 2, 3], human, bands, bands, np.array([]), 0))
    assert (found["exact"], found["adjacent"]) == (0.25, 0.75)
