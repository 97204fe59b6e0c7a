import pytest

from spacy_learner.corpus import archives, read_essays
from spacy_learner.errors import UserError


def test_an_archive_reads_like_its_folder(make, zipped):
    files = {
        "山田 太郎_101_assignsubmission_file_/essay.txt": "One.",
        "Ann Lee_102_assignsubmission_onlinetext_/onlinetext.html": "<p>Two.</p>",
        "__MACOSX/._essay.txt": "no",
        "late/~$essay.docx": "no",
        "late/more.zip": zipped({"a.md": "*Three.*"}),
        "late/table.csv": "id,text\n7,Four.\n",
        "late/grades.csv": "id,grade\n7,A\n",
        "top.txt": "Five.",
    }
    make({"class.zip": zipped({"empty/": "", **files})} | {f"class/{name}": content for name, content in files.items()})
    essays = list(read_essays("class.zip"))
    assert essays == list(read_essays("class"))
    assert [(essay.id, essay.text) for essay in essays] == [
        ("Ann Lee_102_assignsubmission_onlinetext_/onlinetext.html", "Two."),
        ("late/more.zip/a.md", "Three."),
        ("7", "Four."),
        ("top.txt", "Five."),
        ("山田 太郎_101_assignsubmission_file_/essay.txt", "One."),
    ]


@pytest.mark.parametrize("encoding", ["cp932", "utf-8"])
def test_names_in_an_unmarked_encoding(read, zipped, encoding):
    name = "英語表現/山田の作文.txt"  # in Shift-JIS the second byte of 表 is a backslash
    stand_in = "x" * len(name.encode(encoding))
    (essay,) = read("a.zip", zipped({stand_in: "One."}).replace(stand_in.encode(), name.encode(encoding)))
    assert (essay.id, essay.text) == (name, "One.")


def test_a_damaged_member_loses_no_other(read, zipped):
    content = bytearray(zipped({"a.txt": "One one one one.", "b.txt": "Two."}))
    content[37] ^= 0xFF
    first, second = read("class.zip", bytes(content))
    assert "a.txt: the file is damaged" in first.problem
    assert second.text == "Two."


def test_a_password_is_named(read, zipped):
    content = bytearray(zipped({"a.txt": "One."}))
    content[content.index(b"PK\x01\x02") + 8] |= 1
    assert "password" in read("class.zip", bytes(content))[0].problem


def test_inner_archives_count_towards_the_limits(read, zipped, monkeypatch):
    content = zipped({"a.txt": "One."})
    for _ in range(3):
        content = zipped({"inner.zip": content})
    assert "3 deep" in read("class.zip", content)[0].problem
    monkeypatch.setattr(archives, "MAX_ARCHIVE_BYTES", 15_000)
    inner = zipped({"a.txt": "a" * 10_000})
    first, second = read("class.zip", zipped({"1.zip": inner, "2.zip": inner}))
    assert first.problem is None
    assert "the limit for an unpacked archive" in second.problem


def test_damage_never_changes_a_text(read, zipped, corrupted):
    for content in corrupted(zipped({"a.txt": "One.", "日本/b.csv": "id,text\n1,One.\n"}), 500):
        try:
            assert all(essay.problem or essay.text == "One." for essay in read("class.zip", content))
        except UserError as error:
            assert "found no essays" in str(error)
