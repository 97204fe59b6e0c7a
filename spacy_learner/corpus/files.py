"""One file to be read, wherever it lies."""

import io
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import IO
from zipfile import BadZipFile

from spacy_learner.corpus.decoding import open_text
from spacy_learner.corpus.limits import MAX_DOCUMENT_BYTES, MAX_ROW_CHARACTERS, MAX_TABLE_BYTES, check_size
from spacy_learner.errors import UserError


@dataclass(frozen=True)
class InputFile:
    """Whatever goes wrong in reading it is a UserError that starts with its name."""

    name: str
    size: int
    opener: Callable[[], IO[bytes]]
    problem: str | None = None  # known before it is opened

    @classmethod
    def at(cls, path: "str | Path | InputFile", name: str | None = None) -> "InputFile":
        if isinstance(path, InputFile):
            return path
        location = Path(path)
        size = location.stat().st_size if location.is_file() else 0
        return cls(name or str(path), size, lambda: location.open("rb"))

    @classmethod
    def holding(cls, data: bytes, name: str) -> "InputFile":
        return cls(name, len(data), lambda: io.BytesIO(data))

    @classmethod
    def refused(cls, name: str, reason: str) -> "InputFile":
        return cls(name, 0, io.BytesIO, f"{name}: {reason}")

    @property
    def suffix(self) -> str:
        return PurePosixPath(self.name).suffix.lower()

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        try:
            with self.opener() as stream:
                yield stream
        except (BadZipFile, zlib.error, EOFError, NotImplementedError) as error:  # all from within an archive
            raise self.damaged() from error
        except OSError as error:
            raise UserError(f"{self.name}: {error.strerror or error}.") from error

    def damaged(self) -> UserError:
        return UserError(f"{self.name}: the file is damaged. Ask for a new copy, or open it and save it again.")

    def read(self, limit: int = MAX_DOCUMENT_BYTES, what: str = "a document") -> bytes:
        if self.problem:
            raise UserError(self.problem)
        check_size(self.name, self.size, limit, what)
        with self.open() as stream:
            return stream.read(self.size + 1)

    def lines(self) -> Iterator[str]:
        """The decoded lines of a file that may be too long to hold."""
        check_size(self.name, self.size, MAX_TABLE_BYTES, "a table")
        with self.open() as stream, open_text(stream, self.name) as text:
            while line := text.readline(MAX_ROW_CHARACTERS + 1):
                if len(line) > MAX_ROW_CHARACTERS:
                    raise UserError(f"{self.name}: a line is past the limit of {MAX_ROW_CHARACTERS:,} characters.")
                yield line
