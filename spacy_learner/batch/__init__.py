"""Many essays to one result each."""

from spacy_learner.batch.findings import Settings
from spacy_learner.batch.results import Result, analyze_essays, open_results, row_of

__all__ = ["Result", "Settings", "analyze_essays", "open_results", "row_of"]
