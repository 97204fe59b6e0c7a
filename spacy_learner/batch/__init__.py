"""Many essays to one result each, in this process, in several, or on a Dask cluster."""

from spacy_learner.batch.findings import Settings
from spacy_learner.batch.journal import open_journal
from spacy_learner.batch.results import Result, analyze_essays, open_results, row_of
from spacy_learner.batch.workers import default_jobs

__all__ = ["Result", "Settings", "analyze_essays", "default_jobs", "open_journal", "open_results", "row_of"]
