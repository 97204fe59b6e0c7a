"""Files to texts and labels, and rows to files."""

from spacy_learner.corpus.essays import Essay, EssaySource, read_essays

__all__ = ["Essay", "EssaySource", "read_essays"]
