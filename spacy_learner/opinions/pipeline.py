"""Pipelines that find opinions and do nothing else."""

from pathlib import Path
from typing import Any

import spacy
from spacy.language import Language

from ..errors import UserError, require_extra
from ..parsing import DEFAULT_PARSER
from . import EXTRACTOR
from .joint.component import JointExtractor


def joint_pipeline(parser: str | None = None, **settings: Any) -> Language:
    """With the shipped weights; `settings` are the component's."""
    nlp = spacy.blank("en", config={"nlp": {"tokenizer": {"@tokenizers": "spacy_learner.Tokenizer.v1"}}})
    nlp.add_pipe("learner_parser", config={"parser": parser or DEFAULT_PARSER})
    nlp.add_pipe(EXTRACTOR, config=settings)
    return nlp


def joint_extractor_of(nlp: Language) -> JointExtractor:
    extractor = nlp.get_pipe(EXTRACTOR)
    assert isinstance(extractor, JointExtractor)
    return extractor


def opinion_pipeline(model: str | Path | None = None, parser: str | None = None, dependencies: bool = True) -> Language:
    """`model` is the folder of any pipeline with either extractor. Without one, the shipped weights are used."""
    if model is None:
        return joint_pipeline(parser, dependencies=dependencies)
    folder = Path(model)
    if not (folder / "config.cfg").is_file():
        best = folder / "model-best"
        remedy = f"Try {best}." if best.is_dir() else 'Give the folder that "spacy-learner opinions train" wrote.'
        raise UserError(f"{folder} is not a trained model. {remedy}")
    config = spacy.util.load_config(folder / "config.cfg", interpolate=True)
    components = config["components"]
    names = {components[name].get("factory"): name for name in config["nlp"]["pipeline"]}
    if EXTRACTOR not in names:
        raise UserError(f'The pipeline in {folder} has no "{EXTRACTOR}". To parse with it, give it as the parser.')
    settings = components[names[EXTRACTOR]]
    if settings["model"] is not None:
        if parser:
            raise UserError(f"The model in {folder} is a transformer, and uses no parser. Leave the parser out.")
        return _transformer_pipeline(folder)
    if "learner_parser" in names:
        parser = parser or components[names["learner_parser"]]["parser"]
    elif not parser:
        return spacy.load(folder)  # it has a parser of its own, on which it was trained
    nlp = joint_pipeline(parser, dependencies=dependencies and settings["dependencies"], seed=settings["seed"])
    joint_extractor_of(nlp).from_disk(folder / names[EXTRACTOR])
    return nlp


def _transformer_pipeline(folder: Path) -> Language:
    require_extra("transformers", "spacy_transformers")
    from ..pretrained import quiet

    with quiet():
        return spacy.load(folder)
