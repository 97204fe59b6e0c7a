"""What learners get wrong, as far as a parse shows it. These are noisy signs for a model, not corrections."""

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from ..measures.clauses import Role, find_clauses, find_t_units
from ..measures.predicates import AUXILIARY_LABELS, FINITE_TAGS, VERB_TAGS, Predicate, find_predicates
from ..measures.tree import Tree, once_per_tree
from ..measures.verb_classes import FORMS_OF_BE

_SINGULAR_PRONOUNS = frozenset("he she it this everyone everybody someone somebody anyone nobody".split())
_PLURAL_PRONOUNS = frozenset("you we they these those".split())
_SINGULAR_DETERMINERS = frozenset("a an this that every each another one much".split())
_PLURAL_DETERMINERS = frozenset("these those many several both few two three four five".split())
_FORMS_OF_DO = frozenset({"do", "does", "did"})
_FORMS_OF_HAVE = frozenset({"have", "has", "had", "'ve"})
_NOUNS_WITHOUT_ARTICLE = frozenset(
    "school home time life work college class money help success technology information advice food music homework "
    "education experience knowledge fun order example conclusion addition fact today tomorrow everyone everything "
    "something someone anything nothing anyone everybody somebody nobody health nature society water lunch summer "
    "care attention failure progress effort respect confidence stress energy communication trouble stuff".split()
)
_CONNECTIVES_WITH_COMMA = frozenset(
    "however therefore also first second third finally lastly furthermore moreover firstly secondly next "
    "example conclusion addition instance opinion hand".split()
)
_ALWAYS_LOWER_CASE = frozenset("IN CC DT PRP PRP$ TO MD VB VBP VBZ VBD RB WRB".split())


@once_per_tree
def count_slips(tree: Tree) -> Counter[str]:
    return Counter([*_verb_slips(tree), *_noun_slips(tree), *_sentence_slips(tree), *_mark_slips(tree)])


def _verb_slips(tree: Tree) -> Iterator[str]:
    for predicate in find_predicates(tree).values():
        i = predicate.head
        helpers = [child for child in tree.children[i] if child < i and tree.dep[child] in AUXILIARY_LABELS]
        if helpers and _is_wrong_form(tree, helpers[-1], i):
            yield "verb_form"
        if not helpers and tree.dep[i] == "pcomp" and predicate.subject is None and tree.tag[i] != "VBG":
            yield "verb_after_preposition"
        if not predicate.is_finite:
            continue
        if predicate.subject is None:
            if predicate.tense is not None:
                yield "missing_subject"
        elif predicate.tense is None:
            yield "missing_tense"
        elif _disagrees(tree, predicate):
            yield "verb_agreement"


def _is_wrong_form(tree: Tree, helper: int, verb: int) -> bool:
    word, tag = tree.word[helper], tree.tag[verb]
    if tree.tag[helper] in ("MD", "TO") or word in _FORMS_OF_DO:
        return tag != "VB" or tree.word[verb].endswith(("ing", "ed"))
    if word in _FORMS_OF_HAVE or word in FORMS_OF_BE:
        return tag in ("VB", "VBP", "VBZ") or tag not in VERB_TAGS
    return False


def _disagrees(tree: Tree, predicate: Predicate) -> bool:
    assert predicate.subject is not None and predicate.tense is not None
    subject, tense = predicate.subject, predicate.tense
    if tree.dep[subject] == "expl":
        subject = tree.child(predicate.head, ("attr",)) or subject
    elif tree.tag[subject] in ("WDT", "WP") and tree.dep[predicate.head] == "relcl":
        subject = tree.head[predicate.head]
    word, tag = tree.word[subject], tree.tag[subject]
    is_plural = tag in ("NNS", "NNPS") or word in _PLURAL_PRONOUNS or tree.child(subject, ("conj",)) is not None
    if tree.tag[tense] == "VBZ" or tree.word[tense] == "was":
        return is_plural or (word == "i" and tree.word[tense] != "was")
    is_singular = not is_plural and (tag in ("NN", "NNP", "VBG") or word in _SINGULAR_PRONOUNS)
    return is_singular and (tree.tag[tense] == "VBP" or tree.word[tense] == "were")


def _noun_slips(tree: Tree) -> Iterator[str]:
    words = tree.word
    for i, tag in enumerate(tree.tag):
        if tag == "NN" or tag == "NNS":
            before = [words[child] for child in tree.children[i] if child < i]
            wrong = _PLURAL_DETERMINERS if tag == "NN" else _SINGULAR_DETERMINERS
            if not wrong.isdisjoint(before) and "few" not in before:
                yield "noun_number"
            if tag == "NN" and tree.dep[i] in ("nsubj", "dobj", "pobj", "attr") and _is_bare(tree, i):
                yield "missing_article"
        elif tag == "DT" and words[i] in ("a", "an") and i + 1 < tree.size:
            initial = words[i + 1][0]
            if initial not in "uh" and (initial in "aeio") != (words[i] == "an"):
                yield "a_or_an"


def _is_bare(tree: Tree, i: int) -> bool:
    return tree.word[i] not in _NOUNS_WITHOUT_ARTICLE and tree.child(i, ("det", "poss", "nummod")) is None


def _sentence_slips(tree: Tree) -> Iterator[str]:
    for first, second in pairwise(find_t_units(tree)):
        start = second.tokens[0]
        if tree.sentence_of[first.tokens[0]] == tree.sentence_of[start]:
            between = tree.word[first.tokens[1] : start + 1]
            if {"and", "but", "or", "so", ";", ":"}.isdisjoint(between):
                yield "comma_splice" if "," in between else "run_on"
            elif "," not in between:
                yield "no_comma_between_clauses"
    for clause in find_clauses(tree):
        if clause.role is Role.FRAGMENT or (tree.dep[clause.head] == "ROOT" and clause.role is not Role.MAIN):
            yield "fragment"
    yield from ("loose_word" for dep in tree.dep if dep == "dep")
    for i, tag in enumerate(tree.tag[:-1]):
        if tag in FINITE_TAGS and tree.tag[i + 1] in FINITE_TAGS:
            yield "two_finite_verbs"


def _mark_slips(tree: Tree) -> Iterator[str]:
    forms, words = tree.writing.forms, tree.word
    starts = set(tree.writing.sentence_starts)
    for start, end in tree.sentences:
        if forms[start][0].islower():
            yield "lower_case_start"
        if not tree.is_punct[end - 1]:
            yield "no_end_mark"
        for i in range(start, min(start + 4, end - 1)):
            if words[i] in _CONNECTIVES_WITH_COMMA and (i == start or words[start] in ("in", "for", "on")):
                yield "comma_after_connective" if words[i + 1] == "," else "no_comma_after_connective"
                break
    for i, form in enumerate(forms):
        if form == ",":
            if words[i - 1] in ("because", "but", "and", "that", "so") or words[i + 1 : i + 2] in (
                ["because"],
                ["that"],
            ):
                yield "stray_comma"
        elif form == "i":
            yield "lower_case_i"
        elif form[0].isupper() and form != "I" and tree.tag[i] in _ALWAYS_LOWER_CASE and i not in starts:
            yield "stray_capital"
