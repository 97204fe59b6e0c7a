"""Everything that spaCy finds by name. It imports this file for every pipeline, so the work is imported on use."""

from collections.abc import Callable, Sequence
from typing import Any

from spacy import registry
from spacy.language import Language


@registry.tokenizers("spacy_learner.Tokenizer.v1")
def make_tokenizer() -> Callable[[Language], Any]:
    from .parsing import MAX_TEXT_CHARACTERS
    from .parsing.tokenizer import LearnerTokenizer

    def create(nlp: Language) -> LearnerTokenizer:
        # spaCy's limit guards its parser's memory, and does not survive saving; we parse in pieces.
        nlp.max_length = MAX_TEXT_CHARACTERS
        return LearnerTokenizer(nlp.vocab)

    return create


@Language.factory(
    "learner_parser",
    default_config={"parser": "en_core_web_sm"},
    assigns=["token.tag", "token.pos", "token.dep", "token.head", "token.is_sent_start", "doc.sents"],
)
def make_learner_parser(nlp: Language, name: str, parser: str) -> Any:
    from .parsing.parser import LearnerParser

    return LearnerParser(parser)


_PARSED = ["token.tag", "token.dep", "token.head"]


@Language.factory(
    "clause_counter",
    default_config={"labels": ["advcl", "relcl", "ccomp", "xcomp", "acl", "csubj"], "sentences": "parser"},
    requires=_PARSED,
    assigns=["doc._.clause_count", "doc._.clause_counts", "doc._.clauses_per_sentence", "doc.spans"],
)
def make_clause_counter(nlp: Language, name: str, labels: Sequence[str], sentences: str) -> Any:
    from .measures.clause_counter import ClauseCounter

    return ClauseCounter(name, labels, sentences)


@Language.factory(
    "np_length",
    default_config={"labels": ["nsubj", "dobj", "pobj"]},
    requires=_PARSED,
    assigns=["doc._.np_count", "doc._.np_lengths", "doc._.mean_np_length", "doc._.full_np_lengths", "doc.spans"],
)
def make_np_length(nlp: Language, name: str, labels: Sequence[str]) -> Any:
    from .measures.noun_phrases import NounPhraseLength
    from .parsing.tokenizer import LearnerTokenizer

    return NounPhraseLength(name, labels, respace=isinstance(nlp.tokenizer, LearnerTokenizer))


@Language.factory(
    "syntactic_complexity",
    requires=_PARSED,
    assigns=["doc._.syntactic_complexity", "doc._.syntactic_details", "doc.spans"],
)
def make_syntactic_complexity(nlp: Language, name: str) -> Any:
    from .measures.syntactic_complexity import SyntacticComplexity

    return SyntacticComplexity(name)


@Language.factory("lexical_profile", requires=_PARSED, assigns=["doc._.lexical_profile", "doc.spans"])
def make_lexical_profile(nlp: Language, name: str) -> Any:
    from .measures.lexical_profile import LexicalProfile

    return LexicalProfile(name)
