import random

import pytest
import wordfreq
from scipy.stats import hypergeom

from spacy_learner.measures.dictionary import frequency
from spacy_learner.measures.diversity import hdd, mattr, mtld
from spacy_learner.measures.table import FREQUENCY_BANDS


def test_mtld_worked_by_the_definition():
    # Forward: "a b c a b" falls to 3/5, one factor; "d e" leaves none. Backward: "e d b a c b a" falls to 5/7.
    assert mtld(list("abcabde")) == 7
    # Never down to 0.72: the ratio ends at 4/5, which is 0.2 / 0.28 of a factor, in both directions.
    assert mtld(list("abcda")) == pytest.approx(5 / (0.2 / 0.28))


@pytest.mark.parametrize("seed", range(10))
def test_mattr_and_hdd_equal_their_definitions(seed):
    generator = random.Random(seed)
    words = [str(int(generator.paretovariate(0.5))) for _ in range(generator.randint(50, 200))]
    windows = [len(set(words[i : i + 50])) / 50 for i in range(len(words) - 49)]
    assert mattr(words) == pytest.approx(sum(windows) / len(windows))
    drawn = [1 - hypergeom.pmf(0, len(words), words.count(word), 42) for word in set(words)]
    assert hdd(words) == pytest.approx(sum(drawn) / 42)


def test_undefined_is_none():
    assert mtld(list("abc")) is mtld([]) is mattr(["a"] * 49) is hdd(["a"] * 41) is None


@pytest.mark.parametrize("word", ["the", "house", "colour", "ubiquitous", "smartphone"])
def test_frequencies_are_wordfreqs(word):
    assert frequency(word)[0] == pytest.approx(wordfreq.zipf_frequency(word, "en"))


@pytest.mark.parametrize(
    ("text", "misspelt"),
    [
        ("I beleive that thier goverment is wrong.", ["beleive", "thier", "goverment"]),
        ("Techonology helps alot, and I dont mind.", ["Techonology", "alot", "dont"]),
        ("Its a dog, and its tail is long.", ["Its"]),
        ("My favourite color is grey, and I can't organise a café.", []),
        ("Generic_Name met Mr. Takahashi in Sapporo at 5 p.m. in 2020.", []),
        ("It’s a well-known, non-trivial fact that we cannot e-mail Tom's dog.", []),
    ],
)
def test_misspellings(nlp, text, misspelt):
    assert [span.text for span in nlp(text).spans["misspellings"]] == misspelt


def test_a_misspelling_is_not_a_rare_word(nlp):
    wrong, rare = (nlp(f"This is a {word} thing.")._.lexical_profile for word in ("beutifull", "pulchritudinous"))
    assert (wrong["share_rare"], wrong["share_k1"], wrong["misspelling_rate"]) == (0, 1, 1 / 5)
    assert (rare["share_rare"], rare["misspelling_rate"]) == (1 / 5, 0)
    assert wrong["mean_frequency"] > rare["mean_frequency"]
    assert sum(rare[band] for band in FREQUENCY_BANDS) == pytest.approx(1)


def test_density_leaves_out_auxiliaries(nlp):
    assert nlp("The dog has not eaten his big bone.")._.lexical_profile["density"] == 4 / 8
