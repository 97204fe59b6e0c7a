"""Options as a paper marks them: (A), [A], A), A. or A, on one line or on several."""

import re
from dataclasses import dataclass, field
from string import ascii_uppercase as LETTERS

from ..gaps import find_gaps

NUMBER = re.compile(
    r"\s*(?:(?:Q|No|Question)\.? ?(\d{1,4})[.):]?|\((\d{1,4})\)|(\d{1,4})(?:[.):](?!\d)|\s*$|\t|  ))\s*", re.IGNORECASE
)
BRACKETED = re.compile(r"[(\[] ?([A-Za-z]) ?[)\]](?!,)")  # with a comma, directions speak of it
BARE = re.compile(r"(?:(?<!\S)|(?<=\d[.)]))([A-Za-z])(?:\)|\.(?![A-Za-z]\.))")
UNMARKED = re.compile(r"(?<!\S)([A-H]):?(?=\s)")
TICK = re.compile(r"(?<=\w|[.?!]) ?(?:[*✓✔√]|\((?:correct|key)\))$", re.IGNORECASE)
LONG_OPTION_WORDS = 5


def leading_number(line: str) -> tuple[str | None, str]:
    """A question's number, and the rest of the line."""
    match = NUMBER.match(line)
    return (next(filter(None, match.groups())), line[match.end() :]) if match else (None, line)


def first_marker(line: str, following: str) -> re.Match[str] | None:
    """An (A) starts options if a (B) follows, or a long option; an "A." in running text needs a "C." too."""
    for marker in (BRACKETED, BARE):
        matches = list(marker.finditer(line))
        first = next((match for match in reversed(matches) if match[1] in "Aa"), None)
        if first is None:
            continue
        before, rest = line[: first.start()], line[first.end() :]
        leads = not leading_number(before)[1].strip()
        later = {match[1].upper() for match in matches if match.start() > first.start()}
        below = marker.match(following.lstrip())
        if below and below[1] in "BbCc" and (leads or marker is BRACKETED or "B" in later):
            return first
        if "B" in later and leads:
            return first
        if "B" in later and ("C" in later or (marker is BRACKETED and find_gaps(before))) and not find_gaps(rest):
            return first
        if leads and first[0] == "(A)" and len(rest.split()) >= LONG_OPTION_WORDS and not find_gaps(rest):
            return first
    return first_unmarked(line, following)


def first_unmarked(line: str, following: str) -> re.Match[str] | None:
    """As in "1 A instead B rather C except". An article or a speaker looks the same, so it takes more to be sure."""
    matches = list(UNMARKED.finditer(line))
    if not matches or matches[0][1] != "A" or leading_number(line[: matches[0].start()])[1].strip():
        return None
    in_a_row = {"B", "C"} <= {match[1] for match in matches}
    in_a_column = matches[0][0] == "A" and following.split()[:1] == ["B"]
    return matches[0] if (in_a_row or in_a_column) and not find_gaps(line[matches[0].end() :]) else None


def starts_with_marker(line: str) -> bool:
    return any(marker.match(line.lstrip()) for marker in (BRACKETED, BARE))


@dataclass(eq=False)
class OptionList:
    number: str | None
    marker: re.Pattern[str]
    by_letter: dict[str, str] = field(default_factory=dict)  # as they came
    key: str = ""

    @property
    def options(self) -> list[str]:
        """A letter that was passed over is an empty option."""
        return [self.by_letter.get(letter, "").strip() for letter in LETTERS[: LETTERS.index(max(self.by_letter)) + 1]]

    def take_ticked_key(self) -> None:
        """A writer's copy may have a star or tick beside the right option."""
        ticked = [letter for letter, option in self.by_letter.items() if TICK.search(option.strip())]
        if len(ticked) == 1:
            self.by_letter[ticked[0]] = TICK.sub("", self.by_letter[ticked[0]].strip())
            self.key = self.key or ticked[0]

    def awaits(self, letter: str) -> bool:
        """Options in two columns come as A, C, B, D."""
        return letter not in self.by_letter and LETTERS.index(letter) <= len(self.by_letter) + 2

    def goes_on_in(self, line: str) -> bool:
        match = self.marker.match(line.lstrip())
        return match is not None and self.awaits(match[1].upper())

    def add(self, line: str) -> None:
        letter, start = None, 0
        for match in self.marker.finditer(line):
            if self.awaits(match[1].upper()):
                if letter:
                    self.by_letter[letter] = line[start : match.start()]
                letter, start = match[1].upper(), match.end()
                self.by_letter[letter] = ""
        if letter:
            self.by_letter[letter] = line[start:]

    def wraps_into(self, line: str, following: str, apart: bool) -> bool:
        """Whether `line` is the rest of the last option. It is `apart` if an empty line stands above it."""
        if NUMBER.match(line) or find_gaps(line):
            return False
        unfinished = not next(reversed(self.by_letter.values())).rstrip().endswith((".", "?", "!"))
        long = any(len(option.split()) >= LONG_OPTION_WORDS for option in self.by_letter.values())
        return self.goes_on_in(following) or (not apart and long and (unfinished or line.lstrip()[0].islower()))

    def add_wrapped(self, line: str) -> None:
        self.by_letter[next(reversed(self.by_letter))] += " " + line
