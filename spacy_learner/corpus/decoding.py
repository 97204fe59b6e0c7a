"""Bytes to text."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from spacy_learner.errors import UserError

# Left to choose among all encodings, a detector takes English with a few full-width marks for something else.
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252", "cp932"]
BLOCK_BYTES = 1 << 18


@contextmanager
def open_text(stream: IO[bytes], name: str) -> Iterator[IO[str]]:
    """Decode a seekable stream of any length piece by piece. Every kind of line end becomes "\\n"."""
    import chardet

    # ASCII reads the same in most encodings, so the first block that holds anything else decides.
    while (block := stream.read(BLOCK_BYTES)) and block.isascii() and b"\0" not in block:
        pass
    block += stream.read(BLOCK_BYTES)
    stream.seek(0)
    found = chardet.detect(block, max_bytes=2 * BLOCK_BYTES, include_encodings=ENCODINGS, no_match_encoding="cp932")
    if found["encoding"] is None:
        raise UserError(f"{name}: not a text file, whatever its name says. Save it again as UTF-8 text.")
    try:
        with io.TextIOWrapper(stream, found["encoding"]) as text:
            yield text
    except UnicodeError as error:
        raise UserError(f"{name}: its encoding is unknown or mixed. Save all of it as UTF-8.") from error


def decode(data: bytes, name: str) -> str:
    """The text in `data`; `name` is for the error."""
    with open_text(io.BytesIO(data), name) as text:
        return text.read()


def read_text(path: str | Path) -> str:
    try:
        return decode(Path(path).read_bytes(), str(path))
    except OSError as error:
        raise UserError(f"{path}: {error.strerror}.") from error
