"""Which columns of a table hold the essays and their ids."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from statistics import median

from spacy_learner.corpus.delimited import SAMPLE_ROWS
from spacy_learner.corpus.tables import THOUSANDS_OR_DECIMALS, ColumnError, Row, Table, list_columns, match_column
from spacy_learner.errors import UserError

TEXT_NAMES = ("text", "full_text", "essay_text", "essay")
ID_NAMES = ("id", "text_id", "text_id_kaggle", "essay_id")
PROSE_WORDS = 15  # a column whose usual cell is this long holds essays
LABEL_WORDS = 6  # a column whose cells are never longer holds none
DECIMAL_COMMA = re.compile(r"[+-]?[0-9]+,[0-9]+")


class NoEssaysError(ColumnError):
    """The table holds nothing like an essay: a score sheet, say."""


@dataclass(frozen=True)
class EssayTable:
    table: Table
    text_column: str
    id_column: str | None

    @classmethod
    def of(cls, table: Table, text_column: str | None, id_column: str | None, guess: bool) -> "EssayTable":
        text = find_text_column(table, text_column, guess)
        return cls(table, text, table.column(id_column) if id_column else match_column(table.columns, *ID_NAMES))

    @property
    def carried(self) -> list[str]:
        return [column for column in self.table.columns if column not in (self.text_column, self.id_column)]

    def id_of(self, row: Row) -> str:
        given = row.cells[self.id_column].strip() if self.id_column else ""
        return given or f"{self.table.name}:{row.number}"

    def carried_cells(self, row: Row) -> Iterator[tuple[str, str]]:
        for column in self.carried:
            cell = row.cells[column].strip()
            if (
                self.table.decimal_commas
                and DECIMAL_COMMA.fullmatch(cell)
                and not THOUSANDS_OR_DECIMALS.fullmatch(cell)
            ):
                cell = cell.replace(",", ".")
            yield column, cell


def find_essay_tables(
    tables: list[Table], text_column: str | None, id_column: str | None, guess: bool
) -> tuple[list[EssayTable], list[str]]:
    """Of one file's tables, those with essays and the names of the others. It is an error if none has any."""
    found, others, errors = [], [], []
    for table in tables:
        try:
            found.append(EssayTable.of(table, text_column, id_column, guess))
        except ColumnError as error:
            others.append(table.name)
            errors.append(error)
    if not found:
        raise min(errors, key=lambda error: isinstance(error, NoEssaysError))
    # Next to a sheet with a column named for essays, one that merely has long cells holds instructions or a rubric.
    named = [part for part in found if match_column([part.text_column], *TEXT_NAMES)] or found
    return named, others + [part.table.name for part in found if part not in named]


def find_text_column(table: Table, requested: str | None, guess: bool) -> str:
    """The column asked for; else one with a usual name; else, with `guess`, the only one that holds prose.

    Guess only in a table that the user named. One that lies among essays may be a score sheet with comments.
    """
    named = match_column(table.columns, *([requested] if requested else TEXT_NAMES))
    if named and f"{named}_2" in table.columns and not requested:
        raise ColumnError(
            f'{table.name}: two columns are called "{named}". Choose one: --text-column {named} or {named}_2.'
        )
    lengths = word_counts(table)
    wordy = [column for column in table.columns if max(lengths[column], default=0) > LABEL_WORDS]
    # "essay" may as well hold the essay's number or title.
    if named and (requested or named in wordy or (guess and not wordy) or match_column([named], "text")):
        return named
    # A table without a header has its first essay for a column's name.
    obvious = len(wordy) == 1 and median(lengths[wordy[0]]) >= PROSE_WORDS and len(wordy[0].split()) < PROSE_WORDS
    if guess and obvious and not requested:
        return wordy[0]
    fault = f'there is no column "{requested}"' if requested else "it is not clear which column holds the essays"
    error = ColumnError if wordy else NoEssaysError
    raise error(f"{table.name}: {fault}. {list_columns(table.columns)} Name one with --text-column.")


def word_counts(table: Table) -> dict[str, list[int]]:
    """The lengths of the first cells of each column that are not empty."""
    lengths: dict[str, list[int]] = {column: [] for column in table.columns}
    with suppress(UserError):  # a fault further down is reported when its row is reached
        for row in islice(table.rows(), SAMPLE_ROWS):
            for column, cell in row.cells.items():
                if words := cell.split(maxsplit=PROSE_WORDS):
                    lengths[column].append(len(words))
    return lengths
