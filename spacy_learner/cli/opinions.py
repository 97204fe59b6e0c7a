"""spacy-learner opinions"""

import argparse
import json
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from spacy_learner.cli.options import (
    Subparsers,
    add_inputs,
    add_parser_option,
    check_outputs,
    open_inputs,
    positive_integer,
)
from spacy_learner.cli.terminal import table_lines, tell, with_progress
from spacy_learner.errors import UserError

if TYPE_CHECKING:
    from spacy.language import Language

    from spacy_learner.opinions.results import Result

LABELLED = 'JSON Lines, with a "text" and its "opinions" on each line'


def register(subparsers: Subparsers) -> None:
    summary = "find opinions, their targets and their polarity"
    parser = subparsers.add_parser("opinions", help=summary, description=f"{summary.capitalize()}.")
    actions = parser.add_subparsers(title="actions", metavar="ACTION", required=True)

    def add(run: Callable[[argparse.Namespace], int | None], summary: str) -> argparse.ArgumentParser:
        action = actions.add_parser(run.__name__, help=summary, description=f"{summary.capitalize()}.")
        action.set_defaults(run=run)
        add_parser_option(action)
        action.add_argument(
            "--no-dependencies",
            dest="dependencies",
            action="store_false",
            help="use tags but no dependency parse: for tweets, and other text that parses badly",
        )
        if run in (extract, evaluate):
            action.add_argument("--model", metavar="DIR", help="a joint or transformer model that you trained")
        return action

    action = add(extract, "find the opinions in texts")
    add_inputs(action)
    action.add_argument(
        "-o",
        "--output",
        metavar="FILE",
        help="write a .jsonl file, or a .csv or .xlsx file with a row for each opinion",
    )
    action.add_argument("--report", metavar="FILE", help="write an .html page: the texts, and targets by polarity")

    action = add(train, "train the joint model on labelled texts")
    action.add_argument("labelled", nargs="+", metavar="LABELLED", help=LABELLED)
    action.add_argument("-o", "--output", metavar="DIR", required=True, help="the folder for the trained pipeline")
    action.add_argument("--seed", type=int, default=0, metavar="N", help="default: 0")
    action.add_argument("--from-scratch", action="store_true", help="do not build on the shipped weights")

    action = add(evaluate, "compare the opinions that are found with labelled ones")
    action.add_argument("labelled", nargs="+", metavar="LABELLED", help=LABELLED)
    action.add_argument("-o", "--output", metavar="FILE", help="write the figures to a .json file")

    action = add(experiments, "measure how much expressions and targets help to find each other")
    action.add_argument("train", metavar="TRAIN", help=LABELLED)
    action.add_argument("test", metavar="TEST", help="other labelled texts, on which to measure")
    action.add_argument("--seeds", type=positive_integer, default=3, metavar="N", help="repeats (default: 3)")
    action.add_argument("-o", "--output", metavar="FILE", help="write the figures to a .json file")
    action.add_argument("--plot", metavar="FILE", help="draw them in a .png or .svg file")


@contextmanager
def loaded(args: argparse.Namespace) -> "Iterator[Language]":
    from threadpoolctl import threadpool_limits

    from spacy_learner.opinions.pipeline import opinion_pipeline

    nlp = opinion_pipeline(args.model, args.parser, args.dependencies)
    with threadpool_limits(1, "blas"):  # the parser's matrices are too small to gain from threads
        yield nlp


def extract(args: argparse.Namespace) -> int:
    from spacy_learner.corpus.writing import WRITERS
    from spacy_learner.opinions import results
    from spacy_learner.report.opinions import MAX_REPORT_TEXTS, write_report

    inputs = [*args.inputs, args.model, args.parser]
    check_outputs(inputs, (args.output, tuple(WRITERS)), (args.report, (".html", ".htm")))
    source = open_inputs(args)
    count, _ = source.size()
    if args.report and count > MAX_REPORT_TEXTS:
        raise UserError(f"A report holds up to {MAX_REPORT_TEXTS:,} texts, not {count:,}. Use --output instead.")
    tally: Counter[str] = Counter()
    with loaded(args) as nlp:
        found: Iterable[Result] = counting(with_progress(results.extract(nlp, source), count, "texts"), tally)
        if args.report:
            write_report(found := list(found), args.report)
        if args.output:
            write_results(found, args.output)
        elif not args.report:
            print_results(found)
    written = " and ".join(filter(None, [args.output, args.report]))
    tell(f"Opinions: {tally['opinions']:,}. Texts: {tally['texts']:,}." + f" Wrote {written}." * bool(written))
    if tally["unread"]:
        tell(f"{tally['unread']:,} of {tally['texts']:,} could not be read; the note of each says why.")
    return 1 if tally["unread"] else 0


def counting(results: "Iterable[Result]", tally: Counter[str]) -> "Iterator[Result]":
    for result in results:
        tally.update(texts=1, opinions=len(result.opinions), unread=bool(result.source.problem))
        yield result


def write_results(results: "Iterable[Result]", path: str) -> None:
    from spacy_learner.corpus.writing import write_rows

    if path.lower().endswith(".jsonl"):
        write_rows((result.record() for result in results), path)
    else:
        write_rows((row for result in results for row in result.rows()), path)


def print_results(results: "Iterable[Result]") -> None:
    header = ["id", "polarity", "expression", "target"]
    rows = [[*map(row.get, header), row["note"] or ""] for result in results for row in result.rows()]
    print(*table_lines([*header, "note"], rows), sep="\n")


def train(args: argparse.Namespace) -> None:
    from spacy_learner.corpus.writing import whole_or_nothing
    from spacy_learner.opinions.records import read_records

    check_outputs([*args.labelled, args.parser], (args.output, ()))
    records = read_records(*args.labelled)

    from spacy_learner.corpus.pipelines import save_without_words
    from spacy_learner.opinions.pipeline import joint_extractor_of, joint_pipeline

    with whole_or_nothing(args.output) as draft:
        nlp = joint_pipeline(
            args.parser, dependencies=args.dependencies, seed=args.seed, pretrained=not args.from_scratch
        )
        extractor = joint_extractor_of(nlp)
        sentences, alignment = extractor.labelled(nlp, records, with_progress)
        print(alignment, flush=True)
        extractor.fit(nlp, sentences, with_progress)
        save_without_words(nlp, draft)
    tell(f'Saved to {args.output}. Measure it on other texts with "opinions evaluate --model {args.output}".')


def evaluate(args: argparse.Namespace) -> None:
    from spacy_learner.opinions import metrics
    from spacy_learner.opinions.records import read_records

    check_outputs([*args.labelled, args.model, args.parser], (args.output, (".json",)))
    records = read_records(*args.labelled)
    with loaded(args) as nlp:
        docs = with_progress(nlp.pipe(record.text for record in records), len(records), "texts")
        scores = metrics.evaluate([doc._.opinions for doc in docs], [record.opinions for record in records])
    rows = [[name, match, *figures.values()] for name, kinds in scores.items() for match, figures in kinds.items()]
    print_figures(["", "match", "precision", "recall", "F1", "found", "labelled"], rows)
    write_figures(scores, args.output)


def experiments(args: argparse.Namespace) -> None:
    from spacy_learner.opinions.records import read_records

    inputs = [args.train, args.test, args.parser]
    check_outputs(inputs, (args.output, (".json",)), (args.plot, (".png", ".svg")))
    training, held_out = read_records(args.train), read_records(args.test)

    from spacy_learner.opinions.joint.experiments import MATCHES, TRIALS_PER_SEED, Experiments, summarize
    from spacy_learner.opinions.pipeline import joint_extractor_of, joint_pipeline

    nlp = joint_pipeline(args.parser, dependencies=args.dependencies)
    extractor = joint_extractor_of(nlp)
    sentences, alignment = extractor.labelled(nlp, training, with_progress)
    tell(f"{args.train}: {alignment}")
    texts = extractor.read_all(nlp, held_out, with_progress)
    study = Experiments(sentences, texts, [record.opinions for record in held_out], args.dependencies)
    tell(f"{args.test}: {study.alignment} All count in the figures.")
    trials = (trial for seed in range(args.seeds) for trial in study.trials(seed))
    summary = summarize(with_progress(trials, args.seeds * TRIALS_PER_SEED, "trials"))
    rows = [[r["spans"], r["setting"], *(r[match][of] for match in MATCHES for of in ("mean", "sd"))] for r in summary]
    print_figures(["spans", "setting", "exact F1", "sd", "overlap F1", "sd"], rows)
    write_figures(summary, args.output)
    if args.plot:
        from spacy_learner.report.experiments import plot_experiments

        plot_experiments(summary, Path(args.test).stem, args.plot)


def print_figures(header: list[str], rows: list[list[Any]]) -> None:
    def cell(value: Any) -> str:
        return f"{value:.3f}" if isinstance(value, float) else "-" if value is None else str(value)

    print(*table_lines(header, rows, cell), sep="\n")


def write_figures(figures: Any, path: str | None) -> None:
    from spacy_learner.corpus.writing import whole_or_nothing

    if path:
        with whole_or_nothing(path) as draft:
            draft.write_text(json.dumps(figures, indent=1) + "\n", "utf-8")
