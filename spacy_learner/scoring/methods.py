"""The scoring methods: what each notes about an essay, and what it fits to that."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import TYPE_CHECKING, Any, Protocol

import numpy as np
from spacy.tokens import Doc

from ..errors import UserError, require_extra
from ..measures.clause_counter import DEFAULT_LABELS, punkt_sentence_count
from ..measures.component import ratio
from ..measures.noun_phrases import lengths_in_words, noun_chunks
from ..measures.tree import Tree, tree_of
from .description import Description, screen
from .features import find_features
from .reasons import find_evidence
from .ridge import RidgeEstimator
from .sequences import find_sequences

if TYPE_CHECKING:
    from .model import ScoringModel

Accuracy = Callable[[np.ndarray], float]


class Estimator(Protocol):
    def explain(self, essay: Description) -> tuple[np.ndarray, dict[str, np.ndarray], bool]:
        """The outputs, each topic's part in them, and whether the essay is unlike the training data."""

    def state(self) -> dict[str, Any]:
        """JSON values and arrays."""


class Method:
    name: str
    builds_on_shipped = False

    @property
    def settings(self) -> dict[str, Any]:
        """Those that a fitted model depends on."""
        return {}

    def describe(self, doc: Doc, tree: Tree) -> Description:
        essay, counted = screen(doc, tree)
        if not essay.refusal:
            self.observe(essay, doc, counted)
        return essay

    def observe(self, essay: Description, doc: Doc, tree: Tree) -> None:
        """Add what the method reads to the description."""
        raise NotImplementedError

    def fit(
        self, essays: Sequence[Description], outputs: np.ndarray, accuracy: Accuracy, base: "ScoringModel | None"
    ) -> tuple[Estimator, np.ndarray]:
        """The estimator, and for each essay the outputs of one that was fitted without it."""
        raise NotImplementedError

    def restore(self, state: dict[str, Any]) -> Estimator:
        raise NotImplementedError


class Fast(Method):
    name = "fast"

    def __init__(self, pretrained: bool = True) -> None:
        self.builds_on_shipped = pretrained

    def observe(self, essay: Description, doc: Doc, tree: Tree) -> None:
        essay.features = find_features(tree)
        essay.sequences = {kind: np.unique(keys, return_counts=True) for kind, keys in find_sequences(tree).items()}
        essay.evidence = find_evidence(tree)

    def fit(
        self, essays: Sequence[Description], outputs: np.ndarray, accuracy: Accuracy, base: "ScoringModel | None"
    ) -> tuple[Estimator, np.ndarray]:
        from .ridge_fitting import fit_ridge

        if base is None:
            return fit_ridge(essays, outputs)
        assert isinstance(base.estimator, RidgeEstimator)
        return fit_ridge(essays, outputs, base.estimator, np.array([base.unseen_outputs(essay) for essay in essays]))

    def restore(self, state: dict[str, Any]) -> Estimator:
        return RidgeEstimator.from_state(state)


class Transformer(Fast):
    """The fast method, with a frozen encoder's view of the essay beside its features."""

    name = "transformer"

    def __init__(self, encoder: str, layers: Sequence[int], pretrained: bool) -> None:
        super().__init__(pretrained)
        require_extra("transformers", "spacy_transformers")
        self.encoder, self.layers = encoder, list(layers)

    @property
    def settings(self) -> dict[str, Any]:
        return {"encoder": self.encoder, "layers": self.layers}

    def observe(self, essay: Description, doc: Doc, tree: Tree) -> None:
        from .encoder import frozen_encoder

        super().observe(essay, doc, tree)
        essay.embedding = frozen_encoder(self.encoder, tuple(self.layers)).embed(plain_paragraphs(tree))


def plain_paragraphs(tree: Tree) -> str:
    paragraphs = pairwise([*tree.writing.paragraph_starts, tree.size])
    return "\n\n".join(tree.writing.plain_text(*paragraph).strip() for paragraph in paragraphs)


class Neighbours(Method):
    name = "knn"

    def __init__(self, k: int | None = None) -> None:
        if k is not None and (not isinstance(k, int) or k < 1):
            raise UserError(f'"k" must be a whole number of at least 1, not {k!r}.')
        self.k = k

    def observe(self, essay: Description, doc: Doc, tree: Tree) -> None:
        whole = tree_of(doc)
        lengths = lengths_in_words(whole, noun_chunks(doc), respace=True)
        clauses = ratio(len(whole.labelled(DEFAULT_LABELS)), punkt_sentence_count(whole))
        length = ratio(sum(lengths), len(lengths))
        essay.features = {("neighbours", "clauses_per_sentence"): clauses, ("neighbours", "mean_np_length"): length}
        essay.evidence = {"neighbours": f"{clauses or 0:.1f} clauses a sentence, {length or 0:.1f} words a noun phrase"}

    def fit(
        self, essays: Sequence[Description], outputs: np.ndarray, accuracy: Accuracy, base: "ScoringModel | None"
    ) -> tuple[Estimator, np.ndarray]:
        from .neighbours import fit_neighbours

        return fit_neighbours(essays, outputs, accuracy, self.k)

    def restore(self, state: dict[str, Any]) -> Estimator:
        from .neighbours import NeighboursEstimator

        return NeighboursEstimator(**state)
