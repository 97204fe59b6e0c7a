"""Which reader or writer a path calls for."""

import gzip
import re
import struct
from collections.abc import Container, Iterable
from pathlib import Path

import numpy as np

from spacy_learner.corpus.files import InputFile
from spacy_learner.corpus.writing import check_output, whole_or_nothing
from spacy_learner.errors import UserError, require_extra
from spacy_learner.vectors import word2vec
from spacy_learner.vectors.pipelines import find_pipeline, read_pipeline, write_pipeline
from spacy_learner.vectors.table import WordVectors, lengths

Source = str | Path | WordVectors

FASTTEXT_MAGIC = struct.pack("<i", 793712314)
BINARY_START = re.compile(rb"[0-9]{1,12} [0-9]{1,12} ?\r?\n.*[\x00-\x08\x0e-\x19]", re.DOTALL)
PICKLE_START = re.compile(rb"\x80[\x02-\x05]")
OTHER_FORMATS = (".bin", ".txt", ".gz", ".kv", ".model", ".npy", ".npz", ".csv", ".zip")


def read_vectors(source: Source, wanted: Container[str] | None = None) -> WordVectors:
    """Read a spaCy pipeline or a word2vec, GloVe or fastText file. Words that are not `wanted` may be left out."""
    if isinstance(source, WordVectors):
        vectors = source
    elif folder := find_pipeline(source):
        vectors = read_pipeline(folder, str(source), wanted)
    elif Path(source).is_file():
        vectors = read_file(Path(source), wanted)
    elif Path(source).is_dir():
        raise UserError(f"{source}: this folder is not a spaCy pipeline. Name a pipeline or a file of vectors.")
    else:
        raise UserError(f"{source}: there is no such file, and no installed spaCy pipeline has this name.")
    if faulty := set(np.flatnonzero(~np.isfinite(lengths(vectors.matrix))).tolist()):
        word = next((word for word, row in vectors.rows.items() if row in faulty), "?")
        raise UserError(f'{vectors.name}: the vector of "{word}" holds a value that is not a usable number.')
    return vectors


def read_file(path: Path, wanted: Container[str] | None) -> WordVectors:
    file = InputFile.at(path)
    if file.suffix == ".gz":
        file = InputFile(file.name, file.size, lambda: gzip.open(path))  # type: ignore[arg-type, return-value]  # noqa: SIM115
    with file.open() as stream:
        start = stream.read(4096)
    if start.startswith(FASTTEXT_MAGIC):
        return read_fasttext(path)
    if start.startswith(b"PK\x03\x04"):
        raise UserError(f"{path}: this is a zip archive. Unpack it and name the file of vectors in it.")
    if PICKLE_START.match(start):
        raise UserError(
            f"{path}: this is a pickle, which could run code if it were opened. "
            "Save it again with gensim's save_word2vec_format or save_facebook_model."
        )
    return (word2vec.read_binary if BINARY_START.match(start) else word2vec.read_text)(file, wanted)


def read_fasttext(path: Path) -> WordVectors:
    require_extra("vectors", "gensim")
    from gensim.models.fasttext import load_facebook_vectors

    try:
        model = load_facebook_vectors(str(path.resolve()))  # gensim would fetch a name that looks like an address
    except (AssertionError, EOFError, NotImplementedError, ValueError, struct.error) as error:
        raise UserError(f"{path}: not a whole, unsupervised fastText model ({error}).") from error
    has_subwords = model.bucket and model.max_n >= model.min_n
    return WordVectors(
        model.key_to_index,
        model.vectors,
        str(path),
        (lambda words: np.array([model[word] for word in words], np.float32)) if has_subwords else None,
    )


def pipeline_of(source: Source) -> Path | None:
    return source.pipeline if isinstance(source, WordVectors) else find_pipeline(source)


def paths_of(*sources: Source) -> list[str | Path]:
    """Where on disk vectors lie, so that no output takes their place."""
    return [pipeline_of(source) or (source.name if isinstance(source, WordVectors) else source) for source in sources]


def check_destination(output: str | Path, inputs: Iterable[str | Path]) -> None:
    suffix = Path(output).suffix.lower()
    check_output(output, inputs, (".vec",) if suffix == ".vec" else ())
    if suffix in OTHER_FORMATS or (suffix != ".vec" and Path(output).is_file()):
        raise UserError(f"{output}: give a name that ends in .vec, or the name of a folder for a spaCy pipeline.")


def write_vectors(vectors: WordVectors, output: str | Path, language: str = "en") -> list[str]:
    """Write word2vec text if the name ends in .vec, or else a pipeline. Returns the words that it cannot hold."""
    check_destination(output, paths_of(vectors))
    with whole_or_nothing(output) as draft:
        if Path(output).suffix.lower() == ".vec":
            return word2vec.write_text(vectors, draft)
        write_pipeline(vectors, draft, language)
        return []
