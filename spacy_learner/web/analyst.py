"""One pipeline that serves every client."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import TypeVar

from spacy_learner.batch import Result, Settings
from spacy_learner.batch.findings import Findings
from spacy_learner.batch.results import in_chunks, start_chunk
from spacy_learner.batch.workers import Examiner, Texts, Workers
from spacy_learner.report.rubrics import rubrics_of
from spacy_learner.web.uploads import Job

Value = TypeVar("Value")

# Long enough to be scored, so that the word lists are loaded before the first user waits for them.
WARM_UP = (
    "Our school is near the river, and many students walk there every morning. When it rains, they take a bus "
    "becuase the path gets wet. I prefer my old bicycle, which was a present from two friends."
)


class Analyst:
    """Neither spaCy nor the PDF reader may run in two threads at once, so all their work is done in one.

    Clients take turns a chunk at a time: a pasted essay does not wait for a large upload to end.
    """

    def __init__(self, settings: Settings) -> None:
        self._thread = ThreadPoolExecutor(1)
        self._examiner = Examiner(settings)
        self._examiner([WARM_UP], True)
        self.rubrics = rubrics_of(settings.model) if settings.score else []

    def in_turn(self, work: Callable[[], Value]) -> Value:
        return self._thread.submit(work).result()

    def _examine(self, texts: Texts, evidence: bool) -> list[Findings]:
        # The measures hold on to the last text that they saw. Let that be an empty one.
        return self._examiner([*texts, ""], evidence)[:-1]

    def analyze(self, job: Job, evidence: bool) -> Iterator[list[Result]]:
        """The results, a chunk at a time. Work stops when nobody asks for the next."""
        workers = Workers(lambda texts: partial(self._examine, texts, evidence), lambda: 1)
        chunks = (list(start_chunk(chunk, workers, None)) for chunk in in_chunks(job.essays))
        while results := self.in_turn(lambda: next(chunks, None)):
            yield results
