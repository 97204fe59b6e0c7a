import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_learner.corpus import read_essays
from spacy_learner.corpus.chat import parse_chat

CHAT = """@UTF8
@Begin
@Participants:\tJPN501
@Age:\t21
@Comment:\tfirst
@Comment:\tsecond,
\tgoing on
*JPN501:\tMy Sport
%par:
*JPN501:\tI likes sports: they are
\tfun.
%NTV:\tI like sports: they are
\tgreat.
*JPN501:\tThey’re healthy .
%par:
*JPN501:\tThat is all.
@End
"""


@pytest.mark.parametrize(("name", "encoding"), [("a.cha", "utf-8"), ("JPN501.txt", "utf-16"), ("a.TXT", "cp932")])
def test_headers_become_columns_and_main_lines_the_essay(read, name, encoding):
    (essay,) = read(name, CHAT.replace("\n", "\r\n").encode(encoding))
    assert essay.text == "My Sport\n\nI likes sports: they are fun. They’re healthy.\n\nThat is all."
    assert essay.columns == {"folder": "", "Participants": "JPN501", "Age": "21", "Comment": "first; second, going on"}


def test_columns_are_those_of_all_files(make):
    make(
        {"in/a.txt": "@everyone: hello.\n* A list", "in/b.cha": "@Age:\t9\n*A:\tHi.", "in/c.cha": "@L1:\tja\n*A:\tHi."}
    )
    source = read_essays("in")
    assert source.columns == ["folder", "Age", "L1"]
    assert [(essay.text, essay.columns["L1"]) for essay in source] == [
        ("@everyone: hello.\n* A list", ""),
        ("Hi.", ""),
        ("Hi.", "ja"),
    ]


def test_codes_are_not_words():
    text, _ = parse_chat("@Begin\n*CHI:\t&-um <I goed> [: went] [*] (.) to [sic] school & home +... \x15100_200\x15")
    assert text == "I goed to [sic] school & home."


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.text("@*%:\t\n a[]<>&+.", max_size=40))
def test_comment_lines_never_reach_the_essay(rest):
    text, headers = parse_chat(f"@Begin\n*A:\tHi.\n%com:\tsecret\n\tsecret{rest}")
    assert text.startswith("Hi.")
    assert "secret" not in f"{text}{headers}"
