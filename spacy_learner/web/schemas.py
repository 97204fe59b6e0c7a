"""The shapes of requests and answers, from which the OpenAPI description is made."""

import re
from typing import Annotated, Any

from fastapi import UploadFile
from pydantic import AfterValidator, BaseModel, ConfigDict, Field, create_model, model_validator

from spacy_learner.corpus import Essay
from spacy_learner.measures.table import MEASURES
from spacy_learner.report.rubrics import Rubric
from spacy_learner.web.uploads import MAX_ESSAYS


def whole_characters(text: str) -> str:
    """JSON can hold half of an emoji, cut by a program that counts UTF-16 units; UTF-8 cannot."""
    return re.sub("[\ud800-\udfff]", "\ufffd", text)


Text = Annotated[str, AfterValidator(whole_characters)]


class Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)


class EssayText(Strict):
    text: Text = Field(description="The essay.")
    id: Text | None = Field(None, description="Its name in the results; by default its position, from 1.")


class Texts(Strict):
    text: Text | None = Field(None, description="One essay.")
    essays: list[EssayText] | None = Field(None, max_length=MAX_ESSAYS, description="Several, in place of text.")

    @model_validator(mode="after")
    def check_one_is_given(self) -> "Texts":
        if (self.text is None) == (self.essays is None):
            raise ValueError('give either "text" or "essays"')
        return self

    def as_essays(self) -> list[Essay]:
        given = self.essays if self.text is None else [EssayText(text=self.text, id=None)]
        return [Essay(str(n) if essay.id is None else essay.id, essay.text) for n, essay in enumerate(given or (), 1)]


class Upload(Strict):
    files: list[UploadFile] = Field([], description="Essays, zip archives of them, or tables with one essay a row.")
    text: str = Field("", description="An essay that comes before those in the files.")
    text_column: str = Field("", description='The column of a table that holds the essays, if it is not "text".')
    id_column: str = Field("", description='The column that names each essay, if it is not "id".')


class Refusal(BaseModel):
    detail: str = Field(description="What is wrong, and what to do about it.")


def answer_schema(rubrics: list[Rubric]) -> type[BaseModel]:
    """The columns depend on the scorer that is served."""
    columns: dict[str, tuple[Any, str]] = {"id": (str, "The essay's name.")}
    for rubric in rubrics:
        columns[f"score_{rubric.name}"] = float | None, "A continuous estimate; for classes, a probability."
        band = float if rubric.scale.kind == "numbers" else str
        columns[f"band_{rubric.name}"] = band | None, f"A value of the rubric: {rubric.scale.describe()}."
    columns["note"] = str | None, "Why there is no score, or why to doubt it."
    for measure in MEASURES:
        columns[measure.name] = (
            (int if measure.unit == "count" else float) | None,
            f"{measure.meaning} ({measure.unit}).",
        )
    columns["readable"] = bool, "Whether the essay could be read."
    evidence = {
        "text": (str, "With evidence: the text as it was read."),
        "proficiency_details": (dict | None, "With evidence: each target's score, band, interval and reasons."),
        "spans": (dict, "With evidence: by group, the start, end and label of each span, in code points of text."),
    }
    fields: dict[str, Any] = {name: (kind, Field(description=meaning)) for name, (kind, meaning) in columns.items()}
    fields |= {name: (kind, Field(None, description=meaning)) for name, (kind, meaning) in evidence.items()}
    result: Any = create_model("Result", __config__=ConfigDict(extra="allow"), **fields)
    return create_model(
        "Results",
        results=(list[result], Field(description="One for each essay, in order, with a table's other columns.")),
        skipped=(list[str], Field(description="The tables that were passed over because they hold no essays.")),
    )
