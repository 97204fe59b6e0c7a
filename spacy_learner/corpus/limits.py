"""How large an input may be. docs/files.md states the same figures."""

from spacy_learner.errors import UserError

MEGABYTE = 1_000_000
MAX_TEXT_CHARACTERS = 2_000_000
MAX_DOCUMENT_BYTES = 50 * MEGABYTE
MAX_PDF_PAGES = 2_000
MAX_TABLE_BYTES = 20_000 * MEGABYTE
MAX_ROW_CHARACTERS = 20_000_000
MAX_WORKBOOK_BYTES = 300 * MEGABYTE  # unpacked
MAX_ARCHIVE_BYTES = 1_000 * MEGABYTE  # unpacked, with the archives inside it
MAX_INNER_ARCHIVE_BYTES = 200 * MEGABYTE
MAX_ARCHIVE_FILES = 200_000
MAX_ARCHIVE_DEPTH = 3

TOO_LONG = f"too long; the limit for one text is {MAX_TEXT_CHARACTERS:,} characters. Split it into parts."


def check_size(name: str, size: int, limit: int, what: str) -> None:
    """Refuse `what` (such as "a document") if its size in bytes is past its limit."""
    if size > limit:
        raise UserError(f"{name}: too large; the limit for {what} is {limit // MEGABYTE:,} MB. Split it into parts.")


def check_length(name: str, characters: int) -> None:
    if characters > MAX_TEXT_CHARACTERS:
        raise UserError(f"{name}: {TOO_LONG}")
