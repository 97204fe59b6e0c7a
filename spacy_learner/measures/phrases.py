"""Phrases below the clause: verb phrases, coordinations, complex nominals and noun modifiers."""

from .clauses import Role, find_clauses
from .predicates import AUXILIARY_LABELS, SUBJECT_LABELS, VERB_TAGS, Predicate, find_predicates
from .tree import Range, Tree, once_per_tree

NOUN_TAGS = frozenset("NN NNS NNP NNPS".split())
_NOMINAL_TAGS = NOUN_TAGS | {"CD", "DT", "PRP"}
_ADJECTIVE_TAGS = frozenset("JJ JJR JJS".split())
_NOUN_POSITIONS = frozenset("nsubj nsubjpass dobj pobj attr dative appos".split())
_INSIDE_NOUN_PHRASE = frozenset({"compound", "nmod", "amod", "poss"})
_EXPANDING_LABELS = frozenset("amod poss prep relcl acl appos".split())


def _verb_phrase(tree: Tree, predicate: Predicate) -> Range:
    """From the first auxiliary to the end of what follows the verb."""
    i, predicates = predicate.head, find_predicates(tree)
    children = tree.children[i]
    start = next((child for child in children if child < i and tree.dep[child] in AUXILIARY_LABELS), i)
    beside = [c for c in children if c > i and tree.dep[c] == "conj" and c in predicates and predicates[c].is_finite]
    return start, tree.extent(i, without=beside)[1]


def _verbs(tree: Tree) -> list[Predicate]:
    return [p for p in find_predicates(tree).values() if tree.tag[p.head] in VERB_TAGS or p.tense is not None]


def verb_phrases(tree: Tree) -> list[Range]:
    return [_verb_phrase(tree, verb) for verb in _verbs(tree) if not verb.shares_subject]


def nonfinite_clauses(tree: Tree) -> list[Range]:
    verbs = [verb for verb in _verbs(tree) if verb.tense is None or verb.subject is not None]
    return [tree.extent(verb.head) for verb in verbs if not verb.is_finite and not verb.shares_subject]


def passives(tree: Tree) -> list[Range]:
    """A participle with a form of "be" or "get", or with a by-phrase."""
    return [
        (_verb_phrase(tree, verb)[0], verb.head + 1)
        for verb in _verbs(tree)
        if verb.is_passive or (tree.tag[verb.head] == "VBN" and tree.child(verb.head, ("agent",)) is not None)
    ]


def coordinate_phrases(tree: Tree) -> list[Range]:
    """One for each chain of nouns, adjectives, adverbs or verbs that a conjunction joins."""
    predicates = find_predicates(tree)
    chains: dict[int, list[int]] = {}
    first_of: dict[int, int] = {}
    for i in tree.labelled(["conj"]):
        is_clause = i in predicates and (predicates[i].is_finite or predicates[i].subject is not None)
        if tree.dep[i] == "conj" and not is_clause:
            first_of[i] = first_of.get(tree.head[i], tree.head[i])
            chains.setdefault(first_of[i], [first_of[i]]).append(i)
    return [
        (_conjunct_start(tree, first, predicates), max(tree.extent(chain[-1])[1], first + 1))
        for first, chain in sorted(chains.items())
        if tree.tag[chain[-1]] not in ("IN", "TO") and any(tree.child(i, ("cc",)) is not None for i in chain)
    ]


def _conjunct_start(tree: Tree, i: int, predicates: dict[int, Predicate]) -> int:
    return _verb_phrase(tree, predicates[i])[0] if i in predicates else tree.extent(i)[0]


def _is_noun(tree: Tree, i: int) -> bool:
    """A noun, or a word in a noun's place: "those who", "most of them"."""
    tag = tree.tag[i]
    return tag in _NOMINAL_TAGS or (tag in _ADJECTIVE_TAGS and tree.dep[i] in _NOUN_POSITIONS)


@once_per_tree
def _expansions(tree: Tree) -> list[int]:
    """The tokens that expand a noun. As in L2SCA, "Tom's" is a possessive and "his" is a determiner."""
    return [
        i
        for i, dep in enumerate(tree.dep)
        if dep in _EXPANDING_LABELS and tree.tag[i] not in ("PRP$", "WP$") and _is_noun(tree, tree.head[i])
    ]


def complex_nominals(tree: Tree) -> list[Range]:
    """Expanded nouns, nominal clauses, and gerunds and infinitives as subjects."""
    nouns = set()
    for i in _expansions(tree):
        noun = tree.head[i]
        while tree.dep[noun] in _INSIDE_NOUN_PHRASE and _is_noun(tree, tree.head[noun]):  # "high school students"
            noun = tree.head[noun]
        nouns.add(noun)
    found = [tree.extent(i, without=[c for c in tree.children[i] if tree.dep[c] == "conj"]) for i in nouns]
    found += [clause.tokens for clause in find_clauses(tree) if clause.role is Role.COMPLEMENT]
    found += [tree.extent(v.head) for v in _verbs(tree) if not v.is_finite and tree.dep[v.head] in SUBJECT_LABELS]
    return sorted(found)


def adjective_modifiers(tree: Tree) -> list[Range]:
    return [tree.extent(i) for i in _expansions(tree) if tree.dep[i] == "amod"]


def prepositional_modifiers(tree: Tree) -> list[Range]:
    return [tree.extent(i) for i in _expansions(tree) if tree.dep[i] == "prep"]


def noun_modifiers(tree: Tree) -> list[Range]:
    """As "school" in "school bus". The parts of a name do not modify one another."""
    return [
        (i, i + 1)
        for i in tree.labelled(["compound", "nmod"])
        if tree.tag[i] in NOUN_TAGS and tree.tag[tree.head[i]] in ("NN", "NNS") and tree.head[i] != i
    ]
