"""Texts to what the pipeline finds in them, as plain JSON."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import spacy_learner
from spacy_learner.corpus.folders import is_pipeline

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc

Findings = dict[str, Any]

SCORER = "proficiency_scorer"


@dataclass(frozen=True)
class Settings:
    """The arguments of `spacy_learner.load`."""

    parser: str | None = None
    model: str | None = None
    score: bool = True

    def load(self) -> "Language":
        return spacy_learner.load(parser=self.parser, model=self.model, score=self.score)

    def folders(self) -> dict[str, Path]:
        """The settings that name a pipeline's folder on this machine."""
        named = {"parser": self.parser, "model": None if self.model == "transformer" else self.model}
        return {setting: Path(name) for setting, name in named.items() if name and is_pipeline(Path(name))}

    def files(self) -> list[Path]:
        return sorted(file for folder in self.folders().values() for file in folder.rglob("*") if file.is_file())


def examine(nlp: "Language", texts: Sequence[str | None], evidence: bool) -> list[Findings]:
    """Scores, note and measures for each text, and with `evidence` the details and spans. None stands for no text."""
    targets = nlp.get_pipe(SCORER).targets if nlp.has_pipe(SCORER) else []  # type: ignore[attr-defined]
    docs = nlp.pipe(text for text in texts if text is not None)
    return [describe(None if text is None else next(docs), targets, evidence) for text in texts]


def describe(doc: "Doc | None", targets: Sequence[str], evidence: bool) -> Findings:
    from spacy_learner.measures.table import MEASURES, measure_values

    details = doc._.proficiency_details if doc is not None and targets else None
    findings: Findings = {
        f"{kind}_{target}": details[target][kind] if details else None
        for target in targets
        for kind in ("score", "band")
    }
    findings["note"] = details["note"] if details else None
    values = {} if doc is None else measure_values(doc)
    if values.get("W") == 0 and not findings["note"]:
        findings["note"] = "The essay is empty."
    findings.update((measure.name, values.get(measure.name)) for measure in MEASURES)
    if evidence:
        findings["proficiency_details"] = details
        findings["spans"] = {
            name: [{"start": span.start_char, "end": span.end_char, "label": span.label_} for span in group]
            for name, group in ({} if doc is None else doc.spans).items()
        }
    return findings
