"""Time the gap-fill solver through each interface, beside a loop over transformers' fill-mask pipeline.

Each row is a process of its own on one thread. Loading (with a first item) and solving are timed apart, except on the
command line. The loop is given the same single-word items, and judges a word of several pieces by its first.
"""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from spacy_learner.cloze.items import kind_of
from spacy_learner.cloze.solver import DEFAULT_MODELS

USUAL_ITEMS = 30  # one Part 5 section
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


INTERFACES: dict[str, Callable[[str], Solve]] = {
    "nlp(doc)": lambda model: ours(model, batched=False),
    "nlp.pipe": lambda model: ours(model, batched=True),
    "fill-mask": lambda model: fill_mask(model, "float32"),
    "fill-mask, bfloat16": lambda model: fill_mask(model, "bfloat16"),
}


def read(path: Path) -> list[dict]:
    return [json.loads(line) for line in path.read_text("utf-8").splitlines()]


def work(interface: str, model: str, path: Path) -> None:
    solve = INTERFACES[interface](model)
    solve([WARM_UP])
    items, start = read(path), time.process_time()
    answers = solve(items)
    print(json.dumps([time.process_time() - start, answers]))


def measure(label: str, interface: str, items: list[dict], model: str) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        path, output = Path(scratch, "items.jsonl"), Path(scratch, "answers.jsonl")
        path.write_text("".join(json.dumps(item) + "\n" for item in items), "utf-8")
        arguments = [__file__, path, "--work", interface]
        if interface == "command":
            arguments = ["-m", "spacy_learner", "cloze", "solve", path, "--output", output]
        with Path(scratch, "log").open("w+") as log:
            process = subprocess.Popen(
                [sys.executable, *arguments, "--model", model],
                stdout=log,
                stderr=log,
                env=os.environ | {"OMP_NUM_THREADS": "1"},
            )
            _, status, usage = os.wait4(process.pid, 0)
            log.seek(0)
            printed = log.read()
        if status:
            sys.exit(printed)
        total = usage.ru_utime + usage.ru_stime
        if interface == "command":
            solving, answers = "-", [record["answers"] for record in read(output)]
        else:
            seconds, answers = json.loads(printed.splitlines()[-1])
            solving = f"{seconds:.2f}"
    right = [
        a == key
        for item, found in zip(items, answers, strict=True)
        for a, key in zip(found, item["answers"], strict=True)
    ]
    row = f"{label:28}{interface:22}{solving:>8}{total:8.1f}{usage.ru_maxrss / 1e6:8.2f}{sum(right) / len(right):10.3f}"
    print(row, flush=True)


def main(data: Path, model: str) -> None:
    from transformers import AutoTokenizer

    rng, tokenizer = random.Random(0), AutoTokenizer.from_pretrained(model)
    words = [item for item in read(data / "cloze/part5_train.jsonl") if kind_of(item["options"][0]) == "word"]
    rng.shuffle(words)
    one_piece = [item for item in words if all(len(tokenizer.tokenize(f" {o}")) == 1 for o in item["options"][0])]
    passages = rng.sample(read(data / "cloze/cloth_dev.jsonl"), 10)
    long = {"text": "\n\n".join(item["text"] for item in passages)}
    long |= {name: [entry for item in passages for entry in item[name]] for name in ("options", "answers")}

    peers = ["fill-mask", "fill-mask, bfloat16"]
    print(f"{model}\n{'input':28}{'interface':22}{'solving':>8}{'CPU s':>8}{'GB':>8}{'accuracy':>10}")
    for label, items, interfaces in [
        ("1 item", words[:1], ["nlp(doc)", "command"]),
        (f"{USUAL_ITEMS} single-word items", words[:USUAL_ITEMS], ["nlp(doc)", "nlp.pipe", "command", *peers]),
        (f"{10 * USUAL_ITEMS} single-word items", words[: 10 * USUAL_ITEMS], ["nlp.pipe", "command", *peers]),
        ("100 with one-piece options", one_piece[:100], ["nlp.pipe", *peers]),
        ("1 passage", passages[:1], ["nlp(doc)"]),
        ("10 passages", passages, ["nlp.pipe"]),
        ("10 passages as one", [long], ["nlp(doc)"]),
    ]:
        for interface in interfaces:
            measure(label, interface, items, model)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the data folder, with cloze/part5_train.jsonl and cloth_dev.jsonl")
    parser.add_argument("--model", default=DEFAULT_MODELS["likelihood"])
    parser.add_argument("--work", choices=INTERFACES, help=argparse.SUPPRESS)
    args = parser.parse_args()
    if args.work:
        work(args.work, args.model, args.data)
    else:
        main(args.data, args.model)
