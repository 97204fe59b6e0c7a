"""Bytes to text."""

import io
from pathlib import Path
from typing import IO

from spacy_learner.errors import UserError

# Left to choose among all encodings, a detector takes English with a few full-width marks for something else.
ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252", "cp932"]
BLOCK_BYTES = 1 << 18


def detect_encoding(data: bytes, name: str) -> str:
    from charset_normalizer import from_bytes

    match = from_bytes(data, cp_isolation=ENCODINGS, preemptive_behaviour=False).best()
    if match is None:
        raise UserError(f"{name}: not text, or text in an unknown encoding. Save it as UTF-8.")
    return "utf_8_sig" if match.encoding == "utf_8" else match.encoding


def open_text(stream: IO[bytes], name: str) -> IO[str]:
    """Decode a seekable stream of any length piece by piece. Every kind of line end becomes "\\n"."""
    # ASCII reads the same in each encoding, so the first block that holds anything else decides.
    while (block := stream.read(BLOCK_BYTES)) and block.isascii():
        pass
    end = len(block)
    if end == BLOCK_BYTES:
        # End between two characters: no byte below 0x40 is part of a longer one in UTF-8 or Shift-JIS.
        end = next((cut for cut in range(end, 0, -4) if block[cut - 1] < 0x40), end)
    stream.seek(0)
    return io.TextIOWrapper(stream, detect_encoding(block[:end], name))


def decode(data: bytes, name: str) -> str:
    """The text in `data`; `name` is for the error. Every kind of line end becomes "\\n"."""
    return io.TextIOWrapper(io.BytesIO(data), detect_encoding(data, name)).read()


def read_text(path: str | Path) -> str:
    try:
        return decode(Path(path).read_bytes(), str(path))
    except OSError as error:
        raise UserError(f"{path}: {error.strerror}.") from error
