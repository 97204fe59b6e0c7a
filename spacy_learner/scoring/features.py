"""The numbers that describe an essay to a scorer, each under the topic that explains it to a teacher.

Stored models name the features that they read, so a feature's meaning is fixed: to change one, add a new name.
"""

from collections import Counter
from itertools import pairwise
from math import log, sqrt

import numpy as np

from ..measures.component import ratio
from ..measures.dictionary import frequency, is_english
from ..measures.diversity import hdd, mattr
from ..measures.syntactic_complexity import structures, syntactic_details
from ..measures.tree import Tree, once_per_tree
from ..measures.words import find_vocabulary
from .slips import count_slips

SLIP_TOPICS = {
    "agreement": "verb_agreement noun_number",
    "verb_forms": "verb_form verb_after_preposition missing_tense two_finite_verbs",
    "articles": "missing_article a_or_an",
    "sentence_bounds": "comma_splice run_on fragment missing_subject loose_word",
    "punctuation": "lower_case_start no_end_mark lower_case_i stray_capital stray_comma no_comma_between_clauses "
    "comma_after_connective no_comma_after_connective",
}
_STRUCTURES = (
    "verb_phrases finite_clauses t_units coordinate_phrases complex_nominals adverbial_clauses relative_clauses "
    "complement_clauses nonfinite_clauses passives adjective_modifiers noun_modifiers prepositional_modifiers"
).split()
_CONNECTIVES = frozenset(
    "however therefore furthermore moreover although though whereas thus consequently additionally finally lastly "
    "instead otherwise nevertheless meanwhile similarly besides despite unless since while overall first second "
    "third next example instance conclusion addition result contrast also".split()
)
_RAREST_ZIPF = 3.8
_LONG_SENTENCE = 40

Features = dict[tuple[str, str], float | None]  # by topic and name


def find_features(tree: Tree) -> Features:
    """For a text that has at least one word."""
    slips, words = count_slips(tree), len(structures(tree)["words"])
    topics = {
        "length": _length(tree),
        "sentence_bounds": _sentence_lengths(tree),
        "structures": _structures(tree),
        "word_range": _word_range(tree),
        "spelling": _spelling(tree),
        "punctuation": _punctuation(tree),
        "cohesion": _cohesion(tree),
    }
    features: Features = {(topic, name): value for topic in topics for name, value in topics[topic].items()}
    for topic, names in SLIP_TOPICS.items():
        features |= {(topic, name): sqrt(slips[name] / words) for name in names.split()}
    return features


def _length(tree: Tree) -> dict[str, float | None]:
    found = structures(tree)
    return {
        "log_words": log(len(found["words"])),
        "log_sentences": log(len(found["sentences"])),
    }


def _sentence_lengths(tree: Tree) -> dict[str, float | None]:
    found = structures(tree)
    lengths = np.array([end - start for start, end in found["sentences"]])
    units = [end - start for start, end in found["t_units"]] or [tree.size]
    return {
        "log_sentence_length": log(lengths.mean()),
        "sentence_length_spread": float(np.log(lengths).std()),
        "log_longest_sentence": log(lengths.max()),
        "in_long_sentences": float(lengths[lengths > _LONG_SENTENCE].sum() / lengths.sum()),
        "log_t_unit_length": log(sum(units) / len(units)),
    }


def _structures(tree: Tree) -> dict[str, float | None]:
    found, details = structures(tree), syntactic_details(tree)
    return {
        **{name: sqrt(len(found[name]) / len(found["words"])) for name in _STRUCTURES},
        "complex_t_units": ratio(len(found["complex_t_units"]), len(found["t_units"])),
        "dependency_distance": details["mean_dependency_distance"],
        "tree_depth": details["mean_tree_depth"],
        "opening_variety": len({tree.word[start] for start, _ in tree.sentences}) / len(tree.sentences),
    }


@once_per_tree
def showy_words(tree: Tree) -> frozenset[str]:
    """Rare words earn nothing by themselves, or padding an essay with them would pay."""
    vocabulary = find_vocabulary(tree)
    return frozenset(word for word in set(vocabulary.texts) if frequency(word)[0] < _RAREST_ZIPF and is_english(word))


def _word_range(tree: Tree) -> dict[str, float | None]:
    vocabulary, showy = find_vocabulary(tree), showy_words(tree)
    words = [word for i in vocabulary.rated if (word := vocabulary.texts[i]) not in showy]
    zipfs = np.array(sorted(frequency(word)[0] for word in set(words)))
    return {
        "log_types": log(1 + len(zipfs)),
        "guiraud": ratio(len(zipfs), sqrt(len(words))),
        "mattr": mattr(words),
        "hdd": hdd(words),
        "density": ratio(sum(vocabulary.texts[i] not in showy for i in vocabulary.content), len(words)),
        "type_frequency": ratio(zipfs.sum(), len(zipfs)),
        "word_length": ratio(sum(map(len, words)), len(words)),
        **{f"types_under_zipf_{limit}": sqrt(zipfs.searchsorted(limit)) for limit in (4.5, 5)},
        "adverb_types": sqrt(sum(word.endswith("ly") for word in set(words))),
    }


def _spelling(tree: Tree) -> dict[str, float | None]:
    vocabulary = find_vocabulary(tree)
    wrong = ["".join(tree.writing.forms[start:end]).lower() for start, end in vocabulary.misspellings]
    apostrophes = sum(end - start == 2 for start, end in vocabulary.misspellings)
    words, types = len(vocabulary.texts) or 1, len(set(vocabulary.texts)) or 1
    return {
        "misspelt_words": sqrt((len(wrong) - apostrophes) / words),
        "misspelt_types": sqrt(len(set(wrong)) / types),
        "missing_apostrophes": sqrt(apostrophes / words),
    }


def _punctuation(tree: Tree) -> dict[str, float | None]:
    uses = Counter(tree.writing.forms)
    marks = {"commas": ",", "questions": "?", "quotes": '"', "colons": ":;"}
    return {name: sqrt(sum(uses[mark] for mark in marks[name]) / tree.size) for name in marks}


def _cohesion(tree: Tree) -> dict[str, float | None]:
    vocabulary = find_vocabulary(tree)
    stems: list[set[str]] = [set() for _ in tree.sentences]
    for i in vocabulary.content:
        stems[tree.sentence_of[vocabulary.ranges[i][0]]].add(vocabulary.texts[i][:5])
    overlaps = [len(a & b) / len(a | b) for a, b in pairwise(stems) if a or b]
    connectives = [word for word in vocabulary.texts if word in _CONNECTIVES]
    triples = list(zip(tree.word, tree.word[1:], tree.word[2:], strict=False))
    return {
        "connectives": sqrt(len(connectives) / tree.size),
        "connective_types": sqrt(len(set(connectives))),
        "sentence_overlap": ratio(sum(overlaps), len(overlaps)),
        "linked_sentences": ratio(sum(overlap > 0 for overlap in overlaps), len(overlaps)),
        "fresh_triples": ratio(len(set(triples)), len(triples)),
    }
