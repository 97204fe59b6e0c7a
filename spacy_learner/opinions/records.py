"""Texts with labelled opinions, as JSON Lines."""

from pathlib import Path
from typing import Any, NamedTuple

from ..corpus.jsonl import read_json_lines
from ..corpus.limits import MAX_TEXT_CHARACTERS
from ..errors import UserError
from . import POLARITIES

# {"expression": [start, end], "target": [start, end] or None, "polarity": ...}, in characters.
Opinion = dict[str, Any]

_SHAPE = '{"expression": [start, end], "target": [start, end] or null, "polarity": "positive"}'


class Record(NamedTuple):
    text: str
    opinions: list[Opinion]


def read_records(*paths: str | Path) -> list[Record]:
    records = []
    for path in paths:
        rows = [_record(row, f"{path}, line {number}") for number, row in read_json_lines(path)]
        if not rows:
            raise UserError(f'{path}: the file is empty. Write one {{"text": ..., "opinions": [...]}} on each line.')
        records += rows
    return records


def _record(row: dict[str, Any], where: str) -> Record:
    row = _any_case(row)
    text, opinions = row.get("text"), row.get("opinions")
    if not isinstance(text, str) or not isinstance(opinions, list):
        raise UserError(f'{where}: a row needs a "text" and a list of "opinions", which may be empty.')
    if len(text) > MAX_TEXT_CHARACTERS:
        raise UserError(f"{where}: the text is past the limit of {MAX_TEXT_CHARACTERS:,} characters. Split it.")
    return Record(text, [_opinion(opinion, text, where) for opinion in opinions])


def _any_case(fields: dict[str, Any]) -> dict[str, Any]:
    return {name.strip().lower(): value for name, value in fields.items()}


def _opinion(given: Any, text: str, where: str) -> Opinion:
    if not isinstance(given, dict) or not (given := _any_case(given)).keys() >= {"expression", "target", "polarity"}:
        raise UserError(f"{where}: write each opinion as {_SHAPE}.")
    polarity = str(given["polarity"]).strip().lower()
    if polarity not in POLARITIES:
        raise UserError(f"{where}: the polarity is {given['polarity']!r}. Use {', '.join(POLARITIES)}.")
    target = None if given["target"] is None else _offsets(given, "target", text, where)
    return {"expression": _offsets(given, "expression", text, where), "target": target, "polarity": polarity}


def _offsets(opinion: Opinion, role: str, text: str, where: str) -> list[int]:
    offsets, quoted = opinion[role], opinion.get(f"{role}_text")
    match offsets:
        case [int() | float() as start, int() | float() as end] if start % 1 == end % 1 == 0:
            start, end = int(start), int(end)
        case _:
            raise UserError(f"{where}: the {role} is {offsets!r}. Give two whole numbers: [start, end].")
    if not 0 <= start < end <= len(text) or text[start:end].isspace():
        raise UserError(
            f"{where}: the {role} {offsets} holds no word of the text, or runs past its {len(text)} characters. "
            "Count characters from 0; the end is the first one left out."
        )
    if quoted is not None and quoted != text[start:end]:
        raise UserError(f"{where}: the {role} {offsets} is {text[start:end]!r}, not {quoted!r}. Correct either.")
    return [start, end]
