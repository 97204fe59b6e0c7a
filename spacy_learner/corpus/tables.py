"""Tables as people save them: a header somewhere near the top, then rows of strings."""

import json
import math
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from spacy_learner.corpus.delimited import SAMPLE_ROWS, find_dialect, read_cells
from spacy_learner.corpus.files import InputFile
from spacy_learner.corpus.jsonl import parse_json_line
from spacy_learner.errors import UserError

TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx", ".jsonl", ".ndjson")
OTHER_SPREADSHEETS = (".xls", ".ods", ".numbers")
SPREADSHEET_ADVICE = "this kind of spreadsheet cannot be read. Save it as .xlsx or .csv."
MISSING_NUMBERS = {"", "-", "–", "—", ".", "na", "n/a", "#n/a", "nan", "null", "none"}
NUMBER = re.compile(r"[+-]?([0-9]+([.,][0-9]*)?|[.,][0-9]+)([eE][+-]?[0-9]+)?")
THOUSANDS_OR_DECIMALS = re.compile(r"[+-]?[1-9][0-9]{0,2},[0-9]{3}")

NumberedCells = Iterator[tuple[int, list[str]]]


class ColumnError(UserError):
    """The table can be read, but a column is missing or must be named."""


class Row(NamedTuple):
    number: int  # as a spreadsheet or an editor shows it
    cells: dict[str, str]  # one for every column
    problem: str | None = None


@dataclass(frozen=True)
class Table:
    """Iterating reads the rows from the file, as often as wanted. Empty rows are passed over."""

    name: str
    columns: list[str]
    rows: Callable[[], Iterator[Row]]  # also the faulty ones, at which plain iteration stops
    decimal_commas: bool = False

    def __iter__(self) -> Iterator[Row]:
        for row in self.rows():
            if row.problem:
                raise UserError(row.problem)
            yield row

    def column(self, *names: str) -> str:
        """How this table spells the first of `names` that it has."""
        return find_column(self.columns, *names, where=self.name)


def read_table(path: str | Path | InputFile, expected: Sequence[str] = ()) -> Table:
    """Open a table. `expected` names columns that it may have, which helps to tell its header from a title.

    Of a workbook this is the first sheet with the most of those columns, and after it all sheets with the same header.
    """
    file = InputFile.at(path)
    tables = read_tables(file, expected)
    best = max(tables, key=lambda table: sum(bool(match_column(table.columns, name)) for name in expected))
    alike = [table for table in tables if table.columns == best.columns]
    if len(alike) == 1:
        return best
    return Table(file.name, best.columns, lambda: (row for table in alike for row in table.rows()))


def read_tables(file: InputFile, expected: Sequence[str] = ()) -> list[Table]:
    """The tables in a file: one, or one for each sheet."""
    if file.suffix in (".jsonl", ".ndjson"):
        tables = [table_from_json_lines(file)]
    elif file.suffix == ".xlsx":
        from spacy_learner.corpus.workbooks import read_sheets

        sheets = {title: rows for title, rows in read_sheets(file).items() if rows}
        tables = [
            table_from_cells(file.name if len(sheets) == 1 else f"{file.name}[{title}]", rows.__iter__, expected)
            for title, rows in sheets.items()
        ]
    elif file.suffix in OTHER_SPREADSHEETS:
        raise UserError(f"{file.name}: {SPREADSHEET_ADVICE}")
    else:
        dialect = find_dialect(file, expected)
        tables = [table_from_cells(file.name, partial(read_cells, file, dialect), expected, dialect.separator != ",")]
    if not any(tables):
        raise UserError(f"{file.name}: the table is empty.")
    return [table for table in tables if table]


def table_from_json_lines(file: InputFile) -> Table | None:
    """Its columns are the keys of all its lines."""
    keys: dict[str, None] = {}

    def records() -> Iterator[tuple[int, dict[str, Any], str | None]]:
        for number, line in enumerate(file.lines(), 1):
            try:
                if line.strip():
                    yield number, parse_json_line(line, f"{file.name}, line {number}"), None
            except UserError as error:
                yield number, {}, str(error)

    first_problem = None
    for _, record, problem in records():
        keys.update(dict.fromkeys(record))
        first_problem = first_problem or problem
    if not keys and first_problem:
        raise UserError(first_problem)
    columns = distinct_names(json_cell(key) for key in keys)

    def rows() -> Iterator[Row]:
        for number, record, problem in records():
            yield Row(number, dict(zip(columns, (json_cell(record.get(key)) for key in keys), strict=True)), problem)

    return Table(file.name, columns, rows) if keys else None


def json_cell(value: Any) -> str:
    text = "" if value is None else value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    return text.encode(errors="ignore").decode()  # JSON can spell half a character, which no output could hold


def table_from_cells(
    name: str, read: Callable[[], NumberedCells], expected: Sequence[str], decimal_commas: bool = False
) -> Table | None:
    sample: list[tuple[int, list[str]]] = []
    try:
        for numbered in islice(read(), SAMPLE_ROWS):
            sample.append(numbered)
    except UserError:
        if len(sample) < 2:  # otherwise the rows before the fault can still be had
            raise
    if not sample:
        return None
    header_number, header = sample[find_header([cells for _, cells in sample], expected)]
    used = {index for number, cells in sample if number >= header_number for index, cell in enumerate(cells) if cell}
    places = [index for index in range(len(header)) if index in used]
    columns = distinct_names(header[index].strip() or f"column_{index + 1}" for index in places)
    unused = set(range(len(header))) - used

    def rows() -> Iterator[Row]:
        for number, cells in read():
            if number <= header_number or cells == header:  # tables that were joined repeat their header
                continue
            problem = None
            if extent(cells) > len(header) or any(cells[index].strip() for index in unused if index < len(cells)):
                problem = (
                    f"{name}, row {number}: it has more cells than the header. "
                    "Name every column, and put quotation marks around a text that holds the separator."
                )
            values = [cells[index] if index < len(cells) else "" for index in places]
            yield Row(number, dict(zip(columns, values, strict=True)), problem)

    return Table(name, columns, rows, decimal_commas)


def extent(cells: list[str]) -> int:
    """How far a row reaches, not counting empty cells at its end."""
    return max((index + 1 for index, cell in enumerate(cells) if cell.strip()), default=0)


def find_header(rows: list[list[str]], expected: Sequence[str]) -> int:
    """The row with the most expected names; failing that, the first that is as wide as most rows are."""
    names = {fold(name) for name in expected}
    extents = Counter(map(extent, rows))
    usual = max(extents, key=lambda width: (extents[width], width))

    def merit(index: int) -> tuple[int, bool]:
        cells = rows[index]
        found = len(names & {fold(cell) for cell in cells if len(cell) < 200})
        return found, len(cells) >= usual and 2 * sum(bool(cell.strip()) for cell in cells) > usual

    return max(range(len(rows)), key=merit)


def distinct_names(names: Iterable[str]) -> list[str]:
    """Number the repeats: score, score_2."""
    seen: Counter[str] = Counter()
    distinct = []
    for name in names:
        unique = name
        while seen[unique]:
            seen[name] += 1
            unique = f"{name}_{seen[name]}"
        seen[unique] += 1
        distinct.append(unique)
    return distinct


def fold(name: str) -> str:
    """A column's name without what people vary: case, width, spaces and underscores."""
    return re.sub(r"[\s_\ufeff]+", " ", unicodedata.normalize("NFKC", name).casefold()).strip()


def match_column(columns: Iterable[str], *names: str) -> str | None:
    """The column for the first of `names` that is there, in any letter case."""
    columns = list(columns)
    for name in names:
        if name in columns:
            return name
        for column in columns:
            if fold(column) == fold(name):
                return column
    return None


def find_column(columns: Iterable[str], *names: str, where: str) -> str:
    """Like `match_column`, but a miss is an error that lists the columns of `where`."""
    columns = list(columns)
    found = match_column(columns, *names)
    if found is None:
        by_folded = {fold(column): column for column in columns}
        close = get_close_matches(fold(names[0]), by_folded, n=1)
        hint = f' Did you mean "{by_folded[close[0]]}"?' if close else ""
        raise ColumnError(f'{where}: there is no column "{names[0]}". {list_columns(columns)}{hint}')
    return found


def list_columns(columns: Sequence[str]) -> str:
    shown = [f'"{column[:40]}"' for column in columns[:60]] + ["..."] * (len(columns) > 60)
    return f"The columns are {', '.join(shown)}." if shown else "There are no columns."


def parse_number(cell: str, where: str) -> float | None:
    """The number in a cell, with a decimal point or comma; None if the cell is empty or says "NA" or the like."""
    text = unicodedata.normalize("NFKC", cell).strip().removeprefix("'").replace("−", "-")
    if text.casefold() in MISSING_NUMBERS:
        return None
    if THOUSANDS_OR_DECIMALS.fullmatch(text):
        whole, fraction = text.replace(",", ""), text.replace(",", ".")
        raise UserError(f'{where}: "{text}" could be {whole} or {fraction}. Write it in one of these ways.')
    if not NUMBER.fullmatch(text) or not math.isfinite(number := float(text.replace(",", "."))):
        raise UserError(f'{where}: "{cell[:40]}" is not a number. Write it like 3.5 or 3,5, or leave the cell empty.')
    return number
