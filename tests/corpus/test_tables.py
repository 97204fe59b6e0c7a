import csv
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_learner.corpus.files import InputFile
from spacy_learner.corpus.jsonl import read_json_lines
from spacy_learner.corpus.tables import find_column, parse_number, read_table
from spacy_learner.errors import UserError


def table(text, expected=(), name="scores.csv"):
    return read_table(InputFile.holding(text.encode(), name), expected)


@pytest.mark.parametrize("expected", [(), ("id", "score")])
@pytest.mark.parametrize(
    ("text", "numbers"),
    [
        ("id,score\n007,3\n008,4\n", [2, 3]),
        ("id;score\r\n007;3\r\n008;4", [2, 3]),
        ("id\tscore\n007\t3\n008\t4\n", [2, 3]),
        ("id|score\n007|3\n008|4\n", [2, 3]),
        ("sep=;\nid;score\n007;3\n008;4\n", [3, 4]),
        ("Class 3A\n\nid,score\n007,3\n\n,\n008,4\n", [4, 7]),
        ("Class 3A,\n,\nid,score\n007,3\n008,4\n", [4, 5]),
        ("Scores, spring term\nid;score\n007;3\n008;4\n", [3, 4]),
        (",id , score,\n,007, 3,\n,008, 4,\n", [2, 3]),
        ("id,score\n007,3\nid,score\n008,4\n", [2, 4]),
    ],
)
def test_forms_of_one_table(text, numbers, expected):
    rows = list(table(text, expected))
    assert [row.cells for row in rows] == [{"id": "007", "score": "3"}, {"id": "008", "score": "4"}]
    assert [row.number for row in rows] == numbers


def test_commas_in_prose_and_numbers_do_not_outvote_the_separator():
    rows = table("name;essay;score\na;Yes, I do, really;3,5\nb;No, I do not, sorry;2,5\n")
    assert [row.cells["essay"] for row in rows] == ["Yes, I do, really", "No, I do not, sorry"]


def test_tsv_without_quoting_keeps_quotation_marks():
    rows = table('id\ttext\n1\t"Go," she said.\n2\t"Why\n3\tFine.\n', ["id", "text"])
    assert [row.cells["text"] for row in rows] == ['"Go," she said.', '"Why', "Fine."]


def test_repeated_and_missing_names():
    assert table(",score,score\n1,2,3\n").columns == ["column_1", "score", "score_2"]


def test_short_rows_are_filled():
    assert [row.cells for row in table("a,b,c\n1\n")] == [{"a": "1", "b": "", "c": ""}]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "the table is empty"),
        ("id,text\n1,One\n2,Well, two\n3,Three\n", "row 3: it has more cells"),
        ('id,text\n1,One\n2,"Two\n3,Three\n', "from row 3 on"),
    ],
)
def test_faults_are_named(text, message):
    with pytest.raises(UserError, match=message):
        list(table(text, ["id", "text"]))


def test_find_column():
    assert find_column(["ID", "Full Text"], "text", "full_text", where="a.csv") == "Full Text"
    assert find_column(["Score", "score"], "score", where="a.csv") == "score"
    with pytest.raises(
        UserError, match=r'a\.csv: there is no column "gramar".*"id", "Grammar".*Did you mean "Grammar"'
    ):
        find_column(["id", "Grammar"], "gramar", where="a.csv")


@pytest.mark.parametrize(
    ("cell", "number"),
    [
        ("3.5", 3.5),
        (" 3,5 ", 3.5),
        ("３．５", 3.5),
        ("−2", -2),
        ("0,125", 0.125),
        ("1e2", 100),
        ("", None),
        ("NA", None),
    ],
)
def test_numbers(cell, number):
    assert parse_number(cell, "row 2") == number


@pytest.mark.parametrize("cell", ["B1", "1,234", "1.234,5", "inf", "1e999", "1_0", "3.5.1"])
def test_what_is_no_number(cell):
    with pytest.raises(UserError, match="row 2"):
        parse_number(cell, "row 2")


@pytest.mark.parametrize("line", ['{"id": ', "[1]", "[" * 100_000])
def test_json_lines_errors_name_the_line(line):
    lines = read_json_lines(InputFile.holding(f'{{"id": "a\u2028b"}}\n\n{line}\n'.encode(), "items.jsonl"))
    assert next(lines) == (1, {"id": "a\u2028b"})
    with pytest.raises(UserError, match=r"items\.jsonl, line 3"):
        next(lines)


CELL = st.text('ab,;|\t"\n é’', max_size=12).map(str.strip)


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(CELL, min_size=1, max_size=6), st.sampled_from(",;\t"))
def test_what_csv_writes_is_read_back(texts, separator):
    stream = io.StringIO()
    csv.writer(stream, delimiter=separator).writerows([("id", "text"), *enumerate(texts)])
    assert [row.cells["text"] for row in table(stream.getvalue(), ["id", "text"])] == texts


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.text('a1,;\t"\n\r\0 ', max_size=40))
def test_any_text_gives_full_rows_or_a_clear_error(text):
    try:
        read = table(text)
        assert all(list(row.cells) == read.columns for row in read)
    except UserError as error:
        assert str(error).startswith("scores.csv")
