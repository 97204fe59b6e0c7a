"""Times `opinions extract` against parsing alone, on one core, through each interface."""

import argparse
import csv
import json
import sys
import tempfile
import time
from pathlib import Path

from cost import COMMAND, cost
from essays import write_table

PIPELINES = {"parser": "our parser alone", "opinions": "with opinions"}


def load(pipeline):
    from spacy_learner.opinions.pipeline import opinion_pipeline

    nlp = opinion_pipeline()
    if pipeline == "parser":
        nlp.remove_pipe("opinion_extractor")
    return nlp


def work(pipeline, table, way):
    """Runs in a process of its own, and prints the CPU seconds that follow the start-up."""
    with Path(table).open(encoding="utf-8", newline="") as stream:
        texts = [row["text"] for row in csv.DictReader(stream)]
    nlp = load(pipeline)
    nlp("A nice start.")
    start = time.process_time()
    for _ in nlp.pipe(texts) if way == "pipe" else map(nlp, texts):
        pass
    print(time.process_time() - start)


def compare(texts, scratch):
    table = write_table(texts, scratch / "texts.csv")
    words = sum(len(text.split()) for text in texts)
    print(f"\n{f'{len(texts):,} reviews, {words:,} words':56}CPU s  words/s  x parser  peak MB")

    def show(name, seconds, of_parser, megabytes):
        print(f"{name:54}{seconds:7.2f}{words / seconds:9,.0f}{seconds / of_parser:10.2f}{megabytes:9.0f}", flush=True)

    for way, title in (("call", "nlp(text)"), ("pipe", "nlp.pipe")):
        spent = {name: cost(sys.executable, __file__, "--work", name, table, way) for name in PIPELINES}
        seconds = {name: float(process.output.split()[-1]) for name, process in spent.items()}
        for name in PIPELINES:
            show(f"{title}: {PIPELINES[name]}", seconds[name], seconds["parser"], spent[name].megabytes)
    parser = spent["parser"]
    show("with start-up: a script with our parser alone", parser.seconds, parser.seconds, parser.megabytes)
    command = cost(*COMMAND, "opinions", "extract", table, "-o", scratch / "found.jsonl")
    show("with start-up: opinions extract", command.seconds, parser.seconds, command.megabytes)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds opinions/reviews_train.jsonl")
    parser.add_argument("--reviews", type=int, nargs="*", default=[120, 1200])
    args = parser.parse_args()
    with (args.data / "opinions" / "reviews_train.jsonl").open(encoding="utf-8") as lines:
        texts = [json.loads(line)["text"] for line in lines]
    with tempfile.TemporaryDirectory() as scratch:
        for count in args.reviews:
            compare(texts[:: max(len(texts) // count, 1)][:count], Path(scratch))


if __name__ == "__main__":
    work(*sys.argv[2:]) if sys.argv[1:2] == ["--work"] else main()
