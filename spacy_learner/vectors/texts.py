"""The user's texts, and the words in them by which vectors are looked up."""

import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from spacy_learner.corpus import Essay, EssaySource, read_essays
from spacy_learner.corpus.tables import find_column
from spacy_learner.errors import UserError
from spacy_learner.vectors.formats import Source, pipeline_of
from spacy_learner.vectors.pipelines import blank_pipeline, language_of, load_tokenizer_only

if TYPE_CHECKING:
    from spacy.language import Language

Splitter = Callable[[str], list[str]]
Corpus = str | Path | Iterable[str | Path]

# The Japanese tokenizer refuses more than 49,149 bytes at once.
PIECE = re.compile(r".{1,10000}\Z|.{1,10000}[\s。]|.{10000}", re.DOTALL)
UNSPACED_RUN = re.compile("[\u0e00-\u0e7f\u3040-\u30ff\u4e00-\u9fff]{10,}")


def corpus_paths(corpus: Corpus | None) -> list[str | Path]:
    return [corpus] if isinstance(corpus, str | Path) else list(corpus or [])


def read_corpus(paths: list[str | Path], text_column: str | None) -> Iterator[Essay]:
    """What `read_essays` reads, and spaCy's training files too."""
    for path in paths:
        named = [Path(path)] if Path(path).suffix == ".spacy" and Path(path).is_file() else []
        binaries = sorted(Path(path).rglob("*.spacy")) if Path(path).is_dir() else named
        if not binaries:
            yield from read_essays(path, text_column=text_column)
        for binary in binaries:
            from spacy.tokens import DocBin
            from spacy.vocab import Vocab

            try:
                docs = DocBin().from_disk(binary).get_docs(Vocab())
            except ValueError as error:
                raise UserError(f"{binary}: not a spaCy training file. Convert the texts again.") from error
            yield from (Essay(str(binary), doc.text) for doc in docs)


def language_for(base: Source, donor: Source, language: str | None) -> str | None:
    """The language asked for, or that of a pipeline among the two."""
    if folder := pipeline_of(base):
        if language not in (None, language_of(folder)):
            raise UserError(f'The base is a pipeline for "{language_of(folder)}", not "{language}". Drop --language.')
        return language_of(folder)
    folder = pipeline_of(donor)
    return language or (language_of(folder) if folder else None)


def splitter_of(nlp: "Language") -> Splitter:
    return lambda text: [
        token.text for piece in PIECE.findall(text) for token in nlp.tokenizer(piece) if not token.is_space
    ]


def make_splitter(pipeline: Path | None, language: str | None, pretokenized: bool, lowercase: bool) -> Splitter:
    """Split texts as the expanded pipeline will."""
    split: Splitter = str.split
    if not pretokenized:
        split = splitter_of(load_tokenizer_only(pipeline) if pipeline else blank_pipeline(language or "en"))

    def words(text: str) -> list[str]:
        if language is None and not pretokenized and 2 * sum(map(len, UNSPACED_RUN.findall(text))) > len(text) > 30:
            raise UserError(
                f'"{text[:20]}..." has no spaces between its words. Name the language, as in --language ja.'
            )
        return [word.lower() for word in split(text)] if lowercase else split(text)

    return words


def labelled_texts(source: EssaySource, target: str) -> tuple[list[str], list[str], list[str]]:
    """Texts, their labels, and what was wrong with those that could not be read."""
    essays = list(source)
    readable = [essay for essay in essays if not essay.problem]
    problems = [essay.problem for essay in essays if essay.problem]
    if not readable:
        raise UserError(problems[0])
    column = find_column(source.columns, target, where="the texts")
    return [essay.text for essay in readable], [essay.columns[column] for essay in readable], problems
