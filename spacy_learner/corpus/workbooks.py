"""Excel workbooks: the cells of their sheets as the user sees them, and rows into a new one."""

import datetime
import re
import warnings
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import openpyxl
from openpyxl.cell import WriteOnlyCell
from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE
from openpyxl.styles import Font
from openpyxl.utils.escape import unescape

from spacy_learner.corpus.archives import open_zip
from spacy_learner.corpus.files import InputFile
from spacy_learner.corpus.limits import MAX_WORKBOOK_BYTES, check_size
from spacy_learner.errors import UserError

Sheet = list[tuple[int, list[str]]]

MAX_SHEET_ROWS = 1_048_576
PLAIN_NUMBER = re.compile(r"-?(0|[1-9][0-9]{0,8})(\.[0-9]{1,6})?")


def read_sheets(file: InputFile) -> dict[str, Sheet]:
    """By title, each visible sheet's rows that hold anything, with their numbers."""
    content = InputFile.holding(file.read(MAX_WORKBOOK_BYTES, "a workbook"), file.name)
    with open_zip(content) as archive:
        check_size(
            file.name, sum(part.file_size for part in archive.infolist()), MAX_WORKBOOK_BYTES, "an unpacked workbook"
        )
    try:
        with content.open() as stream, warnings.catch_warnings(action="ignore"):  # about styles, which do not matter
            book = openpyxl.load_workbook(stream, read_only=True, data_only=True, keep_links=False)
            return {sheet.title: read_sheet(sheet) for sheet in book.worksheets if sheet.sheet_state == "visible"}
    except Exception as error:  # openpyxl passes on whatever its parsers raise
        raise file.damaged() from error


def read_sheet(sheet: Any) -> Sheet:
    sheet.reset_dimensions()  # some programs declare too few rows
    rows = [(number, [cell_text(cell) for cell in cells]) for number, cells in enumerate(sheet.iter_rows(), 1) if cells]
    rows = [(number, cells) for number, cells in rows if any(cell.strip() for cell in cells)]
    width = max((index + 1 for _, cells in rows[:100] for index, cell in enumerate(cells) if cell), default=0)
    return [(number, cells + [""] * (width - len(cells))) for number, cells in rows]


def cell_text(cell: Any) -> str:
    value = cell.value
    if value is None:
        return ""
    if isinstance(value, str):
        return re.sub(r"\r\n?", "\n", unescape(value))
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, datetime.datetime):
        return str(value).removesuffix(" 00:00:00")
    if isinstance(value, int | float) and value == int(value):
        # An id that shows as 007 may be the number 7 in the format 000.
        return str(int(value)).zfill(len(cell.number_format) if re.fullmatch("0+", cell.number_format) else 0)
    return f"{value:.15g}" if isinstance(value, float) else str(value)


@contextmanager
def workbook_writer(path: Path) -> Iterator[Callable[[Mapping[str, Any]], None]]:
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet("Results")
    sheet.freeze_panes = "B2"
    sheet.column_dimensions["A"].width = 28
    columns: list[str] = []
    written = 1

    def text_cell(text: str) -> Any:
        cell = WriteOnlyCell(sheet, re.sub("[\ufffe\uffff\ud800-\udfff]", "", ILLEGAL_CHARACTERS_RE.sub(" ", text)))
        cell.data_type = "s"  # never a formula or an error value
        return cell

    def to_cell(column: str, value: Any) -> Any:
        if not isinstance(value, str) or not value:
            return None if value == "" else value
        return float(value) if column != "id" and PLAIN_NUMBER.fullmatch(value) else text_cell(value)

    def write(row: Mapping[str, Any]) -> None:
        nonlocal written
        if not columns:
            columns.extend(row)
            header = [text_cell(column) for column in columns]
            for cell in header:
                cell.font = Font(bold=True)
            sheet.append(header)
        written += 1
        check_sheet_rows(path.name, written)
        sheet.append([to_cell(column, row[column]) for column in columns])

    try:
        yield write
    finally:
        book.save(path)  # also after a failure: only saving removes the file in which openpyxl keeps the rows


def check_sheet_rows(name: str, rows: int) -> None:
    if rows > MAX_SHEET_ROWS:
        raise UserError(f"{name}: a sheet holds only {MAX_SHEET_ROWS:,} rows. Write .csv or .jsonl instead.")
