"""Prepare the study of word vectors on short texts: prepare_banking.py DATA_FOLDER OUTPUT_FOLDER

The base is word2vec trained on learners' essays. All is in lower case, or many imports would be mere capitals.
The study uses the 10,003 training queries. The 3,080 test queries served to design the maps, so they are left out.
"""

import sys
from pathlib import Path

import spacy
from gensim.models import Word2Vec

from spacy_learner.corpus import read_essays
from spacy_learner.corpus.tables import read_table
from spacy_learner.corpus.writing import write_rows

QUERIES = 10_003
ESSAY_FILES = ("train.csv", "ELLIPSE_Final_github_train.csv")


def main(data: Path, output: Path) -> None:
    tokenizer = spacy.blank("en").tokenizer

    def words(text: str) -> list[str]:
        return [token.text for token in tokenizer(text.lower()) if not token.is_space]

    table = read_table(data / "classification" / "banking_train.csv")
    label = table.column("label", "category")
    rows = [{"label": row.cells[label], "text": " ".join(words(row.cells["text"]))} for row in table]
    if len(rows) != QUERIES:
        sys.exit(f"{table.name}: found {len(rows):,} queries, not {QUERIES:,}. Download it again.")
    write_rows(rows, output / "banking.csv")

    path = next((path for name in ESSAY_FILES if (path := data / "essays" / name).exists()), None)
    if path is None:
        sys.exit(f"{data / 'essays'}: the training essays are missing. Run: spacy project assets")
    essays = [words(essay.text) for essay in read_essays(path)]
    model = Word2Vec(essays, vector_size=100, sg=1, epochs=5, workers=1, seed=0)
    model.wv.save_word2vec_format(str(output / "essays.vec"))
    print(f"{len(rows):,} queries to classify; {len(model.wv):,} words from {model.corpus_total_words:,} tokens.")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
