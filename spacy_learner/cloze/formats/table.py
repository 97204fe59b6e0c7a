"""Items as a table with one gap a row."""

import re
from collections.abc import Iterator
from string import ascii_lowercase as LETTERS
from typing import NamedTuple

from ...corpus.files import InputFile
from ...corpus.tables import Table, fold, list_columns, match_column, read_tables
from ...errors import UserError
from ..gaps import find_gaps
from ..items import Faulty, Item, make_item
from .keys import KeyReader, number_in

ID_NAMES = ("id", "item", "item id", "question id", "passage id", "no", "no.", "number", "#")
TEXT_NAMES = ("text", "passage", "sentence", "question", "stem", "question text")
OPTIONS_NAMES = ("options", "choices")
KEY_NAMES = ("answers", "answer", "key", "keys", "correct", "correct answer", "correct option", "answer key")
OPTION_COLUMN = re.compile(r"(?:option|opt|choice|answer)?[ -]?\(?([a-z]|[0-9]{1,2})[).]?")
USUAL_OPTION_COLUMNS = [stem + label for stem in ("option", "option ", "choice", "choice ") for label in "abcd1234"] + [
    "a",
    "b",
    "c",
    "d",
]


class GapRow(NamedTuple):
    number: int
    id: str
    text: str
    options: list[str]
    key: str
    place: int | None  # which gap of its passage
    problem: str | None


def read_rows(file: InputFile, keys: bool) -> Iterator[Item | Faulty]:
    tables = read_tables(file, (*ID_NAMES, *TEXT_NAMES, *OPTIONS_NAMES, *KEY_NAMES, *USUAL_OPTION_COLUMNS))
    for table in [table for table in tables if match_column(table.columns, *TEXT_NAMES)] or tables[:1]:
        rows = list(gap_rows(table))
        first_number = next((int(label) for label in option_columns(table) if label.isdecimal()), None)
        reader = KeyReader(((row.key, row.options) for row in rows), first_number)
        for count, group in enumerate(passages(rows), 1):
            yield item_of(group, count, table.name, reader if keys else None)


def item_of(rows: list[GapRow], count: int, where: str, reader: KeyReader | None) -> Item | Faulty:
    first = rows[0]
    name = first.id or str(count)
    if problem := next(filter(None, (row.problem for row in rows)), None):
        return Faulty(name, problem)
    if all(row.place is not None for row in rows):
        rows = sorted(rows, key=lambda row: row.place or 0)
    try:
        keys = [reader.read(row.key, row.options) for row in rows] if reader else None
        return make_item(name, first.text, [row.options for row in rows], keys)
    except UserError as error:
        return Faulty(name, f'{where}, row {first.number}, item "{name}": {error}')


def option_columns(table: Table) -> dict[str, str]:
    """Label -> column, for the unbroken run of A, B, C or of 1, 2, 3."""
    labelled = {match[1]: column for column in table.columns if (match := OPTION_COLUMN.fullmatch(fold(column)))}
    for labels in (list(LETTERS), [str(n) for n in range(26)], [str(n) for n in range(1, 27)]):
        run = labels[: next((index for index, label in enumerate(labels) if label not in labelled), len(labels))]
        if len(run) > 1:
            if len(run) + 1 < len(labels) and labels[len(run) + 1] in labelled:
                raise UserError(f"{table.name}: there is no column for option {labels[len(run)].upper()}. Add it.")
            return {label: labelled[label] for label in run}
    return {}


def gap_rows(table: Table) -> Iterator[GapRow]:
    rows = list(table.rows())
    table.column(*TEXT_NAMES)
    # Beside a "passage", a "question" may be only a number.
    texts = [column for name in TEXT_NAMES if (column := match_column(table.columns, name))]
    text = max(texts, key=lambda column: sum(bool(find_gaps(row.cells[column])) for row in rows[:50]))
    name, joined, key = (match_column(table.columns, *names) for names in (ID_NAMES, OPTIONS_NAMES, KEY_NAMES))
    place = match_column(table.columns, "gap", "blank", "gap number")
    columns = list(option_columns(table).values())
    if not columns and not joined:
        raise UserError(f"{table.name}: name the columns of the options A, B, C, D. {list_columns(table.columns)}")
    for row in rows:
        cells = {column: cell.strip() for column, cell in row.cells.items()} | {None: ""}
        options = [cells[column] for column in columns] or re.split(r"\s*[|\n]\s*", cells[joined])
        while len(options) > 4 and not options[-1]:  # a fifth option that only some items have
            options.pop()
        yield GapRow(row.number, cells[name], cells[text], options, cells[key], number_in(cells[place]), row.problem)


def passages(rows: list[GapRow]) -> list[list[GapRow]]:
    """The rows of a passage repeat its text or leave it out. They follow each other, unless they share an id."""
    groups: list[list[GapRow]] = []
    room: list[int] = []
    by_id: dict[str, int] = {}
    for row in rows:
        index = by_id.get(row.id, len(groups) - 1)
        if groups:
            first, has_room = groups[index][0], len(groups[index]) < room[index]
            same_id = bool(row.id) and row.id == first.id
            if (row.text == first.text and (has_room or (same_id and room[index] > 1))) or (
                not row.text and (has_room or same_id or not row.id)
            ):
                groups[index].append(row)
                continue
        if row.id:
            by_id[row.id] = len(groups)
        groups.append([row])
        room.append(len(find_gaps(row.text)))
    return groups
