import datetime
import io

import openpyxl
import pytest

from spacy_learner.corpus import read_essays, workbooks
from spacy_learner.corpus.files import InputFile
from spacy_learner.corpus.tables import read_table
from spacy_learner.corpus.writing import write_rows
from spacy_learner.errors import UserError


def workbook(**sheets):
    book = openpyxl.Workbook()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        sheet.sheet_state = "hidden" if title == "hidden" else "visible"
        for row in rows:
            sheet.append(row)
        for cell in sheet["A"]:
            cell.number_format = "000"
    stream = io.BytesIO()
    book.save(stream)
    return stream.getvalue()


def test_cells_read_as_they_show(read):
    rows = [
        ["Class 3A"],
        [],
        ["ID", "Text", "Score", "Date"],
        [7, "One._x000D_\nTwo.", 0.1 + 0.2, datetime.date(2026, 4, 1)],
        [],
        ["008", "Three.", 4.0],
    ]
    assert [(essay.id, essay.text, essay.columns) for essay in read("a.xlsx", workbook(essays=rows))] == [
        ("007", "One.\nTwo.", {"Score": "0.3", "Date": "2026-04-01"}),
        ("008", "Three.", {"Score": "4", "Date": ""}),
    ]


def test_every_visible_sheet_with_essays_is_read():
    header = ["id", "text"]
    notes = [["Notes"], ["Paste each essay into a row of its own, and do not change the names of the columns, please."]]
    content = workbook(
        notes=notes, a=[header, ["x", "One."]], hidden=[header, ["y", "No."]], b=[header, [None, "Two."]]
    )
    file = InputFile.holding(content, "a.xlsx")
    source = read_essays(file)
    assert [(essay.id, essay.text) for essay in source] == [("x", "One."), ("a.xlsx[b]:2", "Two.")]
    assert source.skipped == ["a.xlsx[notes]"]
    assert [row.cells["text"] for row in read_table(file, ["id"])] == ["One.", "Two."]


def test_damage_never_changes_a_text(read, corrupted):
    for content in corrupted(workbook(a=[["id", "text"], [1, "One."]]), 100):
        (essay,) = read("a.xlsx", content)
        assert essay.problem or essay.text == "One."


def test_written_cells_keep_their_kind(tmp_path):
    row = {
        "id": "12",
        "=a": "=1+1",
        "code": "007",
        "age": "21",
        "score": 3.5,
        "none": None,
        "odd": "a\x0bb",
        "e": "#N/A",
    }
    write_rows([row], tmp_path / "out.xlsx")
    header, cells = openpyxl.load_workbook(tmp_path / "out.xlsx").active.rows
    assert [cell.value for cell in header] == list(row)
    assert [cell.value for cell in cells] == ["12", "=1+1", "007", 21, 3.5, None, "a b", "#N/A"]
    assert {cell.data_type for cell in header + cells} == {"s", "n"}


def test_too_many_rows_leave_no_file(tmp_path, monkeypatch):
    monkeypatch.setattr(workbooks, "MAX_SHEET_ROWS", 2)
    with pytest.raises(UserError, match=r"Write \.csv"):
        write_rows([{"id": "1"}, {"id": "2"}], tmp_path / "out.xlsx")
    assert not list(tmp_path.iterdir())
