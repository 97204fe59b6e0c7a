"""spaCy's English tokens, cut at the same places however the text was typed."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from functools import cached_property, lru_cache
from itertools import accumulate, chain, pairwise
from typing import NamedTuple

from spacy.lang.en import English
from spacy.tokenizer import Tokenizer
from spacy.tokens import Doc
from spacy.util import DummyTokenizer
from spacy.vocab import Vocab

from .characters import plain, plain_character

# A word that was wrapped at its hyphen stays one chunk.
_CHUNK = re.compile(r"(\S+(?:(?<=\w[-‐－])(?:\r\n?|\n)(?=\w)\S+)*)( ?)|(\s+)")
_ADDRESS = re.compile(r"https?://|www\.|\w@\w|\w\.(?:com|org|net|edu|gov|html?|txt|pdf|docx?|js)\b")
_MARK = re.compile(
    r"""(\.{2,}|-{2,}|''|["()\[\]{};!?]
    |(?<!\d)[,:]|[,:](?!\d)        # not 1,000 or 9:30
    |(?<=[A-Za-z]{2})-$
    |(?<=^[Iiu])\.(?!e\b|[sk]\b))  # a pronoun, not an initial
    """,
    re.VERBOSE,
)
# Between "home." and "Then", but not inside 3.5, e.g., U.S.A. or Ph.D.
_MISSING_SPACE = re.compile(
    r"(?:(?<=\w\w\.)(?<!\bPh\.)|(?<=[\d%]\.)|(?<='\w\.)|(?<='\.))(?='?[A-Za-z])|(?<=\.)(?=[A-Z][a-z])|(?<=[a-z]{2}\.)(?=\d)"
)
# Learners misspell this word more than any other, and a clause is lost with it.
_BECAUSE = re.compile(r"b[eai]{1,2}c{1,2}[aou]{1,3}[sz]{1,2}e?|bcuz|cuz")
_CONTRACTIONS = {"its": "'s", "Its": "'s", "your": "are", "Your": "are"}
_NEVER_POSSESSED = frozenset(
    "a an the not never always just also still really too so because about in at on for with to like all your my "
    "their going gon doing trying getting having ok okay".split()
)
# spaCy strips affixes one at a time, in quadratic time, and no word is this long.
_LONGEST_WORD = 200


class _Chunk(NamedTuple):
    words: tuple[str, ...]
    spaces: tuple[bool, ...]
    norms: tuple[tuple[int, str], ...]  # only those that are not the word's usual one


class LearnerTokenizer(DummyTokenizer):
    """Finds tokens in the plain spelling of a text, and cuts the text itself at those places."""

    def __init__(self, vocab: Vocab) -> None:
        self.vocab = vocab
        self._split = lru_cache(maxsize=1 << 15)(self._split_chunk)

    def __reduce__(self) -> tuple:
        return LearnerTokenizer, (self.vocab,)

    @cached_property
    def _english(self) -> Tokenizer:
        return English(self.vocab).tokenizer

    def __call__(self, text: str) -> Doc:
        words: list[str] = []
        spaces: list[bool] = []
        norms: list[tuple[int, str]] = []
        for chunk, space, gap in _CHUNK.findall(text):
            if gap:
                words.append(gap)
                spaces.append(False)
                continue
            split = self._split(chunk)
            if split.norms:
                norms += [(len(words) + i, norm) for i, norm in split.norms]
            words += split.words
            spaces += split.spaces
            spaces.append(space == " ")
        if not _CONTRACTIONS.keys().isdisjoint(words):
            words, spaces, norms = _split_contractions(words, spaces, norms)
        doc = Doc(self.vocab, words=words, spaces=spaces)
        for i, norm in norms:
            doc[i].norm_ = norm
        return doc

    def _split_chunk(self, chunk: str) -> _Chunk:
        tokens = list(self._plain_tokens(plain(chunk)))
        plain_ends = list(accumulate(len(plain_character(character)) for character in chunk))
        cuts = [bisect_right(plain_ends, end) for end in accumulate(len(word) for word, _ in tokens)]
        pieces = [
            (chunk[start:end], norm)
            for (start, end), (_, norm) in zip(pairwise([0, *cuts]), tokens, strict=True)
            if end > start
        ] or [(chunk, chunk)]
        return _Chunk(
            tuple(word for word, _ in pieces),
            (False,) * (len(pieces) - 1),
            tuple((i, norm) for i, (word, norm) in enumerate(pieces) if norm != self.vocab[word].norm_),
        )

    def _plain_tokens(self, chunk: str) -> Iterator[tuple[str, str]]:
        parts = [chunk] if len(chunk) <= _LONGEST_WORD and _ADDRESS.search(chunk) else _cut_at_marks(chunk)
        for part in filter(None, parts):
            if len(part) > _LONGEST_WORD or _MARK.fullmatch(part):
                yield part, part.lower()
            else:
                for token in self._english(part):
                    yield token.text, "because" if _BECAUSE.fullmatch(token.lower_) else token.norm_


def _split_contractions(
    words: list[str], spaces: list[bool], norms: list[tuple[int, str]]
) -> tuple[list[str], list[bool], list[tuple[int, str]]]:
    """As spaCy cuts "thats" and "dont", cut "its" and "your" where the next word rules out a possessive."""
    cuts = [
        i
        for i, word in enumerate(words[:-1])
        if word in _CONTRACTIONS and (words[i + 1].strip() or "".join(words[i + 2 : i + 3])) in _NEVER_POSSESSED
    ]
    norms = [(i + bisect_left(cuts, i), norm) for i, norm in norms]
    norms += [(i + n + 1, _CONTRACTIONS[words[i]]) for n, i in enumerate(cuts)]
    halves, joins = [[word] for word in words], [[space] for space in spaces]
    for i in cuts:
        halves[i], joins[i] = [words[i][:-1], words[i][-1]], [False, spaces[i]]
    return list(chain.from_iterable(halves)), list(chain.from_iterable(joins)), norms


def _cut_at_marks(chunk: str) -> list[str]:
    return [part for piece in _MISSING_SPACE.split(chunk) for part in _MARK.split(piece)]
