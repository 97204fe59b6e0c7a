"""Agreement of the L2SCA measures with reference counts, on edited passages and on learners' sentences."""

import argparse
import json
import re
from pathlib import Path

import numpy as np

import spacy_learner
from spacy_learner.corpus import read_essays
from spacy_learner.corpus.tables import read_table
from spacy_learner.measures.table import L2SCA_RATIOS, MEASURES, measure_values


def measured(nlp, path):
    rows = [row.cells for row in read_table(path, ["text"])]
    return [doc._.syntactic_complexity for doc in nlp.pipe(row["text"] for row in rows)], rows


def correlations(ours, reference):
    return {
        name: np.corrcoef([row[name] for row in ours], [int(row[a]) / int(row[b]) for row in reference])[0, 1]
        for name, (a, b) in L2SCA_RATIOS.items()
    }


def f1_of_counts(ours, reference):
    scores = {}
    for name in ("C", "DC", "T", "CT", "CP"):
        pairs = np.array([(own[name], int(right[name])) for own, right in zip(ours, reference, strict=True)])
        scores[name] = 2 * pairs.min(axis=1).sum() / pairs.sum()
    return scores


def length_effects(nlp, path):
    """Each measure's mean on the first 400 words of long essays, over its mean on the first 100."""
    essays = [list(re.finditer(r"\S+", essay.text)) for essay in read_essays(path)]
    essays = [words for words in essays if len(words) >= 400][:200]
    means = []
    for length in (100, 400):
        values = [
            measure_values(doc) for doc in nlp.pipe(words[0].string[: words[length - 1].end()] for words in essays)
        ]
        means.append(np.nanmean(np.array([list(row.values()) for row in values], dtype=float), axis=0))
    return {m.name: change for m, change in zip(MEASURES, means[1] / means[0], strict=True) if m.unit != "count"}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds syntax/ and essays/dev.csv")
    parser.add_argument("--parser")
    parser.add_argument("--output", type=Path)
    args = parser.parse_args()
    nlp = spacy_learner.load(args.parser, score=False)
    results = {
        "edited passages, Pearson r": correlations(*measured(nlp, args.folder / "syntax/edited_passages.csv")),
        "learner sentences, F1": f1_of_counts(*measured(nlp, args.folder / "syntax/learner_sentences.csv")),
    }
    for figures in results.values():
        figures["mean"] = np.mean(list(figures.values()))
    results["400 words against 100"] = length_effects(nlp, args.folder / "essays/dev.csv")
    for title, figures in results.items():
        print(f"{title}: {', '.join(f'{name} {value:.3f}' for name, value in figures.items())}")
    if args.output:
        args.output.write_text(json.dumps(results, indent=1))


if __name__ == "__main__":
    main()
