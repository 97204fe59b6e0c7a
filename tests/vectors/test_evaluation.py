import numpy as np
import pytest
from sklearn.metrics import accuracy_score, f1_score

from spacy_learner.corpus import read_essays
from spacy_learner.errors import UserError
from spacy_learner.vectors import evaluate
from spacy_learner.vectors.comparison import assign_folds, paired_gain, scores
from spacy_learner.vectors.lstm import LstmClassifier, mean_lstm, pad
from spacy_learner.vectors.texts import labelled_texts


@pytest.fixture
def messages(files):
    return labelled_texts(read_essays(files[2]), "label")[:2]


@pytest.mark.parametrize("classifier", ["linear", "lstm"])
def test_words_seen_only_in_the_test_texts(files, messages, classifier):
    result = evaluate(*files[:2], *messages, classifier=classifier, folds=4, per_class=[])
    assert (result["share_with_import"], result["imports_per_text"]) == (0.4, 0.4)
    assert result["scores"]["imported"]["accuracy"] > 0.9
    assert all(gain["accuracy"]["low"] > 0 for gain in result["gain_over"].values())


def test_shuffled_labels_show_no_gain(files, messages, random):
    result = evaluate(*files[:2], messages[0], random.permutation(messages[1]), per_class=[2])
    assert [point["training_texts"] for point in result["learning_curve"]] == [8, 80]
    assert result["scores"]["imported"]["accuracy"] < 0.4
    assert all(gain["accuracy"]["low"] < 0 < gain["accuracy"]["high"] for gain in result["gain_over"].values())


def test_labels_as_they_are_typed(files, messages):
    texts, labels = messages
    typed = [f" {label.upper()}" if number % 2 else label for number, label in enumerate(labels)]
    result = evaluate(*files[:2], [*texts, "", "tofu", "judo"], [*typed, "food", "", float("nan")], per_class=[])
    assert result == evaluate(*files[:2], texts, labels, per_class=[]) | {"skipped": 3}


def test_mistakes(files, messages):
    texts, labels = messages
    with pytest.raises(UserError, match="two labels"):
        evaluate(*files[:2], texts, range(100))
    with pytest.raises(UserError, match="100 texts but 99 labels"):
        evaluate(*files[:2], texts, labels[1:])
    with pytest.raises(UserError, match="2 folds or more"):
        evaluate(*files[:2], texts, labels, folds=1)
    with pytest.raises(UserError, match="nothing to compare"):
        evaluate(files[1], files[0], texts, labels)


def test_scores_are_scikit_learns(random):
    for _ in range(20):
        labels, guesses = random.integers(8, size=(2, 15))
        expected = accuracy_score(labels, guesses), f1_score(labels, guesses, average="macro")
        assert scores(labels, guesses) == pytest.approx(expected)


def test_folds_are_even_and_keep_copies_together(random):
    texts = [*range(60), *range(60)]
    labels = np.array(texts) % 3
    fold_of = assign_folds(texts, labels, 5, random)
    assert np.array_equal(fold_of[:60], fold_of[60:])
    assert set(np.bincount(5 * labels + fold_of)) == {8}


def test_the_interval_is_paired(random):
    """Ten more right in each fold of 400 is a sure gain, though the two accuracies' own intervals overlap."""
    labels = random.integers(2, size=2000)
    control = np.where(np.arange(2000) < 1000, 1 - labels, labels)
    guesses = np.where(np.arange(2000) < 50, labels, control)
    gain = paired_gain(labels, guesses, control, np.arange(2000) % 5)["accuracy"]
    margin = 1.96 * np.sqrt(0.025 * 0.975 / 2000)
    assert gain == pytest.approx({"gain": 0.025, "low": 0.025 - margin, "high": 0.025 + margin}, abs=0.002)
    one_lucky_fold = paired_gain(labels, guesses, control, np.arange(2000) // 400)["accuracy"]
    assert one_lucky_fold["low"] < 0


def test_the_lstms_gradients(random):
    model = mean_lstm(3, 4, random)
    batch = pad(random.normal(size=(6, 3)), [np.array([0, 1, 2, 3]), np.array([4, 5])])
    weights = random.normal(size=(2, 4))
    model.begin_update(batch)[1](weights)
    for name in model.param_names:
        values = model.get_param(name)
        for index in np.ndindex(values.shape):
            values[index] += 1e-3
            above = (model.predict(batch) * weights).sum()
            values[index] -= 2e-3
            below = (model.predict(batch) * weights).sum()
            values[index] += 1e-3
            assert model.get_grad(name)[index] == pytest.approx((above - below) / 2e-3, abs=1e-4)


def test_the_lstm_learns_word_order(random):
    texts = [random.permutation(5) for _ in range(200)]
    labels = np.array([list(text).index(0) < list(text).index(1) for text in texts], int)
    *_, guesses = LstmClassifier(np.eye(5, dtype="f"), texts, labels, 2)(np.arange(150), np.arange(150, 200), 0)
    assert np.mean(guesses == labels[150:]) > 0.95
