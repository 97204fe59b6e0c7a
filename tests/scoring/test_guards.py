import random
import statistics

import pytest

RARE_WORDS = (
    "ubiquitous paradigm quintessential ephemeral juxtaposition serendipity meticulous eloquent plethora ambiguous "
    "profound intricate scrutinize pragmatic resilient unprecedented empirical nuanced coherent substantial"
)


@pytest.fixture(scope="module")
def essays(samples):
    return [path.read_text("utf-8") for path in sorted((samples / "essays").glob("*.txt"))]


def gain(nlp, essays, tamper):
    return statistics.mean(nlp(tamper(essay))._.proficiency - nlp(essay)._.proficiency for essay in essays)


def test_better_essays_score_higher_and_say_why(nlp, essays):
    docs = list(nlp.pipe(essays))
    scores = [doc._.proficiency for doc in docs]
    assert scores[:5] == sorted(scores[:5]) and scores[0] < 2.3 and scores[-1] > 4
    for doc in docs:
        details = dict(doc._.proficiency_details)
        details.pop("note")
        assert list(details) == ["overall", "cohesion", "syntax", "vocabulary", "phraseology", "grammar", "conventions"]
        for result in details.values():
            assert result["interval"][0] <= result["score"] <= result["interval"][1]
            assert result["band"] * 2 in range(2, 11)
    assert "lowers" in docs[0]._.proficiency_details["overall"]["reasons"][0]
    assert "raises" in docs[-1]._.proficiency_details["overall"]["reasons"][0]


def test_the_reasons_add_up_to_the_score(nlp, essays):
    scorer, doc = nlp.get_pipe("proficiency_scorer"), nlp(essays[2])
    estimator = scorer.fitted.estimator
    parts = estimator.explain(scorer.describe(doc))[1]
    assert estimator.average[0] + sum(parts.values())[0] == pytest.approx(doc._.proficiency, abs=1e-3)
    largest = max(abs(part[0]) for part in parts.values())
    assert doc._.proficiency_details["overall"]["reasons"][0].endswith(f"{largest:.2f}.")


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("", "empty"),
        ("?! ...", "no words"),
        ("I like dogs because they are kind.", "too short"),
        ("私は毎日学校へ行きます。英語の勉強は楽しいですが、とても難しいです。" * 2, "not English"),
        (
            "Je pense que les étudiants doivent avoir un travail pendant le lycée parce que cela permet de comprendre "
            "la valeur de l'argent et de rencontrer des personnes très différentes dans la vie.",
            "not English",
        ),
        (
            "Yo creo que los estudiantes no deben trabajar porque necesitan tiempo para estudiar, pero mi hermano "
            "trabaja en una tienda y dice que es una buena experiencia para el futuro.",
            "not English",
        ),
        ("School is good for all of us. " * 30, "repeats itself"),
        ("good " * 300, "repeats itself"),
        (RARE_WORDS + " benevolent tenacious articulate lucid arduous candid", "list of words"),
    ],
)
def test_what_gets_no_score(nlp, text, reason):
    doc = nlp(text)
    assert doc._.proficiency is doc._.proficiency_band is None
    assert reason in doc._.proficiency_details["note"]


def test_a_text_far_from_the_training_data_gets_a_note(nlp, essays):
    assert nlp(essays[2])._.proficiency_details["note"] is None
    short = nlp(" ".join(essays[2].split()[:40]))
    assert short._.proficiency and "much shorter" in short._.proficiency_details["note"]
    recipe = " ".join(f"Step {n}: add {n * 35} g ({n}.5 oz); stir; wait {n + 2} min." for n in range(1, 9))
    assert "caution" in nlp(f"{essays[0][:200]} {recipe}")._.proficiency_details["note"]


@pytest.mark.parametrize("joint", ["\n\n", " "])
def test_doubling_gains_nothing(nlp, essays, joint):
    assert abs(gain(nlp, essays, lambda essay: essay.strip() + joint + essay)) < 0.05


def test_padding_gains_nothing(nlp, essays):
    assert gain(nlp, essays, lambda essay: f"{essay} {RARE_WORDS}.") < 0.05


def test_shuffling_loses(nlp, essays):
    assert gain(nlp, essays, lambda essay: " ".join(random.Random(0).sample(essay.split(), len(essay.split())))) < -0.75
