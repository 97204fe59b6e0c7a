"""Everything that spaCy finds by name. It imports this file for every pipeline, so the work is imported on use."""

from collections.abc import Callable, Sequence
from typing import Any

from spacy import registry
from spacy.language import Language


@registry.tokenizers("spacy_learner.Tokenizer.v1")
def make_tokenizer() -> Callable[[Language], Any]:
    from .corpus.limits import MAX_TEXT_CHARACTERS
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


@registry.misc("spacy_learner.fast.v1")
def make_fast_method(pretrained: bool = True) -> Any:
    from .scoring.methods import Fast

    return Fast(pretrained)


@registry.misc("spacy_learner.transformer.v1")
def make_transformer_method(
    encoder: str = "FacebookAI/roberta-base", layers: Sequence[int] = (4, 6, 8, 10), pretrained: bool = True
) -> Any:
    from .scoring.methods import Transformer

    return Transformer(encoder, layers, pretrained)


@registry.misc("spacy_learner.finetuned.v1")
def make_finetuned_method(encoder: str = "FacebookAI/roberta-base") -> Any:
    from .errors import require_extra

    require_extra("transformers", "spacy_transformers")
    from .scoring.finetuning import FineTuned
    from .scoring.network import build_network

    return FineTuned(build_network(encoder))


@registry.misc("spacy_learner.knn.v1")
def make_knn_method(k: int | None = None) -> Any:
    from .scoring.methods import Neighbours

    return Neighbours(k)


@Language.factory(
    "proficiency_scorer",
    default_config={"method": {"@misc": "spacy_learner.fast.v1"}, "targets": None, "levels": None},
    requires=_PARSED,
    assigns=["doc._.proficiency", "doc._.proficiency_band", "doc._.proficiency_details"],
    default_score_weights={"proficiency_qwk": 1.0, "proficiency_mcrmse": 0.0, "proficiency_per_target": None},
)
def make_proficiency_scorer(
    nlp: Language, name: str, method: Any, targets: Sequence[str] | None, levels: dict[str, list[str]] | None
) -> Any:
    from .scoring.component import ProficiencyScorer

    if getattr(method, "name", None) == "finetuned":
        from .scoring.finetuning import FineTunedScorer

        return FineTunedScorer(nlp.vocab, name, method, targets, levels)
    return ProficiencyScorer(nlp.vocab, name, method, targets, levels)


@registry.readers("spacy_learner.MarkedEssays.v1")
def make_marked_corpus(
    path: str | list[str] | None,
    targets: list[str],
    scores: str | None = None,
    text_column: str | None = None,
    id_column: str | None = None,
) -> Any:
    from .corpus.readers import MarkedCorpus

    return MarkedCorpus(path, targets, scores, text_column, id_column)


@Language.factory(
    "opinion_extractor",
    default_config={"dependencies": True, "seed": 0, "pretrained": True, "model": None, "threshold": 0.5},
    assigns=["doc._.opinions", "doc.spans"],
    default_score_weights={"triplets_f": 1.0, "expressions_f": 0.0, "targets_f": 0.0, "opinions_per_type": None},
)
def make_opinion_extractor(
    nlp: Language, name: str, dependencies: bool, seed: int, pretrained: bool, model: Any, threshold: float
) -> Any:
    if model is None:
        from .opinions.joint.component import JointExtractor

        return JointExtractor(nlp.vocab, name, dependencies, seed, pretrained)
    from .opinions.transformer.component import SpanPairExtractor

    return SpanPairExtractor(nlp.vocab, model, name, threshold)


@registry.architectures("spacy_learner.SpanPairs.v1")
def make_span_pair_model(encoder: Any, width: int = 384) -> Any:
    from .opinions.transformer.model import build_span_pair_model

    return build_span_pair_model(encoder, width)


@registry.readers("spacy_learner.Opinions.v1")
def make_opinion_corpus(path: str | None) -> Any:
    from .opinions.readers import OpinionCorpus

    return OpinionCorpus(path)


@registry.callbacks("spacy_learner.expand_vectors.v1")
def make_vector_expansion(
    donor: str | None,
    base: str | None = None,
    corpus: str | list[str] | None = None,
    method: str = "auto",
    rescale: bool = True,
    text_column: str | None = None,
) -> Callable[[Language], Language]:
    from .vectors.callback import make_callback

    return make_callback(donor, base, corpus, method, rescale, text_column)


@Language.factory(
    "cloze_solver",
    default_config={"model": None, "method": "likelihood"},
    assigns=["doc._.cloze_answers", "doc._.cloze_probabilities", "doc._.cloze_filled", "doc.spans"],
)
def make_cloze_solver(nlp: Language, name: str, model: str | None, method: str) -> Any:
    from .cloze.component import ClozeSolver

    return ClozeSolver(name, model, method)
