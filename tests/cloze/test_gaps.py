import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_learner.cloze.gaps import find_gaps, text_between
from spacy_learner.cloze.items import kind_of, make_item
from spacy_learner.cloze.spacing import respaced
from spacy_learner.cloze.wording import filled_text
from spacy_learner.errors import UserError


def shown(text, expected=None):
    return "@".join(text_between(text, find_gaps(text, expected)))


@pytest.mark.parametrize(
    "gap",
    [
        *("___", "_", "__", "_ _ _", "＿＿＿", "*", "***", "-------", "———", "[MASK]", "<mask>", "(   )"),
        *("(1) ____", "(12)____", "____ (1)", "__1__", "__(3)__", "（1）＿＿", "------- (131)", "---(7)---", "(1)"),
    ],
)
def test_each_style(gap):
    assert shown(f"She {gap} yesterday.") == "She @ yesterday."
    assert shown(f"{gap} went, and so did {gap}.") == "@ went, and so did @."


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Free* ___ here.\n-------\n*Terms [MASK] apply", "Free* @ here.\n-------\n*Terms [MASK] apply"),
        ("Write to a_b@x.org * today.", "Write to a_b@x.org @ today."),
        ("Notice\n-------\nWe * today.", "Notice\n-------\nWe @ today."),
        ("Notice\n-------\nWe ------- today.", "Notice\n-------\nWe @ today."),
        ("Hello.\n-------\nGoodbye.", "Hello.\n@\nGoodbye."),
        ("Notice\n____________________\nWe ___ today.", "Notice\n____________________\nWe @ today."),
        ("She ...... it.", "She @ it."),
        ("I bought 12 ___ in 1986.", "I bought 12 @ in 1986."),
        ("Smith ___ (2018) that.", "Smith @ (2018) that."),
    ],
)
def test_strays_are_text(text, expected):
    assert shown(text, 1) == expected


def test_bare_numbers_are_labels_only_when_they_count_up():
    assert shown("He 21 ___ and she 22 ___ it.") == "He @ and she @ it."
    assert shown("He has 21 ___ and 40 ___.") == "He has 21 @ and 40 @."


@settings(derandomize=True, deadline=None)
@given(st.text("_*-()1 2\na.＿", max_size=40), st.integers(0, 3))
def test_gaps_are_in_order_and_apart(text, expected):
    edges = [edge for gap in find_gaps(text, expected) for edge in gap]
    assert edges == sorted(edges)


@pytest.mark.parametrize(
    ("text", "options", "filled"),
    [
        ("___ left.", ["she", "her"], "She left."),
        ("It rained. ___ , we left.", ["so", "but"], "It rained. So, we left."),
        ("Ask Mr. ___ at 9 a.m. today.", ["van Dam", "x"], "Ask Mr. van Dam at 9 a.m. today."),
        ("She___yesterday.", ["left", "leaves"], "She left yesterday."),
        ("She walk___ home.", ["ed", "ing"], "She walked home."),
        ("It is ___fair.", ["un", "dis"], "It is unfair."),
        ("Hello. ___. Bye.", ["We are here.", "We are not."], "Hello. We are here. Bye."),
        ("She (1) ____ it.", [r"\1", "b"], r"She \1 it."),
    ],
)
def test_filled_text(text, options, filled):
    assert filled_text(make_item("1", text, options), [0]) == filled


def test_lost_spaces_are_restored_unless_spelling_is_the_point():
    lost = ["havebeenapproved", "Insteadof", "toattract", "inexchangefor"]
    assert respaced(lost) == ["have been approved", "Instead of", "to attract", "in exchange for"]
    for options in (["hasbeen", "has been"], ["inexpertly", "overdraw", "together", "goed", "becouse", "untill"]):
        assert respaced(options) == options


def test_kinds():
    assert kind_of(["left", "well-known"]) == "word"
    assert kind_of(["However", "At the same time"]) == "phrase"
    assert kind_of(["We are sorry.", "Thanks.", "It is very late now."]) == "sentence"


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("a ___ b ___ *", [["x", "y"]], "2 gaps and 1 list"),
        ("a ___ b *", [["x", "y"], ["x", "y"]], "1 gap and 2 lists"),
        ("no gap", [["x", "y"]], "0 gaps"),
        ("a ___", [["x", " "]], "option B of gap 1 is empty"),
        ("a ___", [["x", None]], "empty"),
        ("a ___", [["x", {"a": 1}]], "not a text"),
        ("a ___", [["x"]], "2 to 26"),
        ("a ___", "xy", "no options"),
        ("a ___", [["x", "y" * 1001]], "limit"),
        (None, [["x", "y"]], "no text"),
    ],
)
def test_faults(text, options, message):
    with pytest.raises(UserError, match=message):
        make_item("1", text, options)
