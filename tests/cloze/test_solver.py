from pathlib import Path

import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from transformers import AutoConfig, AutoModelForMaskedLM, BertConfig, BertModel

from spacy_learner.cloze import masked, storage
from spacy_learner.cloze.checking import findings
from spacy_learner.cloze.evaluation import evaluate, interval
from spacy_learner.cloze.formats import read_items
from spacy_learner.cloze.items import make_item
from spacy_learner.cloze.passage import Passage
from spacy_learner.cloze.probes import hiding
from spacy_learner.cloze.ranker import Evidence, Ranker
from spacy_learner.cloze.solver import Solution, Solver
from spacy_learner.errors import UserError


def solve(solver, text, *options):
    return next(solver.solve([make_item("1", text, list(options))]))


def test_every_kind_of_option(solver, samples):
    sentence = read_items(samples / "cloze-sentences.jsonl")[8]
    solutions = list(solver.solve([*read_items(samples / "cloze.jsonl")[:3], sentence]))
    assert [solution.answers for solution in solutions] == [[2], [0], [1], [1]]
    assert all(sum(gap) == pytest.approx(1) for solution in solutions for gap in solution.probabilities)


def test_the_shipped_weights_were_fitted_for_the_default_model():
    assert storage.read(Path(storage.__file__).parent / "weights")[1] == Solver.named().model


@pytest.mark.parametrize("architecture", ["modernbert", "bert"])
def test_the_default_architectures_give_their_own_log_probabilities(architecture, solver, tmp_path):
    """With random weights, which spare a download of two gigabytes."""
    tokenizer = solver.masked_model().tokenizer
    sizes = {"hidden_size": 32, "intermediate_size": 32, "num_attention_heads": 2, "num_hidden_layers": 2}
    torch.manual_seed(0)
    config = AutoConfig.for_model(architecture, pad_token_id=1, vocab_size=50_368, initializer_range=0.2, **sizes)
    network = AutoModelForMaskedLM.from_config(config).eval()
    network.save_pretrained(tmp_path)
    tokenizer.save_pretrained(tmp_path)
    model = masked.MaskedModel(str(tmp_path))
    (pieces,) = model.encode(["The train leaves at noon."])
    logits = network(**tokenizer("The<mask> leaves at<mask>.", return_tensors="pt")).logits[0]
    expected = torch.log_softmax(logits, -1)[[2, 5], [pieces[1], pieces[4]]].tolist()
    assert model.answer([hiding(pieces, [1, 4], model.mask)])[0] == pytest.approx(expected, abs=0.05)


@pytest.mark.parametrize("bfloat16", [False, True])
def test_log_probabilities_are_those_of_the_whole_model(small, bfloat16, monkeypatch):
    if bfloat16 and not masked.has_bfloat16("cpu"):
        pytest.skip("this processor has no bfloat16")
    monkeypatch.setattr(masked, "has_bfloat16", lambda device: bfloat16)
    model = masked.MaskedModel(small)
    tokenizer, network = masked.read_pretrained(small)
    (pieces,) = model.encode(["The train leaves at noon."])
    logits = network(**tokenizer("The<mask> leaves at<mask>.", return_tensors="pt")).logits[0]
    expected = torch.log_softmax(logits, -1)[[2, 5], [pieces[1], pieces[4]]].tolist()
    assert model.answer([hiding(pieces, [1, 4], model.mask)])[0] == pytest.approx(
        expected, abs=0.1 if bfloat16 else 1e-3
    )


def test_special_tokens_in_a_text_are_text(solver):
    model = solver.masked_model()
    assert not set(model.encode(["a <mask> </s> b"])[0]) & set(model.tokenizer.all_special_ids)


@pytest.mark.parametrize("others", [0, 9])
def test_a_gap_sees_the_answers_to_the_others(solver, others):
    text = "Thank you very ___. " * others + "My ___ is a nurse. Yesterday ___ worked late."
    for person, pronoun in (("sister", 1), ("brother", 0)):
        solution = solve(solver, text, *[["much", "many"]] * others, [person, "although"], ["he", "she"])
        assert solution.answers[-2:] == [0, pronoun]


def test_a_long_passage_is_read_to_its_end(solver):
    filler = "The town has a market, a river and an old stone bridge. " * 60
    text = f"She drank a cup of ___. {filler}He locked the ___ with his key. {filler}Thank you very ___."
    assert solve(solver, text, ["sand", "tea"], ["door", "soup"], ["many", "much"]).answers == [1, 0, 1]


def test_the_order_of_options_and_stray_spaces_do_not_matter(solver):
    options = ["because of", "although", "notwithstanding", "so"]
    first = solve(solver, "We stayed in ___ the rain, as usual.", options).probabilities[0]
    second = solve(solver, " We  stayed\u00a0in\t___ the rain , as usual.\n", options[::-1]).probabilities[0]
    assert first == pytest.approx(second[::-1], abs=1e-3)


def test_capitals_count_only_in_names(solver):
    text = "She ___ home yesterday."
    assert solve(solver, text, ["Went", "GOES"]).probabilities == solve(solver, text, ["went", "goes"]).probabilities
    text = "The day after Monday is ___."
    assert (
        solve(solver, text, ["Tuesday", "May"]).probabilities != solve(solver, text, ["tuesday", "may"]).probabilities
    )


def test_a_plain_gap_takes_one_pass(solver):
    model = solver.masked_model()
    before = model.pieces_read
    solve(solver, "Thank you very ___.", ["much", "incomprehensibly"])
    assert model.pieces_read - before == 7


@settings(derandomize=True, deadline=None, max_examples=50)
@given(st.lists(st.integers(0, 90), min_size=2, max_size=12))
def test_windows_hold_each_gap_once_with_context(lengths):
    text = " ___ ".join("w " * length for length in lengths)
    item = make_item("1", text, [["a", "b"]] * (len(lengths) - 1))
    passage = Passage(item, lambda texts: [(1,) * len(text.split()) for text in texts], mask=0, window=40)
    windows = list(passage.windows(range(len(item.gaps))))
    assert [gap for window in windows for gap in window.places] == list(range(len(item.gaps)))
    for pieces, places in windows:
        assert len(pieces) <= 40
        for gap, place in places.items():
            assert pieces[place] == 0
            assert place >= min(8, lengths[gap]) and len(pieces) - place > min(8, lengths[gap + 1])


def test_cosine_follows_its_definition(small):
    solver = Solver.named(small, "cosine")
    tokenizer, network = masked.read_pretrained(solver.model)

    def states(text):
        return network.base_model(**tokenizer(text, return_tensors="pt"))[0][0, 1:-1].detach()

    options = ["because of", "even though", "so"]
    cosines = [torch.cosine_similarity(states("We left<mask> rain.")[2], states(f" {o}").mean(0), 0) for o in options]
    found = solve(solver, "We left ___ rain.", options).probabilities[0]
    assert found == pytest.approx(torch.stack(cosines).softmax(0).tolist(), abs=0.005)
    assert solve(solver, "Thank you very ___.", ["many", "much"]).probabilities[0][1] > 0.99


def test_a_model_that_cannot_fill_masks_is_refused(tmp_path):
    with pytest.raises(UserError, match="could not be loaded"):
        masked.MaskedModel(str(tmp_path))
    BertModel(BertConfig(hidden_size=12, num_hidden_layers=1, intermediate_size=12)).save_pretrained(tmp_path)
    with pytest.raises(UserError, match="no trained masked-word head"):
        masked.MaskedModel(str(tmp_path))


def test_the_ranker_finds_the_weight_that_made_the_keys():
    rng = np.random.default_rng(0)
    scores = rng.normal(0, 3, (1500, 4))
    keys = (0.6 * scores + rng.gumbel(size=scores.shape)).argmax(1)
    examples = [(Evidence("glance", {"first": list(row)}), key) for row, key in zip(scores, keys, strict=True)]
    fitted = Ranker({"glance": {"first": 1.0}, "pieces": {"first": 0.3}}).fitted(examples, 1.0)
    assert fitted.weights == {"glance": {"first": pytest.approx(0.6, abs=0.05)}, "pieces": {"first": 0.3}}


def test_figures_by_kind():
    item = make_item("1", "___ ___ ___ ___", [["a", "b"], ["a", "b"], ["a b", "c"], ["a", "b"]], [0, 0, 1, None])
    figures = evaluate([Solution(item, [[0.95, 0.05], [0.25, 0.75], [0.45, 0.55], [0.5, 0.5]])])
    assert {kind: (row["gaps"], row["correct"]) for kind, row in figures.items()} == {
        "all": (3, 2),
        "word": (2, 1),
        "phrase": (1, 1),
    }
    assert figures["word"]["calibration_error"] == pytest.approx((0.05 + 0.75) / 2)


def test_intervals():
    from scipy.stats import binomtest

    right = np.arange(100) < 80
    assert interval(right, np.arange(100)) == pytest.approx(binomtest(80, 100).proportion_ci(method="wilson"), abs=1e-4)
    assert interval(right, np.arange(100) // 10) == pytest.approx(
        binomtest(8, 10).proportion_ci(method="wilson"), abs=1e-4
    )


@pytest.mark.parametrize(
    ("options", "key", "probabilities", "expected"),
    [
        ("abc", 0, [0.9, 0.05, 0.05], []),
        ("abc", 1, [0.97, 0.01, 0.02], [("key", (1, 0))]),
        ("abc", 1, [0.5, 0.48, 0.02], [("two_fit", (1, 0))]),
        ("abc", None, [0.5, 0.48, 0.02], [("two_fit", (0, 1))]),
        ("aba", 0, [0.3, 0.4, 0.3], [("two_fit", (0, 2))]),
    ],
)
def test_findings(options, key, probabilities, expected):
    solution = Solution(make_item("1", "x ___", list(options), [key]), [probabilities])
    assert [finding[1:] for finding in findings(solution)] == expected
