"""Essays from files, folders, tables and standard input: the one reader behind every command."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from spacy_learner.corpus.documents import read_document
from spacy_learner.corpus.essay_tables import ID_NAMES, TEXT_NAMES, EssayTable, NoEssaysError
from spacy_learner.corpus.files import InputFile
from spacy_learner.corpus.folders import STANDARD_INPUT, locate, readable_name, walk
from spacy_learner.corpus.tables import TABLE_SUFFIXES, match_column, read_table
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


@dataclass(frozen=True)
class Document:
    file: InputFile
    folder: str


class EssaySource:
    """Essays in input order. Each pass reads the files again, and holds one essay at a time.

    `columns` names what every essay carries along. `skipped` names the tables found in a folder that hold no essays.
    """

    def __init__(self, inputs: list[Input], text_column: str | None, id_column: str | None) -> None:
        self._inputs = list(zip(map(locate, inputs), folder_labels(inputs), strict=True))
        self._text_column = text_column
        self._id_column = id_column
        self._spelling: dict[str, str] = {}  # "Grade" in one table and "grade" in the next are one column
        self.columns: list[str] = []
        self.skipped: list[str] = []
        empty = True
        for part in self._parts():
            empty = empty and isinstance(part, EssayTable) and not any(self._read_rows(part))
            self._add_columns(part.carried if isinstance(part, EssayTable) else ["folder"])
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
            named = isinstance(place, InputFile)
            for file in [place] if isinstance(place, InputFile) else walk(place):
                below = PurePosixPath(file.name).parent
                folder = str(below) if below.name and len(self._inputs) == 1 else label
                if file.suffix in TABLE_SUFFIXES and not file.problem:
                    yield from self._open_table(file, folder, named)
                else:
                    yield Document(file, folder)

    def _open_table(self, file: InputFile, folder: str, named: bool) -> Iterator[Document | EssayTable]:
        expected = [self._text_column] if self._text_column else list(TEXT_NAMES)
        expected += [self._id_column] if self._id_column else ID_NAMES
        try:
            yield EssayTable.of(read_table(file, expected), self._text_column, self._id_column)
        except UserError as error:
            if named:
                raise
            if not isinstance(error, NoEssaysError):
                yield Document(InputFile(file.name, 0, file.opener, str(error)), folder)
            elif file.name not in self.skipped:
                self.skipped.append(file.name)

    def _essay(self, id: str, text: str, cells: Iterable[tuple[str, str]], problem: str | None = None) -> Essay:
        columns = dict.fromkeys(self.columns, "")
        columns.update((self._spelling[name], cell) for name, cell in cells if name in self._spelling)
        return Essay(id, "" if problem else LEFTOVERS.sub("", text), columns, problem)

    def _read_document(self, document: Document) -> Essay:
        cells = [("folder", document.folder)]
        try:
            return self._essay(document.file.name, read_document(document.file), cells)
        except UserError as error:
            return self._essay(document.file.name, "", cells, str(error))

    def _read_rows(self, part: EssayTable) -> Iterator[Essay]:
        try:
            for row in part.table.rows():
                yield self._essay(part.id_of(row), row.cells[part.text_column], part.carried_cells(row), row.problem)
        except UserError as error:
            yield self._essay(part.table.name, "", [], str(error))


def folder_labels(inputs: list[Input]) -> list[str]:
    """The name of each input's folder; its whole path where two folders have one name."""
    folders = [
        None if isinstance(given, InputFile) or str(given) == STANDARD_INPUT else containing_folder(Path(given))
        for given in inputs
    ]
    names = Counter(path.name for path in {folder.resolve() for folder in folders if folder})
    return [
        readable_name(folder.resolve().name if names[folder.resolve().name] == 1 else folder.as_posix())
        if folder
        else ""
        for folder in folders
    ]


def containing_folder(path: Path) -> Path:
    return path if path.is_dir() else path.parent


def read_essays(
    inputs: Input | Iterable[Input], *, text_column: str | None = None, id_column: str | None = None
) -> EssaySource:
    """Open files, folders, tables with one essay a row, or "-" for standard input.

    A missing input, or a named table without a clear text column, is an error at once. Anything else that cannot be
    read becomes an essay with a `problem`.
    """
    return EssaySource([inputs] if isinstance(inputs, Input) else list(inputs), text_column, id_column)
