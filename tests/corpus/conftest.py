import io
import random
import zipfile

import pytest

from spacy_learner.corpus import read_essays
from spacy_learner.corpus.files import InputFile


@pytest.fixture
def make(tmp_path, monkeypatch):
    """Write {path: text or bytes} into the working folder, which is empty at first."""
    monkeypatch.chdir(tmp_path)

    def write(files):
        for name, content in files.items():
            path = tmp_path / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content.encode() if isinstance(content, str) else content)

    return write


@pytest.fixture
def zipped():
    """The bytes of an archive of {name: text or bytes}."""

    def pack(files):
        stream = io.BytesIO()
        with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, content in files.items():
                archive.writestr(name, content)
        return stream.getvalue()

    return pack


@pytest.fixture
def read():
    """The essays in a file of this name and content."""
    return lambda name, content: list(
        read_essays(InputFile.holding(content.encode() if isinstance(content, str) else content, name))
    )


@pytest.fixture
def corrupted():
    """Copies of a file that are cut short or have a few bytes changed."""

    def copies(content, count):
        chance = random.Random(0)
        for _ in range(count):
            copy = bytearray(content if chance.random() < 0.9 else content[: chance.randrange(1, len(content))])
            for _ in range(chance.randint(1, 4)):
                copy[chance.randrange(len(copy))] = chance.randrange(256)
            yield bytes(copy)

    return copies
