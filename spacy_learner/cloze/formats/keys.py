"""A key as people write it: the option's letter, its text or its number."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from string import ascii_uppercase as LETTERS

from ...errors import UserError

LETTER = re.compile(r"[(\[]?([A-Za-z])[)\].]?")
LETTER_AND_TEXT = re.compile(r"\(?([A-Za-z])[).] *(.+)")
NUMBER = re.compile(r"\(?([0-9]{1,2})(?:[.,]0+|\))?")
NUMBERED = re.compile(
    r"(?<!\d)(\d{1,4})(?: ?[-–—~] ?(\d{1,4})[\s.):]*+((?:[A-Z]+\b[ ,]*)+)|[\s.):=-]*+\(?([A-Za-z])\b)"
)


def numbered_keys(line: str) -> list[tuple[str, str]]:
    """(number, letter), from a line that starts as "101. B  102. D" or as "1-5 BDACA"."""
    if not NUMBERED.match(line.lstrip("(")):
        return []
    keys: list[tuple[str, str]] = []
    for first, last, run, letter in NUMBERED.findall(line):
        letters = re.findall(r"[A-Z]", run or letter.upper())
        numbers = range(int(first), int(last or first) + 1)
        # With a letter too few or too many, none can be placed, and the reader refuses the whole run.
        found = letters if len(letters) == len(numbers) else [run.strip()] * len(numbers)
        keys += zip(map(str, numbers), found, strict=True)
    return keys


def plain(key: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", key).replace("’", "'").split())


def by_letter(key: str, options: Sequence[str]) -> int | None:
    both = LETTER_AND_TEXT.fullmatch(plain(key))
    match = LETTER.fullmatch(plain(key)) or (both if both and by_text(both[2], options) is not None else None)
    index = LETTERS.index(match[1].upper()) if match else len(options)
    return index if index < len(options) else None


def by_text(key: str, options: Sequence[str]) -> int | None:
    exact = [index for index, option in enumerate(options) if plain(option) == plain(key)]
    loose = [index for index, option in enumerate(options) if plain(option).casefold() == plain(key).casefold()]
    return next(iter(exact or loose), None)


def number_in(key: str) -> int | None:
    match = NUMBER.fullmatch(plain(key))
    return int(match[1]) if match else None


class KeyReader:
    """Reads a key as the file's other keys are written: "a" may be a letter or a word, "1" the first or the second."""

    def __init__(self, keyed: Iterable[tuple[str, Sequence[str]]], first_number: int | None = None) -> None:
        self.ways: set[str] = set()
        firsts = set()
        for key, options in keyed:
            letter, text, number = by_letter(key, options), by_text(key, options), number_in(key)
            found = [
                way for way, index in (("letter", letter), ("text", text), ("number", number)) if index is not None
            ]
            if len(found) == 1:
                self.ways.update(found)
            if found == ["number"] and number in (0, len(options)):
                firsts.add(int(number != 0))
        self.first_number = None if len(firsts) > 1 else next(iter(firsts), first_number)

    def read(self, key: str, options: Sequence[str]) -> int | None:
        if not key.strip():
            return None
        readings = {"letter": by_letter(key, options), "text": by_text(key, options), "number": number_in(key)}
        found = {way: index for way, index in readings.items() if index is not None}
        if "letter" in found and key.isupper() and "text" not in self.ways:
            return found["letter"]
        if "text" in found and "number" not in self.ways:
            found.pop("number", None)
        found = {way: index for way, index in found.items() if way in self.ways} or found
        if "number" in found:
            if self.first_number is None:
                raise UserError(f'the key "{key}" could be counted from 0 or from 1. Write the keys as letters.')
            found["number"] -= self.first_number
        if not found:
            raise UserError(f'the key "{key[:40]}" is none of the options. Write the letter of the right one.')
        if len(set(found.values())) > 1:
            raise UserError(f'the key "{key}" could name two options. Write all keys as capital letters.')
        return next(iter(found.values()))
