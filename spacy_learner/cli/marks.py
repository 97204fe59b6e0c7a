"""What `train` and `evaluate` share: their arguments, and their table of figures."""

import argparse
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

from spacy_learner.cli.options import add_inputs, add_parser_option, open_inputs
from spacy_learner.cli.terminal import format_cell, table_lines

if TYPE_CHECKING:
    from spacy_learner.corpus.scores import MarkedEssays

METHODS = ("fast", "knn", "transformer")
_HEADINGS = {
    "qwk": "QWK",
    "kappa": "kappa",
    "exact": "exact",
    "adjacent": "adjacent",
    "r": "r",
    "rmse": "RMSE",
    "smd": "SMD",
}


def add_marked_inputs(parser: argparse.ArgumentParser) -> None:
    add_inputs(parser)
    add_columns(parser, "--target", 'the columns that hold the marks, or "folder"', required=True)
    parser.add_argument("--scores", metavar="TABLE", help="a sheet that names each file and gives its marks")
    parser.add_argument("--levels", nargs="+", metavar="LEVEL", help="the values of the rubric, from lowest to highest")
    parser.add_argument(
        "--from-scratch", action="store_true", help="do not build on the shipped weights, which are non-commercial"
    )
    add_parser_option(parser)


def add_columns(parser: argparse.ArgumentParser, flag: str, help: str, required: bool = False) -> None:
    parser.add_argument(flag, nargs="+", action="extend", default=[], metavar="COLUMN", required=required, help=help)


def open_marked(args: argparse.Namespace) -> "MarkedEssays":
    from spacy_learner.corpus.scores import read_marked

    if args.levels and len(args.levels) == 1:
        args.levels = [level.strip() for level in args.levels[0].split(",")]
    return read_marked(open_inputs(args), args.target, args.scores)


def print_figures(rows: Iterable[tuple[str, Mapping[str, Any]]]) -> None:
    rows = list(rows)
    shown = [key for key in _HEADINGS if any(figures.get(key) is not None for _, figures in rows)]
    cells = [[name, *(figures.get(key) for key in shown)] for name, figures in rows]
    for line in table_lines(["", *(_HEADINGS[key] for key in shown)], cells, _three_decimals):
        print(line)


def _three_decimals(value: Any) -> str:
    return f"{value:.3f}" if isinstance(value, float) else format_cell(value)
