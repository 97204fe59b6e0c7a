"""Where texts are examined: in this process, or in several on this machine. cluster.py adds a third place."""

import gc
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from contextlib import contextmanager
from ctypes import c_byte
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from spacy_learner.batch.findings import Findings, Settings, examine
from spacy_learner.errors import UserError

if TYPE_CHECKING:
    from spacy.language import Language

Texts = list[str | None]
Pending = Callable[[], list[Findings]]  # waits for the findings

CHUNKS_PER_WORKER = 4  # enough that no worker idles behind a slow chunk
MAX_NEW_WORDS = 60_000
CHARACTERS_PER_JOB = 400_000  # about twice as long to examine as a worker takes to start
MAX_DEFAULT_JOBS = 8  # each holds a pipeline in memory
LARGE_MODEL_BYTES = 100_000_000


class Workers(NamedTuple):
    submit: Callable[[Texts], Pending]
    capacity: Callable[[], int]  # how many chunks to have under way


class Examiner:
    """A pipeline that is loaded on first use, and afresh when the words that spaCy remembers have grown too many."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._nlp: Language | None = None
        self._word_limit = 0
        self._lock = threading.Lock()

    def __call__(self, texts: Texts, evidence: bool) -> list[Findings]:
        from threadpoolctl import threadpool_limits

        with self._lock:
            if self._nlp is not None and len(self._nlp.vocab) > self._word_limit:
                self._nlp = None
                gc.collect()  # its parts refer to one another, and must be gone before the next is loaded
            if self._nlp is None:
                with no_garbage_collection():
                    self._nlp = self._settings.load()
                self._word_limit = len(self._nlp.vocab) + MAX_NEW_WORDS
            # The matrices are too small to gain from threads, and workers would fight over the cores.
            with threadpool_limits(1, "blas"):
                return examine(self._nlp, texts, evidence)


@contextmanager
def no_garbage_collection() -> Iterator[None]:
    """Loading makes many objects and no garbage; looking for some takes a tenth of the time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


# A worker process keeps its pipeline here between chunks, under the name of the run.
EXAMINERS: dict[str, Callable[[Texts, bool], list[Findings]]] = {}


def examine_in_worker(run: str, texts: Texts, evidence: bool) -> list[Findings]:
    return EXAMINERS[run](texts, evidence)


@contextmanager
def this_process(pipeline: "Settings | Language", evidence: bool) -> Iterator[Workers]:
    examiner = Examiner(pipeline) if isinstance(pipeline, Settings) else partial(examine, pipeline)
    yield Workers(lambda texts: partial(examiner, texts, evidence), lambda: 1)


@contextmanager
def local_processes(settings: Settings, evidence: bool, jobs: int) -> Iterator[Workers]:
    context = multiprocessing.get_context("spawn")
    stopping = context.RawValue(c_byte, 0)
    pool = ProcessPoolExecutor(jobs, context, start_worker, (settings, stopping))
    try:
        yield Workers(
            lambda texts: pool.submit(examine_in_worker, "local", texts, evidence).result,
            lambda: jobs * CHUNKS_PER_WORKER,
        )
    except BrokenExecutor as error:
        raise UserError("A worker process died, perhaps for lack of memory. Run again with fewer --jobs.") from error
    finally:
        stopping.value = 1
        pool.shutdown(cancel_futures=True)


def start_worker(settings: Settings, stopping: c_byte) -> None:
    os.environ.update(dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1"))
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    threading.Thread(target=end_with_parent, daemon=True).start()
    examiner = Examiner(settings)
    # The pool cannot cancel the chunks that it has queued.
    EXAMINERS["local"] = lambda texts, evidence: [] if stopping.value else examiner(texts, evidence)


def end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def default_jobs(characters: int, settings: Settings) -> int:
    """As many processes as the input repays. A transformer is large, and uses all cores from one process."""
    if characters < 2 * CHARACTERS_PER_JOB or settings.model == "transformer":
        return 1
    if sum(file.stat().st_size for file in settings.files()) > LARGE_MODEL_BYTES:
        return 1
    from joblib import cpu_count  # unlike os.cpu_count, it knows a container's quota

    return min(cpu_count(), MAX_DEFAULT_JOBS, characters // CHARACTERS_PER_JOB)
