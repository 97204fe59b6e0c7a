"""Which tokens head a verb phrase or a clause, and which of those are finite."""

from dataclasses import dataclass

from .tree import Tree, once_per_tree
from .verb_classes import CAUSATIVES, CLAUSE_TAKING_VERBS, SMALL_CLAUSE_VERBS

VERB_TAGS = frozenset("VB VBD VBG VBN VBP VBZ MD".split())
FINITE_TAGS = frozenset("VBD VBP VBZ MD".split())
WH_TAGS = frozenset("WDT WP WP$ WRB".split())
SUBJECT_LABELS = frozenset("nsubj nsubjpass csubj csubjpass expl".split())
AUXILIARY_LABELS = frozenset({"aux", "auxpass"})
_ONLY_SUBJECTS = frozenset({"i", "he", "she", "we", "they"})
_SUBJECTS = _ONLY_SUBJECTS | {"you", "it", "there", "this", "that", "its", "who"}
_NOT_PREDICATES = AUXILIARY_LABELS | {"amod", "compound", "nmod", "prep", "case", "punct", "poss"}


@dataclass(slots=True)
class Predicate:
    """A verb with its helpers, or the word that stands for a missing verb in "it very good"."""

    head: int
    subject: int | None = None
    opener: int | None = None  # the "because", "that" or "which" that brings it in
    tense: int | None = None  # the verb or auxiliary that shows tense
    has_to: bool = False
    is_passive: bool = False
    shares_subject: bool = False  # "and left" in "she stood up and left"
    is_finite: bool = False


@once_per_tree
def find_predicates(tree: Tree) -> dict[int, Predicate]:
    """By head token, in the order of the text."""
    heads = {i for i, tag in enumerate(tree.tag) if tag in VERB_TAGS and tree.word[i][-1:].isalpha()}
    heads.update(tree.head[i] for i, dep in enumerate(tree.dep) if dep in SUBJECT_LABELS)
    predicates = {i: _describe(tree, i) for i in sorted(heads) if tree.dep[i] not in _NOT_PREDICATES}
    for predicate in predicates.values():
        i = predicate.head
        predicate.shares_subject = predicate.subject is None and _continues_predicate(tree, i, predicates)
        predicate.is_finite = not predicate.shares_subject and _is_finite(tree, predicate)
    return predicates


def _continues_predicate(tree: Tree, i: int, predicates: dict[int, Predicate]) -> bool:
    if tree.dep[i] != "ROOT":
        return tree.dep[i] == "conj" and tree.head[i] in predicates
    # The parser began a new tree at "and".
    first = tree.edges[0][i]
    return first != tree.sentences[tree.sentence_of[i]][0] and "CC" in tree.tag[first - 1 : first + 1]


def _describe(tree: Tree, i: int) -> Predicate:
    predicate = Predicate(i)
    for child in tree.children[i]:
        dep = tree.dep[child]
        if dep in SUBJECT_LABELS:
            predicate.subject = child
        elif dep in AUXILIARY_LABELS:
            predicate.is_passive |= dep == "auxpass"
            if tree.tag[child] == "TO":
                predicate.has_to = True
            elif predicate.tense is None and tree.tag[child] in FINITE_TAGS:
                predicate.tense = child
        if child < i and predicate.opener is None:
            predicate.opener = child if dep == "mark" else _wh_word(tree, child)
    if predicate.tense is None and tree.tag[i] in FINITE_TAGS and not predicate.has_to:
        predicate.tense = i
    return predicate


def _wh_word(tree: Tree, i: int) -> int | None:
    """The wh-word that opens a phrase, as in "who", "how many" and "in which"."""
    if tree.tag[i] in WH_TAGS:
        return i
    if tree.children[i] and tree.tag[i] not in VERB_TAGS:
        first = tree.edges[0][i]
        if tree.tag[first] in WH_TAGS:
            return first
        if tree.dep[i] == "prep" and tree.tag[tree.children[i][0]] in WH_TAGS:
            return tree.children[i][0]
    return None


def _is_finite(tree: Tree, predicate: Predicate) -> bool:
    """A subject with a verb in the place of a finite one, whatever its form; or an imperative."""
    i = predicate.head
    dep, tag = tree.dep[i], tree.tag[i]
    if predicate.has_to and predicate.tense is None:
        return False
    if predicate.subject is None:
        if dep == "ROOT":
            return predicate.tense is not None or tag == "VB"
        # Learners drop subjects: "because is good".
        is_reported = dep == "ccomp" and tree.head[i] == i - 1 and tree.word[i - 1] in CLAUSE_TAKING_VERBS
        is_opened = predicate.opener is not None or is_reported or dep in ("relcl", "parataxis")
        return predicate.tense is not None and is_opened
    if dep == "ccomp" and _is_small_clause(tree, predicate):
        return False
    if predicate.tense is not None or tag == "VB":
        return True
    if predicate.opener is not None:
        return tree.word[predicate.opener] not in ("with", "for", "without")
    # "They going home" lacks an auxiliary; "the work done, we left" does not.
    if tree.word[predicate.subject] in _SUBJECTS:
        return dep in ("ROOT", "ccomp", "relcl", "conj", "parataxis")
    return dep == "ROOT" and bool(tree.end_marks(tree.sentence_of[i]))


def _is_small_clause(tree: Tree, predicate: Predicate) -> bool:
    """As in "let him go" and "makes it easy": an object with its own predicate, and no tense."""
    i = predicate.head
    governor = tree.head[i]
    if governor > i or predicate.opener is not None or predicate.tense not in (None, i):
        return False
    if tree.word[governor] in CAUSATIVES:  # "makes me feels good" is a wrong form, not a new clause
        return predicate.tense is None or predicate.subject is None or tree.edges[0][predicate.subject] == governor + 1
    if predicate.tense is not None:
        return False
    has_subject_pronoun = predicate.subject is not None and tree.word[predicate.subject] in _ONLY_SUBJECTS
    return not has_subject_pronoun and (
        tree.word[governor] in SMALL_CLAUSE_VERBS or tree.word[governor] not in CLAUSE_TAKING_VERBS
    )
