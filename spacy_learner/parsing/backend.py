"""Finds an installed parser, and sets our own copy of it up for speed."""

from pathlib import Path

import numpy as np
import spacy
from spacy.attrs import NORM, ORTH, SPACY
from spacy.language import Language
from spacy.pipeline import DependencyParser, Tagger, Tok2Vec
from spacy.tokens import Doc
from thinc.api import Model, NumpyOps

from ..errors import UserError

# Nothing that we measure needs these. The strings are the training data's, and are slow to read.
_UNUSED = ["ner", "senter", "attribute_ruler", "lemmatizer", "tokenizer", "strings"]


def load_parser(name: str) -> Language:
    """The tagger and parser of an English pipeline, given by package name or folder."""
    if not (spacy.util.is_package(name) or Path(name, "config.cfg").is_file()):
        raise UserError(f'The parser "{name}" is not installed. Install it with: spacy-learner download {name}')
    try:
        # Ours is built on first use, which never comes; the stock one would double the time to load.
        nlp = spacy.load(name, exclude=_UNUSED, config={"nlp.tokenizer": {"@tokenizers": "spacy_learner.Tokenizer.v1"}})
    except ValueError as error:
        if "curated_transformer" not in str(error):
            raise
        # Later versions replace the thinc that spaCy needs.
        command = 'pip install "spacy-curated-transformers<1"'
        raise UserError(f'"{name}" needs a plugin. Install it with: {command}') from None
    pipes = [pipe for _, pipe in nlp.pipeline]
    if nlp.lang != "en" or not all(any(isinstance(p, kind) for p in pipes) for kind in (Tagger, DependencyParser)):
        raise UserError(f'"{name}" is not an English pipeline with a tagger and a parser. Try en_core_web_sm.')
    for pipe in pipes:
        for label in getattr(pipe, "labels", ()):
            nlp.vocab.strings.add(label)
        if isinstance(pipe, Tok2Vec | Tagger | DependencyParser):
            use_numpy_blas(pipe.model)
        if isinstance(pipe, Tok2Vec) and _embeds_without_context(pipe.model):
            embed = pipe.model.get_ref("embed")
            pipe.model.replace_node(embed, Model("embed_distinct", _embed_distinct, layers=[embed]))
    return nlp


def use_numpy_blas(model: Model) -> None:
    """numpy multiplies matrices over twice as fast as the BLIS that thinc bundles."""
    ops = NumpyOps(use_blis=False)
    for layer in model.walk():
        if isinstance(layer.ops, NumpyOps):
            layer.ops = ops


def _embeds_without_context(model: Model) -> bool:
    if not isinstance(model.ops, NumpyOps) or not model.has_ref("embed"):
        return False
    columns = [layer.attrs["columns"] for layer in model.get_ref("embed").walk() if layer.name == "extract_features"]
    lexical = {"ORTH", "LOWER", "NORM", "PREFIX", "SUFFIX", "SHAPE", "SPACY", "IS_SPACE"}
    return bool(columns) and all(lexical.issuperset(names) for names in columns)


def _embed_distinct(model: Model, docs: list[Doc], is_train: bool) -> tuple[list[np.ndarray], None]:
    """Embed each distinct token of a batch once; about four in five are repeats."""
    rows = np.concatenate([doc.to_array([ORTH, NORM, SPACY]) for doc in docs])
    _, first, repeats = np.unique(rows[:, 0] * np.uint64(31) + rows[:, 1] * np.uint64(2) + rows[:, 2], True, True)
    distinct = Doc(docs[0].vocab, words=rows[first, 0].tolist(), spaces=rows[first, 2].astype(bool).tolist())
    distinct.from_array([NORM], rows[first, 1])
    vectors = model.layers[0].predict([distinct])[0][repeats]
    return np.split(vectors, np.cumsum([len(doc) for doc in docs[:-1]], dtype=int)), None
