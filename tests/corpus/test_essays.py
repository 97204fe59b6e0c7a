import io
import os
import sys
import unicodedata
from pathlib import Path

import pytest

from spacy_learner.corpus import Essay, read_essays
from spacy_learner.errors import UserError

PROSE = "I think that students should have a job because it teaches them the value of money and of their time."


def test_folder(make):
    make({"class/b.txt": "B.", "class/A.TXT": "A.", "class/1組/山田.txt": "C."})
    make({f"class/{name}": "no" for name in [".DS_Store", "~$a.docx", "._a.txt", "__MACOSX/a.txt", "Thumbs.db"]})
    source = read_essays(["class"])
    assert source.columns == ["folder"]
    assert list(source) == [
        Essay("1組/山田.txt", "C.", {"folder": "1組"}),
        Essay("A.TXT", "A.", {"folder": "class"}),
        Essay("b.txt", "B.", {"folder": "class"}),
    ]
    assert list(source) == list(source)
    assert source.size() == (3, 6)


def test_the_folder_column_tells_inputs_apart(make):
    make({"native/x/a.txt": "A.", "learner/x/a.txt": "B.", "2023/essays/a.txt": "C.", "2024/essays/a.txt": "D."})
    source = read_essays(["native/", "learner", "2023/essays", "2024/essays", "native/x/a.txt"])
    assert [essay.columns["folder"] for essay in source] == ["native", "learner", "2023/essays", "2024/essays", "x"]


@pytest.mark.skipif(sys.platform != "linux", reason="other systems do not allow such names")
def test_names_from_other_systems(make):
    make(
        {
            "in/" + unicodedata.normalize("NFD", "がく.txt"): "A.",
            "in/" + os.fsdecode("作文です.txt".encode("cp932")): "B.",
        }
    )
    assert [essay.id for essay in read_essays("in")] == ["がく.txt", "作文です.txt"]


def test_what_cannot_be_read_gets_a_problem_and_the_rest_goes_on(make):
    make({"in/a.jpg": b"\xff\xd8", "in/b.txt": bytes(range(256)), "in/c.txt": r"{\rtf1 Hi}", "in/e.txt": "Fine."})
    Path("in/d.txt").symlink_to("gone.txt")
    Path("in/loop").symlink_to(".")
    *bad, good = read_essays("in")
    assert [essay.problem.split(":")[0] for essay in bad] == ["a.jpg", "b.txt", "c.txt", "d.txt"]
    assert (good.text, good.problem) == ("Fine.", None)


def test_standard_input_can_be_iterated_twice(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO("It’s me.".encode("cp1252"))))
    source = read_essays(["-"])
    assert list(source) == list(source) == [Essay("stdin", "It’s me.", {"folder": ""})]


def test_tables_share_their_columns(make):
    make({"a.csv": "ID;Text;Grade\n007;One.;3,5\n", "b.csv": "text,grade,L1\n\nTwo.,4,ja\n", "c.txt": "Three."})
    source = read_essays(["a.csv", "b.csv", "c.txt"])
    assert source.columns == ["Grade", "L1", "folder"]
    assert [(essay.id, essay.text, *essay.columns.values()) for essay in source] == [
        ("007", "One.", "3.5", "", ""),
        ("b.csv:3", "Two.", "4", "ja", ""),
        ("c.txt", "Three.", "", "", Path.cwd().name),
    ]


def test_named_columns(make):
    make({"a.csv": "id,student,text,Draft\n1,Ann,One.,Two.\n"})
    assert list(read_essays("a.csv", text_column="draft", id_column="STUDENT")) == [
        Essay("Ann", "Two.", {"id": "1", "text": "One."})
    ]


@pytest.mark.parametrize("header", ["name,作文", "essay,body", "text_id_kaggle,full_text"])
def test_an_obvious_text_column_is_found(make, header):
    make({"a.csv": f"{header}\n1,{PROSE}\n"})
    assert [essay.text for essay in read_essays("a.csv")] == [PROSE]


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        (f"name,first,second\n1,{PROSE},{PROSE}\n", {}, r'"name", "first", "second"\. Name one with --text-column'),
        (f"1,{PROSE}\n2,{PROSE}\n", {}, "not clear which column"),
        ("text,text\na,b\n", {}, "two columns"),
        ("id,text\n1,a\n", {"text_column": "body"}, 'no column "body"'),
        ("id,text\n1,a\n", {"id_column": "name"}, 'no column "name"'),
    ],
)
def test_an_unclear_column_is_an_error(make, content, options, message):
    make({"a.csv": content})
    with pytest.raises(UserError, match=message):
        read_essays("a.csv", **options)


def test_tables_in_a_folder(make):
    make({"in/a.csv": "id,text\n1,One.\n", "in/b.csv": f"x,y\n1,{PROSE}\n", "in/scores.csv": "essay,score\n1,3\n"})
    source = read_essays("in")
    first, second = source
    assert first.text == "One."
    assert "--text-column" in second.problem
    assert source.skipped == ["scores.csv"]


def test_a_faulty_row_loses_no_other(make):
    make({"a.csv": 'id,text\n1,One.\n2,Well, two.\n3,Three.\n4,"Four\n'})
    assert [(essay.id, essay.text, bool(essay.problem)) for essay in read_essays("a.csv")] == [
        ("1", "One.", False),
        ("2", "", True),
        ("3", "Three.", False),
        ("a.csv", "", True),
    ]


def test_missing_and_empty_inputs(make):
    make({"essay.txt": "A.", "empty/.DS_Store": "", "header.csv": "id,text\n"})
    with pytest.raises(UserError, match=r'no such file or folder\. Did you mean "essay\.txt"'):
        read_essays(["esay.txt"])
    with pytest.raises(UserError, match="empty: found no essays"):
        read_essays(["empty"])
    with pytest.raises(UserError, match=r"header\.csv: found no essays"):
        read_essays(["header.csv"])


def test_leftovers_of_exports_are_dropped(make):
    make({"a.txt": "\ufeff\ufeffI like school, and I like my teachers, and I like my friends. " + PROSE + "\0\x1a"})
    (essay,) = read_essays("a.txt")
    assert essay.text == "I like school, and I like my teachers, and I like my friends. " + PROSE


def test_json_lines(read):
    lines = '{"ID": 1, "Text": "One."}\n\n{oops\n{"ID": "007", "Text": "Two\\ud83d.", "tags": ["a"], "score": 3.5}\n'
    first, bad, last = read("a.jsonl", lines)
    assert first == Essay("1", "One.", {"tags": "", "score": ""})
    assert "line 3: not valid JSON" in bad.problem
    assert last == Essay("007", "Two.", {"tags": '["a"]', "score": "3.5"})


def test_a_table_on_standard_input(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"id,body\n1,One.\n")))
    assert list(read_essays("-", text_column="body")) == [Essay("1", "One.")]
