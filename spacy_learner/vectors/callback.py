"""Expand a pipeline's vectors while `spacy train` initializes it."""

from collections.abc import Callable

from spacy.language import Language
from spacy.util import OOV_RANK, logger

from spacy_learner.errors import UserError
from spacy_learner.vectors.expansion import count_words, import_words
from spacy_learner.vectors.formats import read_vectors
from spacy_learner.vectors.pipelines import from_spacy, to_spacy
from spacy_learner.vectors.selection import check_method
from spacy_learner.vectors.texts import Corpus, corpus_paths, read_corpus, splitter_of


def make_callback(
    donor: str | None, base: str | None, corpus: Corpus | None, method: str, rescale: bool, text_column: str | None
) -> Callable[[Language], Language]:
    """With `base` it belongs in [initialize.before_init]; without, in after_init, to expand the loaded vectors."""

    def expand_vectors(nlp: Language) -> Language:
        check_method(method)
        if donor is None:
            raise UserError("The callback that expands vectors has no donor. Name one, as in --paths.donor.")
        if base is not None and nlp.config.interpolate()["initialize"]["vectors"]:
            raise UserError("Both [initialize] vectors and the callback's base name vectors. Keep one of them.")
        if base is None and not nlp.vocab.vectors_length:
            raise UserError(
                "There are no vectors to expand. Give the callback a base, "
                "or set [initialize] vectors and put the callback in [initialize.after_init]."
            )
        strings = nlp.vocab.strings
        own = read_vectors(base) if base else from_spacy(nlp.vocab.vectors, strings, "the pipeline's vectors", None)
        counts = None
        if corpus is not None:
            essays = read_corpus(corpus_paths(corpus), text_column)
            counts, problems = count_words(essays, splitter_of(nlp))
            if problems:
                raise UserError(problems[0])
        expansion = import_words(own, donor, counts, method, rescale)
        table = to_spacy(expansion.vectors, strings, nlp.vocab.vectors.name)
        nlp.vocab.vectors = table
        for lexeme in nlp.vocab:
            lexeme.rank = table.key2row.get(lexeme.orth, OOV_RANK)
        nlp.meta["vector_expansion"] = expansion.report
        logger.info("Imported %d words from %s", len(expansion.imported), donor)
        return nlp

    return expand_vectors
