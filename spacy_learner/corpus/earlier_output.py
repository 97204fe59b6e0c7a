"""Our own results and reports, which users keep beside their essays: they are no input, and may be replaced."""

from collections.abc import Sequence

from spacy_learner.corpus.files import InputFile
from spacy_learner.corpus.tables import TABLE_SUFFIXES, read_tables
from spacy_learner.errors import UserError

RESULT_COLUMNS = (
    {"id", "note", "clauses_per_sentence", "MLT", "mtld"},
    {"id", "note", "polarity", "context", "expression_start", "target_start"},
)
REPORT_MARK = b'<meta name="generator" content="spacy-learner'


def are_result_columns(columns: Sequence[str]) -> bool:
    return any(ours.issubset(columns) for ours in RESULT_COLUMNS)


def is_earlier_output(file: InputFile) -> bool:
    try:
        if file.suffix in (".html", ".htm"):
            with file.open() as stream:
                return REPORT_MARK in stream.read(1_000)
        return file.suffix in TABLE_SUFFIXES and all(are_result_columns(table.columns) for table in read_tables(file))
    except UserError:
        return False
