"""How large an input may be. docs/files.md states the same figures."""

from spacy_learner.errors import UserError

MEGABYTE = 1_000_000
MAX_DOCUMENT_BYTES = 50 * MEGABYTE
MAX_TABLE_BYTES = 20_000 * MEGABYTE
MAX_ROW_CHARACTERS = 20_000_000


def check_size(name: str, size: int, limit: int, what: str) -> None:
    """Refuse `what` (such as "a document") if its size in bytes is past its limit."""
    if size > limit:
        raise UserError(f"{name}: too large; the limit for {what} is {limit // MEGABYTE:,} MB. Split it into parts.")
