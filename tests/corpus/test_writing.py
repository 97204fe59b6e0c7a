import csv
import json
import os
from pathlib import Path

import pytest

from spacy_learner.corpus.writing import check_output, whole_or_nothing, write_rows
from spacy_learner.errors import UserError

FORMULAS = ["=SUM(A1:A9)", "+1+1", "-1+1", "@a", "\t=1", " =1", "＝1"]


@pytest.fixture
def inputs(make):
    make({"a.csv": "id,text\n1,A.\n", "in/b.csv": "id,text\n2,B.\n", "elsewhere.csv": "id,text\n3,C.\n"})
    Path("soft.csv").symlink_to("a.csv")
    Path("in/linked.csv").symlink_to("../elsewhere.csv")
    os.link("a.csv", "hard.csv")
    return ["a.csv", "in", None]


@pytest.mark.parametrize(
    "output", ["a.csv", "in/../a.csv", "soft.csv", "hard.csv", "in/b.csv", "in", ".", "elsewhere.csv"]
)
def test_an_input_is_never_the_output(inputs, output):
    with pytest.raises(UserError, match="would replace input"):
        check_output(output, inputs)


def test_other_outputs_are_allowed(inputs):
    for output in ["out.csv", "out.csv", "in/new.csv", "new/folder/out.csv"]:
        check_output(output, inputs)
        write_rows([{"id": "1"}], output)
        assert Path(output).read_bytes() == b"\xef\xbb\xbfid\r\n1\r\n"


@pytest.mark.parametrize(("output", "message"), [("out.txt", "must end in .csv"), ("a.csv/out.csv", "cannot write")])
def test_impossible_outputs(inputs, output, message):
    with pytest.raises(UserError, match=message):
        check_output(output, [], [".csv"])


def test_a_failure_leaves_the_earlier_file_and_nothing_else(make):
    make({"out.csv": "earlier"})

    def rows():
        yield {"id": "1"}
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        write_rows(rows(), "out.csv")
    assert {path.name: path.read_text() for path in Path().iterdir()} == {"out.csv": "earlier"}


def test_only_a_pipeline_folder_is_replaced(make):
    make({"model/config.cfg": "", "model/meta.json": "", "thesis/chapter.txt": "precious"})
    with whole_or_nothing("model") as draft:
        draft.mkdir()
        (draft / "new").touch()
    assert os.listdir("model") == ["new"]  # noqa: PTH208
    with pytest.raises(UserError, match="holds other files"), whole_or_nothing("thesis") as draft:
        draft.mkdir()
    assert Path("thesis/chapter.txt").read_text() == "precious"


def test_no_csv_cell_becomes_a_formula(tmp_path):
    write_rows([{"=a": cell} for cell in [*FORMULAS, "-2.5", -2.5, "山田"]], tmp_path / "out.csv")
    with (tmp_path / "out.csv").open(encoding="utf-8-sig", newline="") as stream:
        cells = [cell for (cell,) in csv.reader(stream)]
    assert cells == ["'=a", *(f"'{cell}" for cell in FORMULAS), "-2.5", "-2.5", "山田"]


def test_json_lines_are_lines_for_every_reader(tmp_path):
    records = [{"text": "a\u2028b\x85c\nd 山", "n": None}, {"text": "\ud83d"}]
    write_rows(records, tmp_path / "out.jsonl")
    assert [json.loads(line) for line in (tmp_path / "out.jsonl").read_text("utf-8").splitlines()] == records
