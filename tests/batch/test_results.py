import json

from spacy_learner.batch import analyze_essays, row_of
from spacy_learner.corpus import Essay, read_essays
from spacy_learner.corpus.limits import MAX_TEXT_CHARACTERS
from spacy_learner.measures.table import MEASURES, measure_values


def test_a_result_holds_what_the_doc_holds(nlp, samples):
    (essay,) = read_essays(samples / "essays" / "3-intermediate.txt")
    (result,) = analyze_essays([essay], nlp, evidence=True)
    doc = nlp(essay.text)
    assert json.loads(json.dumps(result, allow_nan=False)) == result
    assert result.items() >= measure_values(doc).items()
    assert (result["score_overall"], result["band_overall"]) == (doc._.proficiency, doc._.proficiency_band)
    assert result["proficiency_details"] == doc._.proficiency_details
    assert result["spans"].keys() == doc.spans.keys()
    clauses = [(result["text"][span["start"] : span["end"]], span["label"]) for span in result["spans"]["clauses"]]
    assert clauses == [(span.text, span.label_) for span in doc.spans["clauses"]] != []


def test_every_row_has_the_same_columns(nlp):
    essays = [
        Essay("unreadable", "", problem="Damaged."),
        Essay("empty", " \n"),
        Essay("short", "I like school."),
        Essay("long", "a" * (MAX_TEXT_CHARACTERS + 1)),
    ]
    unreadable, empty, short, long = results = list(analyze_essays(essays, nlp))
    scores = [f"{kind}_{target}" for target in nlp.get_pipe("proficiency_scorer").targets for kind in ("score", "band")]
    for result in results:
        assert list(row_of(result)) == ["id", *scores, "note", *(measure.name for measure in MEASURES)]
    assert [result["readable"] for result in results] == [False, True, True, False]
    assert (unreadable["note"], unreadable["W"]) == ("Damaged.", None)
    assert (empty["W"], empty["MLT"], empty["score_overall"], bool(empty["note"])) == (0, None, None, True)
    assert short["W"] == 3
    assert "the limit for one text is 2,000,000" in long["note"]


def test_carried_columns_give_way(nlp):
    carried = {"id": "a", "W": "b", "W_input": "c", "note": "d", "text": "e", "readable": "f", "L1": "g"}
    (result,) = analyze_essays([Essay("1", "I like school.", carried)], nlp)
    assert (result["id"], result["W"]) == ("1", 3)
    assert list(row_of(result).items())[-7:] == [
        ("id_input", "a"),
        ("W_input_input", "b"),
        ("W_input", "c"),
        ("note_input", "d"),
        ("text_input", "e"),
        ("readable_input", "f"),
        ("L1", "g"),
    ]


def test_results_come_before_the_input_ends(nlp):
    def essays():
        yield from [Essay("1", "Yes.")] * 1000
        raise AssertionError("read too far ahead")

    assert next(analyze_essays(essays(), nlp))["W"] == 1
