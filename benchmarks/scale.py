"""How `analyze` scales: two jobs against one, memory as the input grows, and the rate on a Dask cluster.

    python benchmarks/scale.py DATA [jobs] [memory] [dask]

DATA is the folder that holds essays/train.csv and essays/dev.csv. Run `jobs` and `dask` on an idle machine.
"""

import argparse
import random
import string
import sys
import tempfile
from itertools import cycle, islice
from pathlib import Path

from cost import COMMAND, Cost, cost

from spacy_learner.corpus import read_essays
from spacy_learner.corpus.writing import write_rows


def write_essays(data: Path, path: Path, count: int, words: int | None = None) -> Path:
    """The corpus, repeated as needed. Every essay gets three new typos, so the vocabulary grows as a real one does."""
    chance = random.Random(0)

    def vary(text: str) -> str:
        tokens = text.split(" ")
        if words:
            start = chance.randrange(max(1, len(tokens) - words))
            tokens = tokens[start : start + words]
        for place in chance.choices(range(len(tokens)), k=3):
            tokens[place] = "".join(chance.choices(string.ascii_lowercase, k=2)) + tokens[place]
        return " ".join(tokens)

    essays = islice(cycle(read_essays([data / "essays" / "train.csv", data / "essays" / "dev.csv"])), count)
    write_rows(({"id": number, "text": vary(essay.text)} for number, essay in enumerate(essays)), path)
    return path


def analyze(essays: Path, output: Path, *options: str) -> Cost:
    return cost(*COMMAND, "analyze", essays, "--output", output, *options, one_thread=False)


def check_same(first: Path, second: Path) -> None:
    if first.read_bytes() != second.read_bytes():
        sys.exit(f"{first.name} and {second.name} differ.")


def show(label: str, count: int, spent: Cost) -> None:
    print(
        f"{label:<22}{count:>7,} essays {spent.wall_seconds:7.1f} s {count / spent.wall_seconds:7.1f} essays/s "
        f"{spent.seconds:7.1f} CPU s {spent.megabytes:6.0f} MB",
        flush=True,
    )


def compare_jobs(args: argparse.Namespace, scratch: Path) -> None:
    essays = write_essays(args.data, scratch / "essays.csv", args.essays)
    one, two = (analyze(essays, scratch / f"{jobs}.csv", "--jobs", str(jobs)) for jobs in (1, 2))
    check_same(scratch / "1.csv", scratch / "2.csv")
    show("--jobs 1", args.essays, one)
    show("--jobs 2", args.essays, two)
    print(f"Two jobs are {one.wall_seconds / two.wall_seconds:.2f} times as fast as one, with the same rows.")


def compare_memory(args: argparse.Namespace, scratch: Path) -> None:
    peaks = []
    for count in (5_000, 50_000):
        essays = write_essays(args.data, scratch / "essays.csv", count, args.words)
        spent = analyze(essays, scratch / "out.csv", "--jobs", "1")
        show(f"{args.words or 'all'} words of each", count, spent)
        peaks.append(spent.megabytes)
    print(f"Ten times the essays take {peaks[1] / peaks[0] - 1:.1%} more memory.")


def time_cluster(args: argparse.Namespace, scratch: Path) -> None:
    from distributed import LocalCluster

    essays = write_essays(args.data, scratch / "essays.csv", args.essays)
    with LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as cluster:
        spent = analyze(essays, scratch / "dask.csv", "--scheduler", cluster.scheduler_address)
    show("Dask, two workers", args.essays, spent)
    print("Its CPU time and memory are those of the client alone.")
    if (scratch / "1.csv").exists():
        check_same(scratch / "1.csv", scratch / "dask.csv")


def main() -> None:
    parts = {"jobs": compare_jobs, "memory": compare_memory, "dask": time_cluster}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(parts)} (default: all)")
    parser.add_argument("--essays", type=int, default=5_000, help="for jobs and dask (default: %(default)s)")
    parser.add_argument("--words", type=int, default=60, help="for memory: the words kept of each essay, or 0 for all")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for name in args.parts or parts:
            parts[name](args, Path(scratch))


if __name__ == "__main__":
    main()
