"""Fit the weights that turn the default model's evidence into probabilities, on items with keys."""

import argparse
from pathlib import Path

from spacy_learner.cloze import storage
from spacy_learner.cloze.formats import read_items
from spacy_learner.cloze.items import Item
from spacy_learner.cloze.likelihood import Likelihood
from spacy_learner.cloze.ranker import Ranker
from spacy_learner.cloze.solver import Solver, chunks
from spacy_learner.cloze.training import keyed

FIRMNESS = 5.0
LIKELIHOODS = ("first", "pieces", "neighbours", "after")
# Where the fit starts: every log-likelihood counts alike, and nothing else counts.
PLAIN = Ranker(
    {stage: {name: 0.5 * (name in LIKELIHOODS) for name in names} for stage, names in storage.FEATURES.items()}
)

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("items", type=Path, nargs="+")
    parser.add_argument("--output", type=Path, required=True)
    args = parser.parse_args()
    solver = Solver.named()
    method = Likelihood(solver.masked_model(), PLAIN)
    examples = []
    for chunk in chunks(item for path in args.items for item in read_items(path)):
        items = [item for item in chunk if isinstance(item, Item)]
        examples += keyed(items, method.evidence(items))
    args.output.write_bytes(storage.pack(PLAIN.fitted(examples, FIRMNESS), solver.model))
    print(f"Fitted on {len(examples):,} gaps.")
