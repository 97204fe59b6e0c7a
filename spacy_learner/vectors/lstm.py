"""An LSTM that classifies texts from frozen word vectors."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np
from scipy.special import softmax
from thinc.api import Adam, Linear, Model, chain, zero_init

from spacy_learner.vectors.table import Indices, Matrix

Batch = tuple[Matrix, Matrix]  # vectors (time, text, width), and each token's share of its text (time, text, 1)

WIDTH = 64
BATCH_TEXTS = 32
SORTED_BATCHES = 20  # texts are grouped by length within this many batches, to save padding
LEARNING_RATE = 0.01
MIN_UPDATES = 250  # a small training set gets more epochs


def mean_lstm(inputs: int, width: int, random: np.random.Generator) -> Model[Batch, Matrix]:
    """The mean of an LSTM's states over each text.

    thinc's own LSTM gives wrong gradients on the CPU, and its other one needs torch.
    """

    def weights(rows: int) -> Matrix:
        return random.normal(0, (rows + width) ** -0.5, (rows, 4 * width)).astype(np.float32)

    bias = np.zeros(4 * width, np.float32)
    bias[width : 2 * width] = 1  # start out remembering
    params = {"W": weights(inputs), "U": weights(width), "b": bias}
    return Model("mean_lstm", forward, dims={"nI": inputs, "nO": width}, params=params)  # type: ignore[arg-type]


def forward(model: Model, batch: Batch, is_train: bool) -> tuple[Matrix, Callable[[Matrix], None]]:
    vectors, shares = batch
    steps, size, _ = vectors.shape
    width = model.get_dim("nO")
    from_input, from_state, bias = (np.asarray(model.get_param(name)) for name in ("W", "U", "b"))
    flat = vectors.reshape(steps * size, -1)
    gates = (flat @ from_input + bias).reshape(steps, size, -1)
    admit, keep, show, news = np.split(gates, 4, axis=2)
    states, cells = np.zeros((2, steps + 1, size, width), gates.dtype)
    # sigmoid(x) = (1 + tanh(x / 2)) / 2, so one tanh serves all four parts.
    half = np.repeat(np.array([0.5, 0.5, 0.5, 1], gates.dtype), width)
    offset = 1 - half
    for step in range(steps):
        gates[step] = np.tanh((gates[step] + states[step] @ from_state) * half) * half + offset
        cells[step + 1] = keep[step] * cells[step] + admit[step] * news[step]
        states[step + 1] = show[step] * np.tanh(cells[step + 1])

    def backprop(d_mean: Matrix) -> None:
        d_gates = np.empty_like(gates)
        d_admit, d_keep, d_show, d_news = np.split(d_gates, 4, axis=2)
        d_state, d_cell = np.zeros((2, size, width), gates.dtype)
        to_state = np.ascontiguousarray(from_state.T)
        for step in reversed(range(steps)):
            squashed = np.tanh(cells[step + 1])
            d_state += shares[step] * d_mean
            d_cell += d_state * show[step] * (1 - squashed**2)
            d_admit[step] = d_cell * news[step]
            d_keep[step] = d_cell * cells[step]
            d_show[step] = d_state * squashed
            d_news[step] = d_cell * admit[step]
            d_gates[step] *= half**2 - (gates[step] - offset) ** 2
            d_state = d_gates[step] @ to_state
            d_cell *= keep[step]
        d_flat = d_gates.reshape(steps * size, -1)
        model.inc_grad("W", flat.T @ d_flat)
        model.inc_grad("U", states[:-1].reshape(-1, width).T @ d_flat)
        model.inc_grad("b", d_flat.sum(axis=0))

    return (states[1:] * shares).sum(axis=0), backprop


def pad(table: Matrix, texts: Sequence[Indices]) -> Batch:
    words = np.zeros((max(map(len, texts)), len(texts)), np.intp)
    shares = np.zeros((*words.shape, 1), np.float32)
    for column, text in enumerate(texts):
        words[: len(text), column] = text
        shares[: len(text), column] = 1 / len(text)
    return table[words], shares


def batches(sizes: Indices, chosen: Indices) -> Iterator[Indices]:
    for start in range(0, len(chosen), BATCH_TEXTS * SORTED_BATCHES):
        group = chosen[start : start + BATCH_TEXTS * SORTED_BATCHES]
        group = group[np.argsort(sizes[group], kind="stable")]
        yield from (group[at : at + BATCH_TEXTS] for at in range(0, len(group), BATCH_TEXTS))


class LstmClassifier:
    def __init__(self, table: Matrix, texts: Sequence[Indices], labels: Indices, epochs: int) -> None:
        self.table, self.texts, self.labels, self.epochs = table, texts, labels, epochs
        self.sizes = np.array([len(text) for text in texts])

    def __call__(self, train: Indices, test: Indices, seed: int) -> Iterator[Indices]:
        """Train, and label the test texts after each of `epochs` equal parts of the training."""
        random = np.random.default_rng(seed)
        output = Linear(int(self.labels.max()) + 1, WIDTH, init_W=zero_init).initialize()
        model: Model = chain(mean_lstm(self.table.shape[1], WIDTH, random), output)
        optimizer = Adam(LEARNING_RATE, use_averages=False)
        per_pass = -(-len(train) // BATCH_TEXTS)
        passes = -(-MIN_UPDATES // (per_pass * self.epochs))
        total, done = self.epochs * passes * per_pass, 0
        for _ in range(self.epochs):
            groups = [group for _ in range(passes) for group in batches(self.sizes, random.permutation(train))]
            for index in random.permutation(len(groups)):
                scores, backprop = model.begin_update(self.batch(groups[index]))
                errors = softmax(scores, axis=1)
                errors[np.arange(len(errors)), self.labels[groups[index]]] -= 1
                backprop(errors / BATCH_TEXTS)
                optimizer.learn_rate = LEARNING_RATE * (1 - done / total)
                model.finish_update(optimizer)
                done += 1
            guesses = np.zeros_like(self.labels)
            for group in batches(self.sizes, test):
                guesses[group] = model.predict(self.batch(group)).argmax(axis=1)
            yield guesses[test]

    def batch(self, chosen: Indices) -> Batch:
        return pad(self.table, [self.texts[index] for index in chosen])
