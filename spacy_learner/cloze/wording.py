"""How an option reads in its gap: its capital letter and the spaces around it."""

import re
import unicodedata
from collections.abc import Sequence

from .gaps import text_between
from .items import Item

SENTENCE_END = re.compile(
    r"(?:(?<![A-Z.])(?<!\.[a-z])(?<!Mr|Ms|Dr|Co|vs)(?<!Mrs|Inc|Ltd|etc)\.|[?!])\s+[\"“]?\Z|\n\s*\n\s*\Z"
)
SPACE_BEFORE_MARK = re.compile(r"[^\S\n]+(?=[.,;:?!](?!\w)|['’](?:s|t|re|ll|ve|d|m)\b)")
WRAPPED_LINE = re.compile(r"(?<=[^\n]{50})\n(?=[^\n])|(?<=[a-z,])\n(?=[a-z]|\Z)")
PLAIN_MARKS = str.maketrans("‘’“”", "''\"\"")
KNOWN_WORD = 2.5  # on the Zipf scale


def worded(item: Item) -> tuple[list[str], list[list[str]]]:
    """The stretches of text around the gaps, and the options, ready to be joined."""
    stretches = text_between(item.text, item.gaps)
    all_options = []
    for index, options in enumerate(item.options):
        before, after = stretches[index], stretches[index + 1]
        if not before and index:
            before = " "
        if (before[-1:].isalnum() or before[-1:] in tuple(".,;:?!")) and not is_affix(before, options, ""):
            before += " "
        if after[:1].isalnum() and not is_affix("", options, after):
            after = " " + after
        if SENTENCE_END.search(before[-20:]) or not (index or before.strip(' \n"“')):
            options = [option if option[1:2].isupper() else option[0].upper() + option[1:] for option in options]
        stretches[index], stretches[index + 1] = before, after
        all_options.append(options)
    return stretches, all_options


def is_affix(before: str, options: Sequence[str], after: str) -> bool:
    """Whether a gap that touches a word is part of it, as in "walk___" with "ed" and "ing", or only lacks a space."""
    from wordfreq import zipf_frequency

    start, end = re.split(r"\W", before[-40:])[-1], re.split(r"\W", after[:40])[0]
    joined = [start + option + end for option in options]
    known = sum(" " not in word and zipf_frequency(word, "en") >= KNOWN_WORD for word in joined)
    return bool(start or end) and 2 * known >= len(options)


def filled_text(item: Item, answers: Sequence[int]) -> str:
    stretches, options = worded(item)
    parts = [stretches[0]]
    for choices, answer, after in zip(options, answers, stretches[1:], strict=True):
        if mark := SPACE_BEFORE_MARK.match(after[:20]):
            after = after[mark.end() :]
        parts += [choices[answer], after[1:] if choices[answer].endswith(".") and after[:2].strip() == "." else after]
    return "".join(parts)


def tidied(text: str) -> str:
    """As the text that a model has learnt from: stray spaces and wrapped lines are pieces that mislead it."""
    text = unicodedata.normalize("NFKC", text).translate(PLAIN_MARKS).replace("\r\n", "\n").replace("\r", "\n")
    text = re.sub(r"[\u00ad\u200b-\u200f\ufeff\ud800-\udfff]", "", text)
    text = re.sub(r"\n{3,}", "\n\n", re.sub(r" ?\n ?", "\n", re.sub(r"[^\S\n]+", " ", text)))
    return SPACE_BEFORE_MARK.sub("", WRAPPED_LINE.sub(" ", text))
