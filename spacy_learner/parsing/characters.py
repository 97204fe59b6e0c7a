"""One plain spelling for the many ways in which a keyboard or a word processor writes the same character."""

import unicodedata
from functools import cache, lru_cache

from spacy.lang.lex_attrs import is_punct

_VARIANTS = {
    "'": "‘’‚‛′´`｀\x91\x92",
    '"': "“”„‟″«»「」『』〝〞〟¨\x93\x94",
    "-": "‐‑−",
    "--": "–—―",
    ".": "。｡",
    ",": "、､",
}
_PLAIN = {variant: plain for plain, variants in _VARIANTS.items() for variant in variants}
_UNSEEN = {"Cc", "Cf", "Mn", "Me", "Zs", "Zl", "Zp"}


@cache
def plain_character(character: str) -> str:
    """Straight for curly, narrow for full-width, no accent, and nothing for what cannot be seen."""
    if character in _PLAIN:
        return _PLAIN[character]
    if unicodedata.category(character) in {"So", "No"}:  # ™ and ½ would unfold into words and numbers
        return character
    return "".join(c for c in unicodedata.normalize("NFKD", character) if unicodedata.category(c) not in _UNSEEN)


@lru_cache(maxsize=1 << 15)
def plain(token: str) -> str:
    """A token as it is measured; empty for whitespace."""
    return "".join(map(plain_character, token))


@lru_cache(maxsize=1 << 15)
def is_punctuation(token: str) -> bool:
    """As `Token.is_punct`, for a token in its plain spelling."""
    return is_punct(token)
