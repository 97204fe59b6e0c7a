import json
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_learner.cloze.formats import read_items
from spacy_learner.cloze.gaps import text_between
from spacy_learner.cloze.items import Faulty, Item
from spacy_learner.corpus.files import InputFile
from spacy_learner.errors import UserError


def read(text, name="a.txt", keys=True):
    return read_items(InputFile.holding(text.encode(), name), keys)


def plain(items):
    return [(item.id, "@".join(text_between(item.text, item.gaps)), item.options, item.keys) for item in items]


@pytest.mark.parametrize("name", ["cloze.csv", "cloze-paper.txt"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_every_format_gives_the_same_items(samples, name, encoding):
    data = (samples / name).read_text().replace("\n", "\r\n").encode(encoding)
    assert plain(read_items(InputFile.holding(data, name))) == plain(read_items(samples / "cloze.jsonl"))


@pytest.mark.parametrize(
    "paper",
    [
        "7. She ___ it.\n(A) did\n(B) do\n(C) done\n(D) doing\nAnswer: A",
        "7) She ___ it. (a) did (b) do (c) done (d) doing\nkey: (a)",
        "Quiz\nName: ______\n\nQ7. She ___ it.\n\nA. did\n\nB. do\n\nC. done\n\nD. doing\n\nAnswer key\n7. A",
        "7. She ___ it.\nA) did\tC) done\nB) do\tD) doing\nCorrect answer: did",
        "７．She ___ it.\n（Ａ）did　（Ｂ）do　（Ｃ）done　（Ｄ）doing\nAnswers: 7-A",
        "Part 5\nDirections: choose (A), (B), (C) or (D).\n7.\nShe ___ it.\n(A) did (B) do\n(C) done (D) doing\nAns: A",
        "(7) She ___ it.\n[A] did [B] do [C] done [D] doing\n\nANSWERS\n7 (A) did",
        "Directions:\nMark (A), (B), (C), or (D).\n7. She ___ it.\n*A) did\nB) do\nC) done\nD) doing",
        "Student ID ___ Date: _/_\n____ 7. She ___ it.\na. did *\nb. do\nc. done\nd. doing\nGO ON TO THE NEXT PAGE",
        "7 She ___ it.\nA did\nB do\nC done\nD doing\nExplanation: not (A) or (B) or (C)\n答案\n7-8 AB",
        "( ) 7. She ___ it.\nA: did B: do C: done D: doing\nKeys: 6-7 B A",
    ],
)
def test_papers_as_typed(paper):
    assert plain(read(paper)) == [("7", "She @ it.", [["did", "do", "done", "doing"]], [0])]


LISTS = "31. (A) shut (B) shuts (C) to shut\n32. (A) at (B) of (C) as\n"


@pytest.mark.parametrize(
    "paper",
    [
        f"We are ------- on May 3. Come ------- noon.\n       31.                    32.\n\n{LISTS}",
        f"We are -------\n31.\non May 3. Come -------\n32.\nnoon.\nTEST 1 21\n{LISTS}",
        f"We are ---31.--- on May 3. Come ---32.--- noon.\n{LISTS}",
        f"We are ------- 31. on May 3. Come ------- 32. noon.\n{LISTS}",
        f"Questions 31 and 32 refer to a sign.\nWe are [31] ___ on May 3. Come ___(32) noon.\n{LISTS}",
        f"Read the text and choose the best answer.\nWe are   31   on May 3. Come 32 noon.\n{LISTS}",
        "Passage 1\nWe are __31__ on May 3. Come __32__ noon.\n"
        "31．A、shut B、shuts C、to shut\n( ) 32. A. at B. of C. as\n",
        "We are (31) ...... on May 3. Come (32) ...... noon.\n31 A shut B shuts C to shut\n32 A at B of C as\n",
        "Questions 31-32\nWe are ---- \n31. (A) shut (B) shuts (C) to shut\non May 3. Come ----\n"
        "32. (A) at (B) of (C) as\nnoon.\n",
    ],
)
@pytest.mark.parametrize("name", ["a.txt", "a.md"])
def test_passages_as_printed(paper, name):
    ((label, text, options, keys),) = plain(read(f"{paper}\nAnswer key\n31-32 AA", name))
    assert (label, " ".join(text.split()), keys) == ("31-32", "We are @ on May 3. Come @ noon.", [0, 0])
    assert options == [["shut", "shuts", "to shut"], ["at", "of", "as"]]


def test_an_example_above_its_passage():
    paper = "Example:\n0 A x B y C z\n\nWe (0) ...... and (1) ...... it.\n1 A u B v C w"
    assert plain(read(paper)) == [("0-1", "We @ and @ it.", [["x", "y", "z"], ["u", "v", "w"]], [None, None])]


def test_a_dialogue_is_not_options():
    assert plain(read("1. A: Well?\nB: ___.\nA. Yes B. No")) == [("1", "A: Well?\nB: @.", [["Yes", "No"]], [None])]


@pytest.mark.parametrize(
    ("paper", "message"),
    [
        (f"We are 31 on May 31. Come 32 noon.\n{LISTS}", "0 gaps and 2 lists"),
        (f"We are ___ on May 3. Come ___ noon.\n{LISTS}Keys: 31-32 ABA", '"ABA" is none of the options'),
    ],
)
def test_what_cannot_be_placed_is_not_guessed(paper, message):
    assert message in read(paper)[0].problem


def test_a_passage_keeps_its_own_letters_and_wrapped_options():
    paper = (
        "Dear A. Lee,\n\nTake plan (A) today. (1) ____\n1. Bring a pen.\nWe (2) ____ you.\n\n"
        "(1) (A) It is the cheapest plan that we\n    have ever had.\n(B) It rains a lot in\nspring.\n"
        "(2)\n(A) thank (B) thanks\nAnswers: A, B\n\nNext ___ here.\n(A) x (B) y"
    )
    first, second = plain(read(paper))
    assert first == (
        "1-2",
        "Dear A. Lee,\n\nTake plan (A) today. @\n1. Bring a pen.\nWe @ you.",
        [["It is the cheapest plan that we have ever had.", "It rains a lot in spring."], ["thank", "thanks"]],
        [0, 1],
    )
    assert second[1:] == ("Next @ here.", [["x", "y"]], [None])


def test_a_faulty_question_is_named_and_spoils_no_other():
    paper = (
        "1. A ___.\n2. B ___.\n(A) x (B) y\n3. C ___.\n(A) x (B) (C) z\n4. No gap.\n(A) x (B) y\n"
        "5. E ___ ___.\n(A) x (B) y\n6. F ___.\n(A) x (B) y\n7. G ___."
    )
    items = read(paper)
    assert [(item.id, isinstance(item, Item)) for item in items] == [(str(n), n in (2, 6)) for n in range(1, 8)]
    assert items[2].problem.startswith('a.txt, line 4, item "3": option B of gap 1 is empty')


def test_answers_in_a_passage_are_not_keys():
    paper = "1. A ___.\n(A) x (B) y\n\nQuestion: Why?\nAnswer: Because we can.\nSo we ___.\n2. (A) x (B) y"
    assert "Answer: Because we can." in read(paper)[1].text


@pytest.mark.parametrize(
    ("keys", "expected"),
    [("B A", [1, 0]), ("b a", [1, 0]), ("(B) (A)", [1, 0]), ("the a", [0, 1]), ("3 1", [2, 0]), ("0 1", [0, 1])],
)
def test_keys_are_read_like_the_others_in_the_file(keys, expected):
    rows = "".join(f"Row {n} ___.;the;a;an;{key}\n" for n, key in enumerate(keys.split()))
    items = read(f"My test\n\nQuestion;Option A;Option B;Option C;Key\n{rows}", "a.csv")
    assert [item.keys[0] for item in items] == expected


def test_an_ambiguous_key_matters_only_where_keys_do():
    table = "text,A,B,C,answer\nShe ___.,x,y,z,1\n"
    assert "from 0 or from 1" in read(table, "a.csv")[0].problem
    assert read(table, "a.csv", keys=False)[0].keys == [None]
    assert read(table.replace("A,B,C", "option1,option2,option3"), "a.csv")[0].keys == [0]


def test_rows_of_a_passage():
    table = "id,gap,text,options\np,2,a ___ b ___,y|z\nq,1,c ___,u|v\np,1,a ___ b ___,w|x\nr,1,c ___,s|t\n"
    assert [(item.id, item.options) for item in read(table, "a.csv")] == [
        ("p", [["w", "x"], ["y", "z"]]),
        ("q", [["u", "v"]]),
        ("r", [["s", "t"]]),
    ]


def test_an_empty_last_option_is_a_fault():
    assert "option D of gap 1 is empty" in read("text,A,B,C,D\nShe ___.,x,y,z,\n", "a.csv")[0].problem


def test_json_lines_survive_their_faulty_neighbours():
    good = {"id": 5, "Text": "a ___", "options": ["x", 2], "answer": "B"}
    lines = [json.dumps(good), "{broken", json.dumps(good | {"id": "k", "answer": 2}), json.dumps({"text": "a ___"})]
    items = read("\n".join(lines), "a.jsonl")
    assert plain(items[:1]) == [(5, "a @", [["x", "2"]], [1])]
    assert all(isinstance(item, Faulty) for item in items[1:])
    assert 'line 3, item "k"' in items[2].problem


@pytest.mark.parametrize(
    ("text", "name", "message"),
    [("", "a.jsonl", "no item"), ("An essay.", "a.txt", "no item"), ("text,x\na ___,y", "a.csv", "A, B, C, D")],
)
def test_files_without_items(text, name, message):
    with pytest.raises(UserError, match=message):
        read(text, name)


PARTS = ["\n", "\n", " ", "1.", "2", "(1)", "(A)", "(B)", "(Z)", "A.", "b)", "___", "*", "x", "Answer:", "Answers", ","]
PARTS += ["0", "A", "B", "C", "1-2 AB", "Questions 1-2", "( )"]


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.lists(st.sampled_from(PARTS), max_size=30), st.sampled_from(["", "id,text,A,B,key\n"]))
def test_fuzz(parts, header):
    with suppress(UserError):
        for item in read(header + "".join(parts), "a.csv" if header else "a.txt"):
            assert isinstance(item, Faulty) or len(item.gaps) == len(item.options) == len(item.keys)
