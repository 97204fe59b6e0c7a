"""How good a user's scorer gets with few marked essays, with and without a pretrained base.

The user's essays and the test essays both come from a table that the base has not seen.
"""

import argparse
import json
from pathlib import Path

import numpy as np

import spacy_learner
from spacy_learner.corpus import read_essays
from spacy_learner.corpus.scores import read_marked
from spacy_learner.scoring.fitting import find_scales, fit_model
from spacy_learner.scoring.pipeline import scorer_of
from spacy_learner.scoring.predictions import headline_scores
from spacy_learner.scoring.training import no_progress, parsed_essays

SIZES, DRAWS = (20, 50, 100, 200, 300), 5


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("base")
    parser.add_argument("essays")
    parser.add_argument("target")
    parser.add_argument("--output", type=Path)
    args = parser.parse_args()
    nlp = spacy_learner.load(model=args.base)
    scorer = scorer_of(nlp)
    marked = read_marked(read_essays(args.essays), [args.target])
    essays = list(map(scorer.describe, parsed_essays(nlp, marked, no_progress)))
    usable = [n for n, essay in enumerate(essays) if not essay.refusal]

    def figures(size, draw, base):
        train = np.random.default_rng(draw).choice(usable, size, replace=False)
        test = np.setdiff1d(range(len(essays)), train)
        labels = [marked.labels[n] for n in train]
        scales = find_scales(labels, [args.target], {})
        model = fit_model(scorer.method, [essays[n] for n in train], labels, scales, "", base)
        found = headline_scores(model.targets, [model.score(essays[n]) for n in test], [marked.labels[n] for n in test])
        return [found["proficiency_per_target"][args.target][name] for name in ("qwk", "coverage")]

    results = []
    for size in SIZES:
        for name, base in (("pretrained", scorer.fitted), ("from scratch", None)):
            qwk, coverage = np.array([figures(size, draw, base) for draw in range(DRAWS)]).T
            results.append(
                {"essays": size, "start": name, "qwk": qwk.mean(), "worst": qwk.min(), "coverage": coverage.mean()}
            )
            print(
                "{essays:4} {start:13} QWK {qwk:.3f} (worst {worst:.3f}), coverage {coverage:.3f}".format(**results[-1])
            )
    if args.output:
        args.output.write_text(json.dumps(results, indent=1))


if __name__ == "__main__":
    main()
