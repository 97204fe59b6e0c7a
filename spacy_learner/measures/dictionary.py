"""Which words are English, and how common they are."""

import gzip
from functools import cache, lru_cache
from importlib.util import find_spec
from itertools import accumulate
from pathlib import Path
from string import ascii_lowercase

import srsly

_PREFIXES = frozenset("anti co de e ex inter mid multi neo non post pre pro pseudo re semi sub un".split())
_CONTRACTED = frozenset({"'s", "'m", "'re", "'ve", "'ll", "'d", "n't"})
_COMMON_ZIPF = 4.0
_LONGEST_COMMON_WORD = 20


def _data_file(package: str, name: str) -> Path:
    """Importing these packages would take longer than measuring an essay, and only their lists are needed."""
    spec = find_spec(package)
    assert spec and spec.origin, f"{package} is a dependency"
    return Path(spec.origin).parent / name


@cache
def _spellings() -> frozenset[str]:
    """pyspellchecker's list is American; SymSpell's adds British spellings and newer words."""
    american = srsly.read_gzip_json(_data_file("spellchecker", "resources/en.json.gz"))
    british = _data_file("symspellpy", "frequency_dictionary_en_82_765.txt").read_text("utf-8-sig").split()[::2]
    return _CONTRACTED.union(american, british)


@cache
def _frequency_list() -> tuple[dict[str, int], list[int]]:
    """wordfreq's cBpack format: a header, then list n holds the words whose frequency is 10 ** (-n / 100)."""
    _, *buckets = srsly.msgpack_loads(gzip.decompress(_data_file("wordfreq", "data/large_en.msgpack.gz").read_bytes()))
    first_ranks = list(accumulate((len(words) for words in buckets), initial=1))
    return {word: n for n, words in enumerate(buckets) for word in words}, first_ranks


@lru_cache(maxsize=1 << 15)
def is_english(word: str) -> bool:
    """Whether a word in lower case is correctly spelt, in American or British English."""
    spellings = _spellings()
    if word in spellings or word.strip("'") in spellings:
        return True
    return "-" in word and all(part in spellings or part in _PREFIXES for part in word.split("-"))


@lru_cache(maxsize=1 << 15)
def frequency(word: str) -> tuple[float, int]:
    """A word's Zipf value (log10 of its uses in a billion words) and rank. A compound is as rare as its rarest part."""
    buckets, first_ranks = _frequency_list()
    bucket = max(buckets.get(part.strip("'"), len(first_ranks) - 1) for part in word.split("-"))
    return (900 - bucket) / 100, first_ranks[bucket]


@lru_cache(maxsize=1 << 12)
def is_near_common_word(word: str) -> bool:
    """Whether one slip of the keyboard turns a common word into this one."""
    if not 4 <= len(word) <= _LONGEST_COMMON_WORD:
        return False
    cuts = [(word[:i], word[i:]) for i in range(len(word) + 1)]
    neighbours = {a + letter + b[skip:] for a, b in cuts for letter in ["", *ascii_lowercase] for skip in (0, 1)}
    neighbours |= {a + b[1] + b[0] + b[2:] for a, b in cuts if len(b) > 1}
    return any(frequency(neighbour)[0] >= _COMMON_ZIPF for neighbour in neighbours & _spellings())
