"""The word2vec formats, text and binary. GloVe's is the text format without its first line."""

import re
from collections.abc import Container, Iterable, Iterator
from itertools import chain, islice
from pathlib import Path

import numpy as np
import orjson

from spacy_learner.corpus.files import InputFile
from spacy_learner.errors import UserError
from spacy_learner.vectors.table import Matrix, WordVectors

BLOCK_LINES = 1_000
BLOCK_BYTES = 1 << 20
MAX_WIDTH = 20_000
HEADER = re.compile(r"\s*([0-9]{1,12})[ \t]+([0-9]{1,12})\s*")
GAP = re.compile("[ \t]+")  # other white space may be a word, or part of one
NUMBER = re.compile(r"[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?")
UNWRITABLE = re.compile("^$|[ \t\r\n\ud800-\udfff]")


def read_text(file: InputFile, wanted: Container[str] | None) -> WordVectors:
    lines = ((number, text) for number, line in enumerate(file.lines(), 1) if (text := line.strip(" \t\n")))
    first = next(lines, None)
    if first is None:
        raise UserError(f"{file.name}: the file is empty.")
    header = HEADER.fullmatch(first[1])
    width = int(header[2]) if header else len(GAP.split(first[1])) - 1
    check_width(width, file.name)
    entries = split_lines(lines if header else chain([first], lines), width, file.name)

    rows: dict[str, int] = {}
    data = bytearray()  # grows in place, where joining arrays would hold everything twice
    found = 0
    while block := list(islice(entries, BLOCK_LINES)):
        found += len(block)
        kept = []
        for number, word, numbers in block:
            if word not in rows and (wanted is None or word in wanted):
                rows[word] = len(rows)
                kept.append((number, numbers))
        if kept:
            data += parse_numbers(kept, width, file.name).data
    if header and found != int(header[1]):
        raise UserError(
            f"{file.name}: its first line promises {int(header[1]):,} words, but it holds {found:,}. "
            "Copy the file again or, if you edited it, correct that line."
        )
    return WordVectors(rows, np.frombuffer(data, np.float32).reshape(-1, width), file.name)


def check_width(width: int, name: str) -> None:
    if not 2 <= width <= MAX_WIDTH:
        raise UserError(
            f"{name}: these are not word vectors. Each line must hold a word and then 2 to {MAX_WIDTH:,} numbers, "
            "with spaces between them."
        )


def split_lines(lines: Iterable[tuple[int, str]], width: int, name: str) -> Iterator[tuple[int, str, str]]:
    """Each line's number, its word, and its numbers with one space between them."""
    for number, line in lines:
        word, _, numbers = line.partition(" ")
        if "\t" in line or numbers.count(" ") != width - 1:
            fields = GAP.split(line)
            # GloVe has a few words with spaces in them.
            if len(fields) <= width or (len(fields) > width + 1 and NUMBER.fullmatch(fields[-width - 1])):
                raise UserError(
                    f"{name}, line {number}: expected a word and {width} numbers, as the first line has it, "
                    f"but found {len(fields)} items. Correct the line, or copy the file again."
                )
            word, numbers = " ".join(fields[:-width]), " ".join(fields[-width:])
        yield number, word, numbers


def parse_numbers(lines: list[tuple[int, str]], width: int, name: str) -> Matrix:
    try:
        block = np.loadtxt([numbers for _, numbers in lines], np.float32, comments=None, delimiter=" ", ndmin=2)
        if block.shape == (len(lines), width) and np.isfinite(block).all():
            return block
    except ValueError:
        pass
    if len(lines) > 1:  # find the line at fault
        return np.concatenate([parse_numbers([line], width, name) for line in lines])
    number, numbers = lines[0]
    fault = next((f'"{field[:40]}"' for field in numbers.split(" ") if not NUMBER.fullmatch(field)), "a value")
    raise UserError(f"{name}, line {number}: {fault} is not a usable number. A line reads like: word 0.12 -0.34")


def read_binary(file: InputFile, wanted: Container[str] | None) -> WordVectors:
    rows: dict[str, int] = {}
    data = bytearray()
    with file.open() as stream:
        count, width = map(int, stream.readline().split())
        check_width(width, file.name)
        buffer, start, size = b"", 0, 4 * width
        for done in range(count):
            while (gap := buffer.find(b" ", start)) < 0 or gap + size >= len(buffer):
                more = stream.read(BLOCK_BYTES)
                if not more or len(buffer) - start > BLOCK_BYTES:
                    raise UserError(f"{file.name}: it breaks off after {done:,} of {count:,} words. Copy it again.")
                buffer, start = buffer[start:] + more, 0
            # The original tool cuts long words in the middle of a character.
            word = buffer[start:gap].lstrip(b"\n").decode("utf-8", "replace")
            start = gap + 1 + size
            if word not in rows and (wanted is None or word in wanted):
                rows[word] = len(rows)
                data += buffer[gap + 1 : start]
        if (buffer[start:] + stream.read(BLOCK_BYTES)).strip():
            raise UserError(f"{file.name}: it holds more than the {count:,} words that it promises. Copy it again.")
    return WordVectors(rows, np.frombuffer(data, "<f4").reshape(-1, width), file.name)


def write_text(vectors: WordVectors, path: Path) -> list[str]:
    """Write digits that read back exactly. Returns the words left out, since the format has no room for white space."""
    left_out = [word for word in vectors.rows if UNWRITABLE.search(word)]
    skipped = set(left_out)
    matrix = np.ascontiguousarray(vectors.matrix, np.float32)
    with path.open("wb", buffering=BLOCK_BYTES) as stream:
        stream.write(b"%d %d\n" % (len(vectors) - len(left_out), vectors.width))
        for word, row in vectors.rows.items():
            if word not in skipped:
                # orjson prints floats many times as fast as Python or numpy.
                numbers = orjson.dumps(matrix[row], option=orjson.OPT_SERIALIZE_NUMPY)[1:-1].replace(b",", b" ")
                stream.write(b"%s %s\n" % (word.encode(), numbers))
    return left_out
