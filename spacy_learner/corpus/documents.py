"""Files that hold one essay each."""

from collections.abc import Callable
from contextlib import suppress

from spacy_learner.corpus.chat import is_chat, may_be_chat, parse_chat
from spacy_learner.corpus.decoding import decode
from spacy_learner.corpus.files import InputFile
from spacy_learner.corpus.limits import check_length
from spacy_learner.corpus.tables import OTHER_SPREADSHEETS, SPREADSHEET_ADVICE
from spacy_learner.errors import UserError

PLAIN_SUFFIXES = ("", ".txt", ".text", ".cha")
ADVICE = {
    ".doc": "the old Word format (.doc) cannot be read. Save it as .docx.",
    **dict.fromkeys(OTHER_SPREADSHEETS, SPREADSHEET_ADVICE),
    **dict.fromkeys(
        [".jpg", ".jpeg", ".png", ".heic", ".tif", ".tiff"],
        "a picture has no text to read. Type the essay, or use text recognition (OCR).",
    ),
    ".json": "JSON is read only with one object a line, in a file named .jsonl.",
}


def read_plain_text(file: InputFile) -> str:
    text = decode(file.read(), file.name)
    if text.startswith("{\\rtf"):
        raise UserError(f"{file.name}: not plain text, whatever its name says. Save it again as UTF-8 text.")
    return text


def read_markup(file: InputFile) -> str:
    from spacy_learner.corpus.markup import html_to_text, markdown_to_text

    source = read_plain_text(file)
    if file.suffix in (".html", ".htm"):
        return html_to_text(source)
    check_length(file.name, len(source))
    return markdown_to_text(source)


def read_word(file: InputFile) -> str:
    from spacy_learner.corpus import word

    return word.read_word(file)


def read_pdf(file: InputFile) -> str:
    from spacy_learner.corpus import pdf

    return pdf.read_pdf(file)


READERS: dict[str, Callable[[InputFile], str]] = {
    **dict.fromkeys(PLAIN_SUFFIXES, read_plain_text),
    **dict.fromkeys([".md", ".markdown", ".html", ".htm"], read_markup),
    ".docx": read_word,
    ".pdf": read_pdf,
}


def read_document(file: InputFile) -> tuple[str, dict[str, str]]:
    """The essay in a file, and the columns that the file gives it."""
    if file.problem:
        raise UserError(file.problem)
    if file.suffix not in READERS:
        advice = ADVICE.get(file.suffix, f"{file.suffix} files cannot be read. Save it as .docx, .txt or .pdf.")
        raise UserError(f"{file.name}: {advice}")
    text = READERS[file.suffix](file)
    return parse_chat(text) if file.suffix in PLAIN_SUFFIXES and is_chat(text) else (text, {})


def document_columns(file: InputFile) -> list[str]:
    """The names of those columns, for which most files need not be read."""
    with suppress(UserError):  # reported when the essay is read
        if file.suffix in PLAIN_SUFFIXES and may_be_chat(file):
            return list(read_document(file)[1])
    return []
