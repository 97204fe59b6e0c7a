"""Gap-fill items made from ordinary text: a word, phrase or sentence is taken out, and given three rivals."""

import argparse
import random
from collections import defaultdict
from collections.abc import Iterator
from os.path import commonprefix
from pathlib import Path

import spacy
from spacy.tokens import Doc, Span, Token
from wordfreq import top_n_list, zipf_frequency

from spacy_learner.corpus.tables import read_table
from spacy_learner.corpus.writing import write_rows

COUNTS = {"sentence": 50, "passage": 16, "word": 250, "form": 250}
RIVALS = 3
STEM_LETTERS = 5
WORDS_BETWEEN_GAPS = 13
CONTENT = {"NOUN", "VERB", "ADJ", "ADV"}
FUNCTION = {"ADP", "SCONJ", "PRON", "AUX"}


def is_plain(sentence: Span) -> bool:
    text = sentence.text.strip()
    return 7 <= len(sentence) <= 32 and text[0].isupper() and text[-1] in ".?!" and not set(text) & set("\n[]_*")


def item(name: str, passage: Span, gaps: list[tuple[Span, list[str]]], rng: random.Random) -> dict:
    text, position, options, answers = "", passage.start_char, [], []
    for span, rivals in gaps:
        text += passage.doc.text[position : span.start_char] + "___"
        position = span.end_char
        options.append(rng.sample([span.text, *rivals], RIVALS + 1))
        answers.append(options[-1].index(span.text))
    text += passage.doc.text[position : passage.end_char]
    return {"id": name, "text": text.strip(), "options": options, "answers": answers}


def sentence_items(docs: list[Doc], rng: random.Random) -> Iterator[dict]:
    """The rivals come from elsewhere in the same passage, so that the topic does not give the answer away."""
    for number, doc in enumerate(docs):
        sentences = list(doc.sents)
        plain = {index for index, sentence in enumerate(sentences) if is_plain(sentence)}
        places = [index for index in sorted(plain) if {index - 1, index + 1} <= plain and index >= 2]
        if places:
            place = rng.choice(places)
            rivals = [sentences[index].text.strip() for index in sorted(plain) if abs(index - place) > 2]
            if len(rivals) >= RIVALS:
                passage = doc[sentences[place - 2].start : sentences[place + 1].end]
                gap = sentences[place][:-1] if sentences[place][-1].is_space else sentences[place]
                yield item(f"sentence-{number}", passage, [(gap, rng.sample(rivals, RIVALS))], rng)


class Rivals:
    """Wrong options of the sorts that test makers write: another form of the word, or another word of its class."""

    def __init__(self, docs: list[Doc], rng: random.Random) -> None:
        self.rng = rng
        self.families, self.classes = defaultdict(list), defaultdict(list)
        for word in top_n_list("en", 30_000):
            if word.isalpha():
                self.families[word[:STEM_LETTERS]].append(word)
        for doc in docs:
            for token in doc:
                for span in filter(None, (self.word(token), self.phrase(token))):
                    self.classes[self.class_of(span)].append(span.text)

    @staticmethod
    def word(token: Token) -> Span | None:
        apart = (
            token.i and token.nbor(-1).whitespace_ and (token.whitespace_ or token.doc[token.i + 1 :].text[:1] in ".,")
        )
        usual = token.is_alpha and token.is_lower and zipf_frequency(token.text, "en") > 3
        return token.doc[token.i : token.i + 1] if apart and usual and token.pos_ in CONTENT | FUNCTION else None

    def phrase(self, token: Token) -> Span | None:
        """A verb with its auxiliaries or its preposition."""
        span = token.doc[token.i : token.i + 2]
        if len(span) < 2 or not all(map(self.word, span)):
            return None
        return span if (span[0].pos_, span[1].pos_) in {("AUX", "VERB"), ("VERB", "ADP")} else None

    @staticmethod
    def class_of(span: Span) -> tuple:
        return tuple(token.tag_ for token in span), round(zipf_frequency(span.text, "en") / 2)

    def gap(self, token: Token) -> tuple[Span, list[str]] | None:
        span = self.phrase(token) or self.word(token)
        if span is None or (token.pos_ in FUNCTION and len(span) == 1 and self.rng.random() < 0.6):
            return None
        pool = self.classes[self.class_of(span)]
        if len(span) > 1 and span[0].pos_ == "AUX":
            verb = span[1]
            pool = [verb.text, *(f"{lead} {verb.lemma_}" for lead in ("to", "will")), f"has been {verb.text}"]
        elif len(span) == 1 and self.rng.random() < 0.3:
            pool = self.families[token.text[:STEM_LETTERS]]
        rivals = [rival for rival in dict.fromkeys(self.rng.sample(pool, min(len(pool), 40))) if rival != span.text]
        return (span, rivals[:RIVALS]) if len(rivals) >= RIVALS else None


def word_items(docs: list[Doc], rng: random.Random) -> Iterator[dict]:
    """From each text, one passage with many gaps and one sentence with a single gap."""
    rivals = Rivals(docs, rng)
    for number, doc in enumerate(docs):
        if "_" in doc.text:
            continue
        gaps: list[tuple[Span, list[str]]] = []
        for token in doc:
            if token.i >= (gaps[-1][0].end if gaps else 0) + WORDS_BETWEEN_GAPS and (gap := rivals.gap(token)):
                gaps.append(gap)
        yield item(f"passage-{number}", doc[:], gaps, rng)
        alone = [gap for gap in gaps if is_plain(gap[0].sent)]
        if alone:
            gap = rng.choice(alone)
            yield item(f"word-{number}", gap[0].sent, [gap], rng)


def form_items(docs: list[Doc], rng: random.Random) -> Iterator[dict]:
    """A rare word among commoner ones of its family; without these the shortest option would mostly be right."""
    families = Rivals(docs, rng).families
    for number, doc in enumerate(docs):
        rare = [
            token
            for token in doc
            if token.is_alpha and token.is_lower and len(token) >= 8 and 2 < zipf_frequency(token.text, "en") < 3.6
        ]
        for token in rng.sample(rare, len(rare)):
            family = [word for word in families[token.text[:STEM_LETTERS]] if word != token.text]
            family.sort(key=lambda word: -len(commonprefix([word, token.text])))  # noqa: RUF071 (not paths)
            if len(family) >= RIVALS and is_plain(token.sent) and token.i and token.nbor(-1).whitespace_:
                yield item(f"form-{number}", token.sent, [(doc[token.i : token.i + 1], family[:RIVALS])], rng)
                break


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("texts", type=Path, help='a table with a "text" column')
    parser.add_argument("output", type=Path, help="a folder")
    args = parser.parse_args()
    table = read_table(args.texts, ["text"])
    texts = [row.cells[table.column("text")] for row in table]
    rng = random.Random(0)
    rng.shuffle(texts)
    docs = list(spacy.load("en_core_web_sm", exclude=["ner"]).pipe(texts))
    items = [*sentence_items(docs, rng), *word_items(docs, rng), *form_items(docs, rng)]
    for kind, count in COUNTS.items():
        chosen = [entry for entry in items if entry["id"].startswith(kind)][:count]
        write_rows(chosen, args.output / f"{kind}s.jsonl")
        print(f"{kind}s: {len(chosen)}")
