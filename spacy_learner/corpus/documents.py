"""Files that hold one essay each."""

from collections.abc import Callable

from spacy_learner.corpus.decoding import decode
from spacy_learner.corpus.files import InputFile
from spacy_learner.errors import UserError


def read_plain_text(file: InputFile) -> str:
    text = decode(file.read(), file.name)
    if text.startswith("{\\rtf"):
        raise UserError(f"{file.name}: not plain text, whatever its name says. Save it again as UTF-8 text.")
    return text


READERS: dict[str, Callable[[InputFile], str]] = {"": read_plain_text, ".txt": read_plain_text}


def read_document(file: InputFile) -> str:
    if file.problem:
        raise UserError(file.problem)
    if file.suffix not in READERS:
        raise UserError(f"{file.name}: {file.suffix} files cannot be read. Save it as .txt.")
    return READERS[file.suffix](file)
