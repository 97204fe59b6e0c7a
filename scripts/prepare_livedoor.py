"""Prepare the study of word vectors on long documents: prepare_livedoor.py DATA_FOLDER OUTPUT_FOLDER

Every third article trains fastText and is never classified. The others are tokenised once, for every run.
"""

import gzip
import json
import sys
import tarfile
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

import spacy
from gensim.models.fasttext import FastText, save_facebook_model

from spacy_learner.corpus.writing import write_rows

ARTICLES = 7_367


def read_articles(folder: Path) -> Iterator[tuple[str, str, str]]:
    """Name, label and text, from a local copy or from the published archive."""
    if (folder / "livedoor.jsonl.gz").exists():
        with gzip.open(folder / "livedoor.jsonl.gz", "rt", encoding="utf-8") as lines:
            yield from ((record["id"], record["label"], record["text"]) for record in map(json.loads, lines))
        return
    with tarfile.open(folder / "ldcc-20140209.tar.gz") as archive:
        for member in archive:
            path = Path(member.name)
            if path.name.startswith(f"{path.parent.name}-") and (file := archive.extractfile(member)):
                yield path.stem, path.parent.name, file.read().decode("utf-8")


def main(data: Path, output: Path) -> None:
    articles = sorted(read_articles(data / "classification"))
    if len(articles) != ARTICLES:
        sys.exit(f"{data}: found {len(articles):,} livedoor articles, not {ARTICLES:,}. Download them again.")
    tokenizer = spacy.blank("ja").tokenizer
    sentences: list[list[str]] = []
    rows = []
    for number, (name, label, text) in enumerate(articles):
        body = text.splitlines()[2:]  # after the address and the date
        lines = ([word for token in tokenizer(line) for word in token.text.split()] for line in body if line.strip())
        if number % 3 == 0:
            sentences.extend(lines)
        else:
            rows.append({"id": name, "label": label, "text": " ".join(chain.from_iterable(lines))})
    write_rows(rows, output / "livedoor.csv")
    model = FastText(sentences, vector_size=100, sg=1, epochs=5, min_n=2, max_n=4, bucket=200_000, workers=1, seed=0)
    save_facebook_model(model, str(output / "fasttext.bin"))
    print(f"{len(rows):,} articles to classify; {len(model.wv):,} words from {model.corpus_total_words:,} tokens.")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
