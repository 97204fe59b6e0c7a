"""The cells of a CSV or TSV file, whatever separates them."""

import csv
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from spacy_learner.corpus.files import InputFile
from spacy_learner.corpus.limits import MAX_ROW_CHARACTERS
from spacy_learner.errors import UserError

SAMPLE_ROWS = 50


class Dialect(NamedTuple):
    separator: str
    quoted: bool = True


# Scripts often write TSV with no quoting at all, and an essay may well start with a quotation mark.
DIALECTS = (Dialect("\t"), Dialect("\t", quoted=False), Dialect(";"), Dialect(","), Dialect("|"))


def read_cells(file: InputFile, dialect: Dialect) -> Iterator[tuple[int, list[str]]]:
    """The rows that hold anything, numbered as a spreadsheet would number them."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_ROW_CHARACTERS))
    reader = csv.reader(
        file.lines(),
        delimiter=dialect.separator,
        quoting=csv.QUOTE_MINIMAL if dialect.quoted else csv.QUOTE_NONE,
        skipinitialspace=True,
        strict=True,
    )
    number = 0
    try:
        for number, cells in enumerate(reader, 1):
            if any(cell.strip() for cell in cells):
                yield number, cells
    except csv.Error as error:
        raise UserError(
            f"{file.name}: it cannot be read from row {number + 1} on, where a quotation mark is not closed or not "
            "doubled. Save it again from a spreadsheet."
        ) from error


def sample_cells(file: InputFile, dialect: Dialect) -> list[list[str]]:
    """The first rows, as far as they can be read in this dialect."""
    rows: list[list[str]] = []
    with suppress(UserError):
        for _, cells in islice(read_cells(file, dialect), SAMPLE_ROWS):
            rows.append(cells)
    return rows


def find_dialect(file: InputFile, expected: Iterable[str]) -> Dialect:
    """The dialect that shows the most expected column names, and then the most regular rows.

    csv.Sniffer counts characters by line, so it is misled by titles and by prose that runs over several lines.
    """
    names = {name.casefold() for name in expected}

    def merit(dialect: Dialect) -> tuple[int, bool, float, bool]:
        rows = sample_cells(file, dialect)
        found, width = max(
            ((len(names & {cell.strip().casefold() for cell in row}), len(row)) for row in rows), default=(0, 0)
        )
        widths = Counter(len(row) for row in rows)
        if not found:
            width = max(widths, key=lambda width: (widths[width], width), default=0)
        regularity = widths[width] / len(rows) if len(rows) > 1 else 0
        return found, width > 1 and regularity >= 0.3, regularity, dialect.separator == "," and width == 1

    return max(DIALECTS, key=merit)
