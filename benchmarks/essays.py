"""Times measuring and scoring on one core, through each interface, beside the peers. Every time includes start-up."""

import argparse
import csv
import sys
import tempfile
from pathlib import Path

from cost import COMMAND, cost

PEERS = Path(__file__).with_name("essay_peers.py")
TEXTBOOK_ESSAYS = 50  # it is too slow for more


def write_table(texts, path):
    with path.open("w", encoding="utf-8", newline="") as stream:
        csv.writer(stream).writerows([["text"], *([text] for text in texts)])
    return path


def throughput(texts, scratch, textdescriptives):
    table = write_table(texts, scratch / "essays.csv")
    analyze = [*COMMAND, "analyze", table, "--jobs", "1", "--output", scratch / "out.csv"]
    commands = {
        "en_core_web_sm without NER": [sys.executable, PEERS, "stock", table],
        "TextDescriptives": textdescriptives and [textdescriptives, PEERS, "text_descriptives", table],
        "textbook loop": len(texts) <= 200
        and [sys.executable, PEERS, "textbook", write_table(texts[:TEXTBOOK_ESSAYS], scratch / "few.csv")],
        "analyze --no-score": [*analyze, "--no-score"],
        "analyze": analyze,
        "load().pipe(texts)": [sys.executable, PEERS, "our_pipe", table],
        "load()(text), one by one": [sys.executable, PEERS, "our_call", table],
    }
    print(f"\n{len(texts):,} essays{'':20}words/CPU s  x stock  peak MB")
    stock_rate = None
    for name, command in commands.items():
        if command:
            done = texts[:TEXTBOOK_ESSAYS] if name == "textbook loop" else texts
            spent = cost(*command)
            rate = sum(len(text.split()) for text in done) / spent.seconds
            stock_rate = stock_rate or rate
            print(f"{name:32}{rate:11,.0f}{rate / stock_rate:9.2f}{spent.megabytes:9.0f}", flush=True)
    share = float(cost(sys.executable, PEERS, "added_share", table).output.split()[-1])
    print(f"Our four components add {share:.1%} to en_core_web_sm without NER.")


def start_up(text, scratch):
    table = write_table([text], scratch / "one.csv")
    commands = [
        [sys.executable, PEERS, "bare_script", table],
        [*COMMAND, "analyze", table],
    ]
    bare, ours = map(min, zip(*([cost(*command).seconds for command in commands] for _ in range(5)), strict=True))
    print(f"One essay, best of five: spacy.load {bare:.2f} s, analyze {ours:.2f} s, ratio {ours / bare:.2f}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds essays/train.csv")
    parser.add_argument("--essays", type=int, nargs="*", default=[120, 1200])
    parser.add_argument("--textdescriptives", metavar="PYTHON", help="of an environment that has it (it needs numpy 1)")
    args = parser.parse_args()
    with (args.data / "essays" / "train.csv").open(encoding="utf-8-sig", newline="") as stream:
        texts = [row["text"] for row in csv.DictReader(stream)][::-1]
    with tempfile.TemporaryDirectory() as scratch:
        start_up(texts[0], Path(scratch))
        for count in args.essays:
            throughput(texts[:count], Path(scratch), args.textdescriptives)


if __name__ == "__main__":
    main()
