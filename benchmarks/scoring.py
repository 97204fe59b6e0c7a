"""Times training, evaluation, the report and the transformer, each beside the least that it must do.

Every time includes start-up. The transformer may use all cores; the rest have one.
"""

import argparse
import csv
import sys
import tempfile
from pathlib import Path

from cost import COMMAND, cost

from spacy_learner.corpus.writing import write_rows

PEERS = Path(__file__).with_name("essay_peers.py")


def show(size, commands, one_thread):
    print(f"\n{f'{size:,} essays':34}  CPU s  x first  essays/s  peak MB")
    first = None
    for name, command in commands.items():
        spent = cost(*command, one_thread=one_thread)
        first = first or spent.seconds
        rate = size / spent.wall_seconds
        print(
            f"{name:34}{spent.seconds:7.1f}{spent.seconds / first:9.2f}{rate:10.1f}{spent.megabytes:9.0f}", flush=True
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds essays/train.csv")
    parser.add_argument("--essays", type=int, nargs="*", default=[60, 600])
    parser.add_argument("--transformer-essays", type=int, nargs="*", default=[20, 200])
    args = parser.parse_args()
    with (args.data / "essays" / "train.csv").open(encoding="utf-8-sig", newline="") as stream:
        rows = list(csv.DictReader(stream))[1000:]
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        table = scratch / "essays.csv"
        analyze = [*COMMAND, "analyze", table, "--jobs", "1", "--output", scratch / "out.csv"]
        marked = [table, "--target", "grammar"]
        for size in args.essays:
            write_rows(rows[:size], table)
            commands = {
                "analyze": analyze,
                "analyze --report": [*analyze, "--report", scratch / "report.html"],
                "train": [*COMMAND, "train", *marked, "--output", scratch / f"fast{size}"],
                "train --method knn": [*COMMAND, "train", *marked, "--method", "knn", "-o", scratch / f"knn{size}"],
                "evaluate --folds 5 --report": [
                    *COMMAND,
                    "evaluate",
                    *marked,
                    "--folds",
                    5,
                    "--report",
                    scratch / "e.html",
                ],
            }
            show(size, commands, one_thread=True)
        for size in args.transformer_essays:
            write_rows(rows[:size], table)
            commands = {
                "roberta-base alone": [sys.executable, PEERS, "bare_encoder", table],
                "analyze --model transformer": [*analyze, "--model", "transformer"],
            }
            show(size, commands, one_thread=False)


if __name__ == "__main__":
    main()
