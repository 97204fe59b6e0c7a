"""The network: word vectors -> the class of each span -> the polarity, if any, of each pair of spans."""

from collections.abc import Callable
from contextlib import nullcontext
from typing import Any

import numpy as np
from spacy_transformers.layers import TransformerModel
from thinc.api import Dropout, Linear, Model, Relu, chain

from ...parsing.backend import use_numpy_blas
from ...pretrained import mixed_precision_on_cpu, quiet
from .. import LONGEST_SPAN, POLARITIES

# Words between two spans. Each step is a class of its own, on either side; class 0 is "no target".
_GAPS = np.array([0, 1, 2, 3, 4, 5, 7, 10, 15, 23, 32, 64])
_PLACEMENTS = 2 * (len(_GAPS) + 1) + 1
_ONE_HOT = 4.0  # a lone 1 would be lost beside the encoder's hundreds of numbers


def build_span_pair_model(encoder: Model, width: int) -> Model:
    """The layers are run one by one, since the pairs depend on the spans that were found."""

    def classifier(classes: int) -> Model:
        return chain(Relu(width), Dropout(), Relu(width), Dropout(), Linear(classes))

    layers: dict[str, Model] = {
        "encoder": chain(encoder, Model("join", _join), Dropout()),
        "spans": chain(Model("span_ends", _span_ends), classifier(3)),
        "pairs": chain(Model("pair_ends", _pair_ends), classifier(len(POLARITIES) + 1)),
    }
    model: Model = Model("span_pairs", _encode, init=_initialize, layers=list(layers.values()), refs=dict(layers))
    use_numpy_blas(model)
    return model


def _pretrained(model: Model) -> Any:
    return next(layer.transformer for layer in model.walk() if isinstance(layer, TransformerModel))


def _encode(model: Model, docs: list, is_train: bool) -> tuple[Any, Callable]:
    with mixed_precision_on_cpu(_pretrained(model)) if is_train else nullcontext():
        return model.get_ref("encoder")(docs, is_train)


def _initialize(model: Model, X: list, Y: None = None) -> None:
    with quiet():
        model.get_ref("encoder").initialize(X=X)
    # Word embeddings are a third of the weights, and a few thousand sentences hardly move them.
    _pretrained(model).get_input_embeddings().requires_grad_(False)
    vectors = model.predict(X)
    model.get_ref("spans").initialize(X=(vectors, np.array([[0, 1]])))
    model.get_ref("pairs").initialize(X=(vectors, np.array([[0, 1, 0, 1]])))


def _join(model: Model, arrays: list, is_train: bool) -> tuple[Any, Callable]:
    lengths: Any = np.array([len(array) for array in arrays])
    return model.ops.flatten(arrays), lambda gradient: model.ops.unflatten(gradient, lengths)


def _gather(model: Model, vectors: Any, words: np.ndarray, kinds: np.ndarray, size: int) -> tuple[Any, Callable]:
    """Each row's words side by side (zeros for word -1), then its kind, one-hot among `size`."""
    ops, width = model.ops, vectors.shape[1]
    rows = ops.asarray1i(words.ravel() + 1)
    padded = ops.xp.concatenate([ops.alloc2f(1, width), vectors])
    one_hot = ops.asarray2f(np.eye(size, dtype="f")[kinds] * _ONE_HOT)

    def backprop(gradient: Any) -> Any:
        summed = ops.alloc2f(*padded.shape)
        ops.scatter_add(summed, rows, ops.as_contig(gradient[:, :-size].reshape(-1, width)))
        return summed[1:]

    return ops.xp.hstack([padded[rows].reshape(len(words), -1), one_hot]), backprop


def _span_ends(model: Model, inputs: tuple[Any, np.ndarray], is_train: bool) -> tuple[Any, Callable]:
    vectors, spans = inputs
    return _gather(model, vectors, spans - [0, 1], spans[:, 1] - spans[:, 0] - 1, LONGEST_SPAN)


def _pair_ends(model: Model, inputs: tuple[Any, np.ndarray], is_train: bool) -> tuple[Any, Callable]:
    """A pair is an expression's start and end, then a target's, which are -1 and 0 if there is none."""
    vectors, pairs = inputs
    follows = pairs[:, 2] > pairs[:, 0]
    gaps = np.where(follows, pairs[:, 2] - pairs[:, 1], pairs[:, 0] - pairs[:, 3])
    placements = np.where(pairs[:, 2] < 0, 0, 1 + 2 * np.searchsorted(_GAPS, gaps) + follows)
    return _gather(model, vectors, pairs - [0, 1, 0, 1], placements, _PLACEMENTS)
