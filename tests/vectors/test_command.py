import json

from spacy_learner.cli import main
from spacy_learner.vectors import read_vectors


def run(*arguments):
    return main(["vectors", *map(str, arguments)])


def test_expand(files, tmp_path, capsys):
    assert run("expand", *files[:2], "--corpus", files[2], "--output", tmp_path / "out.vec") == 0
    shown = capsys.readouterr().out
    for expected in ("Imported 40 words", "92.9% before, 100.0% after", "precision at 10", "refree: referee"):
        assert expected in shown
    assert len(read_vectors(tmp_path / "out.vec")) == 160


def test_an_unreadable_text_is_reported(files, tmp_path, capsys):
    (tmp_path / "broken.docx").write_bytes(b"PK")
    corpus = [files[2], tmp_path / "broken.docx"]
    assert run("expand", *files[:2], "--corpus", *corpus, "--output", tmp_path / "out.vec") == 1
    assert "broken.docx" in capsys.readouterr().err


def test_evaluate(files, tmp_path, capsys):
    assert run("evaluate", *files, "--output", tmp_path / "out.json", "--plot", tmp_path / "curves.png") == 0
    assert "Against random vectors: it helped." in capsys.readouterr().out
    assert len(json.loads((tmp_path / "out.json").read_text())["learning_curve"]) == 2
    assert (tmp_path / "curves.png").read_bytes().startswith(b"\x89PNG")


def test_a_wrong_column(files, capsys):
    assert run("evaluate", *files, "--target", "lable") == 2
    assert 'Did you mean "label"' in capsys.readouterr().err


def test_nothing_to_import_is_explained(files, tmp_path, capsys):
    assert run("expand", files[1], files[0], "--output", tmp_path / "out.vec") == 0
    assert "no word that the base lacks" in capsys.readouterr().err


def test_an_unreadable_table_is_named(files, tmp_path, capsys):
    (tmp_path / "labelled.xlsx").write_bytes(b"PK")
    assert run("evaluate", *files[:2], tmp_path / "labelled.xlsx") == 2
    assert "labelled.xlsx" in capsys.readouterr().err
