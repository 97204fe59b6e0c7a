"""Essays from files, folders, archives, tables and standard input: the one reader behind every command."""

import os
import re
from collections import Counter
from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePosixPath

from spacy_learner.corpus.archives import unpack
from spacy_learner.corpus.documents import document_columns, read_document
from spacy_learner.corpus.earlier_output import is_earlier_output
from spacy_learner.corpus.essay_tables import ID_NAMES, TEXT_NAMES, EssayTable, NoEssaysError, find_essay_tables
from spacy_learner.corpus.files import InputFile
from spacy_learner.corpus.folders import STANDARD_INPUT, locate, readable_name, walk
from spacy_learner.corpus.limits import MAX_TEXT_CHARACTERS, TOO_LONG
from spacy_learner.corpus.tables import TABLE_SUFFIXES, ColumnError, match_column, read_tables
from spacy_learner.errors import UserError

Input = str | Path | InputFile

# Padding, end-of-file and byte-order marks, and halves of characters: left by exports, never typed.
LEFTOVERS = re.compile("[\0\x1a\ufeff\ud800-\udfff]")


@dataclass(frozen=True)
class Essay:
    id: str
    text: str
    columns: dict[str, str] = field(default_factory=dict)
    problem: str | None = None  # why it could not be read; the text is then empty

    def __post_init__(self) -> None:
        if len(self.text) > MAX_TEXT_CHARACTERS:
            object.__setattr__(self, "problem", f"{self.id}: {TOO_LONG}")
            object.__setattr__(self, "text", "")

    def columns_beside(self, taken: Container[str]) -> dict[str, str]:
        """The input's columns, with "_input" added to each name that a result needs for itself."""
        carried: dict[str, str] = {}
        for name, cell in self.columns.items():
            column = name
            while column in taken or column in carried or (column != name and column in self.columns):
                column += "_input"
            carried[column] = cell
        return carried


@dataclass(frozen=True)
class Document:
    file: InputFile
    folder: str


class EssaySource:
    """Essays in input order. Each pass reads the files again, and holds one essay at a time.

    `columns` names what every essay carries along. `skipped` names the tables and sheets that hold no essays.
    """

    def __init__(self, inputs: list[Input], text_column: str | None, id_column: str | None) -> None:
        self._inputs = list(zip(map(locate, inputs), folder_labels(inputs), strict=True))
        self._text_column = text_column
        self._id_column = id_column
        self._spelling: dict[str, str] = {}  # "Grade" in one table and "grade" in the next are one column
        self._named_tables: dict[InputFile, list[Document | EssayTable]] = {}  # a workbook is slow to open
        self.columns: list[str] = []
        self.skipped: list[str] = []
        empty = True
        for part in self._parts():
            empty = empty and isinstance(part, EssayTable) and not any(self._read_rows(part))
            self._add_columns(
                part.carried if isinstance(part, EssayTable) else ["folder", *document_columns(part.file)]
            )
        if empty:
            raise UserError(f"{', '.join(str(getattr(given, 'name', given)) for given in inputs)}: found no essays.")

    def __iter__(self) -> Iterator[Essay]:
        for part in self._parts():
            if isinstance(part, EssayTable):
                yield from self._read_rows(part)
            else:
                yield self._read_document(part)

    def size(self) -> tuple[int, int]:
        """The number of essays and, roughly, of their characters. Reads tables through, but no document."""
        essays = characters = 0
        for part in self._parts():
            if isinstance(part, EssayTable):
                lengths: Iterable[int] = (len(essay.text) for essay in self._read_rows(part))
            else:
                # A word processor's file says little about the length of its text.
                lengths = [part.file.size if part.file.suffix == ".txt" else min(part.file.size, 2_000)]
            for length in lengths:
                essays += 1
                characters += length
        return essays, characters

    def _add_columns(self, names: list[str]) -> None:
        earlier = [column for column in self.columns if column not in names]
        for name in names:
            if name not in self._spelling:
                self._spelling[name] = match_column(earlier, name) or name
                if self._spelling[name] == name:
                    self.columns.append(name)

    def _parts(self) -> Iterator[Document | EssayTable]:
        for place, label in self._inputs:
            if isinstance(place, InputFile) and self._is_table(place, named=True):
                if place not in self._named_tables:
                    self._named_tables[place] = self._open_tables(place, label, named=True)
                yield from self._named_tables[place]
                continue
            for file in files_in(place):
                below = PurePosixPath(file.name).parent
                folder = str(below) if below.name and len(self._inputs) == 1 else label
                if file is not place and is_earlier_output(file):
                    continue
                if self._is_table(file, named=False):
                    yield from self._open_tables(file, folder, named=False)
                else:
                    yield Document(file, folder)

    def _is_table(self, file: InputFile, named: bool) -> bool:
        piped_table = named and not file.suffix and self._text_column is not None
        return not file.problem and (file.suffix in TABLE_SUFFIXES or piped_table)

    def _open_tables(self, file: InputFile, folder: str, named: bool) -> list[Document | EssayTable]:
        expected = [self._text_column] if self._text_column else list(TEXT_NAMES)
        expected += [self._id_column] if self._id_column else ID_NAMES
        try:
            tables = read_tables(file, expected)
            found, others = find_essay_tables(tables, self._text_column, self._id_column, guess=named)
        except UserError as error:
            if named and isinstance(error, ColumnError):
                raise
            if not isinstance(error, NoEssaysError):
                return [Document(replace(file, problem=str(error)), folder)]
            found, others = [], [file.name]
        self.skipped += [name for name in others if name not in self.skipped]
        return list(found)

    def _essay(self, id: str, text: str, cells: Iterable[tuple[str, str]], problem: str | None = None) -> Essay:
        columns = dict.fromkeys(self.columns, "")
        columns.update((self._spelling[name], cell) for name, cell in cells if name in self._spelling)
        return Essay(id, "" if problem else LEFTOVERS.sub("", text), columns, problem)

    def _read_document(self, document: Document) -> Essay:
        cells = [("folder", document.folder)]
        try:
            text, headers = read_document(document.file)
            return self._essay(document.file.name, text, [*headers.items(), *cells])
        except UserError as error:
            return self._essay(document.file.name, "", cells, str(error))

    def _read_rows(self, part: EssayTable) -> Iterator[Essay]:
        try:
            for row in part.table.rows():
                yield self._essay(part.id_of(row), row.cells[part.text_column], part.carried_cells(row), row.problem)
        except UserError as error:
            yield self._essay(part.table.name, "", [], str(error))


def files_in(place: Path | InputFile) -> Iterator[InputFile]:
    if isinstance(place, InputFile):
        yield from unpack(place, "")
    else:
        for file in walk(place):
            yield from unpack(file, f"{file.name}/")


def folder_labels(inputs: list[Input]) -> list[str]:
    """The name of each input's folder or archive; its whole path where two have one name."""
    folders = [folder_of(given) for given in inputs]
    names = {folder: short_name(folder) for folder in folders if folder}
    places = Counter(name for _, name in {(folder.resolve(), name) for folder, name in names.items()})
    return [
        readable_name(names[folder] if places[names[folder]] == 1 else folder.as_posix()) if folder else ""
        for folder in folders
    ]


def folder_of(given: Input) -> Path | None:
    if isinstance(given, InputFile):
        return Path(given.name) if given.suffix == ".zip" else None
    if str(given) == STANDARD_INPUT:
        return None
    path = Path(given)
    return path if path.is_dir() or path.suffix.lower() == ".zip" else path.parent


def short_name(folder: Path) -> str:
    name = Path(os.path.abspath(folder)).name  # noqa: PTH100 (a link keeps its own name)
    return name[:-4] if name.lower().endswith(".zip") else name


def read_essays(
    inputs: Input | Iterable[Input], *, text_column: str | None = None, id_column: str | None = None
) -> EssaySource:
    """Open files, folders, zip archives, tables with one essay a row, or "-" for standard input.

    A missing input, or a named table without a clear text column, is an error at once. Anything else that cannot be
    read becomes an essay with a `problem`.
    """
    return EssaySource([inputs] if isinstance(inputs, Input) else list(inputs), text_column, id_column)
