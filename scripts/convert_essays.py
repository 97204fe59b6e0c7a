"""ELLIPSE, as published or as a local copy, -> tables and .spacy files for training and testing."""

import argparse
import hashlib
import sys
import tempfile
import zipfile
from pathlib import Path

import spacy
from spacy.tokens import DocBin

from spacy_learner.corpus.tables import match_column, read_table
from spacy_learner.corpus.writing import write_rows
from spacy_learner.errors import UserError

TRAITS = ["cohesion", "syntax", "vocabulary", "phraseology", "grammar", "conventions"]
BACKGROUND = ["overall", "prompt", "grade", "gender", "race_ethnicity", "ses"]
TRAIN_ROWS, DEV_ROWS = 3911, 1249
TEST_ZIP_MD5 = "048e4b749496d21eac38d75e77e09c6c"
# One copy of the training file lacks "overall", so some dev essays must teach it.
DEV_ESSAYS_FOR_TRAINING = 249

Essay = dict[str, str]


def digest(essay: Essay) -> bytes:
    return hashlib.sha256(f"hb{essay['id']}".encode()).digest()


def read(path: Path) -> list[Essay]:
    table = read_table(path, TRAITS)
    columns = {"id": table.column("id", "text_id_kaggle", "text_id"), "text": table.column("text", "full_text")}
    columns |= {trait: table.column(trait) for trait in TRAITS}
    optional = {name: match_column(table.columns, name) for name in BACKGROUND}
    return [
        {name: row.cells[column] if column else "" for name, column in (columns | optional).items()} for row in table
    ]


def read_published_test(path: Path) -> list[Essay]:
    if hashlib.md5(path.read_bytes()).hexdigest() != TEST_ZIP_MD5:
        raise UserError(f"{path}: wrong checksum. Delete it and run: spacy project assets")
    with zipfile.ZipFile(path) as archive, tempfile.TemporaryDirectory() as scratch:
        name = next(name for name in archive.namelist() if name.endswith(".csv") and not name.startswith("__MACOSX"))
        return read(Path(archive.extract(name, scratch, pwd=b"ellipse_test")))


def find(folder: Path, *names: str) -> Path:
    """`spacy project assets` reports success after a failed download, so look for ourselves."""
    for name in names:
        if (folder / name).is_file():
            return folder / name
    raise UserError(f"{folder} has no {' or '.join(names)}. Run: spacy project assets")


def write(essays: list[Essay], path: Path) -> None:
    write_rows(essays, path.with_suffix(".csv"))
    nlp = spacy.blank("en", config={"nlp": {"tokenizer": {"@tokenizers": "spacy_learner.Tokenizer.v1"}}})
    docs = DocBin(attrs=["ORTH"])
    for essay in essays:
        doc = nlp.make_doc(essay["text"])
        doc.cats = {name: float(essay[name]) for name in ["overall", *TRAITS] if essay[name]}
        docs.add(doc)
    docs.to_disk(path.with_suffix(".spacy"))
    print(f"{path}: {len(essays):,} essays")


def convert(folder: Path, output: Path) -> None:
    train = read(find(folder, "train.csv", "ELLIPSE_Final_github_train.csv"))
    source = find(folder, "dev.csv", "ELLIPSE_Final_github_test.zip")
    published = read(source) if source.suffix == ".csv" else read_published_test(source)
    # The other half of the published test set is reserved: nothing is trained or tuned on it.
    dev = sorted((essay for essay in published if digest(essay)[0] % 2 == 0), key=digest)
    if (len(train), len(dev)) != (TRAIN_ROWS, DEV_ROWS):
        raise UserError(f"{folder}: expected {TRAIN_ROWS} and {DEV_ROWS} essays, found {len(train)} and {len(dev)}.")
    write(train + dev[:DEV_ESSAYS_FOR_TRAINING], output / "train")
    write(dev[DEV_ESSAYS_FOR_TRAINING:], output / "test")
    write(train + dev, output / "all")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("output", type=Path)
    args = parser.parse_args()
    try:
        convert(args.folder, args.output)
    except UserError as error:
        sys.exit(f"error: {error}")
