"""ASTE-V2 and DMASTE, as published or as a local copy, -> JSON Lines, with the number of rows checked."""

import argparse
import re
import sys
from ast import literal_eval
from collections.abc import Iterator
from pathlib import Path

from spacy_learner.corpus.writing import write_rows
from spacy_learner.errors import UserError
from spacy_learner.opinions.records import Record, read_records

ROWS = {
    "laptops": {"train": 906, "dev": 219, "test": 328},
    "restaurants": {"train": 1266, "dev": 310, "test": 492},
    "reviews": {"train": 3831, "dev": 550},
}
DOMAINS = ("electronics", "beauty", "fashion", "home")  # those of DMASTE that have training data
POLARITIES = {"POS": "positive", "NEG": "negative", "NEU": "neutral"}


def read_published(path: Path) -> Iterator[Record]:
    """A line is text####[(target, expression, polarity)]. Spans list word numbers; [-1] is no target."""
    if not path.is_file():  # `spacy project assets` reports success after a failed download
        raise UserError(f"{path} is missing. Run: spacy project assets --extra")
    for number, line in enumerate(path.read_text("utf-8").strip().split("\n"), 1):
        try:
            text, triplets = line.split("####")[:2]
            words = [word.span() for word in re.finditer(r"\S+", text)]
            opinions = [
                {
                    "expression": characters(expression, words),
                    "target": characters(target, words),
                    "polarity": POLARITIES[polarity],
                }
                for target, expression, polarity in literal_eval(triplets)
            ]
        except (ValueError, SyntaxError, LookupError):
            raise UserError(
                f"{path}, line {number}: not text####triplets. Delete the file and fetch it again."
            ) from None
        yield Record(text, opinions)


def characters(numbers: list[int], words: list[tuple[int, int]]) -> list[int] | None:
    return None if numbers[0] < 0 else [words[numbers[0]][0], words[numbers[-1]][1]]


def read(folder: Path, name: str, split: str) -> list[Record]:
    if (local := folder / f"{name}_{split}.jsonl").is_file():
        return read_records(local)
    parts = DOMAINS if name == "reviews" else [name]
    return [record for part in parts for record in read_published(folder / f"{part}_{split}.txt")]


def convert(folder: Path, output: Path) -> None:
    for name, splits in ROWS.items():
        for split, rows in splits.items():
            records = read(folder, name, split)
            if len(records) != rows:
                raise UserError(f"{folder}: expected {rows} rows of {name}_{split}, found {len(records)}.")
            numbered = [{"id": str(number), **record._asdict()} for number, record in enumerate(records)]
            write_rows(numbered, output / f"{name}_{split}.jsonl")
            if (name, split) == ("reviews", "train"):  # the experiments train 15 models
                write_rows(numbered[::4], output / "reviews_quarter.jsonl")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("output", type=Path)
    args = parser.parse_args()
    try:
        convert(args.folder, args.output)
    except UserError as error:
        sys.exit(f"error: {error}")
