"""One result for each essay, in input order.

A result is a flat object of plain JSON: the essay's row (`id`, `score_<target>` and `band_<target>`, `note`, the
measures, the carried columns), then `readable`. With evidence it also has `text`, `proficiency_details` (None without
a scorer or a text) and `spans`, which is {group: [{"start", "end", "label"}]} in characters of `text`.
"""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from spacy_learner.batch.findings import Findings, Settings, examine
from spacy_learner.corpus import Essay
from spacy_learner.corpus.writing import WriteRow, row_writer

if TYPE_CHECKING:
    from spacy.language import Language

Result = dict[str, Any]

BEYOND_ROW = ("readable", "text", "proficiency_details", "spans")
CHUNK_ESSAYS = 200
CHUNK_CHARACTERS = 100_000


def analyze_essays(
    essays: Iterable[Essay], pipeline: "Settings | Language", *, evidence: bool = False
) -> Iterator[Result]:
    """Stream the results of essays, by a pipeline that is loaded already or by the settings for one."""
    nlp = pipeline.load() if isinstance(pipeline, Settings) else pipeline
    for chunk in in_chunks(map(within_limit, essays)):
        found = examine(nlp, [None if essay.problem else essay.text for essay in chunk], evidence)
        for essay, findings in zip(chunk, found, strict=True):
            yield assemble(essay, findings)


def within_limit(essay: Essay) -> Essay:
    from spacy_learner.parsing import MAX_TEXT_CHARACTERS

    if len(essay.text) <= MAX_TEXT_CHARACTERS:
        return essay
    problem = (
        f"Too long: {len(essay.text):,} characters, and the limit is {MAX_TEXT_CHARACTERS:,}. Split it into parts."
    )
    return replace(essay, text="", problem=problem)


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
    for name, cell in essay.columns.items():
        column = name
        while column in result or column in BEYOND_ROW or (column != name and column in essay.columns):
            column += "_input"
        result[column] = cell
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
