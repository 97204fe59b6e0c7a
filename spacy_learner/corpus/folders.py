"""From the inputs that a user names to the files in them."""

import os
import sys
import unicodedata
from collections.abc import Iterator
from difflib import get_close_matches
from pathlib import Path

from spacy_learner.corpus.decoding import decode
from spacy_learner.corpus.files import InputFile
from spacy_learner.corpus.limits import MAX_DOCUMENT_BYTES
from spacy_learner.errors import UserError

STANDARD_INPUT = "-"
SYSTEM_FILES = {"__macosx", "thumbs.db", "desktop.ini", "icon\r"}


def is_clutter(name: str) -> bool:
    """Whether an operating system or an editor left this file or folder behind."""
    return name.startswith((".", "~$")) or name.endswith("~") or name.lower() in SYSTEM_FILES


def is_pipeline(folder: Path) -> bool:
    return (folder / "config.cfg").is_file() and (folder / "meta.json").is_file()


def readable_name(name: str) -> str:
    """A file's name as it is typed: macOS takes accents and kana apart, and unzip leaves Shift-JIS bytes."""
    if any("\udc80" <= character <= "\udcff" for character in name):
        try:
            name = decode(os.fsencode(name), name)
        except UserError:
            name = ascii(os.fsencode(name))[2:-1]
    return unicodedata.normalize("NFC", name)


def locate(given: str | Path | InputFile) -> Path | InputFile:
    """A folder stays a path. A pipe is read at once, because it can be read only once."""
    if isinstance(given, InputFile):
        return given
    if str(given) == STANDARD_INPUT:
        return InputFile.holding(sys.stdin.buffer.read(MAX_DOCUMENT_BYTES + 1), "stdin")
    path = Path(given)
    if not path.exists() or not str(given):
        siblings = [sibling.name for sibling in path.parent.iterdir()] if path.parent.is_dir() else []
        close = get_close_matches(path.name, siblings, n=1, cutoff=0.8)
        hint = f' Did you mean "{path.with_name(close[0])}"?' if close else ""
        raise UserError(f"{given}: there is no such file or folder.{hint}")
    if path.is_dir():
        return path
    if path.is_file():
        return InputFile.at(path, readable_name(path.name))
    with path.open("rb") as pipe:
        return InputFile.holding(pipe.read(MAX_DOCUMENT_BYTES + 1), path.name)


def walk(folder: Path, prefix: str = "", ancestors: tuple[Path, ...] = ()) -> Iterator[InputFile]:
    """The files below a folder in the order of their names, each named by its path from there."""
    ancestors = (*ancestors, folder.resolve())
    try:
        names = sorted(os.listdir(folder))  # noqa: PTH208 (a Path for each of a million files would be heavy)
    except OSError as error:
        yield InputFile.refused(prefix.rstrip("/") or str(folder), f"{error.strerror}.")
        return
    for name in names:
        if is_clutter(name):
            continue
        path, shown = folder / name, prefix + readable_name(name)
        if path.is_dir():
            if path.resolve() not in ancestors and not is_pipeline(path):
                yield from walk(path, f"{shown}/", ancestors)
        elif path.is_file():
            yield InputFile.at(path, shown)
        else:
            yield InputFile.refused(shown, "a broken link, or not an ordinary file.")
