"""A paragraph for the methods section of a paper, with the versions that are installed."""

from importlib.metadata import version
from typing import TYPE_CHECKING

from .. import __version__
from ..measures.clause_counter import DEFAULT_LABELS
from ..measures.diversity import HDD_SAMPLE, MATTR_WINDOW, MTLD_THRESHOLD
from ..parsing.upstream import parser_version
from ..scoring.pipeline import SCORER, scorer_of

if TYPE_CHECKING:
    from spacy.language import Language

    from ..scoring.model import ScoringModel

_METHODS = {
    "fast": "ridge regression on lexical, syntactic and error features and on word, tag and character n-grams",
    "transformer": "ridge regression on features, n-grams and mean-pooled layers of the frozen encoder {encoder}",
    "finetuned": "a fine-tuned transformer with a linear head",
    "knn": "k nearest neighbours on clauses per sentence (Punkt sentences) and mean noun-phrase length",
}


def methods_paragraph(nlp: "Language", is_shipped: bool) -> str:
    measures = (
        f"Texts were analysed with spacy-learner {__version__}, on spaCy {version('spacy')} with the parser "
        f"{parser_version(nlp)}. Spacing and typographic variants were normalised for parsing; errors were left in. "
        "A sentence ended at an end mark, a paragraph break, a heading, a greeting or a list item. "
        "Syntactic complexity was measured with the nine counts and 14 ratios of L2SCA (Lu, 2010), computed from "
        "dependency parses: a clause is a subject with a finite verb, or an imperative, also where the verb is "
        "malformed or missing; a T-unit is a main clause with all that depends on it; verbs coordinated under one "
        "subject form one clause. Embedded clauses (clause_count) were tokens with the dependency labels "
        f"{', '.join(DEFAULT_LABELS)}, and noun-phrase length was the number of words in a noun chunk. "
        f"Lexical diversity was measured on lower-cased word forms with MTLD (threshold {MTLD_THRESHOLD}; McCarthy & "
        f"Jarvis, 2010), MATTR (window {MATTR_WINDOW}; Covington & McFall, 2010) and HD-D (sample {HDD_SAMPLE}; "
        f"McCarthy & Jarvis, 2007). Word frequencies came from wordfreq {version('wordfreq')} and excluded names and "
        "misspellings, which were words in neither of the English lists of pyspellchecker "
        f"{version('pyspellchecker')} and symspellpy {version('symspellpy')}."
    )
    return f"{measures} {_scoring(scorer_of(nlp).fitted, is_shipped)}" if nlp.has_pipe(SCORER) else measures


def _scoring(model: "ScoringModel", is_shipped: bool) -> str:
    corpus = "the ELLIPSE corpus (Crossley et al., 2023)"
    origin = f" from {corpus}" if is_shipped else f", building on a model of {corpus}" if model.base_memory else ""
    return (
        f"Scores ({', '.join(target.name for target in model.targets)}) were estimated by "
        f"{_METHODS[model.method].format(**model.settings)}, trained on {len(model.memory.fingerprints):,} marked "
        f"essays{origin}."
    )
