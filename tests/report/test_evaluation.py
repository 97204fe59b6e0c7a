import json

import numpy as np
import pytest

from spacy_learner.cli import main
from spacy_learner.report.evaluation import confusion_table, write_evaluation_report
from spacy_learner.report.rubrics import Rubric
from spacy_learner.scoring.scale import Scale


@pytest.fixture(scope="module")
def evaluate(own_model, tmp_path_factory):
    def evaluate(*options):
        output = tmp_path_factory.mktemp("evaluation") / "evaluation.json"
        assert (
            main(["evaluate", str(own_model[1]), "--model", str(own_model[0]), "--output", str(output), *options]) == 0
        )
        return json.loads(output.read_text(encoding="utf-8"))

    return evaluate


@pytest.fixture
def show(tab, tmp_path):
    def show(evaluation):
        write_evaluation_report(evaluation, tmp_path / "evaluation.html")
        tab.goto((tmp_path / "evaluation.html").as_uri())

    return show


def rows(scope, table):
    found = scope.get_by_role("region", name=table, exact=True).locator("tbody tr")
    listed = found.evaluate_all("rows => rows.map(row => Array.from(row.cells, cell => cell.textContent))")
    return {heading: cells for heading, *cells in listed}


def test_every_kind_of_target_shows_its_figures(tab, show, evaluate, fits_a_phone):
    evaluation = evaluate("--target", "level", "mark", "group", "--group", "group")
    show(evaluation | {"flags": []})
    assert "Nothing that was tested falls short" in tab.inner_text("#flags")
    for number, section in enumerate(evaluation["targets"].values(), 1):
        part = tab.locator(f"#target-{number}")
        key, title = ("kappa", "Kappa") if section["kind"] == "classes" else ("qwk", "QWK")
        interval = "{:z.3f} to {:z.3f}".format(*section["intervals"][key])
        assert rows(part, "Agreement")[title][:2] == [f"{section[key]:z.3f}", interval]
        matrix = rows(part, "Confusion matrix").values()
        assert [[int(cell or 0) for cell in row] for row in matrix] == section["confusion"]
        assert f"{section['baselines']['length'][key]:z.3f}" in rows(part, "Baselines")["Going by length alone"]
        assert rows(part, "Subgroups by group")["late"][0] == "12"
    assert tab.locator("img").evaluate_all("plots => plots.map(plot => plot.naturalWidth > 0)") == [True, True]
    assert fits_a_phone()


def test_raters_markup_and_printing(tab, show, evaluate, printed):
    evaluation = evaluate("--target", "level", "--rater", "level", "level")
    section = evaluation["targets"]["level"]
    pair = {"first": "<b>A</b>", "second": "B", "n": 20, "qwk": 0.8126, "r": None}
    section["raters"] = {"pairs": [pair], "prmse": 0.7004}
    section["values"][:2] = ["$x^{<b>", "初級$"]
    evaluation["flags"] = [f"<b>flag {n}</b>" for n in range(12)]
    show(evaluation)
    assert rows(tab, "Raters")["<b>A</b> and B"][:3] == ["20", "0.813", "–"]
    assert "PRMSE 0.700" in tab.inner_text("main")
    assert tab.locator("b").count() == 0
    assert tab.locator("img").evaluate("plot => plot.naturalWidth") > 0
    assert tab.locator("h2").first.inner_text() == "What falls short"
    assert tab.locator("#flags .note li").all_text_contents() == evaluation["flags"]
    assert "<b>flag 11</b>" in printed()[0]


def test_a_long_scale_gives_a_small_matrix_with_every_essay():
    rubric = Rubric("points", Scale("numbers", list(map(float, range(101)))))
    labels, counts = confusion_table(rubric, {"confusion": np.eye(101, dtype=int).tolist()})
    assert len(labels) == 13
    assert counts == np.diag([8] * 12 + [5]).tolist()
