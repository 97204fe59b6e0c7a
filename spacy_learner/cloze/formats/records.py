"""Items as JSON Lines."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from ...corpus.files import InputFile
from ...corpus.jsonl import parse_json_line
from ...corpus.tables import match_column
from ...errors import UserError
from ..items import Faulty, Item, counted, make_item, option_lists
from .keys import KeyReader
from .table import ID_NAMES, KEY_NAMES, OPTIONS_NAMES, TEXT_NAMES


def read_records(file: InputFile, keys: bool) -> Iterator[Item | Faulty]:
    records: list[tuple[int, dict[str, Any]] | Faulty] = []
    for number, line in enumerate(file.lines(), 1):
        if line := line.strip().removeprefix("\ufeff"):
            try:
                records.append((number, parse_json_line(line, f"{file.name}, line {number}")))
            except UserError as error:
                records.append(Faulty(str(len(records) + 1), str(error)))
    keyed = []
    for entry in records:
        if keys and not isinstance(entry, Faulty):
            with suppress(UserError):  # reported below
                keyed += [(key, options) for key, options in keyed_options(entry[1]) if isinstance(key, str)]
    reader = KeyReader(keyed, first_number=0)

    for count, entry in enumerate(records, 1):
        if isinstance(entry, Faulty):
            yield entry
            continue
        number, record = entry
        name = field(record, ID_NAMES)
        name = name if isinstance(name, str | int) else str(count if name is None else name)
        try:
            found = [index_of(key, options, reader) for key, options in keyed_options(record)] if keys else None
            yield make_item(name, field(record, TEXT_NAMES), field(record, OPTIONS_NAMES), found)
        except UserError as error:
            yield Faulty(name, f'{file.name}, line {number}, item "{name}": {error}')


def field(record: dict[str, Any], names: tuple[str, ...]) -> Any:
    name = match_column(record, *names)
    return None if name is None else record[name]


def keyed_options(record: dict[str, Any]) -> list[tuple[Any, list[str]]]:
    keys, lists = field(record, KEY_NAMES), option_lists(field(record, OPTIONS_NAMES))
    keys = keys if isinstance(keys, list) else [] if keys is None else [keys]
    if keys and len(keys) != len(lists):
        raise UserError(f"it has {counted(len(lists), 'list')} of options and {counted(len(keys), 'key')}.")
    return list(zip(keys, lists, strict=False))


def index_of(key: Any, options: list[str], reader: KeyReader) -> int | None:
    return key if key is None or type(key) is int else reader.read(str(key), options)
