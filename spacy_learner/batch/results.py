"""One result for each essay, in input order.

A result is a flat object of plain JSON: the essay's row (`id`, `score_<target>` and `band_<target>`, `note`, the
measures, the carried columns), then `readable`. With evidence it also has `text`, `proficiency_details` (None without
a scorer or a text) and `spans`, which is {group: [{"start", "end", "label"}]} in characters of `text`.
"""

from collections import deque
from collections.abc import Generator, Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from spacy_learner.batch.findings import Findings, Settings
from spacy_learner.batch.journal import Journal
from spacy_learner.batch.workers import Workers, local_processes, this_process
from spacy_learner.corpus import Essay
from spacy_learner.corpus.writing import WriteRow, row_writer
from spacy_learner.errors import require_extra

if TYPE_CHECKING:
    from spacy.language import Language

Result = dict[str, Any]

BEYOND_ROW = ("readable", "text", "proficiency_details", "spans")
CHUNK_ESSAYS = 200
CHUNK_CHARACTERS = 100_000


def analyze_essays(
    essays: Iterable[Essay],
    pipeline: "Settings | Language",
    *,
    evidence: bool = False,
    jobs: int = 1,
    scheduler: str | None = None,
    journal: Journal | None = None,
) -> Generator[Result, None, None]:
    """Stream the results of essays, by a pipeline that is loaded already or by the settings for one.

    Settings can also run in `jobs` local processes, or on the Dask cluster at `scheduler`. The essays are cut into
    the same chunks wherever they run, so the results are the same.
    """
    with open_workers(pipeline, evidence, jobs, scheduler) as workers:
        under_way: deque[Iterator[Result]] = deque()
        for chunk in in_chunks(essays):
            under_way.append(start_chunk(chunk, workers, journal))
            capacity = workers.capacity()
            while len(under_way) >= capacity:
                yield from under_way.popleft()
        while under_way:
            yield from under_way.popleft()


def open_workers(
    pipeline: "Settings | Language", evidence: bool, jobs: int, scheduler: str | None
) -> AbstractContextManager[Workers]:
    if jobs == 1 and not scheduler:
        return this_process(pipeline, evidence)
    if not isinstance(pipeline, Settings):
        raise TypeError("Other processes load their own pipeline: pass Settings, not a loaded one.")
    if not scheduler:
        return local_processes(pipeline, evidence, jobs)
    require_extra("dask", "distributed")
    from spacy_learner.batch.cluster import dask_cluster

    return dask_cluster(pipeline, evidence, scheduler)


def start_chunk(chunk: list[Essay], workers: Workers, journal: Journal | None) -> Iterator[Result]:
    """Hand over now what is not done yet. Iterating waits for it."""
    texts = [None if essay.problem else essay.text for essay in chunk]
    recalled = [journal.recall(text) if journal else None for text in texts]
    new_texts = [text for text, findings in zip(texts, recalled, strict=True) if findings is None]
    wait = workers.submit(new_texts) if new_texts else list

    def results() -> Iterator[Result]:
        found = wait()
        if journal:
            journal.record(zip(new_texts, found, strict=True))
        fresh = iter(found)
        for essay, findings in zip(chunk, recalled, strict=True):
            yield assemble(essay, findings or next(fresh))

    return results()


def in_chunks(essays: Iterable[Essay]) -> Iterator[list[Essay]]:
    """A second or two of work at a time."""
    chunk: list[Essay] = []
    characters = 0
    for essay in essays:
        chunk.append(essay)
        characters += len(essay.text)
        if len(chunk) == CHUNK_ESSAYS or characters >= CHUNK_CHARACTERS:
            yield chunk
            chunk, characters = [], 0
    if chunk:
        yield chunk


def assemble(essay: Essay, findings: Findings) -> Result:
    result = {"id": essay.id} | row_of(findings) | {"note": essay.problem or findings["note"]}
    result |= essay.columns_beside({*result, *BEYOND_ROW})
    result["readable"] = essay.problem is None
    if "spans" in findings:
        result |= {
            "text": essay.text,
            "proficiency_details": findings["proficiency_details"],
            "spans": findings["spans"],
        }
    return result


def row_of(result: Mapping[str, Any]) -> dict[str, Any]:
    """The part of a result that goes into a spreadsheet."""
    return {name: value for name, value in result.items() if name not in BEYOND_ROW}


@contextmanager
def open_results(path: str | Path) -> Iterator[WriteRow]:
    """Give a function that writes a result: all of it to JSON Lines, its row to a spreadsheet."""
    with row_writer(path) as write:
        yield write if Path(path).suffix.lower() == ".jsonl" else lambda result: write(row_of(result))
