"""Output that appears whole or not at all, and never in the place of an input."""

import csv
import glob
import json
import os
import re
import shutil
import tempfile
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Any

from spacy_learner.corpus.earlier_output import is_earlier_output
from spacy_learner.corpus.files import InputFile
from spacy_learner.corpus.folders import STANDARD_INPUT, is_pipeline
from spacy_learner.corpus.tables import NUMBER
from spacy_learner.errors import UserError

WriteRow = Callable[[Mapping[str, Any]], None]

FORMULA_START = re.compile(r"[\t\r]|\s*[=+\-@＝＋－＠]")


def check_output(output: str | Path, inputs: Iterable[str | Path | None], suffixes: Sequence[str] = ()) -> None:
    """Refuse, before any work is done, an output that would replace an input under any name, or cannot be written.

    `suffixes`, if given, are the kinds of file that may be asked for. A new file may be written into an input folder.
    """
    output = Path(output)
    target = output.resolve()
    for given in inputs:
        if given is None or not output.exists():
            continue
        source = Path("/dev/stdin" if str(given) == STANDARD_INPUT else given)
        if source.exists() and would_replace(target, source.resolve()):
            raise UserError(f"{output}: writing there would replace input ({given}). Choose another name.")
    if suffixes and output.suffix.lower() not in suffixes:
        raise UserError(f"{output}: the name must end in {' or '.join(suffixes)}.")
    if suffixes and output.is_dir():
        raise UserError(f"{output}: this is a folder. Give the name of a file.")
    folder = next(parent for parent in target.parents if parent.exists()) if target.parents else target
    if not folder.is_dir() or not os.access(folder, os.W_OK):
        raise UserError(f"{output}: cannot write into {folder}. Choose another place.")


def would_replace(target: Path, source: Path) -> bool:
    if any(path.samefile(target) for path in (source, *source.parents)):
        return True
    if not source.is_dir():
        return False
    if any(parent.samefile(source) for parent in target.parents):
        return is_pipeline(source) or not (is_pipeline(target) or is_earlier_output(InputFile.at(target)))
    return any(path.is_symlink() and path.resolve().is_relative_to(target) for path in source.rglob("*"))


@contextmanager
def whole_or_nothing(path: str | Path) -> Iterator[Path]:
    """Give a path at which to make a file or a folder, which takes the place of `path` if the block succeeds.

    Of folders, only an empty one or a spaCy pipeline is ever replaced.
    """
    target = Path(path).resolve()
    if target.is_dir() and any(target.iterdir()) and not is_pipeline(target):
        raise UserError(f"{path}: this folder holds other files. Choose a new or empty one.")
    target.parent.mkdir(parents=True, exist_ok=True)
    drafts = beside(target, "draft-")
    with tempfile.TemporaryDirectory(prefix=drafts.name, dir=target.parent) as scratch:
        draft = Path(scratch, target.name)
        yield draft
        if target.exists():
            if draft.is_dir() != target.is_dir():
                raise UserError(f"{path}: a {'folder' if target.is_dir() else 'file'} has this name. Choose another.")
            shutil.copymode(target, draft)
            if target.is_dir():
                target.rename(draft.with_name(f"{draft.name}.old"))
        draft.replace(target)
    for abandoned in target.parent.glob(f"{glob.escape(drafts.name)}*"):  # by runs that were killed
        shutil.rmtree(abandoned, ignore_errors=True)


def beside(path: Path, purpose: str) -> Path:
    """A hidden name next to an output, short enough for any file system and shared with no other output."""
    return path.with_name(f".{path.name[:40]}.{zlib.crc32(os.fsencode(path.name)):08x}.{purpose}")


def as_text_cell(value: Any) -> Any:
    """Put an apostrophe before a text that a spreadsheet would run as a formula."""
    if isinstance(value, str) and FORMULA_START.match(value) and not NUMBER.fullmatch(value):
        return f"'{value}"
    return value


@contextmanager
def csv_writer(path: Path) -> Iterator[WriteRow]:
    # Without the byte-order mark Excel takes UTF-8 for the system's old encoding.
    with path.open("w", encoding="utf-8-sig", newline="") as stream:
        writer = csv.writer(stream)
        columns: list[str] = []

        def write(row: Mapping[str, Any]) -> None:
            if not columns:
                columns.extend(row)
                writer.writerow(map(as_text_cell, columns))
            writer.writerow(as_text_cell(row[column]) for column in columns)

        yield write


def json_line(record: Mapping[str, Any]) -> str:
    line = json.dumps(record, ensure_ascii=False, allow_nan=False)
    # Some readers end a line at these too.
    return re.sub("[\x85\u2028\u2029\ud800-\udfff]", lambda mark: f"\\u{ord(mark[0]):04x}", line) + "\n"


@contextmanager
def json_lines_writer(path: Path) -> Iterator[WriteRow]:
    with path.open("w", encoding="utf-8", newline="") as stream:
        yield lambda record: stream.writelines([json_line(record)])


def workbook_writer(path: Path) -> AbstractContextManager[WriteRow]:
    from spacy_learner.corpus import workbooks

    return workbooks.workbook_writer(path)


WRITERS: dict[str, Callable[[Path], AbstractContextManager[WriteRow]]] = {
    ".csv": csv_writer,
    ".xlsx": workbook_writer,
    ".jsonl": json_lines_writer,
}


@contextmanager
def row_writer(path: str | Path) -> Iterator[WriteRow]:
    """Give a function that writes one row, in the format that the name says. The first row's keys are the columns."""
    check_output(path, [], tuple(WRITERS))
    with whole_or_nothing(path) as draft, WRITERS[Path(path).suffix.lower()](draft) as write:
        yield write


def write_rows(rows: Iterable[Mapping[str, Any]], path: str | Path) -> None:
    with row_writer(path) as write:
        for row in rows:
            write(row)
