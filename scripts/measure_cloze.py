"""Accuracy and calibration beside the cosine baseline, and how many changed keys `cloze check` finds."""

import argparse
import random
from collections import Counter
from dataclasses import replace
from pathlib import Path

from spacy_learner.cloze.checking import findings
from spacy_learner.cloze.evaluation import evaluate
from spacy_learner.cloze.formats import read_items
from spacy_learner.cloze.solver import Solution, Solver

CHANGED_SHARE = 0.05
DRAWS = 50


def check_changed_keys(solutions: list[Solution]) -> str:
    """The solver never sees a key, so its probabilities serve for every draw. Any finding is an alarm."""
    rng = random.Random(0)
    gaps = [(number, gap) for number, solution in enumerate(solutions) for gap in range(len(solution.item.gaps))]
    size = max(1, round(CHANGED_SHARE * len(gaps)))
    tally: Counter[tuple[bool, str]] = Counter()
    for _ in range(DRAWS):
        changed = set(rng.sample(gaps, size))
        for number, (item, probabilities) in enumerate(solutions):
            keys = [
                (key + rng.randrange(1, len(options))) % len(options) if (number, gap) in changed else key
                for gap, (key, options) in enumerate(zip(item.keys, item.options, strict=True))
            ]
            for finding in findings(Solution(replace(item, keys=keys), probabilities)):
                tally[(number, finding.gap) in changed, finding.problem] += 1
    wrong, sound = DRAWS * size, DRAWS * (len(gaps) - size)
    return (
        f"changed keys called wrong {tally[True, 'key'] / wrong:.3f}; false alarms: "
        f"key {tally[False, 'key'] / sound:.3f}, two fit {tally[False, 'two_fit'] / sound:.3f}"
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("items", type=Path, nargs="+", help="files in which every gap has a key")
    parser.add_argument("--methods", nargs="+", default=["likelihood", "cosine"])
    args = parser.parse_args()
    for method in args.methods:
        solver = Solver.named(method=method)
        for path in args.items:
            solutions = [result for result in solver.solve(read_items(path)) if isinstance(result, Solution)]
            print(f"{path.name}, {method}: {len(solutions)} items")
            for kind, row in evaluate(solutions).items():
                print(
                    f"  {kind:8} {row['correct']}/{row['gaps']} = {row['accuracy']:.3f}",
                    "({:.3f} to {:.3f});".format(*row["interval"]),
                    f"confidence {row['confidence']:.3f}, calibration error {row['calibration_error']:.3f}",
                )
            if method == "likelihood":
                print(f"  {check_changed_keys(solutions)}", flush=True)
