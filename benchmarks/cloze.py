"""Time the gap-fill solver through each interface, beside a loop over transformers' fill-mask pipeline.

Each interface has a process of its own on one thread, so "peak GB" is its highest so far. Only the command line's times
include loading. The loop is given the same single-word items, and judges a word of several pieces by its first.
"""

import argparse
import json
import random
import resource
import sys
import tempfile
import time
from collections.abc import Callable
from itertools import chain
from pathlib import Path

from cost import COMMAND, cost

from spacy_learner.cloze.items import kind_of
from spacy_learner.cloze.solver import DEFAULT_MODELS
from spacy_learner.corpus.writing import write_rows
from spacy_learner.pretrained import has_bfloat16

SMALL, LARGE = 5, 50
WARM_UP = {"text": "Thank you very ___.", "options": [["much", "many"]]}

Solve = Callable[[list[dict]], list[list[int]]]


def ours(model: str, batched: bool) -> Solve:
    import spacy

    nlp = spacy.blank("en")
    nlp.add_pipe("cloze_solver", config={"model": model})

    def solve(items: list[dict]) -> list[list[int]]:
        docs = [nlp.make_doc(item["text"]) for item in items]
        for doc, item in zip(docs, items, strict=True):
            doc._.cloze_options = item["options"]
        return [doc._.cloze_answers for doc in (nlp.pipe(docs) if batched else map(nlp, docs))]

    return solve


def fill_mask(model: str, dtype: str) -> Solve:
    from transformers import logging, pipeline

    logging.set_verbosity_error()
    logging.disable_progress_bar()
    fill = pipeline("fill-mask", model, dtype=dtype)

    def answer(item: dict) -> list[int]:
        targets = [" " * (not item["text"].startswith("_")) + option for option in item["options"][0]]
        firsts = [fill.tokenizer(target, add_special_tokens=False)["input_ids"][0] for target in targets]
        best = fill(item["text"].replace("___", fill.tokenizer.mask_token), targets=targets, top_k=1)[0]["token"]
        return [firsts.index(best) if best in firsts else -1]

    return lambda items: [answer(item) for item in items]


def read(path: Path) -> list[dict]:
    return [json.loads(line) for line in path.read_text("utf-8").splitlines()]


def show(interface: str, path: Path, answers: list[list[int]], seconds: float, kilobytes: float) -> None:
    keys = [key for item in read(path) for key in item["answers"]]
    right = sum(answer == key for answer, key in zip(chain(*answers), keys, strict=True))
    print(f"{interface:22}{path.stem:24}{seconds:8.2f}{kilobytes / 1e6:9.2f}{right / len(keys):10.3f}", flush=True)


def time_in_python(peer: str, model: str, paths: list[Path]) -> None:
    if peer == "ours":
        interfaces = {"nlp(doc)": (ours(model, batched=False), paths[:2]), "nlp.pipe": (ours(model, True), paths[1:])}
    else:
        interfaces = {f"fill-mask, {peer}": (fill_mask(model, peer), paths)}
    for interface, (solve, inputs) in interfaces.items():
        solve([WARM_UP])
        for path in inputs:
            items, start = read(path), time.process_time()
            answers = solve(items)
            seconds = time.process_time() - start
            show(interface, path, answers, seconds, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)


def inputs(data: Path, model: str) -> dict[str, list[dict]]:
    from transformers import AutoTokenizer

    rng, tokenizer = random.Random(0), AutoTokenizer.from_pretrained(model)
    words = [item for item in read(data / "cloze/part5_train.jsonl") if kind_of(item["options"][0]) == "word"]
    rng.shuffle(words)
    one_piece = [item for item in words if all(len(tokenizer.tokenize(f" {o}")) == 1 for o in item["options"][0])]
    passages = rng.sample(read(data / "cloze/cloth_dev.jsonl"), 10)
    return {
        "1 item": words[:1],
        f"{SMALL} single-word items": words[:SMALL],
        f"{LARGE} single-word items": words[:LARGE],
        f"{LARGE} one-piece items": one_piece[:LARGE],
        "1 passage": passages[:1],
        "10 passages": passages,
    }


def main(data: Path, model: str, scratch: Path) -> None:
    paths = []
    for label, items in inputs(data, model).items():
        paths.append(scratch / f"{label}.jsonl")
        write_rows(items, paths[-1])
    print(f"{model}\n{'interface':22}{'input':24}{'CPU s':>8}{'peak GB':>9}{'accuracy':>10}", flush=True)
    for peer, given in (("ours", paths), ("float32", paths[1:4]), ("bfloat16", paths[3:4])):
        if peer != "bfloat16" or has_bfloat16("cpu"):
            spent = cost(sys.executable, __file__, data, "--model", model, "--peer", peer, "--inputs", *given)
            print(spent.output, end="", flush=True)
    output = scratch / "answers.jsonl"
    for path in paths[1:3]:
        spent = cost(*COMMAND, "cloze", "solve", path, "--model", model, "--output", output)
        answers = [record["answers"] for record in read(output)]
        show("command line", path, answers, spent.seconds, spent.megabytes * 1024)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the data folder, with cloze/part5_train.jsonl and cloth_dev.jsonl")
    parser.add_argument("--model", default=DEFAULT_MODELS["likelihood"])
    parser.add_argument("--peer", help=argparse.SUPPRESS)
    parser.add_argument("--inputs", type=Path, nargs="+", help=argparse.SUPPRESS)
    args = parser.parse_args()
    if args.peer:
        time_in_python(args.peer, args.model, args.inputs)
    else:
        with tempfile.TemporaryDirectory() as folder:
            main(args.data, args.model, Path(folder))
