"""Items as a test paper: a question or passage, then its options, and perhaps the keys."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from ...errors import UserError
from ..gaps import find_gaps, with_blanks
from ..items import Faulty, Item, make_item
from .keys import KeyReader, numbered_keys
from .option_lists import BRACKETED, NUMBER, OptionList, first_marker, leading_number
from .page import Line, joined, lines_of

KEY_HEADING = re.compile(
    r"\s*+(?:correct answers?|answer keys?|answers?|keys?|ans|(?:参考)?答案|解答|正解|정답)"
    r"\s*+(?:[:.=-]\s*|$|(?=\(?[A-Z]\)?\s*$))",
    re.IGNORECASE,
)
HEADING = re.compile(
    r"\s*+(?:(?:part|passage|section) \w{1,4}\s*(?:$|[:.–-])|(?:directions?|instructions?):"
    r"|(?:for )?questions? (\d{1,4}) ?(?:[-–—~]|to|through|and) ?(\d{1,4})"
    r"|(?:read\b.{0,80} )?(?:choose|select) the (?:best|correct|right) (?:answer|option|word)(?!.*(?:__|---)))",
    re.IGNORECASE,
)
UNMARKED_NUMBER = re.compile(r"\A\s*+(\d{1,3}) (?=[A-Z_-])")
WORD = re.compile(r"[A-Za-z]{2}")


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
    lists = [entry for question in questions for entry in question.lists]
    for entry in lists:
        entry.take_ticked_key()
    reader = KeyReader((entry.key, entry.options) for entry in lists)
    for count, question in enumerate(questions, 1):
        numbers = [entry.number for entry in question.lists if entry.number]
        label = "-".join(dict.fromkeys(numbers[:1] + numbers[-1:])) or leading_number(question.text)[0] or str(count)
        try:
            if keys and question.key_problem:
                raise UserError(question.key_problem)
            if not question.lists:
                raise UserError("it has no options. Mark them (A), (B), ...")
            found = [reader.read(entry.key, entry.options) for entry in question.lists] if keys else None
            marked = (
                question.text if len(numbers) < 2 or find_gaps(question.text) else with_blanks(question.text, numbers)
            )
            yield make_item(label, marked, [entry.options for entry in question.lists], found)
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
        self._announced = range(0)  # as in "Questions 131-134 refer to the following notice."
        self._interleaved = False  # the last passage goes on between its lists of options
        self._example: OptionList | None = None
        lines = lines_of(text)
        for line, following in zip(lines, [*(line.text for line in lines[1:]), ""], strict=False):
            self._read(line, following)
        self._end_passage()
        self._keep_optionless(self._text)

    def _read(self, line: Line, following: str) -> None:
        if self._read_keys(line.text, following):
            self._open = None
        elif self._open and self._open.goes_on_in(line.text):
            self._open.add(line.text)
        elif heading := HEADING.match(line.text):
            self._end_passage()
            self._open = None
            if heading[1]:
                self._announced = range(int(heading[1]), int(heading[2]) + 1)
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
        entry = OptionList(number, marker)
        if number == "0" and not any(map(has_gap_among_words, lines)):
            self._example = entry  # it stands above its passage
            return entry
        if lines and self._goes_on_with(number):
            self.questions[-1].text += "\n" + joined(lines)
            self._interleaved = True
        elif lines or not self.questions:
            if not number:
                entry.number, lines = self._numbered_question(lines)
            question = Question((lines or [before])[0].number, joined(lines))
            if self._example and re.search(r"\(0\)|_0_", question.text):
                question.lists.append(self._example)
            self.questions.append(question)
            self._interleaved = False
        self.questions[-1].lists.append(entry)
        if entry.number:
            self._by_number[entry.number].append(entry)
        return entry

    def _goes_on_with(self, number: str | None) -> bool:
        last = self.questions[-1].lists[-1].number if self.questions and self.questions[-1].lists else None
        return bool(number and last and int(last) + 1 == int(number) and int(number) in self._announced[1:])

    def _end_passage(self) -> None:
        if self._interleaved and not any(map(has_gap_among_words, self._text)):
            self.questions[-1].text += "\n" + joined(self._text)
            self._text = []
        self._interleaved = False

    def _numbered_question(self, lines: list[Line]) -> tuple[str | None, list[Line]]:
        """A question starts at its number; what stands above is a title, or a question without options."""
        if not any(NUMBER.match(line.text) for line in lines):
            lines = [
                line._replace(text=UNMARKED_NUMBER.sub(r"\1. ", line.text)) if line.apart or not index else line
                for index, line in enumerate(lines)
            ]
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
        if (numbered := numbered_keys(rest)) and (heading or not first_marker(rest, following)):
            for number, letter in numbered:
                if entry := next((entry for entry in self._by_number[number] if not entry.key), None):
                    entry.key = letter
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
