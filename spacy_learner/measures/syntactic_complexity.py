"""The `syntactic_complexity` component: L2SCA's counts and ratios, and finer ones."""

from itertools import accumulate

from spacy.tokens import Doc

from . import phrases
from .clauses import DEPENDENT_ROLES, Role, find_clauses, find_t_units
from .component import ParseReader, ratio, spans_of
from .table import L2SCA_GROUPS, L2SCA_RATIOS
from .tree import Range, Tree, once_per_tree
from .words import find_words

_LABELS = {group: name for name, group in L2SCA_GROUPS.items()}


class SyntacticComplexity(ParseReader):
    extensions = ("syntactic_complexity", "syntactic_details")

    def __call__(self, doc: Doc) -> Doc:
        tree = self.tree(doc)
        for group, ranges in structures(tree).items():
            label = _LABELS.get(group) or group.removesuffix("s").replace("_", " ")
            doc.spans[group] = spans_of(doc, tree, ranges, label)
        doc._.syntactic_complexity = l2sca(tree)
        doc._.syntactic_details = dict(syntactic_details(tree))
        return doc


@once_per_tree
def structures(tree: Tree) -> dict[str, list[Range]]:
    """Everything that is counted, by span group."""
    clauses, t_units = find_clauses(tree), find_t_units(tree)
    return {
        "words": find_words(tree),
        "sentences": [(start, end) for start, end in tree.sentences if not all(tree.is_punct[start:end])],
        "verb_phrases": phrases.verb_phrases(tree),
        "finite_clauses": [clause.tokens for clause in clauses],
        "t_units": [unit.tokens for unit in t_units],
        "dependent_clauses": [clause.tokens for clause in clauses if clause.role in DEPENDENT_ROLES],
        "complex_t_units": [unit.tokens for unit in t_units if unit.is_complex],
        "coordinate_phrases": phrases.coordinate_phrases(tree),
        "complex_nominals": phrases.complex_nominals(tree),
        "adverbial_clauses": [clause.tokens for clause in clauses if clause.role is Role.ADVERBIAL],
        "relative_clauses": [clause.tokens for clause in clauses if clause.role is Role.RELATIVE],
        "complement_clauses": [clause.tokens for clause in clauses if clause.role is Role.COMPLEMENT],
        "nonfinite_clauses": phrases.nonfinite_clauses(tree),
        "passives": phrases.passives(tree),
        "adjective_modifiers": phrases.adjective_modifiers(tree),
        "noun_modifiers": phrases.noun_modifiers(tree),
        "prepositional_modifiers": phrases.prepositional_modifiers(tree),
    }


def l2sca(tree: Tree) -> dict[str, float | None]:
    counts = {name: len(structures(tree)[group]) for name, group in L2SCA_GROUPS.items()}
    return {**counts, **{name: ratio(counts[a], counts[b]) for name, (a, b) in L2SCA_RATIOS.items()}}


@once_per_tree
def syntactic_details(tree: Tree) -> dict[str, float | None]:
    heads, is_punct = tree.head, tree.is_punct
    place = list(accumulate([not punct for punct in is_punct]))  # marks add no distance
    depth = [0] * tree.size
    distance = arcs = 0
    for i in tree.top_down:
        head = heads[i]
        if head != i and not is_punct[i]:
            depth[i] = depth[head] + 1
            distance += abs(place[i] - place[head])
            arcs += 1
    depths = [max(depth[start:end]) for start, end in structures(tree)["sentences"]]
    return {
        **{group: len(ranges) for group, ranges in structures(tree).items() if group not in _LABELS},
        "mean_dependency_distance": ratio(distance, arcs),
        "mean_tree_depth": ratio(sum(depths), len(depths)),
    }
