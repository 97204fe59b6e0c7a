"""What one request sent, as essays."""

import io
import warnings
import zipfile
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain

from spacy_learner.corpus import Essay, EssaySource, read_essays
from spacy_learner.corpus.files import InputFile
from spacy_learner.corpus.folders import is_clutter
from spacy_learner.errors import UserError
from spacy_learner.report.essays import MAX_REPORT_ESSAYS

MAX_ESSAYS = MAX_REPORT_ESSAYS
MAX_CHARACTERS = 50_000_000  # an archive can hold far more text than its own size
PASTED_ID = "Pasted essay"
FOLDER_NAME = "upload.zip"


@dataclass(frozen=True)
class Job:
    essays: Iterable[Essay]
    count: int
    characters: int
    skipped: Sequence[str] = ()  # tables that hold no essays

    def __post_init__(self) -> None:
        if not self.count:
            raise UserError("There is no essay. Give a text or some files.")
        for amount, limit, unit in (self.count, MAX_ESSAYS, "essays"), (self.characters, MAX_CHARACTERS, "characters"):
            if amount > limit:
                raise UserError(
                    f"{amount:,} {unit} are too many; the limit is {limit:,} at a time. "
                    'Send them in parts, or use "spacy-learner analyze".'
                )

    @classmethod
    def of(cls, essays: Sequence[Essay]) -> "Job":
        return cls(essays, len(essays), sum(len(essay.text) for essay in essays))


def read_upload(text: str, files: Sequence[InputFile], text_column: str | None, id_column: str | None) -> Job:
    """A pasted text, if there is one, and then the essays in the files."""
    texts = [text] if text.strip() else []
    if not files:
        return Job.of([Essay(PASTED_ID, text) for text in texts])
    source = open_files(files, text_column, id_column)
    pasted = [Essay(PASTED_ID, text, dict.fromkeys(source.columns, "")) for text in texts]
    count, characters = source.size()
    return Job(chain(pasted, source), len(pasted) + count, len(text) + characters, source.skipped)


def open_files(files: Sequence[InputFile], text_column: str | None, id_column: str | None) -> EssaySource:
    alone = len(files) == 1 and not is_clutter(files[0].name)
    try:
        return read_essays(files[0] if alone else as_folder(files), text_column=text_column, id_column=id_column)
    except UserError as error:
        # The reader speaks of the command line's options.
        message = str(error).replace("--text-column", "the option “text column”")
        raise UserError(message.replace(f"{FOLDER_NAME}:", "In these files:")) from None


def as_folder(files: Sequence[InputFile]) -> InputFile:
    """Files that come together are read like a folder: a sheet of marks or an editor's leftovers are no essays."""
    packed = io.BytesIO()
    with warnings.catch_warnings(action="ignore"), zipfile.ZipFile(packed, "w") as archive:  # two may share a name
        for file in files:
            with file.open() as stream:
                archive.writestr(zipfile.ZipInfo(file.name), stream.read())
    return InputFile.holding(packed.getvalue(), FOLDER_NAME)
