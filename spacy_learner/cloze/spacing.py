"""Options whose spaces were lost, as when they are copied out of a PDF: "havebeenapproved"."""

from collections.abc import Sequence

from wordfreq import zipf_frequency

from .wording import KNOWN_WORD

SMALL_WORDS = frozenset(
    "am is are was were be been being has have had do does did will would shall should can could may might must not no "
    "to of in on at by for from with as so if that than the one each more most much many".split()
)
RARE_WORD = 2.0  # on the Zipf scale
MAX_LETTERS = 30


def respaced(options: Sequence[str]) -> list[str]:
    """Where the mended option is another one, as with "infact" and "in fact", the spelling is what is tested."""
    typed = {option.lower() for option in options}
    mended = [with_spaces(option) for option in options]
    return [old if new.lower() in typed else new for old, new in zip(options, mended, strict=True)]


def with_spaces(option: str) -> str:
    if not option.isalpha() or len(option) > MAX_LETTERS:
        return option
    # "In" is a prefix too, so "inexpertly" is a word if it was ever seen.
    if zipf_frequency(option, "en") > (
        0 if option.lower().startswith("in") and not option.endswith("of") else RARE_WORD
    ):
        return option
    splits = [
        [*before, option[start:end], *after]
        for start in range(len(option))
        if (before := small_words(option[:start])) is not None
        for end in range(start + 2, len(option) + 1)
        if (after := small_words(option[end:])) is not None and is_word(option[start:end])
    ]
    fewest = min(splits, key=len, default=[option])
    return " ".join(fewest)


def is_word(letters: str) -> bool:
    return letters.lower() in SMALL_WORDS or (len(letters) > 3 and zipf_frequency(letters, "en") >= KNOWN_WORD)


def small_words(letters: str) -> list[str] | None:
    """The letters as a run of function words, if they are one."""
    if not letters:
        return []
    for end in range(len(letters), 1, -1):
        if letters[:end].lower() in SMALL_WORDS and (rest := small_words(letters[end:])) is not None:
            return [letters[:end], *rest]
    return None
