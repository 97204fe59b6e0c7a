"""The measuring pipeline with a scorer at its end."""

from pathlib import Path
from typing import Any

import spacy
from spacy.language import Language

from ..errors import UserError
from ..measures.pipeline import measuring_pipeline
from .component import ProficiencyScorer

SCORER = "proficiency_scorer"


def method_config(method: str, **settings: Any) -> dict[str, Any]:
    return {"method": {"@misc": f"spacy_learner.{method}.v1", **settings}}


def scorer_of(nlp: Language) -> ProficiencyScorer:
    scorer = nlp.get_pipe(SCORER)
    assert isinstance(scorer, ProficiencyScorer)
    return scorer


def is_shipped(model: str | Path | None) -> bool:
    """A folder of the user's that is called "fast" is that folder."""
    return model is None or model == "transformer" or (model == "fast" and not Path(model, "config.cfg").is_file())


def scoring_pipeline(parser: str | None, model: str | Path | None) -> Language:
    """`model` is the name of a shipped scorer, or the folder of any pipeline that has one."""
    if is_shipped(model):
        nlp = measuring_pipeline(parser)
        nlp.add_pipe(SCORER, config=method_config(str(model or "fast")))
        return nlp
    folder = Path(str(model))
    if not (folder / "config.cfg").is_file():
        raise UserError(f'{folder} is not a trained model. Give the folder that "spacy-learner train" wrote.')
    components = spacy.util.load_config(folder / "config.cfg", interpolate=True)["components"]
    names = {settings.get("factory"): name for name, settings in components.items()}
    if SCORER not in names:
        raise UserError(f'The pipeline in {folder} has no "{SCORER}". To parse with it, give it as the parser.')
    nlp = measuring_pipeline(parser or components.get(names.get("learner_parser"), {}).get("parser"))
    nlp.add_pipe(SCORER, config={key: value for key, value in components[names[SCORER]].items() if key != "factory"})
    scorer_of(nlp).from_disk(folder / names[SCORER])
    return nlp
