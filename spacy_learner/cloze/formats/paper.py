"""Items as a test paper: a question or passage, then its options, and perhaps the keys."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from ...errors import UserError
from ..gaps import find_gaps
from ..items import Faulty, Item, make_item
from .keys import KeyReader
from .option_lists import BRACKETED, NUMBER, OptionList, first_marker, leading_number

HALF_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | {0xFEFF: None}
KEY_HEADING = re.compile(
    r"\s*(?:correct answers?|answer keys?|answers?|keys?|ans)\s*(?:[:.=-]\s*|$|(?=\(?[A-Z]\)?\s*$))", re.IGNORECASE
)
NUMBERED_KEY = re.compile(r"(?<!\d)(\d{1,4})[\s.):=-]*\(?([A-Za-z])\b")
HEADING = re.compile(
    r"\s*(?:part \w{1,4}\s*(?:$|[:.–-])|directions?:|questions? \d+ ?(?:[-–~]|to) ?\d+|(?:name|class|date|score):? *_)",
    re.IGNORECASE,
)
WORD = re.compile(r"[A-Za-z]{2}")


class Line(NamedTuple):
    number: int
    text: str
    apart: bool  # an empty line stands above it


def joined(lines: list[Line]) -> str:
    return "\n".join("\n" * line.apart + line.text for line in lines).strip()


@dataclass
class Question:
    line: int
    text: str
    lists: list[OptionList] = field(default_factory=list)
    key_problem: str | None = None


def read_paper(name: str, text: str, keys: bool) -> Iterator[Item | Faulty]:
    questions = Paper(text).questions
    if not any(question.lists for question in questions):
        return
    reader = KeyReader((entry.key, entry.options) for question in questions for entry in question.lists)
    for count, question in enumerate(questions, 1):
        numbers = [entry.number for entry in question.lists if entry.number]
        label = "-".join(dict.fromkeys(numbers[:1] + numbers[-1:])) or leading_number(question.text)[0] or str(count)
        try:
            if keys and question.key_problem:
                raise UserError(question.key_problem)
            if not question.lists:
                raise UserError("it has no options. Mark them (A), (B), ...")
            found = [reader.read(entry.key, entry.options) for entry in question.lists] if keys else None
            yield make_item(label, question.text, [entry.options for entry in question.lists], found)
        except UserError as error:
            yield Faulty(label, f'{name}, line {question.line}, item "{label}": {error}')


class Paper:
    """Reads line by line: options close a question, and the next text opens another."""

    def __init__(self, text: str) -> None:
        self.questions: list[Question] = []
        self._text: list[Line] = []  # since the last options
        self._open: OptionList | None = None
        self._by_number: dict[str, list[OptionList]] = defaultdict(list)
        self._among_keys = False
        raw = ["", *text.translate(HALF_WIDTH).splitlines()]
        lines = [Line(n, line.rstrip(), not raw[n - 1].strip()) for n, line in enumerate(raw) if line.strip()]
        for line, following in zip(lines, [*(line.text for line in lines[1:]), ""], strict=False):
            self._read(line, following)
        self._keep_optionless(self._text)

    def _read(self, line: Line, following: str) -> None:
        if self._read_keys(line.text, following):
            self._open = None
        elif self._open and self._open.goes_on_in(line.text):
            self._open.add(line.text)
        elif HEADING.match(line.text):
            self._open = None
            if not any(find_gaps(above.text) for above in self._text[-50:]):
                self._text = []
        elif first := first_marker(line.text, following):
            self._open = self._start_list(line._replace(text=line.text[: first.start()]), first.re)
            self._open.add(line.text[first.start() :])
        elif self._open and self._open.wraps_into(line.text, following, line.apart):
            self._open.add_wrapped(line.text)
        else:
            self._open = None
            self._text.append(line)

    def _start_list(self, before: Line, marker: re.Pattern[str]) -> OptionList:
        lines, self._text, self._among_keys = self._text, [], False
        number, rest = leading_number(before.text)
        if rest.strip():
            number, lines = None, [*lines, before]
        elif not number and lines and not leading_number(lines[-1].text)[1]:
            number = leading_number(lines.pop().text)[0]
        if lines or not self.questions:
            if not number:
                number, lines = self._numbered_question(lines)
            self.questions.append(Question((lines or [before])[0].number, joined(lines)))
        entry = OptionList(number, marker)
        self.questions[-1].lists.append(entry)
        if number:
            self._by_number[number].append(entry)
        return entry

    def _numbered_question(self, lines: list[Line]) -> tuple[str | None, list[Line]]:
        """A question starts at its number; what stands above is a title, or a question without options."""
        starts = [index for index, line in enumerate(lines) if NUMBER.match(line.text)]
        if not starts or any(map(has_gap_among_words, lines[: starts[0]])):
            return None, lines  # a passage, which may hold a numbered list
        last_gap = max((index for index, line in enumerate(lines) if has_gap_among_words(line)), default=len(lines))
        start = max(index for index in starts if index <= max(last_gap, starts[0]))
        number, rest = leading_number(lines[start].text)
        self._keep_optionless(lines[starts[0] : start])
        return number, [lines[start]._replace(text=rest), *lines[start + 1 :]]

    def _keep_optionless(self, lines: list[Line]) -> None:
        for count, line in enumerate(filter(has_gap_among_words, lines)):
            if not count or NUMBER.match(line.text):
                self.questions.append(Question(line.number, line.text))

    def _read_keys(self, line: str, following: str) -> bool:
        """A key is "Answer: B" under its question, or "101. B" anywhere below a heading such as "Answers"."""
        heading = KEY_HEADING.match(line)
        if not self.questions or not (heading or self._among_keys) or find_gaps(BRACKETED.sub("", line)):
            return False
        rest = (line[heading.end() :] if heading else line).strip()
        if NUMBERED_KEY.match(rest.lstrip("(")) and (heading or not first_marker(rest, following)):
            for number, letter in NUMBERED_KEY.findall(rest):
                if entry := next((entry for entry in self._by_number[number] if not entry.key), None):
                    entry.key = letter.upper()
        elif not heading or (self._text and WORD.search(rest)):
            return False  # "Answer: ..." within a passage
        elif rest:
            self._key_last_question(rest)
            return True
        self._among_keys = True
        return True

    def _key_last_question(self, keys: str) -> None:
        letters = [] if WORD.search(keys) else re.findall(r"[A-Za-z]", keys)
        unkeyed = [entry for entry in self.questions[-1].lists if not entry.key]
        if len(letters) > len(unkeyed):  # one line for the whole paper
            unkeyed = [entry for question in self.questions for entry in question.lists if not entry.key]
        found = letters if len(letters) > 1 else [keys]
        if len(found) == len(unkeyed):
            for entry, key in zip(unkeyed, found, strict=True):
                entry.key = key
        else:
            self.questions[-1].key_problem = "its keys and gaps differ in number. Number them: Answers: 1. B  2. D"


def has_gap_among_words(line: Line) -> bool:
    """Not a rule across the page, and not a number in brackets."""
    text = leading_number(line.text)[1].strip()
    marks = [text[gap.start : gap.end] for gap in find_gaps(text)]
    return any(mark != text and not re.fullmatch(r"\(\d+\)", mark) for mark in marks)
