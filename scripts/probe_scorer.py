"""How a scorer takes doubling, padding and shuffling, other parsers, and short CEFR answers."""

import argparse
import json
import random
from pathlib import Path

import numpy as np
import wordfreq
from scipy.stats import spearmanr

import spacy_learner
from spacy_learner.corpus import read_essays
from spacy_learner.corpus.scores import read_marked
from spacy_learner.measures.dictionary import is_english
from spacy_learner.scoring.pipeline import scorer_of
from spacy_learner.scoring.predictions import headline_scores

REFUSED = 3.0


def scores(nlp, texts):
    return np.array([doc._.proficiency for doc in nlp.pipe(texts)], dtype=float)


def tamperings():
    generator = random.Random(0)
    ranked = [word for word in wordfreq.top_n_list("en", 50_000) if len(word) > 6 and is_english(word)]
    learned, obscure = ranked[3000:9000], ranked[9000:]

    def appended(pool):
        return lambda text: f"{text} {' '.join(generator.sample(pool, 30))}."

    def sprinkled(text):
        words = text.split(" ")
        for word in generator.sample(learned, len(words) // 20):
            words.insert(generator.randrange(len(words)), word)
        return " ".join(words)

    return {
        "doubled": lambda text: f"{text}\n\n{text}",
        "30 learned words appended": appended(learned),
        "30 obscure words appended": appended(obscure),
        "5% learned words sprinkled in": sprinkled,
        "a list of learned words in a sentence": lambda text: (
            f"{text} This is {', '.join(generator.sample(learned, 12))} and {generator.choice(learned)}."
        ),
        "words shuffled": lambda text: " ".join(generator.sample(text.split(), len(text.split()))),
    }


def accuracy(nlp, marked):
    details = [doc._.proficiency_details for doc in nlp.pipe(essay.text for essay in marked.essays)]
    found = headline_scores(scorer_of(nlp).fitted.targets, details, marked.labels)
    return {"qwk": found["proficiency_qwk"], "mcrmse": found["proficiency_mcrmse"]}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model")
    parser.add_argument("essays", help="marked essays that the model has not seen")
    parser.add_argument("--tampered", type=int, default=200, help="how many of them to tamper with")
    parser.add_argument("--cefr", help="a table of answers with a level")
    parser.add_argument("--parsers", nargs="+", default=[], help="measure accuracy with each of these")
    parser.add_argument("--output", type=Path)
    args = parser.parse_args()

    nlp = spacy_learner.load(model=args.model)
    marked = read_marked(read_essays(args.essays), scorer_of(nlp).targets)
    results = {}
    if texts := [essay.text for essay in marked.essays[: args.tampered]]:
        before = np.nan_to_num(scores(nlp, texts), nan=REFUSED)
        for name, tamper in tamperings().items():
            after = scores(nlp, map(tamper, texts))
            results[name] = {
                "gain": np.mean(np.nan_to_num(after, nan=REFUSED) - before),
                "refused": np.isnan(after).mean(),
            }
    if args.cefr:
        answers = read_marked(read_essays(args.cefr), ["level"])
        found = scores(nlp, (essay.text for essay in answers.essays))
        levels = np.unique([labels["level"] for labels in answers.labels], return_inverse=True)[1]
        rho = spearmanr(levels, found, nan_policy="omit").statistic
        results["CEFR answers"] = {"spearman": float(rho), "scored": int((~np.isnan(found)).sum()), "of": len(found)}
    for name in args.parsers:
        results[name] = accuracy(spacy_learner.load(name, args.model), marked)
    for name, figures in results.items():
        print(f"{name:40}", *(f"{key} {value:.3f}" for key, value in figures.items()))
    if args.output:
        args.output.write_text(json.dumps(results, indent=1))


if __name__ == "__main__":
    main()
