"""Zip archives, read in place: nothing is unpacked to disk."""

import io
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import IO

from spacy_learner.corpus.decoding import decode
from spacy_learner.corpus.files import InputFile
from spacy_learner.corpus.folders import is_clutter, readable_name
from spacy_learner.corpus.limits import (
    MAX_ARCHIVE_BYTES,
    MAX_ARCHIVE_DEPTH,
    MAX_ARCHIVE_FILES,
    MAX_INNER_ARCHIVE_BYTES,
    check_size,
)
from spacy_learner.errors import UserError

ENCRYPTED_FLAG, UTF8_NAME_FLAG = 0x1, 0x800
OLD_OFFICE_SIGNATURE = b"\xd0\xcf\x11\xe0"


@dataclass
class Unpacked:
    """The total so far of an archive and those inside it."""

    size: int = 0
    files: int = 0

    def add(self, name: str, members: list[zipfile.ZipInfo]) -> None:
        # zipfile reads no more of a member than the size that it declares.
        size, files = self.size + sum(member.file_size for member in members), self.files + len(members)
        check_size(name, size, MAX_ARCHIVE_BYTES, "an unpacked archive")
        if files > MAX_ARCHIVE_FILES:
            raise UserError(f"{name}: the limit for an archive is {MAX_ARCHIVE_FILES:,} files. Unpack it first.")
        self.size, self.files = size, files


@contextmanager
def open_zip(file: InputFile) -> Iterator[zipfile.ZipFile]:
    """A zip archive, which is also what Word and Excel save."""
    with file.open() as stream:
        if stream.read(4) == OLD_OFFICE_SIGNATURE:
            raise UserError(
                f"{file.name}: it has a password, or is in the old Office format. "
                f"Save it again as {file.suffix}, with no password."
            )
        try:
            archive = zipfile.ZipFile(stream)
        except ValueError as error:
            raise file.damaged() from error
        with archive:
            yield archive


def member_file(archive: zipfile.ZipFile, member: zipfile.ZipInfo, name: str) -> InputFile:
    if member.flag_bits & ENCRYPTED_FLAG:
        return InputFile.refused(name, "the archive has a password. Unpack it first.")
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        return InputFile.refused(name, "it is compressed in an unusual way. Unpack the archive first.")

    def open_member() -> IO[bytes]:
        try:
            return archive.open(member)
        except ValueError as error:  # a wrong offset or name
            raise zipfile.BadZipFile from error

    return InputFile(name, member.file_size, open_member)


def member_names(members: list[zipfile.ZipInfo]) -> list[str]:
    """Windows writes names in its local encoding, and macOS in UTF-8, without saying so."""
    names = [member.filename.replace("\n", " ") for member in members]
    unmarked = [
        i for i, member in enumerate(members) if not member.flag_bits & UTF8_NAME_FLAG and not names[i].isascii()
    ]
    # One name is too little to tell an encoding by. orig_filename keeps the bytes that look like backslashes.
    with suppress(UserError, ValueError):
        joined = "\n".join(members[i].orig_filename for i in unmarked).encode("cp437")
        for i, name in list(zip(unmarked, decode(joined, "names").split("\n"), strict=True)):
            names[i] = name
    return [readable_name(name).replace("\\", "/").lstrip("/").removeprefix("./") for name in names]


def unpack(file: InputFile, prefix: str, depth: int = 1, total: Unpacked | None = None) -> Iterator[InputFile]:
    """The files in an archive, in the order of a folder, each readable until the next; any other file as it is."""
    if file.suffix != ".zip" or file.problem:
        yield file
        return
    total = total or Unpacked()
    try:
        if depth > MAX_ARCHIVE_DEPTH:
            raise UserError(
                f"{file.name}: the limit for archives in archives is {MAX_ARCHIVE_DEPTH} deep. Unpack it first."
            )
        # Every step back in a compressed member would unpack it again from its start.
        with open_zip(
            file
            if depth == 1
            else InputFile.holding(file.read(MAX_INNER_ARCHIVE_BYTES, "an archive in an archive"), file.name)
        ) as archive:
            members = archive.infolist()
            total.add(file.name, members)
            paths = [name.split("/") for name in member_names(members)]
            for path, member in sorted(zip(paths, members, strict=True), key=lambda pair: pair[0]):
                if path[-1] and not any(is_clutter(part) for part in path if part not in (".", "..")):
                    inner = member_file(archive, member, prefix + "/".join(path))
                    yield from unpack(inner, f"{inner.name}/", depth + 1, total)
    except UserError as error:
        yield InputFile(file.name, 0, io.BytesIO, str(error))
