"""A paper's text -> its lines, without what is printed only for the candidate's eye or pen."""

import re
from typing import NamedTuple

from ..gaps import find_gaps
from .option_lists import starts_with_marker

HALF_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | {0xFEFF: None, ord("、"): ord(".")}
FIELD = r"(?:(?:student|full|your) )?(?:name|class|date|score|marks?|id|number|no\.|teacher)[ :]*+_[_/\d\s]*+"
FURNITURE = re.compile(
    rf"(?:{FIELD})+|go on to the next page\W*|(?:test \d+ \d+|\d+ test \d+)|page \d+(?: of \d+)?|- ?\d+ ?-"
    r"|(?:explanation|rationale):.*",
    re.IGNORECASE,
)
ROOM_FOR_ANSWER = re.compile(r"\s*+(?:\( *\)|\[ *\]|_++) *(?=\d{1,4}[.)] *[A-Z(_\"“])")
STAR_BEFORE_OPTION = re.compile(r"\s*+\* ?(\(?[A-Za-z][.)] .*)")
NUMBERS_ALONE = re.compile(r"(?:\s*+\(?\d{1,3}+[.)]?)+")


class Line(NamedTuple):
    number: int
    text: str
    apart: bool  # an empty line stands above it


def lines_of(text: str) -> list[Line]:
    raw = ["", *text.translate(HALF_WIDTH).splitlines()]
    lines = [
        Line(number, bare(line.rstrip()), not raw[number - 1].strip())
        for number, line in enumerate(raw)
        if line.strip() and not FURNITURE.fullmatch(line.strip())
    ]
    texts = ["", *(line.text for line in lines), ""]
    return [line for index, line in enumerate(lines) if not numbers_gaps_above(*texts[index : index + 3])]


def bare(line: str) -> str:
    if room := ROOM_FOR_ANSWER.match(line):
        return line[room.end() :]
    starred = STAR_BEFORE_OPTION.fullmatch(line)
    return f"{starred[1]} *" if starred else line


def numbers_gaps_above(above: str, line: str, below: str) -> bool:
    """TOEIC prints each gap's number beneath it. A number above options is theirs."""
    if not NUMBERS_ALONE.fullmatch(line) or starts_with_marker(below) or starts_with_marker(above):
        return False
    return len(find_gaps(above)) == len(line.split())


def joined(lines: list[Line]) -> str:
    return "\n".join("\n" * line.apart + line.text for line in lines).strip()
