"""How the shipped opinion models carry over: to reviews as people type them, and to learners' essays."""

import argparse
import random
import re
from itertools import accumulate, islice
from pathlib import Path

from spacy_learner.corpus import read_essays
from spacy_learner.opinions.metrics import evaluate
from spacy_learner.opinions.pipeline import opinion_pipeline
from spacy_learner.opinions.records import Record, read_records
from spacy_learner.opinions.results import extract

# The spaces that the corpus's tokenizer put in.
SPACES = r" (?=[.,!?;:)%]|'(?:t|s|m|re|ve|ll|d)\b|[-/]\w)|(?<=[($]) "
ESSAYS, SHOWN = 200, 50


def without(pattern: str, record: Record) -> Record:
    """Delete what matches, and move the offsets along."""
    gone = {i for match in re.finditer(pattern, record.text) for i in range(*match.span())}
    moved = list(accumulate((i not in gone for i in range(len(record.text))), initial=0))
    opinions = [
        opinion | {role: [moved[i] for i in opinion[role]] for role in ("expression", "target") if opinion[role]}
        for opinion in record.opinions
    ]
    return Record("".join(mark for i, mark in enumerate(record.text) if i not in gone), opinions)


def compare_typing(reviews: list[Record]) -> None:
    plain = [without(SPACES, record) for record in reviews]
    careless = [Record(text.lower(), opinions) for text, opinions in (without(r"[.,!?;:']", r) for r in plain)]
    for dependencies in (True, False):
        nlp = opinion_pipeline(dependencies=dependencies)
        for name, records in {"untokenized": plain, "no capitals or punctuation": careless}.items():
            found = [doc._.opinions for doc in nlp.pipe(record.text for record in records)]
            scores = evaluate(found, [record.opinions for record in records])
            print(f"{name}, {dependencies=}:", *(f"{of} {f['exact']['f1']:.3f}" for of, f in scores.items()))


def sample_essays(table: Path) -> None:
    results = list(extract(opinion_pipeline(), islice(read_essays(table), ESSAYS)))
    rows = [row for result in results for row in result.rows() if row["expression"]]
    words = sum(len(result.source.text.split()) for result in results)
    stated = sum(row["target"] is not None for row in rows)
    print(f"{100 * len(rows) / words:.1f} opinions in 100 words of essays, {stated / len(rows):.0%} with a target")
    for row in random.Random(0).sample(rows, SHOWN):
        print(*(row[column] for column in ("polarity", "expression", "target", "context")), sep=" | ")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("reviews", type=Path, help="reviews_dev.jsonl")
    parser.add_argument("essays", type=Path, help="a table of essays")
    args = parser.parse_args()
    compare_typing(read_records(args.reviews))
    sample_essays(args.essays)
