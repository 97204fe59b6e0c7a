"""The vectors of spaCy pipelines. No component is loaded, so none of their code or packages is needed."""

import json
import shutil
from collections.abc import Container
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from spacy_learner.corpus.folders import is_pipeline
from spacy_learner.errors import UserError
from spacy_learner.vectors.table import WordVectors

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.strings import StringStore
    from spacy.vectors import Vectors


def find_pipeline(source: str | Path) -> Path | None:
    """The data folder of a pipeline that is given by its folder or its package's name."""
    folder = Path(source)
    if not folder.exists() and str(source).isidentifier() and (spec := find_spec(str(source))) and spec.origin:
        folder = Path(spec.origin).parent
    if is_pipeline(folder):
        return folder
    packaged = sorted(folder.glob("*-*")) if (folder / "meta.json").is_file() else []
    return next(filter(is_pipeline, packaged), None)


def language_of(folder: Path) -> str:
    return json.loads((folder / "meta.json").read_bytes())["lang"]


def blank_pipeline(language: str) -> "Language":
    import spacy

    try:
        return spacy.blank(language)
    except ImportError as error:
        raise UserError(f'Cannot tokenise the language "{language}". Give a code such as en or ja. {error}') from error


def load_tokenizer_only(folder: Path) -> "Language":
    import spacy

    components = spacy.util.load_config(folder / "config.cfg")["nlp"]["pipeline"]
    try:
        return spacy.load(folder, exclude=[*components, "vectors", "strings"])
    except ImportError as error:
        raise UserError(f"{folder}: its tokenizer needs another package. {error}") from error


def read_pipeline(folder: Path, name: str, wanted: Container[str] | None) -> WordVectors:
    from spacy.vectors import Vectors

    try:
        table = Vectors().from_disk(folder / "vocab")
    except (ValueError, EOFError) as error:
        raise UserError(f"{name}: its vectors are damaged ({error}). Install or copy it again.") from error
    vectors = from_spacy(table, table.strings, name, wanted)
    vectors.pipeline = folder
    return vectors


def from_spacy(table: "Vectors", strings: "StringStore", name: str, wanted: Container[str] | None) -> WordVectors:
    from thinc.api import NumpyOps

    if not table.size:
        raise UserError(f"{name}: this pipeline has no word vectors. Those whose names end in _md or _lg do.")
    matrix = NumpyOps().asarray2f(table.data)
    if table.mode == "floret":
        return WordVectors({}, matrix[:0], name, lambda words: table.get_batch(list(words)))
    try:
        words = ((strings[key], row) for key, row in table.key2row.items())
        rows = {word: row for word, row in words if wanted is None or word in wanted}
    except KeyError as error:
        raise UserError(f"{name}: some of its vectors have no word in vocab/strings.json. Save it again.") from error
    return WordVectors(rows, matrix, name)


def to_spacy(vectors: WordVectors, strings: "StringStore", name: str | None) -> "Vectors":
    from spacy.vectors import Vectors

    table = Vectors(strings=strings, data=np.asarray(vectors.matrix, np.float32), name=name)
    table.key2row = {strings.add(word): row for word, row in vectors.rows.items()}
    return table


def write_pipeline(vectors: WordVectors, folder: Path, language: str) -> None:
    """A copy of the pipeline that the vectors came from, or else a blank one, that holds these vectors."""
    from spacy.strings import StringStore

    if vectors.pipeline:
        for file in [path for path in vectors.pipeline.rglob("*") if path.is_file()]:
            below = file.relative_to(vectors.pipeline)
            if below != Path("vocab/vectors"):
                (folder / below).parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(file, folder / below)  # copytree would also copy an installation's read-only modes
    else:
        blank_pipeline(language).to_disk(folder)
    meta = json.loads((folder / "meta.json").read_bytes())
    name = meta.get("vectors", {}).get("name") or f"{meta['lang']}_{meta['name']}.vectors"
    table = to_spacy(vectors, StringStore().from_disk(folder / "vocab" / "strings.json"), name)
    table.to_disk(folder / "vocab")
    meta["vectors"] = {"width": vectors.width, "vectors": len(table), "keys": table.n_keys, "name": name}
    (folder / "meta.json").write_text(json.dumps(meta, indent=2), encoding="utf-8")
