"""For a component that is fitted in `initialize`, where examples arrive unparsed."""

from collections.abc import Iterable, Iterator

from spacy.language import Language
from spacy.tokens import Doc

from .parser import LearnerParser

_PARSING_FACTORIES = frozenset(
    "learner_parser tok2vec transformer curated_transformer tagger morphologizer parser attribute_ruler".split()
)


def parse_before(nlp: Language, component: str, texts: Iterable[str]) -> Iterator[Doc]:
    """Parse with what stands before a component; also with frozen ones, which `spacy train` has switched off."""
    docs = map(nlp.make_doc, texts)
    for name, pipe in nlp.components[: nlp.component_names.index(component)]:
        if nlp.get_pipe_meta(name).factory in _PARSING_FACTORIES:
            docs = pipe.pipe(docs, batch_size=32)  # type: ignore[attr-defined]
    return docs


def parser_version(nlp: Language) -> str:
    """Such as "en_core_web_sm 3.8.0"."""
    meta = next((pipe.backend for _, pipe in nlp.components if isinstance(pipe, LearnerParser)), nlp).meta
    return f"{meta['lang']}_{meta['name']} {meta['version']}"
