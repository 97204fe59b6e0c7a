"""Measure, score and explain learners' English with spaCy."""

from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from spacy.language import Language

__version__ = "0.1.0"


def load(parser: str | None = None, model: str | Path | None = None, score: bool = True) -> "Language":
    """Every measure and the scorer, on the parsing path that is tuned for learners' text.

    parser: an English spaCy pipeline, by name or folder; by default the model's own, or en_core_web_sm.
    model: the folder of a trained scorer, or "transformer"; by default the shipped fast one.
    score: whether to add a scorer at all.
    """
    if score:
        from .scoring.pipeline import scoring_pipeline

        return scoring_pipeline(parser, model)
    from .measures.pipeline import measuring_pipeline

    return measuring_pipeline(parser)
