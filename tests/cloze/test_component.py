import json
import shutil
from pathlib import Path

import pytest
import spacy

from spacy_learner.errors import UserError

STORED = Path(__file__).parent / "stored"
ITEMS = [
    ("She (1) ____ yesterday, and he (2) ____ too.", [["left", "leaving"], ["has gone", "did", "be"]]),
    ("", None),
    ("Thank you very *.", ["many", "much"]),
]


def docs(nlp, items=ITEMS):
    for text, options in items:
        doc = nlp.make_doc(text)
        doc._.cloze_options = options
        yield doc


def values(doc):
    spans = [span.text for span in doc.spans["gaps"]]
    rounded = [[round(chance, 2) for chance in gap] for gap in doc._.cloze_probabilities or []]
    return json.loads(json.dumps([doc.text, spans, doc._.cloze_answers, doc._.cloze_filled, rounded], allow_nan=False))


def test_answers_and_spans(cloze):
    first, empty, last = map(values, map(cloze, docs(cloze)))
    assert first[1:4] == [["(1) ____", "(2) ____"], [0, 1], "She left yesterday, and he did too."]
    assert empty == ["", [], None, None, []]
    assert last[2] == [1]


def test_a_faulty_doc_is_named_and_a_handler_keeps_the_rest(small):
    nlp = spacy.blank("en")
    nlp.add_pipe("cloze_solver", config={"model": small})
    items = [("Two ___ ___ here.", ["a", "b"]), ITEMS[2]]
    with pytest.raises(UserError, match=r'"Two ___ ___ here\.".*2 gaps and 1 list'):
        list(nlp.pipe(docs(nlp, items)))
    errors = []
    nlp.set_error_handler(lambda name, component, docs, error: errors.append(error))
    assert [doc._.cloze_answers for doc in nlp.pipe(docs(nlp, items))] == [[1]]
    assert len(errors) == 1


@pytest.mark.parametrize("config", [{"method": "guess"}, {"model": ""}])
def test_a_wrong_setting_is_named(config):
    with pytest.raises(ValueError, match=next(iter(config))):
        spacy.blank("en").add_pipe("cloze_solver", config=config)


def test_the_config_builds_a_pipeline(samples):
    config = spacy.util.load_config(samples.parents[1] / "configs" / "cloze.cfg")
    assert spacy.util.load_model_from_config(config, auto_fill=True).pipe_names == ["cloze_solver"]


def test_format_1_gives_its_values():
    nlp = spacy.blank("en")
    nlp.add_pipe("cloze_solver", config={"model": str(STORED / "v1")})
    doc = nlp(next(docs(nlp, [("We went ___ the park.", ["to", "into", "of"])])))
    assert doc._.cloze_probabilities[0] == pytest.approx([0.486, 0.432, 0.083], abs=0.01)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"format_version": 1', '"format_version": 2', "Upgrade"),
        ('"glance"', '"x"', "damaged"),
        ('"distilbert/distilroberta-base"', "null", "model is missing"),
    ],
)
def test_a_newer_or_damaged_solver_is_refused(tmp_path, old, new, message):
    path = shutil.copytree(STORED / "v1", tmp_path / "v1") / "cloze_solver" / "solver.json"
    path.write_text(path.read_text().replace(old, new))
    with pytest.raises(UserError, match=message):
        spacy.blank("en").add_pipe("cloze_solver", config={"model": str(tmp_path / "v1")})
