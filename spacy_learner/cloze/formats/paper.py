"""Items as a test paper: a question or passage, then its options marked (A), (B) and so on."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from string import ascii_uppercase as LETTERS

from ...errors import UserError
from ..gaps import find_gaps
from ..items import Faulty, Item, make_item
from .keys import KeyReader

HALF_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | {0xFEFF: None}
NUMBER = re.compile(
    r"\s*(?:(?:Q|No|Question)\.? ?(\d{1,4})[.):]?|\((\d{1,4})\)|(\d{1,4})(?:[.):](?!\d)|\s*$|\t))\s*", re.I
)
BRACKETED = re.compile(r"[(\[] ?([A-Za-z]) ?[)\]]")
BARE = re.compile(r"(?<!\S)([A-Za-z])(?:\)|\.(?![A-Za-z]\.))")
KEY_HEADING = re.compile(
    r"\s*(?:correct answers?|answer keys?|answers?|keys?|ans)\s*(?:[:.=-]\s*|$|(?=\(?[A-Z]\)?\s*$))", re.I
)
NUMBERED_KEY = re.compile(r"(?<!\d)(\d{1,4})[\s.):=-]*\(?([A-Za-z])\b")
HEADING = re.compile(
    r"\s*(?:part \w{1,4}\s*(?:$|[:.–-])|directions?:|questions? \d+ ?(?:[-–~]|to) ?\d+|(?:name|class|date|score):? *_)",
    re.I,
)


@dataclass(eq=False)
class OptionList:
    number: str | None
    marker: re.Pattern[str]
    options: dict[str, str] = field(default_factory=dict)  # by letter, as they came
    key: str = ""


@dataclass
class Question:
    line: int
    lines: list[str] = field(default_factory=list)
    lists: list[OptionList] = field(default_factory=list)
    problem: str | None = None


def read_paper(name: str, text: str, keys: bool) -> Iterator[Item | Faulty]:
    paper = Paper(text)
    if not any(question.lists for question in paper.questions):
        return
    reader = KeyReader((entry.key, in_order(entry)) for question in paper.questions for entry in question.lists)
    for count, question in enumerate(paper.questions, 1):
        numbers = [entry.number for entry in question.lists if entry.number]
        label = "-".join(dict.fromkeys(numbers[:1] + numbers[-1:])) or number_of(question.lines) or str(count)
        try:
            if keys and question.problem:
                raise UserError(question.problem)
            if not question.lists:
                raise UserError("it has no options. Mark them (A), (B), ...")
            options = [in_order(entry) for entry in question.lists]
            found = [reader.read(entry.key, in_order(entry)) for entry in question.lists] if keys else None
            yield make_item(label, "\n".join(question.lines).strip(), options, found)
        except UserError as error:
            yield Faulty(label, f'{name}, line {question.line}, item "{label}": {error}')


def in_order(entry: OptionList) -> list[str]:
    """A letter that was passed over is an empty option."""
    return [entry.options.get(letter, "").strip() for letter in LETTERS[: LETTERS.index(max(entry.options)) + 1]]


def leading_number(line: str) -> tuple[str | None, str]:
    match = NUMBER.match(line)
    return (next(filter(None, match.groups())), line[match.end() :]) if match else (None, line)


def number_of(lines: list[str]) -> str | None:
    return leading_number(lines[0])[0] if lines else None


class Paper:
    """Reads line by line: options close a question, and the next text opens another."""

    def __init__(self, text: str) -> None:
        self.questions: list[Question] = []
        self._text: list[tuple[int, str]] = []  # since the last options
        self._open: OptionList | None = None
        self._unkeyed: dict[str, list[OptionList]] = {}
        self._among_keys = False
        lines = text.translate(HALF_WIDTH).splitlines()
        filled = [(number, line) for number, line in enumerate(lines, 1) if line.strip()]
        for (number, line), (_, following) in zip(filled, [*filled[1:], (0, "")], strict=False):
            self._read(number, line.rstrip(), following, apart=number > 1 and not lines[number - 2].strip())
        self._keep_optionless(self._text)

    def _read(self, number: int, line: str, following: str, apart: bool) -> None:
        if self._read_keys(line, following):
            self._open = None
        elif self._open and self._goes_on(line):
            self._add_options(line)
        elif first := first_marker(line, following):
            self._start_list(number, line[: first.start()], first.re, apart)
            self._add_options(line[first.start() :])
        elif self._open and self._is_wrapped(line, following, apart):
            self._open.options[next(reversed(self._open.options))] += " " + line
        elif not HEADING.match(line):
            self._open = None
            self._text += [(number, "")] * apart + [(number, line)]
        elif not any(find_gaps(text) for _, text in self._text):
            self._open, self._text = None, []

    def _goes_on(self, line: str) -> bool:
        assert self._open
        match = self._open.marker.match(line.lstrip())
        return match is not None and self._is_next(match[1].upper())

    def _is_next(self, letter: str) -> bool:
        """Options in two columns come as A, C, B, D."""
        assert self._open
        return letter not in self._open.options and LETTERS.index(letter) <= len(self._open.options) + 2

    def _is_wrapped(self, line: str, following: str, apart: bool) -> bool:
        if NUMBER.match(line) or find_gaps(line):
            return False
        assert self._open
        unfinished = next(reversed(self._open.options.values())).rstrip()[-1:] not in (".", "?", "!")
        long = max(len(option.split()) for option in self._open.options.values()) > 4
        return self._goes_on(following) or (not apart and long and (unfinished or line.lstrip()[0].islower()))

    def _add_options(self, line: str) -> None:
        assert self._open
        options, letter, start = self._open.options, None, 0
        for match in self._open.marker.finditer(line):
            if self._is_next(match[1].upper()):
                if letter:
                    options[letter] = line[start : match.start()]
                letter, start = match[1].upper(), match.end()
                options[letter] = ""
        if letter:
            options[letter] = line[start:]

    def _start_list(self, line_number: int, before: str, marker: re.Pattern[str], apart: bool) -> None:
        number, rest = (before.strip(), "") if before.strip().isdecimal() else leading_number(before)
        if rest.strip():
            self._text += [(line_number, "")] * apart + [(line_number, before)]
            number = None
        elif not number and self._text and not leading_number(self._text[-1][1])[1]:
            number = leading_number(self._text.pop()[1])[0]
        text, self._text = self._text, []
        if any(line for _, line in text) or not self.questions:
            if not number:
                number, text = self._numbered_question(text)
            start = next((number for number, line in text if line), line_number)
            self.questions.append(Question(start, [line for _, line in text]))
        self._open, self._among_keys = OptionList(number, marker), False
        self.questions[-1].lists.append(self._open)
        if number:
            self._unkeyed.setdefault(number, []).append(self._open)

    def _numbered_question(self, text: list[tuple[int, str]]) -> tuple[str | None, list[tuple[int, str]]]:
        """A question starts at its number; what stands above is a title, or a question without options."""
        for index in reversed(range(len(text))):
            number, rest = leading_number(text[index][1])
            if number and find_gaps("\n".join([rest, *(line for _, line in text[index + 1 :])])):
                above = text[:index]
                first_numbered = next((i for i, (_, line) in enumerate(above) if NUMBER.match(line)), index)
                is_gap_number = text[index][1].lstrip().startswith("(") and rest.startswith(("_", "-", "*"))
                if find_gaps("\n".join(line for _, line in above[:first_numbered])) and (
                    is_gap_number or self.questions
                ):
                    break
                self._keep_optionless(above[first_numbered:])
                return number, [(text[index][0], rest), *text[index + 1 :]]
        return None, text

    def _keep_optionless(self, text: list[tuple[int, str]]) -> None:
        started = False
        for number, line in text:
            if any(line[gap.start : gap.end] != line.strip() for gap in find_gaps(line)) and (
                NUMBER.match(line) or not started
            ):
                self.questions.append(Question(number, [line]))
                started = True

    def _read_keys(self, line: str, following: str) -> bool:
        """A key is "Answer: B" under its question, or "101. B" anywhere below a heading such as "Answers"."""
        heading = KEY_HEADING.match(line)
        if not self.questions or not (heading or self._among_keys) or find_gaps(BRACKETED.sub("", line)):
            return False
        rest = line[heading.end() :] if heading else line
        if not heading and (not NUMBERED_KEY.match(rest.lstrip(" \t(")) or first_marker(rest, following)):
            return False
        self._among_keys = self._among_keys or not rest.strip() or bool(NUMBERED_KEY.search(rest))
        if numbered := NUMBERED_KEY.findall(rest):
            for number, letter in numbered:
                if self._unkeyed.get(number):
                    self._unkeyed[number].pop(0).key = letter.upper()
        elif rest.strip():
            self._key_last_question(rest.strip())
        return True

    def _key_last_question(self, keys: str) -> None:
        question = self.questions[-1]
        letters = re.findall(r"\b[A-Za-z]\b", keys) if not re.search(r"[A-Za-z]{2}", keys) else []
        unkeyed = [entry for entry in question.lists if not entry.key]
        if len(letters) > len(unkeyed):  # one line for the whole paper
            unkeyed = [entry for other in self.questions for entry in other.lists if not entry.key]
        found = letters if len(letters) > 1 else [keys]
        if len(found) != len(unkeyed):
            question.problem = "its keys and its gaps differ in number. Number the keys, as in: Answers: 1. B  2. D"
            return
        for entry, key in zip(unkeyed, found, strict=True):
            entry.key = key
            if entry.number and entry in self._unkeyed[entry.number]:
                self._unkeyed[entry.number].remove(entry)


def first_marker(line: str, following: str) -> re.Match[str] | None:
    """An (A) starts options only if a (B) follows; an "A." in running text needs a "C." too."""
    for marker in (BRACKETED, BARE):
        matches = list(marker.finditer(line))
        first = next((match for match in reversed(matches) if match[1] in "Aa"), None)
        if first is None:
            continue
        later = {match[1].upper() for match in matches if match.start() > first.start()}
        leads = not leading_number(line[: first.start()])[1].strip()
        below = marker.match(following.lstrip())
        if below and below[1] in "BbCc" and (leads or marker is BRACKETED):
            return first
        if "B" in later and (leads or "C" in later or (marker is BRACKETED and find_gaps(line[: first.start()]))):
            return None if not leads and find_gaps(line[first.start() :]) else first
        if not line[: first.start()].strip() and first[0] == "(A)" and not find_gaps(line):
            return first  # a long option that runs on
    return None
