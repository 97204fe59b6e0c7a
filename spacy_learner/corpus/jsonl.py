"""JSON Lines: one object a line."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from spacy_learner.corpus.files import InputFile
from spacy_learner.errors import UserError


def read_json_lines(path: str | Path | InputFile) -> Iterator[tuple[int, dict[str, Any]]]:
    """Each object with the number of its line. Empty lines are passed over."""
    file = InputFile.at(path)
    for number, line in enumerate(file.lines(), 1):
        if line.strip():
            yield number, parse_json_line(line, f"{file.name}, line {number}")


def parse_json_line(line: str, where: str) -> dict[str, Any]:
    try:
        record = json.loads(line)
    except (ValueError, RecursionError) as error:
        reason = getattr(error, "msg", "too large or too deeply nested")
        raise UserError(f"{where}: not valid JSON ({reason}). Write one whole object on each line.") from error
    if not isinstance(record, dict):
        raise UserError(f"{where}: not a JSON object. Write one {{...}} on each line.")
    return record
