import pytest

from spacy_learner.corpus import read_essays
from spacy_learner.corpus.scores import read_label, read_marked
from spacy_learner.errors import UserError


@pytest.fixture
def join(tmp_path):
    def join(names, sheet, targets=("mark",)):
        for name in names:
            (tmp_path / "essays" / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / "essays" / name).write_text(f"The essay in {name}.", "utf-8")
        (tmp_path / "sheet.csv").write_text(sheet, "utf-8")
        return read_marked(read_essays(tmp_path / "essays"), targets, tmp_path / "sheet.csv")

    return join


def marks(marked):
    return {essay.id: labels["mark"] for essay, labels in zip(marked.essays, marked.labels, strict=True)}


@pytest.mark.parametrize(
    "sheet",
    [
        "file,mark\n007.txt,3.5\nKen.txt,2\n",
        "Class 2B\n\nNr;MARK;Schüler\n1;2,0;ken\n2;3,5;007\n",
        "mark,name\n3.5,7\n2,KEN.TXT\n",
        "path,mark\nC:\\essays\\007.txt,3.5\n./Ken.docx,2\n",
    ],
)
def test_the_file_column_is_found_by_its_values(join, sheet):
    marked = join(["007.txt", "Ken.txt"], sheet)
    assert marks(marked) == {"007.txt": 3.5, "Ken.txt": 2}
    assert marked.remarks == []


def test_whatever_does_not_match_is_named(join):
    marked = join(["JPN510.txt", "a.txt", "b.txt", "c.txt"], "file,mark\njpn501.txt,1\na,2\nb,\nc,3\nc.txt,3\n")
    assert marks(marked) == {"a.txt": 2, "c.txt": 3}
    remarks = "\n".join(marked.remarks)
    assert 'no essay matches "jpn501.txt" (row 2). Did you mean "JPN510.txt"?' in remarks
    assert "JPN510.txt is left out" in remarks and "b.txt is left out" in remarks and "rows 5 and 6" in remarks


def test_an_essay_with_two_different_marks_is_left_out(join):
    marked = join(["a.txt", "b.txt"], "file,mark\na,1\nb,2\na,4\n")
    assert marks(marked) == {"b.txt": 2}
    assert "different scores" in marked.remarks[0]


def test_row_numbers_are_not_taken_for_file_names(join):
    marked = join(["1.txt", "2.txt"], "no,file,mark\n1,2,5\n2,1,3\n")
    assert marks(marked) == {"1.txt": 3, "2.txt": 5}


def test_one_name_in_two_folders(join):
    names = ["may/ken.txt", "june/ken.txt"]
    assert marks(join(names, "file,mark\nmay/ken,1\njune/ken.txt,2\n")) == {"may/ken.txt": 1, "june/ken.txt": 2}
    with pytest.raises(UserError, match="could be"):
        join(names, "file,mark\nken,1\n")


@pytest.mark.parametrize(
    ("sheet", "message"), [("file,mark\nx,1\n", "no column names the essays"), ("file,grade\na,1\n", '"grade"')]
)
def test_a_sheet_that_does_not_fit(join, sheet, message):
    with pytest.raises(UserError, match=message):
        join(["a.txt"], sheet)


@pytest.mark.parametrize(("cell", "label"), [("3.5E+00", 3.5), ("1,25E+01", 12.5), ("E", "E"), ("E+", "E+")])
def test_a_mark_in_scientific_notation_is_a_number(cell, label):
    assert read_label(cell, "marks.csv") == label
