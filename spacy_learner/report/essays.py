"""The report on a class: an overview, and a page for each essay."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, NamedTuple

from spacy_learner.batch.results import row_of
from spacy_learner.errors import UserError
from spacy_learner.measures.table import MEASURES
from spacy_learner.report.page import render_page, write_page
from spacy_learner.report.peers import Values, find_peers
from spacy_learner.report.rubrics import Mark, Rubric, fitting_rubrics, rubrics_of

MAX_REPORT_ESSAYS = 20_000  # about 200 MB; front ends refuse more before they start
MOST_CARRIED_COLUMNS = 3
LONGEST_CARRIED_CELL = 40
# Those that need no linguistics, or only what the highlights show. The others are a click away.
MAIN_MEASURES = ("W", "MLS", "MLT", "DC/C", "mean_full_np_length", "mattr", "share_k1", "misspelling_rate")


class Highlight(NamedTuple):
    group: str
    title: str
    meaning: str
    shown: bool


HIGHLIGHTS = (
    Highlight("misspellings", "Misspellings", "words that are not in the dictionary", True),
    Highlight("t_units", "T-units", "parts that could each stand alone as a sentence", True),
    Highlight("finite_clauses", "Clauses", "a subject with its verb", True),
    Highlight("dependent_clauses", "Dependent clauses", "clauses that lean on another: “because it rained”", False),
    Highlight("noun_phrases", "Noun phrases", "a noun or pronoun with the words that describe it", True),
)


@dataclass(frozen=True, slots=True)
class Entry:
    """The little of a result that the report shows."""

    id: str
    note: str | None
    text: str
    words: int | None
    marks: dict[str, Mark]  # of the targets that have a band
    values: Values
    offsets: dict[str, str]  # by group: start and end of each span, in code points
    columns: dict[str, Any]

    @classmethod
    def of(cls, result: Mapping[str, Any]) -> "Entry":
        if "spans" not in result:
            raise UserError("A report needs the texts and their spans: analyze the essays with evidence=True.")
        details = result["proficiency_details"] or {}
        row = list(row_of(result).items())
        text = displayable(result["text"])
        spans = {
            kind.group: [(span["start"], span["end"]) for span in result["spans"].get(kind.group, ())]
            for kind in HIGHLIGHTS
        }
        spans["gaps"] = [blank_lines.span() for blank_lines in re.finditer(r"\n\s*\n", text)]
        return cls(
            result["id"],
            result["note"],
            text,
            result["W"],
            {name: mark for name, mark in details.items() if name != "note" and mark["band"] is not None},
            [None if (value := result[measure.name]) is None else round(value, 4) for measure in MEASURES],
            {group: ",".join(f"{start},{end}" for start, end in own) for group, own in spans.items()},
            dict(row[list(result).index(MEASURES[-1].name) + 1 :]),
        )

    def peer_group(self, rubric: Rubric | None) -> str | None:
        return rubric.group_of(self.marks[rubric.name]["band"]) if rubric and self.marks else None


def displayable(text: str) -> str:
    """Replace, one for one, the characters that an HTML parser would merge or drop: that would shift the spans."""
    text = re.sub("[\r\v\f\x85\u2028\u2029]", "\n", text.replace("\r\n", " \n"))
    return re.sub("[\0-\x08\x0e-\x1f]", " ", text).rstrip()


def telling_columns(entries: Sequence[Entry]) -> list[str]:
    """The first few of the input's own columns that are short and tell essays apart, such as a class."""
    cells = {name: {str(entry.columns.get(name, "")) for entry in entries} for name in entries[0].columns}
    telling = [name for name, seen in cells.items() if len(seen) > 1 and max(map(len, seen)) <= LONGEST_CARRIED_CELL]
    return telling[:MOST_CARRIED_COLUMNS]


def report_context(entries: Sequence[Entry], rubrics: list[Rubric]) -> dict[str, Any]:
    if not entries:
        raise UserError("A report needs at least one essay.")
    scored = [entry for entry in entries if entry.marks]
    marks = {name: [entry.marks[name] for entry in scored] for name in (scored[0].marks if scored else ())}
    rubrics = fitting_rubrics(rubrics, marks)
    first = rubrics[0] if rubrics else None
    peers = find_peers([(entry.peer_group(first), entry.values) for entry in entries if entry.words], first)
    return {
        "entries": entries,
        "scored": len(scored),
        "rubrics": rubrics,
        "first": first,
        "bands": {name: [mark["band"] for mark in own] for name, own in marks.items()},
        "columns": telling_columns(entries),
        "highlights": HIGHLIGHTS,
        "peer_numbers": {band: number for number, band in enumerate(peers)},
        "comparison": {
            "measures": [measure._asdict() for measure in MEASURES],
            "main": MAIN_MEASURES,
            "peers": list(map(asdict, peers.values())),
        },
    }


def render_report(entries: Sequence[Entry], rubrics: list[Rubric]) -> str:
    return render_page("essays.html", **report_context(entries, rubrics))


def write_report(results: Iterable[Mapping[str, Any]], path: str | Path, model: str | Path | None = None) -> None:
    """Write the report on results that have evidence. They are gone through once, and only what is shown is kept.

    `model` names the scorer, as in `spacy_learner.load`, so that scores are drawn on its whole scale.
    """
    entries = list(map(Entry.of, results))
    write_page("essays.html", path, **report_context(entries, rubrics_of(model)))
