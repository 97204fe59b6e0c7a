from spacy_learner.cli import terminal


def test_table_lines_up_wide_characters_and_numbers():
    rows = [["山田", 3.456, None], ["a\x1b[2J\nb", 12, "note"]]
    assert list(terminal.table_lines(["id", "score", "note"], rows)) == [
        "id       score  note",
        "山田      3.46  -",
        "a [2J b     12  note",
    ]


def test_only_long_work_shows_progress(capsys, monkeypatch):
    assert list(terminal.with_progress(range(5), 5)) == [0, 1, 2, 3, 4]
    assert capsys.readouterr() == ("", "")
    monkeypatch.setattr(terminal, "PROGRESS_DELAY_SECONDS", -1)
    assert list(terminal.with_progress(range(5), 5)) == [0, 1, 2, 3, 4]
    out, err = capsys.readouterr()
    assert out == ""
    assert "5/5" in err
