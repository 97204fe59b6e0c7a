import random
import re
import textwrap
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import spacy_learner
from spacy_learner.errors import UserError
from spacy_learner.measures.table import measure_values

AWKWARD = (
    'Dear Mr. Sato,\n\nI don\'t think that "part-time" jobs (e.g. in a café) are bad, because I earned 1,000 yen in '
    "3.5 hours. My mother-in-law said, \"Keep going!\" So did I. Is it hard? Yes... but it's fun; I can't stop."
)


def wrapped(width):
    return lambda text: "\n\n".join(textwrap.fill(part, width, break_long_words=False) for part in text.split("\n\n"))


def curly(text):
    return re.sub(r'"([^"]*)"', r"“\1”", text).replace("'", "’").replace("...", "…")


RETYPINGS = {
    **{f"wrapped at {width}": wrapped(width) for width in (25, 40, 61, 72)},
    "extra spaces": lambda text: "  " + text.replace(" ", "  ").replace("\n\n", " \n \n\t"),
    "no-break spaces": lambda text: text.replace(" ", "\xa0"),
    "windows line ends": lambda text: wrapped(50)(text).replace("\n", "\r\n"),
    "curly": curly,
    "full-width": lambda text: text.translate(str.maketrans(",.?!()", "，．？！（）")),
    "full-width without spaces": lambda text: re.sub(r", ", "，", text),
    "space before a comma": lambda text: text.replace(", ", " , "),
    "no space after a comma": lambda text: re.sub(r", (?=\D)", ",", text),
    "no space after a stop": lambda text: re.sub(r"([.?!]) (?=[A-Z])", r"\1", text),
    "decomposed accents": lambda text: unicodedata.normalize("NFD", text),
    "ligatures and soft hyphens": lambda text: text.replace("fi", "ﬁ").replace("tion", "\xadtion"),
}


@pytest.fixture(scope="module")
def originals(nlp, samples):
    texts = [AWKWARD, *(path.read_text("utf-8") for path in sorted((samples / "essays").glob("*.txt")))]
    return {text: (measure_values(doc), doc._.proficiency) for text, doc in zip(texts, nlp.pipe(texts), strict=True)}


@pytest.mark.parametrize("retyping", RETYPINGS)
def test_how_a_text_was_typed_changes_nothing(nlp, originals, retyping):
    for text, expected in originals.items():
        retyped = RETYPINGS[retyping](text)
        doc = nlp(retyped)
        assert doc.text == retyped
        assert (measure_values(doc), doc._.proficiency) == expected


@pytest.mark.parametrize(
    "marked",
    [
        "I went home.|Then I slept.",
        "i went home. |then i slept.",
        "It costs 3.5 dollars, e.g. in the U.S. or at www.shop.com today.",
        "I live in the U.S. |The food is good.",
        "Mr. Sato met J. K. Rowling.",
        '"Why?" she asked. |"Go home." |He left.',
        "I like it and\n\n|you do too",
        "I went to\nTokyo last year.",
        "When I was young\nI lived in Osaka.",
        "Last summer my friend\nTom went to Rome with all of his family.",
        "My Summer Vacation\n|I went to the sea with my family and my dog.",
        "Why school matters\n|Some people think that school is a waste of time.",
        "Dear Principal,\n|I am writing to ask you for longer breaks.\n|Sincerely,\n|Ken",
        "We need these things:\n|- more books\n|- a new gym\n|That is all that we ask of the school.",
        "1. Buy some milk\n|2. Go home",
        "It is true.[3] |We checked.",
        "I like apples, pears, etc. and so do I. |Good.",
    ],
)
def test_sentences(nlp, marked):
    doc = nlp(marked.replace("|", ""))
    expected = [sentence.strip() for sentence in marked.split("|")]
    assert [span.text for span in doc.spans["sentences"]] == expected
    assert [span.text.strip() for span in doc.sents] == expected


def test_a_result_does_not_depend_on_its_batch(nlp, originals):
    texts = list(originals) * 6
    random.Random(0).shuffle(texts)
    assert [measure_values(doc) for doc in nlp.pipe(texts)] == [originals[text][0] for text in texts]


PIECES = [
    *" \n\t\r.,;:!?'\"-()[]…’“”，．\u200b\xad\u0301\x00ﬁ½™あ😀\u2028",
    "\n\n",
    "I",
    "go",
    "and",
    "because",
    "n't",
    "3",
    "e.g.",
]


@settings(max_examples=300, derandomize=True, deadline=None, database=None)
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=40).map("".join))
def test_any_text_is_kept_and_measured(nlp, text):
    doc = nlp(text)
    assert doc.text == text
    assert all(len(span) for group in doc.spans.values() for span in group)
    assert doc._.syntactic_complexity["T"] <= doc._.syntactic_complexity["C"]


def test_a_long_text_without_marks_is_one_sentence(nlp):
    counts = nlp("we like dogs and they like us " * 400)._.syntactic_complexity
    assert (counts["W"], counts["S"]) == (2800, 1)


def test_a_missing_parser_names_the_command():
    with pytest.raises(UserError, match="spacy-learner download en_core_web_xx"):
        spacy_learner.load(parser="en_core_web_xx")
