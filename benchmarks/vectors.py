"""Time the expansion of word vectors beside gensim's TranslationMatrix.

The donor is tried whole and as its first tenth. Each run is a process of its own that reads both files and writes a
.vec file. One in twenty of the shared words is hidden from the base, and quality is measured on those in the output.
"""

import argparse
import subprocess
import sys
import tempfile
from itertools import islice
from multiprocessing import get_context
from pathlib import Path

from cost import cost

MAX_HIDDEN = 1_000

FUNCTION = "import sys; from spacy_learner.vectors import expand; expand(*sys.argv[1:])"
GENSIM = """
import sys
from gensim.models import KeyedVectors, TranslationMatrix
from gensim.models.translation_matrix import Space

base, donor = (KeyedVectors.load_word2vec_format(path, binary=path.endswith(".bin")) for path in sys.argv[1:3])
model = TranslationMatrix(donor, base, [(word, word) for word in base.index_to_key if word in donor])
words = [word for word in donor.index_to_key if word not in base]
space = Space(donor[words], words)
space.normalize()
base.add_vectors(words, model.apply_transmat(space).mat)
base.expandos.clear()  # the counts made on loading do not cover added words
base.save_word2vec_format(sys.argv[3])
"""


def prepare(base_source: str, donor_source: str, share: int, base_path: Path, donor_path: Path) -> None:
    """Write the inputs of a run, and beside them the true vectors of the hidden words."""
    from gensim.models import KeyedVectors

    from spacy_learner.vectors import WordVectors, read_vectors, write_vectors

    def distinct(source: str) -> WordVectors:
        vectors = read_vectors(source)
        first = {row: word for word, row in reversed(vectors.rows.items()) if word.split() == [word]}
        return WordVectors({word: row for word, row in vectors.rows.items() if first.get(row) == word}, vectors.matrix)

    def write(vectors: WordVectors, words: list[str], path: Path) -> None:
        if path.suffix == ".vec":
            write_vectors(WordVectors({word: vectors.rows[word] for word in words}, vectors.matrix), path)
        else:
            binary = KeyedVectors(vectors.width)
            binary.add_vectors(words, vectors.matrix[[vectors.rows[word] for word in words]])
            binary.save_word2vec_format(str(path), binary=True)

    base, donor = distinct(base_source), distinct(donor_source)
    donor_words = dict.fromkeys(islice(donor.rows, len(donor) // share))
    hidden = dict.fromkeys([word for word in base.rows if word in donor_words][::20][:MAX_HIDDEN])
    write(base, [word for word in base.rows if word not in hidden], base_path)
    write(base, list(hidden), base_path.with_name("hidden.vec"))
    write(donor, list(donor_words), donor_path)
    print(f"\nBase {len(base) - len(hidden):,} x {base.width}; donor {len(donor_words):,} x {donor.width}", flush=True)


def quality(base_path: Path, output: Path) -> str:
    import numpy as np

    from spacy_learner.vectors import read_vectors
    from spacy_learner.vectors.table import unit

    hidden = read_vectors(base_path.with_name("hidden.vec"))
    found = read_vectors(output, wanted=hidden)
    rivals = unit(np.concatenate([hidden.matrix, read_vectors(base_path).matrix]))
    similarity = unit(np.array([found[word] for word in hidden.rows])) @ rivals.T
    ranks = 1 + (similarity > similarity.diagonal()[:, None] + 1e-6).sum(axis=1)  # a base may repeat a vector
    return f"cosine {similarity.diagonal().mean():.3f}  P@1 {np.mean(ranks <= 1):.3f}  P@10 {np.mean(ranks <= 10):.3f}"


def measure(command: list[str]) -> str:
    spent = cost(sys.executable, *command)
    return f"{spent.seconds:6.1f} CPU s  {spent.megabytes:6,.0f} MB"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    bases = parser.add_mutually_exclusive_group(required=True)
    bases.add_argument("data", nargs="?", help="the project's data folder, to train the base on its essays")
    bases.add_argument("--base", help="vectors in any form that `vectors expand` reads")
    parser.add_argument("--donor", default="en_core_web_lg")
    parser.add_argument("--format", choices=("vec", "bin"), default="vec", help="of the inputs that are timed")
    args = parser.parse_args()
    # A child's peak memory starts at its parent's, so this process must stay small.
    with tempfile.TemporaryDirectory() as scratch, get_context("spawn").Pool(1) as worker:
        base, donor, output = (
            Path(scratch, name) for name in (f"base.{args.format}", f"donor.{args.format}", "out.vec")
        )
        if args.data:
            script = Path(__file__).parents[1] / "scripts" / "prepare_banking.py"
            subprocess.run([sys.executable, script, args.data, scratch], check=True)
            args.base = str(Path(scratch, "essays.vec"))
        inputs = [str(base), str(donor)]
        command_line = ["-m", "spacy_learner", "vectors", "expand", *inputs, "--output", str(output)]
        runs = {
            "Python function": ["-c", FUNCTION, *inputs, str(output)],
            "command line": command_line,
            "  least squares": [*command_line, "--method", "least-squares", "--no-rescale"],  # gensim's kind of map
            "gensim": ["-c", GENSIM, *inputs, str(output)],
        }
        for share in (10, 1):
            worker.apply(prepare, (args.base, args.donor, share, base, donor))
            for name, command in runs.items():
                print(f"{name:16} {measure(command)}  {worker.apply(quality, (base, output))}", flush=True)


if __name__ == "__main__":
    main()
