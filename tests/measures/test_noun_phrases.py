import pytest


@pytest.fixture(params=["stock", "nlp"])
def measure(request):
    parser = request.getfixturevalue(request.param)
    return lambda text, **config: parser.create_pipe("np_length", config=config)(parser(text))


def test_chunks(measure):
    doc = measure("A tall man put his blue hat on an old table.")
    assert (doc._.np_count, doc._.np_lengths, doc._.mean_np_length) == (3, [3, 3, 3], 3)
    assert [span.text for span in doc.spans["noun_chunks"]] == ["A tall man", "his blue hat", "an old table"]


def test_full_phrases_include_what_follows_the_head(measure):
    doc = measure("His over-rapid downhill driving of the bus caused brake failure.")
    assert doc.spans["noun_phrases"][0].text == "His over-rapid downhill driving of the bus"
    assert doc._.full_np_lengths == [7, 2, 2]


def test_labels_are_a_setting(measure):
    assert measure("A tall man put his blue hat on an old table.", labels=["dobj"])._.np_count == 1
