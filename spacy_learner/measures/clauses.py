"""Finite clauses and T-units (Lu 2010). Every measure and feature that needs them gets them here."""

from bisect import bisect
from dataclasses import dataclass
from enum import Enum
from itertools import pairwise

from .predicates import FINITE_TAGS, SUBJECT_LABELS, Predicate, find_predicates
from .tree import Range, Tree, once_per_tree
from .verb_classes import CLAUSE_TAKING_ADJECTIVES, CLAUSE_TAKING_VERBS, FORMS_OF_BE, REPORTING_VERBS


class Role(Enum):
    MAIN = "main"
    ADVERBIAL = "adverbial"
    RELATIVE = "relative"
    COMPLEMENT = "complement"
    INSERTED = "inserted"  # direct speech or an aside: a clause, but neither dependent nor a T-unit
    FRAGMENT = "fragment"


DEPENDENT_ROLES = frozenset({Role.ADVERBIAL, Role.RELATIVE, Role.COMPLEMENT})
_SUBORDINATORS = frozenset(
    "because cause if when whenever while whereas although though unless until till since after before once as "
    "wherever like".split()
)
_ADVERBIAL_NOUNS = frozenset("time times day days moment minute year way ways reason reasons place fact idea".split())
_PURPOSE_MODALS = frozenset("can could will would may might 'll".split())


@dataclass(frozen=True, slots=True)
class Clause:
    head: int
    role: Role
    tokens: Range


@dataclass(frozen=True, slots=True)
class TUnit:
    tokens: Range
    is_complex: bool


@once_per_tree
def find_clauses(tree: Tree) -> list[Clause]:
    predicates = find_predicates(tree)
    roles: dict[int, Role] = {}
    for i in tree.top_down:
        if i in predicates and predicates[i].is_finite:
            role = _role(tree, predicates[i], roles)
            roles[i] = Role.ADVERBIAL if role is Role.MAIN and _follows_because(tree, i) else role
    clauses = [Clause(i, role, _own_tokens(tree, i, roles)) for i, role in roles.items()]
    return sorted([*clauses, *_fragments(tree, roles)], key=lambda clause: (clause.tokens[0], -clause.tokens[1]))


def _role(tree: Tree, predicate: Predicate, roles: dict[int, Role]) -> Role:
    dep = tree.dep[predicate.head]
    opener = tree.word[predicate.opener] if predicate.opener is not None else None
    if opener is not None and _is_question(tree, predicate):
        opener = None
    if dep == "ROOT":
        if opener == "that" and tree.child(predicate.head, ("ccomp",)) is not None:
            return Role.COMPLEMENT
        return _role_by_opener(opener) or Role.MAIN
    if dep == "conj":
        return _conjunct_role(tree, predicate, opener, roles)
    if dep == "relcl":
        return Role.MAIN if opener is None and _has_no_gap(tree, predicate) else Role.RELATIVE
    if opener in ("so", "for"):
        return Role.ADVERBIAL if _is_purpose(tree, predicate) else Role.MAIN
    if dep == "ccomp":
        return _complement_role(tree, predicate, opener)
    if dep == "advcl":
        if opener is None:
            return (
                Role.ADVERBIAL if _is_inverted(tree, predicate) or _follows_subordinator(tree, predicate) else Role.MAIN
            )
        return Role.RELATIVE if opener == "which" else Role.ADVERBIAL
    if dep in ("parataxis", "dep", "intj"):
        return _role_by_opener(opener) or (Role.INSERTED if _is_aside(tree, predicate) else Role.MAIN)
    return Role.ADVERBIAL if opener in _SUBORDINATORS and dep != "pcomp" else Role.COMPLEMENT


def _role_by_opener(opener: str | None) -> Role | None:
    if opener in _SUBORDINATORS:
        return Role.ADVERBIAL
    return Role.RELATIVE if opener == "which" else None


def _is_inverted(tree: Tree, predicate: Predicate) -> bool:
    return predicate.tense is not None and predicate.subject is not None and predicate.tense < predicate.subject


def _is_question(tree: Tree, predicate: Predicate) -> bool:
    """A wh-word opens a main clause if the verb is inverted, or if it heads a sentence that ends in "?"."""
    if predicate.opener is None or tree.dep[predicate.opener] == "mark":
        return False
    if tree.dep[predicate.head] == "ROOT":
        return _is_inverted(tree, predicate) or "?" in tree.end_marks(tree.sentence_of[predicate.head])
    return _is_inverted(tree, predicate) and tree.word[predicate.head] not in FORMS_OF_BE


def _is_purpose(tree: Tree, predicate: Predicate) -> bool:
    """ "So that" and "so I can" give a purpose; any other "so" joins two main clauses."""
    assert predicate.opener is not None
    if tree.word[predicate.opener + 1] == "that":
        return True
    has_modal = predicate.tense is not None and tree.word[predicate.tense] in _PURPOSE_MODALS
    return has_modal and tree.word[predicate.opener] == "so"


def _follows_subordinator(tree: Tree, predicate: Predicate) -> bool:
    """The parser sometimes hangs "because" or "every time" elsewhere."""
    first = tree.extent(predicate.head)[0]
    nearby = tree.word[max(first - 2, 0) : first + 2]
    return not _SUBORDINATORS.isdisjoint(nearby) or not {"matter", "time", "where"}.isdisjoint(nearby)


def _follows_because(tree: Tree, i: int) -> bool:
    first = tree.extent(i)[0]
    first -= tree.word[first - 1] == ","
    return first > tree.sentences[tree.sentence_of[i]][0] and tree.word[first - 1] in ("because", "cause")


def _has_no_gap(tree: Tree, predicate: Predicate) -> bool:
    """In "the book I read" the noun is missing from the clause. In "I like my dog he has long ears" nothing is."""
    i = predicate.head
    first = tree.extent(i)[0]
    if predicate.subject != first or tree.tag[first] != "PRP" or tree.word[tree.head[i]] in _ADVERBIAL_NOUNS:
        return False
    is_stranded = any(tree.dep[child] == "prep" and not tree.children[child] for child in tree.children[i])
    complement = tree.child(i, ("dobj", "attr", "acomp"))
    if complement is None or tree.tag[complement] == "PRP" or is_stranded:
        return False
    return tree.child(i, ("xcomp", "ccomp")) is None and tree.child(complement, ("prep", "xcomp")) is None


def _is_aside(tree: Tree, predicate: Predicate) -> bool:
    """As "I think" in "this, I think, is wrong", and "she said" after a quotation."""
    i = predicate.head
    return tree.word[i] in CLAUSE_TAKING_VERBS and tree.child(i, ("ccomp", "dobj", "xcomp")) is None


def _conjunct_role(tree: Tree, predicate: Predicate, opener: str | None, roles: dict[int, Role]) -> Role:
    """A conjunct takes after the clause that it is joined to, unless a comma or "so" starts afresh."""
    if opener == "so":
        return Role.ADVERBIAL if _is_purpose(tree, predicate) else Role.MAIN
    first = tree.head[predicate.head]
    while first not in roles and tree.head[first] != first:
        first = tree.head[first]
    inherited = roles.get(first, Role.MAIN)
    if opener is not None:
        return inherited if inherited in DEPENDENT_ROLES else _role_by_opener(opener) or Role.COMPLEMENT
    if inherited in DEPENDENT_ROLES and tree.head[first] <= first and _starts_afresh(tree, predicate):
        return Role.MAIN
    return inherited


def _starts_afresh(tree: Tree, predicate: Predicate) -> bool:
    first = tree.extent(predicate.head)[0]
    before = tree.word[max(first - 2, 0) : first]
    return ";" in before or "," in before or tree.word[first] == "so"


def _complement_role(tree: Tree, predicate: Predicate, opener: str | None) -> Role:
    """The parser also gives `ccomp` to the halves of a run-on, so ask whether the governor can take a clause."""
    i = predicate.head
    governor = tree.head[i]
    if opener is not None:
        if opener in ("if", "when", "like") and tree.word[governor] in CLAUSE_TAKING_VERBS and governor < i:
            return Role.COMPLEMENT
        return _role_by_opener(opener) or Role.COMPLEMENT
    start = tree.extent(i)[0]
    if i < governor:
        is_quoted = tree.word[governor] in REPORTING_VERBS and not any(
            child > governor and tree.dep[child] in ("ccomp", "dobj", "xcomp") for child in tree.children[governor]
        )
        if is_quoted:
            return Role.INSERTED
        # "He is right is what I mean": the governor has no other subject.
        lacks_subject = tree.child(governor, SUBJECT_LABELS) is None and tree.tag[governor] in FINITE_TAGS
        return Role.COMPLEMENT if lacks_subject and not tree.is_punct[tree.extent(i)[1]] else Role.MAIN
    if not _takes_clause(tree, governor, i):
        return Role.MAIN if _is_set_off(tree, start) else Role.COMPLEMENT
    if tree.word[start - 1] == '"':
        return Role.INSERTED
    # "I agree with him, it is true": the governor has had its complement.
    is_filled = any(governor < c < start and tree.dep[c] in ("ccomp", "prep", "xcomp") for c in tree.children[governor])
    return Role.MAIN if is_filled and tree.word[start - 1] in (",", ";", "so") else Role.COMPLEMENT


def _is_set_off(tree: Tree, start: int) -> bool:
    return tree.word[start - 1] in (",", ";", ":", "--", "so", "and", "but") or tree.tag[start] in ("PRP", "EX")


def _takes_clause(tree: Tree, i: int, clause: int) -> bool:
    if tree.word[i] in CLAUSE_TAKING_VERBS or tree.word[i] in CLAUSE_TAKING_ADJECTIVES:
        return True
    complement = tree.child(i, ("acomp", "attr"))
    if complement is None or complement > clause:
        return tree.word[i] in FORMS_OF_BE  # "the reason is they are tired"
    return tree.word[complement] in CLAUSE_TAKING_ADJECTIVES


def _own_tokens(tree: Tree, i: int, roles: dict[int, Role]) -> Range:
    """A clause holds the clauses that depend on it, but not those that stand beside it."""
    beside = [c for c in tree.children[i] if c in roles and (roles[c] is Role.MAIN or tree.dep[c] == "conj")]
    return tree.extent(i, without=beside)


def _fragments(tree: Tree, roles: dict[int, Role]) -> list[Clause]:
    """A punctuated sentence that has words but no clause. If it has a dependent one, that is its clause."""
    complete = {tree.sentence_of[i] for i in roles}
    return [
        Clause(tokens[0], Role.FRAGMENT, tokens)
        for sentence, bounds in enumerate(tree.sentences)
        if sentence not in complete and tree.end_marks(sentence) and (tokens := _without_marks(tree, *bounds))
    ]


def _without_marks(tree: Tree, start: int, end: int) -> Range | None:
    while start < end and tree.is_punct[start]:
        start += 1
    while start < end and (tree.is_punct[end - 1] or (tree.dep[end - 1] == "cc" and end - 1 > start)):
        end -= 1
    return (start, end) if start < end else None


@once_per_tree
def find_t_units(tree: Tree) -> list[TUnit]:
    """Each sentence that has a clause is cut where a new main clause begins."""
    by_sentence: dict[int, list[Clause]] = {}
    for clause in find_clauses(tree):
        by_sentence.setdefault(tree.sentence_of[clause.head], []).append(clause)
    units = []
    for sentence, clauses in by_sentence.items():
        start, end = tree.sentences[sentence]
        mains = sorted((clause for clause in clauses if clause.role is Role.MAIN), key=lambda clause: clause.head)
        cuts = [start, *(max(second.tokens[0], first.head + 1) for first, second in pairwise(mains)), end]
        with_dependent = {bisect(cuts, clause.head) - 1 for clause in clauses if clause.role in DEPENDENT_ROLES}
        for n, bounds in enumerate(pairwise(cuts)):
            units.append(TUnit(_without_marks(tree, *bounds) or bounds, n in with_dependent))
    return units
