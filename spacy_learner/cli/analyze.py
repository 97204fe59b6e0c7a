"""spacy-learner analyze"""

import argparse
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

from spacy_learner.cli.options import Subparsers, add_inputs, add_parser_option, open_inputs
from spacy_learner.cli.terminal import table_lines, tell, with_progress

SHOWN_MEASURES = {"W": "words", "S": "sentences", "MLT": "words/T-unit", "DC/C": "DC/C", "mtld": "MTLD"}


def register(subparsers: Subparsers) -> None:
    parser = subparsers.add_parser(
        "analyze", help="measure and score essays", description="Measure and score essays: one row for each."
    )
    add_inputs(parser)
    parser.add_argument("-o", "--output", metavar="FILE", help="write every column to a .csv or .jsonl file")
    scorer = parser.add_mutually_exclusive_group()
    scorer.add_argument("--model", metavar="DIR", help='a scorer that you trained, or "transformer"')
    scorer.add_argument("--no-score", action="store_true", help="give the measures only")
    add_parser_option(parser)
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> int:
    from spacy_learner.batch import Settings, analyze_essays, open_results
    from spacy_learner.corpus.writing import WRITERS, check_output

    if args.output:
        check_output(args.output, [*args.inputs, args.model, args.parser], tuple(WRITERS))
    source = open_inputs(args)
    count, _ = source.size()
    settings = Settings(args.parser, args.model, score=not args.no_score)
    evidence = bool(args.output and args.output.lower().endswith(".jsonl"))
    tally: Counter[bool] = Counter()
    results = counted(with_progress(analyze_essays(source, settings, evidence=evidence), count), tally)
    if args.output:
        with open_results(args.output) as write:
            for result in results:
                write(result)
        tell(f"Wrote {tally.total():,} row{'s' * (tally.total() != 1)} to {args.output}.")
    else:
        print_summary(results)
    if tally[False]:
        tell(f"{tally[False]:,} of {tally.total():,} could not be read; the note in each row says why.")
    return 1 if tally[False] else 0


def counted(results: Iterable[dict[str, Any]], tally: Counter[bool]) -> Iterator[dict[str, Any]]:
    for result in results:
        tally[result["readable"]] += 1
        yield result


def print_summary(results: Iterable[dict[str, Any]]) -> None:
    """The first target and a few measures, in a table that fits a terminal."""
    shown: dict[str, str] = {}
    rows = []
    for result in results:
        if not shown:
            first = [name for name in list(result)[1:3] if name.startswith(("score_", "band_"))]
            shown = {"id": "id"} | {name: name.partition("_")[0] for name in first} | SHOWN_MEASURES
        cells = [
            str(result[name]) if name.startswith("band_") and result[name] is not None else result[name]
            for name in shown
        ]
        rows.append([*cells, result["note"] or ""])
    for line in table_lines([*shown.values(), "note"], rows):
        print(line)
