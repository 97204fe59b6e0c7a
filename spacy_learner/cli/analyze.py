"""spacy-learner analyze"""

import argparse
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, closing
from typing import Any

from spacy_learner.cli.options import Subparsers, add_inputs, add_pipeline_options, open_inputs, positive_integer
from spacy_learner.cli.terminal import table_lines, tell, with_progress
from spacy_learner.errors import UserError

Result = dict[str, Any]

SHOWN_MEASURES = {"W": "words", "S": "sentences", "MLT": "words/T-unit", "DC/C": "DC/C", "mtld": "MTLD"}


def register(subparsers: Subparsers) -> None:
    parser = subparsers.add_parser(
        "analyze",
        help="measure and score essays",
        description="Measure and score essays: one row for each.",
        epilog="If a run with --output or --report is interrupted, the same command goes on where it stopped.",
    )
    add_inputs(parser)
    parser.add_argument("-o", "--output", metavar="FILE", help="write every column to a .csv, .xlsx or .jsonl file")
    parser.add_argument("--report", metavar="FILE", help="write an .html report on the class and on each essay")
    add_pipeline_options(parser)
    place = parser.add_mutually_exclusive_group()
    place.add_argument(
        "--jobs", type=positive_integer, metavar="N", help="processes (default: as many as the input repays)"
    )
    place.add_argument("--scheduler", metavar="ADDRESS", help="run on this Dask cluster")
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> int:
    from spacy_learner.batch import Settings, analyze_essays, default_jobs, open_journal, open_results
    from spacy_learner.corpus.writing import WRITERS, check_output

    for path, suffixes in [(args.output, tuple(WRITERS)), (args.report, (".html", ".htm"))]:
        if path:
            check_output(path, [*args.inputs, args.model, args.parser], suffixes)
    source = open_inputs(args)
    count, characters = source.size()
    check_room(args, count)
    settings = Settings(args.parser, args.model, score=not args.no_score)
    evidence = bool(args.report or (args.output or "").lower().endswith(".jsonl"))
    jobs = args.jobs or default_jobs(characters, settings)
    summary = Summary()
    tally: Counter[bool] = Counter()
    with ExitStack() as stack:
        destination = args.output or args.report
        journal = stack.enter_context(open_journal(destination, settings, evidence)) if destination else None
        if journal and journal.finished:
            tell(f"Resuming: {journal.finished:,} of {count:,} essays are already done.")
        write = stack.enter_context(open_results(args.output)) if args.output else summary.add
        results = analyze_essays(
            source, settings, evidence=evidence, jobs=jobs, scheduler=args.scheduler, journal=journal
        )
        written = writing(with_progress(stack.enter_context(closing(results)), count), write, tally)
        if args.report:
            from spacy_learner.report.essays import write_report

            write_report(written, args.report, model=args.model)
        for _ in written:
            pass
    if args.output:
        tell(f"Wrote {tally.total():,} row{'s' * (tally.total() != 1)} to {args.output}.")
    else:
        summary.print()
    if args.report:
        tell(f"Wrote the report to {args.report}.")
    if tally[False]:
        tell(f"{tally[False]:,} of {tally.total():,} could not be read; the note in each row says why.")
    return 1 if tally[False] else 0


def check_room(args: argparse.Namespace, count: int) -> None:
    """Refuse now what would not fit at the end of a long run."""
    if (args.output or "").lower().endswith(".xlsx"):
        from spacy_learner.corpus.workbooks import check_sheet_rows

        check_sheet_rows(args.output, count + 1)
    if args.report:
        from spacy_learner.report.essays import MAX_REPORT_ESSAYS

        if count > MAX_REPORT_ESSAYS:
            raise UserError(f"A report holds up to {MAX_REPORT_ESSAYS:,} essays, not {count:,}. Use --output instead.")


def writing(results: Iterable[Result], write: Callable[[Result], None], tally: Counter[bool]) -> Iterator[Result]:
    for result in results:
        write(result)
        tally[result["readable"]] += 1
        yield result


class Summary:
    """The first target and a few measures, in a table that fits a terminal."""

    def __init__(self) -> None:
        self.headings: dict[str, str] = {}
        self.rows: list[list[Any]] = []

    def add(self, result: Result) -> None:
        if not self.headings:
            first = {name: name.partition("_")[0] for name in list(result)[1:3] if name.startswith(("score_", "band_"))}
            self.headings = {"id": "id"} | first | SHOWN_MEASURES
        # A band is a label, and is not padded with decimals.
        cells = [
            str(result[name]) if name.startswith("band_") and result[name] is not None else result[name]
            for name in self.headings
        ]
        self.rows.append([*cells, result["note"] or ""])

    def print(self) -> None:
        for line in table_lines([*self.headings.values(), "note"], self.rows):
            print(line)
