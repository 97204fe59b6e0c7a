import io

import pytest

from spacy_learner.corpus.decoding import BLOCK_BYTES, decode, open_text, read_text
from spacy_learner.errors import UserError

ENGLISH = "Some people think that students should have a job while they are in high school. " * 5


@pytest.mark.parametrize(
    ("text", "encodings"),
    [
        ("", "utf-8"),
        (ENGLISH, "ascii utf-8-sig utf-16 utf-16-le utf-16-be utf-32"),
        (ENGLISH + "It’s so.", "utf-8 utf-16 cp1252 cp932"),
        (ENGLISH + "The cafés are naïve, “he” said – 20°.", "utf-8 cp1252"),
        ("\u3000" + ENGLISH, "utf-8 cp932"),
        (ENGLISH.replace(". ", "．", 2), "utf-8 cp932"),
        ("山田太郎\n" + ENGLISH + "I like 寿司 and ラーメン.", "utf-8 cp932"),
        (ENGLISH + "I donâ€™t know Ã©", "utf-8"),
    ],
)
def test_encodings(text, encodings):
    for encoding in encodings.split():
        assert decode(text.encode(encoding), "essay.txt") == text, encoding


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "cp932"])
@pytest.mark.parametrize("before", [BLOCK_BYTES - 1, 3 * BLOCK_BYTES])
def test_the_only_telling_character_may_come_late(encoding, before):
    text = (ENGLISH * 2000)[:before] + "’t " + ENGLISH
    with open_text(io.BytesIO(text.encode(encoding)), "essays.csv") as stream:
        assert stream.read() == text


def test_line_ends():
    assert decode(b"a\r\nb\rc\n", "essay.txt") == "a\nb\nc\n"


def test_errors_name_the_file(tmp_path):
    with pytest.raises(UserError, match=r"photo\.txt: not a text file"):
        decode(b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "photo.txt")
    with pytest.raises(UserError, match=r"missing\.txt: No such file"):
        read_text(tmp_path / "missing.txt")
