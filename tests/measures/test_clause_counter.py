import pytest

TEXT = (
    "You can put the package wherever you like. My teacher, who came here in 1986, likes bananas. I know that he "
    "stole the chicken. She asked George to respond her. What she said is interesting. The girl dancing over there "
    "is my sister."
)


@pytest.fixture(params=["stock", "nlp"])
def parser(request):
    return request.getfixturevalue(request.param)


@pytest.mark.parametrize("sentences", ["parser", "punkt"])
def test_four_labels(parser, sentences):
    config = {"labels": ["advcl", "relcl", "ccomp", "csubj"], "sentences": sentences}
    doc = parser.create_pipe("clause_counter", config=config)(parser(TEXT))
    assert [span.text for span in doc.spans["clauses"]] == [
        "wherever you like",
        "who came here in 1986",
        "that he stole the chicken",
        "What she said",
    ]
    assert doc._.clause_count == sum(doc._.clause_counts.values()) == 4
    assert doc._.clauses_per_sentence == pytest.approx(4 / 6)


def test_default_takes_in_non_finite_clauses(parser):
    doc = parser.create_pipe("clause_counter")(parser(TEXT))
    assert doc._.clause_count == 6
    assert (doc._.clause_counts["xcomp"], doc._.clause_counts["acl"]) == (1, 1)


def test_punkt_knows_abbreviations_and_paragraphs(nlp):
    counter = nlp.create_pipe("clause_counter", config={"sentences": "punkt"})
    assert counter(nlp("My visit\n\nI know that Mr. Sato left at 5 p.m. yesterday."))._.clauses_per_sentence == 1 / 2
