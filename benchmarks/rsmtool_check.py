"""Recomputes an evaluation's statistics with RSMTool, from the predictions in its JSON.

Run it with the Python of an environment that has rsmtool:
    rsmtool_check.py EVALUATION.json ESSAYS.csv TARGET [--group COLUMN] [--raters COLUMN ...]
"""

import argparse
import json
import sys
from pathlib import Path

import numpy as np
import pandas as pd
from rsmtool.analyzer import Analyzer
from rsmtool.utils.metrics import difference_of_standardized_means
from rsmtool.utils.prmse import prmse_true

parser = argparse.ArgumentParser(description=__doc__)
for name in ("evaluation", "essays", "target"):
    parser.add_argument(name)
parser.add_argument("--group")
parser.add_argument("--raters", nargs="+")
args = parser.parse_args()

evaluation = json.loads(Path(args.evaluation).read_text("utf-8"))
ours = evaluation["targets"][args.target]
frame = pd.DataFrame([row["targets"][args.target] for row in evaluation["predictions"]])
table = pd.read_csv(args.essays)
# RSMTool counts in whole steps of the rubric.
steps = {value: n for n, value in enumerate(ours["values"])}
low, step = (ours["values"][0], ours["values"][1] - ours["values"][0]) if ours["kind"] == "numbers" else (1, 1)
human, bands, scores = frame.human.map(steps), frame.band.map(steps), (frame.score - low) / step
on_bands, on_scores = Analyzer.metrics_helper(human, bands), Analyzer.metrics_helper(human, scores)
pairs = {
    "qwk": (ours["qwk"], on_bands["wtkappa"]),
    "exact": (ours["exact"], on_bands["exact_agr"] / 100),
    "adjacent": (ours["adjacent"], on_bands["adj_agr"] / 100),
    "r": (ours["r"], on_scores["corr"]),
    "rmse": (ours["rmse"], on_scores["RMSE"] * step),
    "smd": (ours["smd"], on_scores["SMD"]),
}
for group in ours["groups"].get(args.group, []):
    rows = table[args.group].astype(str) == group["group"]
    whole = human.mean(), scores.mean(), human.std(), scores.std()
    pairs[f"dsm {group['group']}"] = group["dsm"], difference_of_standardized_means(human[rows], scores[rows], *whole)
if args.raters:
    ratings = np.column_stack([table[rater].map(steps) for rater in args.raters]).astype(float)
    pairs["prmse"] = ours["raters"]["prmse"], prmse_true(scores.to_numpy(), ratings)
    both = pd.DataFrame(ratings[:, :2]).dropna()
    between = Analyzer.metrics_helper(both[0], both[1], smd_method="pooled")
    pairs["raters' qwk"] = ours["raters"]["pairs"][0]["qwk"], between["wtkappa"]
    pairs["raters' smd"] = ours["raters"]["pairs"][0]["smd"], between["SMD"]
for name, (own, theirs) in pairs.items():
    print(f"{name:24}{own:12.8f}{theirs:12.8f}")
sys.exit(0 if all(abs(own - theirs) < 1e-9 for own, theirs in pairs.values()) else 1)
