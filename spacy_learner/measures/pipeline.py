"""The pipeline that parses learners' text and sets every measure."""

import spacy
from spacy.language import Language

from ..parsing import DEFAULT_PARSER
from .table import COMPONENTS


def measuring_pipeline(parser: str | None = None) -> Language:
    nlp = spacy.blank("en", config={"nlp": {"tokenizer": {"@tokenizers": "spacy_learner.Tokenizer.v1"}}})
    nlp.add_pipe("learner_parser", config={"parser": parser or DEFAULT_PARSER})
    for name in COMPONENTS:
        nlp.add_pipe(name)
    return nlp
