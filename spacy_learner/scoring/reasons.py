"""Each topic's part in a score, in a teacher's words."""

from collections.abc import Mapping

from ..measures.tree import Tree
from ..measures.words import find_vocabulary, find_words
from .features import SLIP_TOPICS
from .slips import count_slips

_TOPICS = {
    "length": "Length",
    "word_range": "Range of vocabulary",
    "word_choice": "Choice of words",
    "phrasing": "The way words are combined",
    "spelling": "Spelling",
    "agreement": "Agreement of singular and plural",
    "verb_forms": "Use of verb forms",
    "articles": "Use of articles",
    "grammar_patterns": "Word order and grammar",
    "structures": "Variety of sentence structure",
    "sentence_bounds": "Where sentences begin and end",
    "punctuation": "Use of capitals and punctuation",
    "cohesion": "Linking of ideas",
    "wording": "How natural the English sounds",
    "neighbours": "Likeness to marked essays",
}
_MOST_REASONS = 3


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


def find_evidence(tree: Tree) -> dict[str, str]:
    slips, vocabulary, words = count_slips(tree), find_vocabulary(tree), len(find_words(tree))
    return {
        "length": _counted(words, "word"),
        "word_range": _counted(len({vocabulary.texts[i] for i in vocabulary.rated}), "different word"),
        "spelling": _counted(len(vocabulary.misspellings), "misspelt word"),
        "sentence_bounds": f"{words / len(tree.sentences):.0f} words a sentence",
        **{
            topic: _counted(sum(slips[name] for name in SLIP_TOPICS[topic].split()), "likely slip")
            for topic in ("agreement", "verb_forms")
        },
    }


def word_reasons(parts: Mapping[str, float], evidence: Mapping[str, str], towards: str | None = None) -> list[str]:
    """The largest parts, against the average training essay. `towards` names a class, which has no scale."""
    reasons = []
    for topic in sorted(parts, key=lambda topic: -abs(parts[topic]))[:_MOST_REASONS]:
        part = parts[topic]
        if towards is None:
            effect = f"{'raises' if part > 0 else 'lowers'} the score by {abs(part):.2f}"
        else:
            effect = f'speaks {"for" if part > 0 else "against"} "{towards}"'
        reasons.append(f"{_TOPICS[topic]}{f' ({evidence[topic]})' if topic in evidence else ''} {effect}.")
    return reasons
