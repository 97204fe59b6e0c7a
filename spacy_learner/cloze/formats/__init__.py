"""Files -> items."""

from pathlib import Path

from ...corpus.documents import read_document, read_plain_text
from ...corpus.files import InputFile
from ...corpus.folders import locate
from ...corpus.tables import TABLE_SUFFIXES
from ...errors import UserError
from ..items import Faulty, Item, make_item
from .paper import read_paper
from .records import read_records
from .table import read_rows

__all__ = ["read_items", "typed_items"]


def read_items(path: str | Path | InputFile, keys: bool = True) -> list[Item | Faulty]:
    """Every item of a JSON Lines file, a table or a paper, in order. Unless `keys` are wanted, none can be at fault."""
    file = locate(path)
    if isinstance(file, Path):
        raise UserError(f"{path}: this is a folder. Give a file of items.")
    if file.suffix in (".jsonl", ".ndjson", ".json"):
        items = list(read_records(file, keys))
    elif file.suffix in TABLE_SUFFIXES:
        items = list(read_rows(file, keys))
    else:
        # Markdown would take numbers for a list's, and underscores for emphasis.
        text = read_plain_text(file) if file.suffix in (".md", ".markdown") else read_document(file)[0]
        items = list(read_records(file, keys) if text.lstrip().startswith("{") else read_paper(file.name, text, keys))
    if not items:
        advice = "An item is a text with ___ and options marked (A), (B), ..."
        if file.suffix == ".docx":
            advice += (
                " If Word numbers them for you, save the paper as plain text (.txt), which spells the letters out."
            )
        raise UserError(f"{file.name}: no item was found. {advice}")
    return items


def typed_items(text: str, options: list[list[str]] | None, keys: bool = True) -> list[Item | Faulty]:
    """One item with its options beside it, or marked (A), (B) within its text."""
    if not options and (items := list(read_paper("The text", text, keys))):
        return items
    if not options:
        raise UserError("The text has no options. Mark them (A), (B) after it, or give --options for each gap.")
    try:
        return [make_item("1", text, options)]
    except UserError as error:
        return [Faulty("1", f"The item: {error}")]
