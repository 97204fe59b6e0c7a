"""Accuracy and calibration beside the cosine baseline, and how many changed keys `cloze check` finds."""

import argparse
import json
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


def check_changed_keys(solutions: list[Solution]) -> dict[str, float]:
    """The solver never sees a key, so its probabilities serve for every draw."""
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
    return {
        "listed": (tally[True, "key"] + tally[True, "two_fit"]) / wrong,
        "called_wrong": tally[True, "key"] / wrong,
        "false_alarms": (tally[False, "key"] + tally[False, "two_fit"]) / sound,
    }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("items", type=Path, nargs="+", help="files in which every gap has a key")
    parser.add_argument("--methods", nargs="+", default=["likelihood", "cosine"])
    parser.add_argument("--output", type=Path, required=True)
    args = parser.parse_args()
    results = {}
    for method in args.methods:
        solver = Solver.named(method=method)
        for path in args.items:
            solutions = [result for result in solver.solve(read_items(path)) if isinstance(result, Solution)]
            print(f"{path.name}, {method}: {len(solutions)} items")
            figures = results[f"{path.stem}, {method}"] = evaluate(solutions)
            for kind, row in figures.items():
                print(
                    f"  {kind:8} {row['correct']}/{row['gaps']} = {row['accuracy']:.3f}",
                    "({:.3f} to {:.3f});".format(*row["interval"]),
                    f"confidence {row['confidence']:.3f}, calibration error {row['calibration_error']:.3f}",
                )
            if method == "likelihood":
                figures["changed_keys"] = check_changed_keys(solutions)
                print("  changed keys:", *(f"{name} {share:.3f}" for name, share in figures["changed_keys"].items()))
    args.output.write_text(json.dumps(results, indent=1) + "\n", "utf-8")
