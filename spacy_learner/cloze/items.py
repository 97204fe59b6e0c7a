"""A gap-fill item, and the checks that it has passed."""

from collections.abc import Sequence
from dataclasses import dataclass
from string import ascii_uppercase as LETTERS
from typing import Any, NamedTuple

from ..errors import UserError
from .gaps import Gap, find_gaps

MAX_OPTION_CHARACTERS = 1000
SENTENCE_WORDS = 3
KINDS = ("word", "phrase", "sentence")


@dataclass(frozen=True)
class Item:
    id: str | int
    text: str
    gaps: list[Gap]
    options: list[list[str]]  # for each gap
    keys: list[int | None]


class Faulty(NamedTuple):
    """An item that cannot be solved; the others still can."""

    id: str | int
    problem: str


def make_item(name: str | int, text: Any, options: Any, keys: Sequence[int | None] | None = None) -> Item:
    """`options` has a list for each gap; with one gap, that list will do. The caller adds the place to an error."""
    if not isinstance(text, str) or not text.strip():
        raise UserError("it has no text.")
    lists = option_lists(options)
    gaps = find_gaps(text, len(lists))
    if len(gaps) != len(lists):
        raise UserError(
            f"it has {counted(len(gaps), 'gap')} and {counted(len(lists), 'list')} of options. "
            "Write each gap as ___ and give each one list."
        )
    if keys and len(keys) != len(gaps):
        raise UserError(f"it has {counted(len(gaps), 'gap')} and {counted(len(keys), 'key')}. Give each gap one key.")
    for number, (key, choices) in enumerate(zip(keys or [], lists, strict=False), 1):
        if key is not None and not 0 <= key < len(choices):
            raise UserError(f"the key of gap {number} is none of its {len(choices)} options.")
    return Item(name, text, gaps, lists, list(keys or [None] * len(gaps)))


def option_lists(options: Any) -> list[list[str]]:
    if not isinstance(options, list | tuple) or not options:
        raise UserError('it has no options. Give a list for each gap, as in [["left", "leaves"]].')
    lists = options if any(isinstance(entry, list | tuple) for entry in options) else [options]
    return [checked_options(choices, number) for number, choices in enumerate(lists, 1)]


def checked_options(choices: Any, gap: int) -> list[str]:
    if not isinstance(choices, list | tuple) or not 2 <= len(choices) <= len(LETTERS):
        raise UserError(f"gap {gap} needs a list of 2 to {len(LETTERS)} options.")
    for letter, option in zip(LETTERS, choices, strict=False):
        where = f"option {letter} of gap {gap}"
        if option is None or not any(mark.isprintable() and not mark.isspace() for mark in str(option)):
            raise UserError(f"{where} is empty. Fill it in or take it out.")
        if isinstance(option, bool) or not isinstance(option, str | int | float):
            raise UserError(f"{where} is not a text. Put it in quotation marks.")
        if len(str(option)) > MAX_OPTION_CHARACTERS:
            raise UserError(f"{where} is past the limit of {MAX_OPTION_CHARACTERS:,} characters. Shorten it.")
    return [" ".join(str(option).split()) for option in choices]


def kind_of(options: Sequence[str]) -> str:
    """A gap is for a sentence if half of its options are sentences, and for a phrase if any has several words."""
    if 2 * sum(map(is_sentence, options)) >= len(options):
        return "sentence"
    return "phrase" if any(" " in option for option in options) else "word"


def is_sentence(option: str) -> bool:
    words = len(option.split())
    ended = option.rstrip("\"'”’)").endswith((".", "?", "!"))
    return option.lstrip("\"'“‘(")[:1].isupper() and words >= (SENTENCE_WORDS if ended else 2 * SENTENCE_WORDS)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"
