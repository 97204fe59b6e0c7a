"""Did it help? One classifier on the base alone, with the imported words, and with random vectors for those words."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from spacy_learner.corpus.tables import fold
from spacy_learner.errors import UserError
from spacy_learner.vectors.comparison import METRICS, assign_folds, paired_gain, scores
from spacy_learner.vectors.expansion import Expansion, import_words
from spacy_learner.vectors.formats import Source, read_vectors
from spacy_learner.vectors.selection import check_method
from spacy_learner.vectors.table import TINY, Indices, Matrix
from spacy_learner.vectors.texts import language_for, make_splitter

# Given the training texts, the test texts and a seed: its guesses after each stage of training.
Classifier = Callable[[Indices, Indices, int], Iterator[Indices]]

CLASSIFIERS = ("linear", "lstm")
CONTROLS = ("base", "random")
CURVE_SIZES = (3, 10, 30, 100, 1_000)
LSTM_TOKENS = 200


def evaluate(
    base: Source,
    donor: Source,
    texts: Iterable[str],
    labels: Iterable[object],
    *,
    classifier: str = "linear",
    folds: int = 5,
    per_class: Sequence[int] | None = None,
    epochs: int = 5,
    max_tokens: int | None = None,
    seed: int = 0,
    method: str = "auto",
    rescale: bool = True,
    language: str | None = None,
    pretokenized: bool = False,
    lowercase: bool = False,
    progress: Callable[[list[Any]], Iterable[Any]] = iter,
) -> dict[str, Any]:
    """Cross-validate with and without the imported words. The result is plain JSON.

    `per_class` lists the smaller training sets of the learning curve, in texts a label.
    """
    check_method(method)
    if classifier not in CLASSIFIERS:
        raise UserError(f'There is no classifier called "{classifier}". Choose {" or ".join(CLASSIFIERS)}.')
    if folds < 2 or seed < 0 or min(epochs, 1 if max_tokens is None else max_tokens, *(per_class or ())) < 1:
        raise UserError(
            "Give 2 folds or more, a seed of 0 or more, and 1 or more for epochs, tokens and texts a label."
        )
    # NaN, which is how pandas says "empty", differs from itself.
    texts, names = list(texts), ["" if label is None or label != label else fold(str(label)) for label in labels]
    if len(texts) != len(names):
        raise UserError(f"There are {len(texts):,} texts but {len(names):,} labels. Give one label for each text.")
    language = language_for(base, donor, language)
    base = read_vectors(base)
    split = make_splitter(base.pipeline, language, pretokenized, lowercase)
    max_tokens = max_tokens or (LSTM_TOKENS if classifier == "lstm" else None)
    kept = [(words, name) for text, name in zip(texts, names, strict=True) if name and (words := split(text))]
    if not kept:
        raise UserError("No text has both words and a label. Check which columns --text-column and --target name.")
    documents = [tuple(words[:max_tokens]) for words, _ in kept]
    classes, gold = np.unique([name for _, name in kept], return_inverse=True)
    random = np.random.default_rng(seed)
    fold_of = assign_folds(documents, gold, folds, random)

    counts = Counter(chain.from_iterable(documents))
    expansion = import_words(base, donor, counts, method, rescale)
    if not expansion.imported:
        raise UserError("The donor has no word of these texts that the base lacks, so there is nothing to compare.")
    number_of = {word: number for number, word in enumerate(counts)}
    encoded = [np.array([number_of[word] for word in words]) for words in documents]
    classifiers = {
        condition: make_classifier(classifier, table, encoded, gold, epochs)
        for condition, table in condition_tables(list(counts), expansion, random).items()
    }
    largest = np.bincount(gold).max() * (folds - 1) / folds
    sizes = [size for size in CURVE_SIZES if size < largest / 2] if per_class is None else sorted(set(per_class))
    with threadpool_limits(1, "blas"):  # on small matrices, threads mostly wait for one another
        *curve, full = cross_validate(classifiers, gold, fold_of, [*sizes, None], random, progress)

    imported = set(expansion.imported)
    imports = np.array([sum(word in imported for word in words) for words in documents])
    return {
        "classifier": classifier,
        "texts": len(documents),
        "skipped": len(texts) - len(documents),
        "labels": len(classes),
        "folds": folds,
        "max_tokens": max_tokens,
        "share_with_import": float(np.mean(imports > 0)),
        "imports_per_text": float(imports.mean()),
        "scores": full["scores"],
        "gain_over": full["gain_over"],
        "learning_curve": [*curve, full],
        "expansion": expansion.report,
    }


def condition_tables(words: list[str], expansion: Expansion, random: np.random.Generator) -> dict[str, Matrix]:
    """A vector for each word under each condition, centred and scaled alike. An unknown word's is zero."""
    vectors, imported = expansion.vectors, set(expansion.imported)
    known = np.array([word in vectors for word in words])
    new = np.array([word in imported for word in words])
    found = vectors.matrix[[vectors.rows[word] for word in words if word in vectors]]
    centred = found - found.mean(axis=0)
    table = np.zeros((len(words), vectors.width), np.float32)
    table[known] = centred / max(centred.std(), TINY)
    without, noise = table.copy(), table.copy()
    without[new] = 0
    # As long as the real ones, and different for each word, but without their meaning.
    noise[new] = random.normal(0, np.sqrt(np.square(table[new]).mean()), table[new].shape)
    return {"base": without, "random": noise, "imported": table}


def make_classifier(kind: str, table: Matrix, texts: list[Indices], labels: Indices, epochs: int) -> Classifier:
    if kind == "lstm":
        from spacy_learner.vectors.lstm import LstmClassifier

        return LstmClassifier(table, texts, labels, epochs)
    from spacy_learner.vectors.linear import LinearClassifier

    return LinearClassifier(table, texts, labels)


def cross_validate(
    classifiers: dict[str, Classifier],
    labels: Indices,
    fold_of: Indices,
    sizes: list[int | None],
    random: np.random.Generator,
    progress: Callable[[list[Any]], Iterable[Any]],
) -> list[dict[str, Any]]:
    """A result for each size of training set. In a fold, all conditions get the same texts and the same seed."""
    folds = range(fold_of.max() + 1)
    shuffled = [random.permutation(np.flatnonzero(fold_of != number)) for number in folds]
    seeds = random.integers(2**32, size=len(folds))
    guesses: dict[tuple[int | None, str], Indices] = {}  # stage by text
    trained: Counter[int | None] = Counter()
    for size, number in progress([(size, number) for size in sizes for number in folds]):
        pool, test = shuffled[number], np.flatnonzero(fold_of == number)
        train = np.concatenate([pool[labels[pool] == label][:size] for label in np.unique(labels)])
        trained[size] += len(train)
        for condition, classify in classifiers.items():
            stages = np.array(list(classify(train, test, seeds[number])))
            guesses.setdefault((size, condition), np.zeros((len(stages), len(labels)), np.intp))[:, test] = stages
    return [
        {"per_class": size, "training_texts": round(trained[size] / len(folds))}
        | summarise({condition: guesses[size, condition] for condition in classifiers}, labels, fold_of)
        for size in sizes
    ]


def summarise(guesses: dict[str, Indices], labels: Indices, fold_of: Indices) -> dict[str, Any]:
    final = {condition: stages[-1] for condition, stages in guesses.items()}
    return {
        "scores": {name: dict(zip(METRICS, scores(labels, final[name]).tolist(), strict=True)) for name in final},
        "gain_over": {name: paired_gain(labels, final["imported"], final[name], fold_of) for name in CONTROLS},
        "accuracy_by_epoch": {name: (stages == labels).mean(axis=1).tolist() for name, stages in guesses.items()},
    }
