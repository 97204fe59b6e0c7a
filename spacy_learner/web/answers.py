"""Results in the form that a client asked for."""

import json
import tempfile
from base64 import b64encode
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, Literal

from starlette.responses import Response, StreamingResponse

from spacy_learner.batch import row_of
from spacy_learner.corpus.writing import json_line, write_rows
from spacy_learner.report.essays import Entry, render_report
from spacy_learner.report.rubrics import Rubric
from spacy_learner.web.analyst import Analyst
from spacy_learner.web.uploads import Job

Format = Literal["json", "jsonl", "csv", "xlsx", "html"]
MEDIA_TYPES = {
    "json": "application/json",
    "jsonl": "application/x-ndjson",
    "csv": "text/csv",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "html": "text/html",
}


def answer(analyst: Analyst, job: Job, form: Format, evidence: bool) -> Response:
    chunks = analyst.analyze(job, form == "html" or (evidence and form in ("json", "jsonl")))
    if form == "json":
        return StreamingResponse(json_object(chunks, job), media_type=MEDIA_TYPES[form])
    if form == "jsonl":
        return StreamingResponse(("".join(map(json_line, chunk)) for chunk in chunks), media_type=MEDIA_TYPES[form])
    name = "report.html" if form == "html" else f"results.{form}"
    headers = {"Content-Disposition": f'attachment; filename="{name}"'}
    return StreamingResponse(whole_file(chunks, form, analyst.rubrics), headers=headers, media_type=MEDIA_TYPES[form])


def whole_file(chunks: Iterable[list[dict[str, Any]]], form: Format, rubrics: list[Rubric]) -> Iterator[bytes]:
    kept: list[Any] = []
    for chunk in chunks:
        kept += map(Entry.of if form == "html" else row_of, chunk)
        yield b""  # the work ends here if the client has left or the server is stopping
    yield render_report(kept, rubrics).encode() if form == "html" else spreadsheet(kept, form)


def json_object(chunks: Iterable[list[dict[str, Any]]], job: Job) -> Iterator[str]:
    """Piece by piece, because the evidence for thousands of essays is too large to hold."""
    before = f'{{"skipped": {json.dumps(list(job.skipped))}, "results": [\n'
    for chunk in chunks:
        yield before + ",".join(map(json_line, chunk))
        before = ","
    yield "]}\n"


def spreadsheet(rows: list[dict[str, Any]], form: str) -> bytes:
    """The writers need a file. It holds no essay, and is gone before the answer is sent."""
    with tempfile.TemporaryDirectory() as folder:
        write_rows(rows, path := Path(folder, f"results.{form}"))
        return path.read_bytes()


def page_events(analyst: Analyst, job: Job) -> Iterator[Mapping[str, Any]]:
    """Progress, and at last all that the page shows or offers, so that the server need keep nothing."""
    entries: list[Entry] = []
    rows: list[dict[str, Any]] = []
    yield {"done": 0, "total": job.count}
    for chunk in analyst.analyze(job, evidence=True):
        entries += map(Entry.of, chunk)
        rows += map(row_of, chunk)
        yield {"done": len(rows), "total": job.count}
    yield {
        "total": len(rows),
        "skipped": job.skipped,
        "report": render_report(entries, analyst.rubrics),
        "tables": {form: b64encode(spreadsheet(rows, form)).decode() for form in ("csv", "xlsx")},
    }
