"""The one table of measures, from which come the columns, the report and the docs."""

from math import inf
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from spacy.tokens import Doc


class Measure(NamedTuple):
    name: str
    meaning: str
    unit: str
    family: str  # the `doc._` dictionary that holds it, or the component that sets it as a value of its own


# Each L2SCA count, with the span group that it is the length of.
L2SCA_GROUPS = {
    "W": "words",
    "S": "sentences",
    "VP": "verb_phrases",
    "C": "finite_clauses",
    "T": "t_units",
    "DC": "dependent_clauses",
    "CT": "complex_t_units",
    "CP": "coordinate_phrases",
    "CN": "complex_nominals",
}
L2SCA_RATIOS = {"MLS": ("W", "S"), "MLT": ("W", "T"), "MLC": ("W", "C")} | {
    name: (name.split("/")[0], name.split("/")[1])
    for name in "C/S VP/T C/T DC/C DC/T T/S CT/T CP/T CP/C CN/T CN/C".split()
}
# The last rank in each band.
FREQUENCY_BANDS = {"share_k1": 1000, "share_k2": 2000, "share_k3_5": 5000, "share_k6_10": 10_000, "share_rare": inf}

_FAMILIES = {
    "clause_counter": [
        ("clause_count", "Embedded clauses, finite or not", "count"),
        ("clauses_per_sentence", "Embedded clauses per sentence", "ratio"),
    ],
    "np_length": [
        ("np_count", "Noun phrases that are subjects or objects", "count"),
        ("mean_np_length", "Length of a noun phrase up to its noun", "words"),
        ("mean_full_np_length", "Length of a noun phrase with all that follows its noun", "words"),
    ],
    "syntactic_complexity": [
        ("W", "Words", "count"),
        ("S", "Sentences", "count"),
        ("VP", "Verb phrases", "count"),
        ("C", "Clauses", "count"),
        ("T", "T-units: main clauses with all that hangs on them", "count"),
        ("DC", "Dependent clauses", "count"),
        ("CT", "Complex T-units: those with a dependent clause", "count"),
        ("CP", "Coordinate phrases", "count"),
        ("CN", "Complex nominals: expanded nouns, and clauses used as nouns", "count"),
        ("MLS", "Length of a sentence", "words"),
        ("MLT", "Length of a T-unit", "words"),
        ("MLC", "Length of a clause", "words"),
        ("C/S", "Clauses per sentence", "ratio"),
        ("VP/T", "Verb phrases per T-unit", "ratio"),
        ("C/T", "Clauses per T-unit", "ratio"),
        ("DC/C", "Dependent clauses per clause", "ratio"),
        ("DC/T", "Dependent clauses per T-unit", "ratio"),
        ("T/S", "T-units per sentence", "ratio"),
        ("CT/T", "T-units that have a dependent clause", "share"),
        ("CP/T", "Coordinate phrases per T-unit", "ratio"),
        ("CP/C", "Coordinate phrases per clause", "ratio"),
        ("CN/T", "Complex nominals per T-unit", "ratio"),
        ("CN/C", "Complex nominals per clause", "ratio"),
    ],
    "syntactic_details": [
        ("adverbial_clauses", "Dependent clauses of time, reason, condition and the like", "count"),
        ("relative_clauses", "Dependent clauses that describe a noun", "count"),
        ("complement_clauses", "Dependent clauses used as a subject, object or complement", "count"),
        ("nonfinite_clauses", "Clauses built on an infinitive or a participle", "count"),
        ("passives", "Passive verbs", "count"),
        ("adjective_modifiers", "Adjectives that modify a noun", "count"),
        ("noun_modifiers", "Nouns that modify a noun", "count"),
        ("prepositional_modifiers", "Prepositional phrases that modify a noun", "count"),
        ("mean_dependency_distance", "Distance from a word to the word that it depends on", "words"),
        ("mean_tree_depth", "Levels below the root in a sentence's deepest branch", "levels"),
    ],
    "lexical_profile": [
        ("mtld", "Variety of words (MTLD): how long the text runs before it repeats itself", "words"),
        ("mattr", "Variety of words (MATTR): different words in any 50 in a row", "share"),
        ("hdd", "Variety of words (HD-D): different words in a random 42", "share"),
        ("density", "Nouns, verbs, adjectives and adverbs among all words", "share"),
        ("mean_frequency", "How common the words are; lower is rarer", "Zipf"),
        ("mean_content_frequency", "How common the content words are; lower is rarer", "Zipf"),
        ("share_k1", "Words among the 1,000 most common", "share"),
        ("share_k2", "Words ranked 1,001 to 2,000", "share"),
        ("share_k3_5", "Words ranked 2,001 to 5,000", "share"),
        ("share_k6_10", "Words ranked 5,001 to 10,000", "share"),
        ("share_rare", "Words outside the 10,000 most common", "share"),
        ("misspelling_rate", "Misspelt words", "share"),
    ],
}
MEASURES = tuple(Measure(*row, family) for family, rows in _FAMILIES.items() for row in rows)
COMPONENTS = ("clause_counter", "np_length", "syntactic_complexity", "lexical_profile")


def measure_values(doc: "Doc") -> dict[str, float | None]:
    """Every measure of a Doc that went through all four components, in column order."""
    values = doc._
    groups = {family: getattr(values, family) for family in _FAMILIES if family not in COMPONENTS[:2]}
    return {m.name: groups[m.family][m.name] if m.family in groups else getattr(values, m.name) for m in MEASURES}
