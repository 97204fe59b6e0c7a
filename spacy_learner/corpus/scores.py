"""Essays with their marks, from one table or from a score sheet beside the files."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from pathlib import Path

from ..errors import UserError
from .essays import Essay, EssaySource
from .tables import MISSING_NUMBERS, Row, Table, find_column, match_column, parse_number, read_table

_EXTENSION = re.compile(r"\.(?:txt|md|docx?|pdf|cha|rtf|odt)$")
_FILE_COLUMNS = ("file", "filename", "file name", "id", "essay", "name")
_MOST_SUGGESTIONS = 20  # each one compares a name with every essay's


@dataclass
class MarkedEssays:
    essays: list[Essay] = field(default_factory=list)
    labels: list[dict[str, float | str]] = field(default_factory=list)
    targets: list[str] = field(default_factory=list)
    columns: list[str] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)  # all that was left out or looks wrong, by name
    unreadable: int = 0


def read_marked(source: EssaySource, targets: Sequence[str], scores: str | Path | None = None) -> MarkedEssays:
    found = MarkedEssays(targets=list(dict.fromkeys(targets)), columns=list(source.columns))
    essays = list(source)
    if scores is not None:
        sheet = read_table(scores, [*targets, *_FILE_COLUMNS])
        essays = _join(essays, sheet, found)
        found.columns = list(dict.fromkeys([*sheet.columns, *source.columns]))
    where = str(scores or "the essays")
    columns = {target: find_column(found.columns, target, where=where) for target in found.targets}
    for essay in essays:
        labels = {
            target: label
            for target, column in columns.items()
            if (label := read_label(essay.columns.get(column, ""), essay.id)) is not None
        }
        missing = ", ".join(f'"{target}"' for target in found.targets if target not in labels)
        if essay.problem:
            found.unreadable += 1
            found.remarks.append(f"{essay.id} is left out: {essay.problem}")
        elif not labels:
            found.remarks.append(f"{essay.id} is left out: it has no score for {missing}.")
        else:
            found.essays.append(essay)
            found.labels.append(labels)
            if missing:
                found.remarks.append(f"{essay.id} has no score for {missing}.")
    return found


def read_label(cell: str, where: str) -> float | str | None:
    text = unicodedata.normalize("NFC", cell).strip()
    if not re.fullmatch(r"[\d\s.,+\-−'．，]*|[\d.,\-]+[Ee][+\-]\d+", text):
        return None if text.casefold() in MISSING_NUMBERS else text
    try:
        return parse_number(text, where)
    except UserError:
        if re.fullmatch(r"\d+ ?[+\-]", text):  # a level such as "3+"
            return text
        raise


def _keys(name: str) -> list[str]:
    """The ways in which a sheet may name a file, from the most exact."""
    path = unicodedata.normalize("NFKC", name).strip().casefold().replace("\\", "/").removeprefix("./")
    stem = _EXTENSION.sub("", path.rpartition("/")[2])
    # A spreadsheet turns 007 into 7.
    return [path, _EXTENSION.sub("", path), path.rpartition("/")[2], stem, stem.lstrip("0") or stem]


class _Index:
    def __init__(self, essays: Sequence[Essay]) -> None:
        self._places: dict[tuple[int, str], list[int]] = defaultdict(list)
        for n, essay in enumerate(essays):
            names = [essay.id, f"{essay.columns.get('folder', '')}/{essay.id}"]
            for key in {key for name in names for key in enumerate(_keys(name))}:
                self._places[key].append(n)

    def find(self, name: str) -> list[int]:
        return next((self._places[key] for key in enumerate(_keys(name)) if key in self._places), [])


def _file_column(sheet: Table, rows: list[Row], index: _Index, targets: Sequence[str]) -> str:
    marks = {match_column(sheet.columns, target) for target in targets}
    links = {
        column: {(row.number, n) for row in rows for n in index.find(row.cells[column])[:1] if row.cells[column]}
        for column in sheet.columns
        if column not in marks
    }
    matched = {column: len({n for _, n in pairs}) for column, pairs in links.items()}
    best = [column for column in matched if matched[column] == max(matched.values()) > 0]
    if not best:
        raise UserError(f"{sheet.name}: no column names the essays. Add one with their file names or ids.")
    if all(links[column] == links[best[0]] for column in best):
        return best[0]
    with_extension = (column for column in best if _EXTENSION.search(rows[0].cells[column].casefold()))
    named = next(with_extension, None) or match_column(best, *_FILE_COLUMNS)
    if named is None:
        raise UserError(f'{sheet.name}: both "{best[0]}" and "{best[1]}" could name the essays. Call one "file".')
    return named


def _join(essays: list[Essay], sheet: Table, found: MarkedEssays) -> list[Essay]:
    rows, index = list(sheet), _Index(essays)
    column = _file_column(sheet, rows, index, found.targets)
    marks = [name for target in found.targets if (name := match_column(sheet.columns, target))]
    row_of: dict[int, Row] = {}
    unmatched, disputed = [], set()
    for row in rows:
        name = row.cells[column]
        places = index.find(name) if name.strip() else []
        if len(places) > 1:
            first, second = (f"{essays[n].columns.get('folder', '')}/{essays[n].id}".lstrip("/") for n in places[:2])
            raise UserError(f'{sheet.name}: "{name}" (row {row.number}) could be {first} or {second}. Say which.')
        if not places:
            unmatched.append(row)
        elif (earlier := row_of.setdefault(places[0], row)) is not row:
            twice = f'{sheet.name}: "{name}" stands twice (rows {earlier.number} and {row.number})'
            if any(earlier.cells[mark].strip() != row.cells[mark].strip() for mark in marks):
                found.remarks.append(f"{twice}, with different scores; neither is used.")
                disputed.add(places[0])
            else:
                found.remarks.append(f"{twice}; it is used once.")
    unscored = {_keys(essay.id)[3]: essay.id for n, essay in enumerate(essays) if n not in row_of}
    for n, row in enumerate(unmatched):
        name = row.cells[column]
        close = get_close_matches(_keys(name)[3], unscored, n=1) if n < _MOST_SUGGESTIONS else []
        hint = f' Did you mean "{unscored[close[0]]}"?' if close else ""
        found.remarks.append(f'{sheet.name}: no essay matches "{name}" (row {row.number}).{hint}')
    row_of = {n: row for n, row in row_of.items() if n not in disputed}
    blank = dict.fromkeys(sheet.columns, "")
    return [
        replace(essay, columns={**essay.columns, **(row_of[n].cells if n in row_of else blank)})
        for n, essay in enumerate(essays)
    ]
