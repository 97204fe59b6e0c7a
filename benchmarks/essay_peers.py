"""The peers' ways of measuring essays, and ours from Python. Run as: essay_peers.py NAME ESSAYS.csv"""

import csv
import sys

import spacy


def stock(texts):
    for _ in spacy.load("en_core_web_sm", exclude=["ner"]).pipe(texts):
        pass


def bare_script(texts):
    nlp = spacy.load("en_core_web_sm")
    for text in texts:
        nlp(text)


def text_descriptives(texts):
    import textdescriptives  # noqa: F401 (registers its factories)

    nlp = spacy.load("en_core_web_sm", exclude=["ner"])
    components = ["descriptive_stats", "readability", "dependency_distance", "pos_proportions"]
    for component in components:
        nlp.add_pipe(f"textdescriptives/{component}")
    for doc in nlp.pipe(texts):
        [getattr(doc._, component) for component in components]


def textbook(texts):
    """Sentences from NLTK, each parsed once for its clauses and once for its noun phrases."""
    from nltk.tokenize.punkt import PunktSentenceTokenizer

    nlp, punkt = spacy.load("en_core_web_sm"), PunktSentenceTokenizer()
    for text in texts:
        for sentence in punkt.tokenize(text):
            sum(token.dep_ in ("advcl", "relcl", "ccomp", "csubj") for token in nlp(sentence))
            [len(chunk.text.split()) for chunk in nlp(sentence).noun_chunks]


def bare_encoder(texts):
    """Nothing but roberta-base, as transformers loads it, over every window of each essay."""
    import torch
    from transformers import AutoModel, AutoTokenizer

    name = "FacebookAI/roberta-base"
    tokenizer, model = AutoTokenizer.from_pretrained(name), AutoModel.from_pretrained(name)
    with torch.inference_mode():
        for text in texts:
            for window in tokenizer(text, truncation=True, return_overflowing_tokens=True)["input_ids"]:
                model(torch.tensor([window]))


def our_call(texts):
    import spacy_learner

    nlp = spacy_learner.load()
    for text in texts:
        nlp(text)


def our_pipe(texts):
    import spacy_learner

    for _ in spacy_learner.load().pipe(texts):
        pass


def added_share(texts):
    """Prints what the four measuring components add to the stock pipeline's time."""
    from time import process_time

    nlp = spacy.load("en_core_web_sm", exclude=["ner"])
    ours = [
        nlp.create_pipe(name) for name in ("clause_counter", "np_length", "syntactic_complexity", "lexical_profile")
    ]
    start, added = process_time(), 0.0
    for doc in nlp.pipe(texts):
        before = process_time()
        for component in ours:
            component(doc)
        added += process_time() - before
    print(added / (process_time() - start - added))


if __name__ == "__main__":
    with open(sys.argv[2], encoding="utf-8-sig", newline="") as stream:  # noqa: PTH123
        globals()[sys.argv[1]]([row["text"] for row in csv.DictReader(stream)])
