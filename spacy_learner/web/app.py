"""The routes."""

from collections.abc import Collection
from typing import Annotated, Any

from fastapi import FastAPI, File, Query, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse, Response, StreamingResponse
from jinja2 import ChoiceLoader, PackageLoader
from starlette.types import ASGIApp

from spacy_learner import __version__
from spacy_learner.batch import Settings
from spacy_learner.corpus.files import InputFile
from spacy_learner.corpus.folders import readable_name
from spacy_learner.corpus.writing import json_line
from spacy_learner.errors import UserError
from spacy_learner.report.page import LOADER, make_environment
from spacy_learner.web.analyst import Analyst
from spacy_learner.web.answers import MEDIA_TYPES, Format, answer, page_events
from spacy_learner.web.guard import MAX_UPLOAD_BYTES, TOO_LARGE, Guard, refuse
from spacy_learner.web.schemas import Refusal, Texts, Upload, answer_schema
from spacy_learner.web.uploads import MAX_ESSAYS, Job, read_upload

TEMPLATES = make_environment(ChoiceLoader([PackageLoader("spacy_learner.web"), LOADER]))

FormatOption = Annotated[Format, Query(description="json; jsonl, a result a line; csv or xlsx; or html, the report.")]
EvidenceOption = Annotated[bool, Query(description="Add the text, intervals, reasons and spans to json and jsonl.")]
UploadForm = Annotated[Upload, File()]


def create_app(settings: Settings, token: str | None = None, names: Collection[str] = ()) -> ASGIApp:
    """Load the pipeline and give the application. `names` are the server's own, besides loopback."""
    analyst = Analyst(settings)
    app = FastAPI(
        title="spacy-learner",
        version=__version__,
        summary="Measure, score and explain learners' English.",
        docs_url=None,  # these two pages would load their scripts from the network
        redoc_url=None,
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
        max_body_size=MAX_UPLOAD_BYTES,
        form_limits={"max_files": MAX_ESSAYS, "max_part_size": MAX_UPLOAD_BYTES},
        exception_handlers={RequestValidationError: explain_invalid},
    )
    app.add_exception_handler(UserError, lambda _, error: refuse(400, str(error)))
    app.add_exception_handler(413, lambda *_: refuse(413, TOO_LARGE))  # an upload that did not state its length
    add_api(app, analyst)
    add_pages(app, analyst, needs_token=bool(token))
    return Guard(app, token, names)


async def explain_invalid(_: Request, error: RequestValidationError) -> Response:
    """One sentence like every other refusal. FastAPI's own answer would repeat the essays."""
    first = error.errors()[0]
    is_raw = isinstance(first.get("input"), bytes)
    fault = 'send it with "Content-Type: application/json"' if is_raw else first["msg"]
    return refuse(422, f"{'.'.join(map(str, first['loc']))}: {fault}. See /docs.")


def job_of(upload: Upload, analyst: Analyst) -> Job:
    files = [
        InputFile.holding(file.file.read(), readable_name(file.filename)) for file in upload.files if file.filename
    ]
    return analyst.in_turn(
        lambda: read_upload(upload.text, files, upload.text_column or None, upload.id_column or None)
    )


def add_api(app: FastAPI, analyst: Analyst) -> None:
    other_forms: dict[str, Any] = {media_type: {} for form, media_type in MEDIA_TYPES.items() if form != "json"}
    responses: dict[int | str, dict[str, Any]] = {
        200: {"model": answer_schema(analyst.rubrics), "description": "The results.", "content": other_forms},
        "4XX": {"model": Refusal, "description": "Nothing was done."},
    }

    @app.post("/api/analyze", responses=responses)
    def analyze_texts(texts: Texts, format: FormatOption = "json", evidence: EvidenceOption = False) -> Response:
        """Measure and score one text or several."""
        return answer(analyst, Job.of(texts.as_essays()), format, evidence)

    @app.post("/api/analyze-files", responses=responses)
    def analyze_files(upload: UploadForm, format: FormatOption = "json", evidence: EvidenceOption = False) -> Response:
        """Measure and score the essays in files. Several files are read like one folder."""
        return answer(analyst, job_of(upload, analyst), format, evidence)


def add_pages(app: FastAPI, analyst: Analyst, needs_token: bool) -> None:
    @app.get("/", include_in_schema=False)
    def home() -> Response:
        limits = {"bytes": MAX_UPLOAD_BYTES, "essays": MAX_ESSAYS, "too_large": TOO_LARGE}
        return HTMLResponse(TEMPLATES.get_template("home.html").render(rubrics=analyst.rubrics, limits=limits))

    @app.post("/report", include_in_schema=False)
    def report(upload: UploadForm) -> Response:
        events = page_events(analyst, job_of(upload, analyst))
        return StreamingResponse(map(json_line, events), media_type=MEDIA_TYPES["jsonl"])

    @app.get("/docs", include_in_schema=False)
    def docs() -> Response:
        return HTMLResponse(TEMPLATES.get_template("docs.html").render(api=app.openapi(), needs_token=needs_token))
