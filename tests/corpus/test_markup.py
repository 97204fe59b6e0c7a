import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_learner.corpus.markup import html_to_text


@pytest.mark.parametrize(
    ("markdown", "text"),
    [
        ("# My *Job*\n\nIt was **very** [hard](http://example.com).", "My Job\n\nIt was very hard."),
        ("---\ntitle: Jobs\n---\nOne.\nTwo & 3 < 4.", "One.\nTwo & 3 < 4."),
        (
            "    An indented\nparagraph by Generic_Name.\n\n- a\n- b",
            "An indented\nparagraph by Generic_Name.\n\na\n\nb",
        ),
        ("Look ![a photo](me.png)<!-- later --> here.", "Look  here."),
    ],
)
def test_markdown(read, markdown, text):
    assert read("essay.md", markdown)[0].text == text


def test_text_typed_into_a_learning_platform(read):
    html = "<html><head><title>T</title><style>p{}</style></head><p>I don&rsquo;t\n<b>kn</b>ow.<br>Yes.</p><p>No.</p>"
    assert read("onlinetext.html", html)[0].text == "I don’t know.\nYes.\n\nNo."


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(st.sampled_from(["<", ">", "<![", "<!--", "</", "p", "&#", "x", "9" * 20, ";", "]", '"'])).map("".join))
def test_broken_html_keeps_what_came_before(rest):
    assert html_to_text(f"<p>Hello.</p>{rest}").startswith("Hello.")
