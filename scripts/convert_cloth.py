"""CLOTH's validation passages, as published or as a local copy -> a seeded sample in JSON Lines."""

import argparse
import json
import random
import re
import sys
import zipfile
from pathlib import Path

from spacy_learner.corpus.jsonl import read_json_lines
from spacy_learner.corpus.writing import write_rows

SOURCE = "https://www.cs.cmu.edu/~glai1/data/cloth/"
PASSAGES, GAPS = 805, 11_067


def published(path: Path) -> list[dict]:
    """The test passages in the same archive are never read."""
    with zipfile.ZipFile(path) as archive:
        names = sorted(name for name in archive.namelist() if re.search(r"valid/\w+/\w+\.json$", name))
        records = {Path(name).stem: json.loads(archive.read(name)) for name in names}
    return [
        {
            "id": name,
            "text": re.sub(r"\s*_+\s*", " ___ ", record["article"]).strip(),
            "options": record["options"],
            "answers": ["ABCD".index(letter) for letter in record["answers"]],
        }
        for name, record in records.items()
    ]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds cloth_dev.jsonl or CLOTH.zip")
    parser.add_argument("output", type=Path)
    parser.add_argument("--passages", type=int, default=PASSAGES)
    args = parser.parse_args()
    if (args.folder / "cloth_dev.jsonl").is_file():
        items = [record for _, record in read_json_lines(args.folder / "cloth_dev.jsonl")]
    elif zipfile.is_zipfile(args.folder / "CLOTH.zip"):
        items = published(args.folder / "CLOTH.zip")
    else:
        sys.exit(f"error: {args.folder} has no cloth_dev.jsonl or CLOTH.zip. Download the zip from {SOURCE}")
    gaps = sum(len(item["answers"]) for item in items)
    if (len(items), gaps) != (PASSAGES, GAPS):
        sys.exit(f"error: expected {PASSAGES} passages and {GAPS} gaps, found {len(items)} and {gaps}.")
    random.Random(1).shuffle(items)
    write_rows(items[: args.passages], args.output)
