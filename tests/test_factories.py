"""One contract for every component that reads essays."""

import json
import subprocess
import sys
import textwrap

import pytest
import spacy
from spacy.tokens import DocBin

import spacy_learner
from spacy_learner.errors import UserError

FACTORIES = [
    "clause_counter",
    "np_length",
    "syntactic_complexity",
    "lexical_profile",
    "proficiency_scorer",
    "opinion_extractor",
]


def values(doc):
    """As JSON, which fails on anything but plain values and hides the tuples of a DocBin."""
    spans = {name: [(s.start_char, s.end_char, s.label_) for s in group] for name, group in doc.spans.items()}
    return json.dumps([{key[1]: value for key, value in doc.user_data.items()}, spans], allow_nan=False, sort_keys=True)


def run_python(code, *args):
    done = subprocess.run([sys.executable, "-c", textwrap.dedent(code), *args], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def texts(samples):
    essays = [path.read_text("utf-8") for path in sorted((samples / "essays").glob("*.txt"))]
    return [*essays, "", " \n\n ", "...", "Hello", "\n Hi there.\n"]


@pytest.fixture(scope="module", params=["stock", "tuned"])
def pipeline(request):
    if request.param == "tuned":
        tuned = spacy_learner.load()
        tuned.add_pipe("opinion_extractor")
        return tuned
    stock = spacy.load("en_core_web_sm", exclude=["ner"])
    for factory in FACTORIES:
        stock.add_pipe(factory)
    return stock


@pytest.mark.parametrize("factory", FACTORIES)
def test_each_works_alone_and_agrees_with_the_rest(factory, stock, texts):
    component = stock.create_pipe(factory)
    alone = component(stock(texts[2]))
    together = stock(texts[2])
    for other in FACTORIES:
        together = stock.create_pipe(other)(together)
    assert alone.user_data
    assert alone.user_data.items() <= together.user_data.items()


@pytest.mark.parametrize("factory", FACTORIES)
def test_without_a_parser_the_error_says_what_to_add(factory):
    blank = spacy.blank("en")
    blank.add_pipe(factory)
    with pytest.raises(UserError, match=r"dependency parser.*en_core_web_sm"):
        blank("She left.")


def test_pipe_equals_call_and_keeps_the_text(pipeline, texts):
    docs = list(pipeline.pipe(texts))
    assert [doc.text for doc in docs] == texts
    assert [values(doc) for doc in docs] == [values(pipeline(text)) for text in texts]


def test_undefined_is_none(pipeline):
    doc = pipeline("")
    assert (doc._.clause_count, doc._.np_count, doc._.np_lengths) == (0, 0, [])
    assert doc._.clauses_per_sentence is doc._.mean_np_length is doc._.proficiency is doc._.proficiency_band is None
    assert doc._.syntactic_complexity["MLT"] is doc._.lexical_profile["mtld"] is None


def test_docbin_keeps_every_value(pipeline, texts):
    docs = list(pipeline.pipe(texts[:6]))
    stored = DocBin().from_bytes(DocBin(docs=docs, store_user_data=True).to_bytes())
    assert [values(doc) for doc in stored.get_docs(spacy.blank("en").vocab)] == [values(doc) for doc in docs]


def test_saved_pipeline_gives_the_same_in_spawned_processes_without_our_import(pipeline, texts, tmp_path):
    pipeline.to_disk(tmp_path)
    code = """
        import json, multiprocessing, sys, spacy
        multiprocessing.set_start_method("spawn")
        docs = spacy.load(sys.argv[1]).pipe(json.loads(sys.argv[2]), n_process=2, batch_size=2)
        print(json.dumps([{key[1]: value for key, value in doc.user_data.items()} for doc in docs]))
    """
    found = json.loads(run_python(code, tmp_path, json.dumps(texts)))
    assert found == [json.loads(values(doc))[0] for doc in pipeline.pipe(texts)]


def test_bytes_keep_the_scorer(nlp, texts):
    assert values(spacy_learner.load().from_bytes(nlp.to_bytes())(texts[1])) == values(nlp(texts[1]))


def test_finding_our_factories_imports_nothing_heavy():
    code = """
        import sys, spacy
        before = set(sys.modules)
        import spacy_learner.factories
        print(*sorted(set(sys.modules) - before))
    """
    assert run_python(code).split() == ["spacy_learner", "spacy_learner.factories"]


@pytest.mark.parametrize(
    ("factory", "config"),
    [
        ("clause_counter", {"labels": "advcl"}),
        ("clause_counter", {"sentences": "nltk"}),
        ("np_length", {"labels": []}),
        ("proficiency_scorer", {"targets": "overall"}),
        ("proficiency_scorer", {"method": "svm"}),
        ("opinion_extractor", {"dependencies": "no"}),
        ("opinion_extractor", {"seed": -1}),
    ],
)
def test_a_wrong_setting_is_named(factory, config):
    with pytest.raises(ValueError, match=next(iter(config))):
        spacy.blank("en").add_pipe(factory, config=config)


def test_the_cloze_solver_keeps_the_contract(tmp_path):
    """It reads options beside the text, and needs no parser."""
    items = [("She (1) __ early, and he (2) __ too.", [["left", "leaving"], ["has gone", "did"]]), ("", None)]
    nlp = spacy.blank("en")
    nlp.add_pipe("cloze_solver", config={"model": "distilbert/distilroberta-base"})

    def unsolved():
        for text, options in items:
            doc = nlp.make_doc(text)
            doc._.cloze_options = options
            yield doc

    docs = [nlp(doc) for doc in unsolved()]
    assert [(doc.text, doc._.cloze_answers) for doc in docs] == [(items[0][0], [0, 1]), ("", None)]
    copy = spacy.blank("en")
    copy.add_pipe("cloze_solver").from_bytes(nlp.get_pipe("cloze_solver").to_bytes())
    stored = DocBin().from_bytes(DocBin(docs=docs, store_user_data=True).to_bytes())
    for found in (nlp.pipe(unsolved()), stored.get_docs(copy.vocab), copy.pipe(stored.get_docs(copy.vocab))):
        assert [values(doc) for doc in found] == [values(doc) for doc in docs]

    nlp.to_disk(tmp_path)
    code = """
        import json, multiprocessing, sys, spacy
        multiprocessing.set_start_method("spawn")
        nlp, docs = spacy.load(sys.argv[1]), []
        for text, options in json.loads(sys.argv[2]):
            docs.append(nlp.make_doc(text))
            docs[-1]._.cloze_options = options
        print(json.dumps([doc._.cloze_answers for doc in nlp.pipe(docs, n_process=2, batch_size=1)]))
    """
    assert json.loads(run_python(code, tmp_path, json.dumps(items))) == [[0, 1], None]
