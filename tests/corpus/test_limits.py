import os
import subprocess
import sys
import zipfile

import pytest

from spacy_learner.corpus import Essay, limits

CAPPED = """
import resource, sys
resource.setrlimit(resource.RLIMIT_DATA, (250_000_000, 250_000_000))
resource.setrlimit(resource.RLIMIT_CPU, (10, 10))
from spacy_learner.corpus import read_essays
for essay in read_essays(sys.argv[1]):
    print(essay.problem)
"""


def test_the_longest_text_is_the_longest_that_can_be_parsed(nlp):
    assert nlp.max_length == limits.MAX_TEXT_CHARACTERS
    assert Essay("a", "a" * limits.MAX_TEXT_CHARACTERS).problem is None
    assert "too long" in Essay("a", "a" * (limits.MAX_TEXT_CHARACTERS + 1)).problem


def swollen(path, member, size):
    """An archive that says it unpacks to this size; it must be refused on its word."""
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(member, "a")
        archive.getinfo(member).file_size = size


@pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's resource limits")
def test_refusals_need_little_memory_and_time(tmp_path):
    for name, size in [("1.txt", 10**10), ("2.pdf", 10**10), ("3.csv", limits.MAX_TABLE_BYTES + 1), ("4.xlsx", 10**10)]:
        (tmp_path / name).touch()
        os.truncate(tmp_path / name, size)
    swollen(tmp_path / "5.zip", "a.txt", 10**10)
    swollen(tmp_path / "6.docx", "word/document.xml", 10**10)
    swollen(tmp_path / "7.xlsx", "xl/sharedStrings.xml", 10**10)
    (tmp_path / "8.md").write_text("*a " * 5_000_000)
    (tmp_path / "9.csv").write_text("id,text\n1," + "a" * (limits.MAX_ROW_CHARACTERS + 1))
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    done = subprocess.run([sys.executable, "-c", CAPPED, tmp_path], capture_output=True, text=True, env=environment)
    assert done.stderr == ""
    assert [(line[0], "the limit" in line) for line in done.stdout.splitlines()] == [
        (str(n), True) for n in range(1, 10)
    ]
