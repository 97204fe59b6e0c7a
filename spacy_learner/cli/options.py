"""Arguments that several commands share."""

import argparse
from collections.abc import Sequence
from typing import TYPE_CHECKING, TypeAlias

from spacy_learner.cli.terminal import tell

if TYPE_CHECKING:
    from spacy_learner.corpus import EssaySource

Subparsers: TypeAlias = "argparse._SubParsersAction[argparse.ArgumentParser]"


def add_inputs(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "inputs",
        nargs="+",
        metavar="INPUT",
        help='a file, folder, zip, table with one text a row, or "-" for standard input',
    )
    parser.add_argument(
        "--text-column", metavar="C", help='the column of a table that holds the texts (default: "text")'
    )
    parser.add_argument("--id-column", metavar="C", help='the column that names each text (default: "id")')


def open_inputs(args: argparse.Namespace) -> "EssaySource":
    """The essays that the arguments of `add_inputs` name."""
    from spacy_learner.corpus import read_essays

    source = read_essays(args.inputs, text_column=args.text_column, id_column=args.id_column)
    for name in source.skipped:
        tell(f"Passed over {name}: this table holds no essays.")
    return source


def add_parser_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--parser", metavar="NAME", help="an English spaCy pipeline or its folder (default: en_core_web_sm)"
    )


def add_pipeline_options(parser: argparse.ArgumentParser) -> None:
    scorer = parser.add_mutually_exclusive_group()
    scorer.add_argument("--model", metavar="DIR", help='a scorer that you trained, or "transformer"')
    scorer.add_argument("--no-score", action="store_true", help="give the measures only")
    add_parser_option(parser)


def positive_integer(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f'"{text}" is not a whole number of 1 or more')
    return int(text)


def check_outputs(inputs: Sequence[str | None], *outputs: tuple[str | None, Sequence[str]]) -> None:
    from spacy_learner.corpus.writing import check_output

    for path, suffixes in outputs:
        if path:
            check_output(path, inputs, suffixes)
