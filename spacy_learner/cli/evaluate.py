"""spacy-learner evaluate"""

import argparse
import json
from typing import Any

from spacy_learner.cli.marks import METHODS, add_columns, add_marked_inputs, open_marked, print_figures
from spacy_learner.cli.options import Subparsers, check_outputs
from spacy_learner.cli.terminal import printable, tell, with_progress
from spacy_learner.errors import UserError

_USUAL_FOLDS = 5


def register(subparsers: Subparsers) -> None:
    parser = subparsers.add_parser(
        "evaluate",
        help="see how well a scorer agrees with raters",
        description="Compare a model's scores with raters' marks, or cross-validate a method on them.",
    )
    add_marked_inputs(parser)
    parser.add_argument("--model", metavar="DIR", help='a trained scorer, or "transformer" (default: the shipped one)')
    parser.add_argument("--folds", metavar="K", type=int, help="cross-validate instead, in K folds")
    parser.add_argument("--method", choices=METHODS, help="the method to cross-validate (default: fast)")
    parser.add_argument("--keep-apart", metavar="COLUMN", help="no value of this column (a prompt) is in two folds")
    add_columns(parser, "--group", "report errors by the subgroups in these columns")
    add_columns(parser, "--rater", "a second rater's marks, or the marks of all raters")
    parser.add_argument("-o", "--output", metavar="F.json", help="write every figure and prediction")
    parser.add_argument("--report", metavar="F.html", help="write a report with plots")
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> int:
    from spacy_learner.corpus.writing import whole_or_nothing

    wants_folds = args.folds is not None or any([args.method, args.keep_apart, args.levels, args.from_scratch])
    if wants_folds and args.model:
        raise UserError("--model tests a trained scorer, and the options for folds train new ones. Give one of them.")
    if args.folds is not None and args.folds < 2:
        raise UserError("--folds must be 2 or more.")
    inputs = [*args.inputs, args.scores, args.model, args.parser]
    check_outputs(inputs, (args.output, (".json",)), (args.report, (".html",)))
    marked = open_marked(args)
    for remark in marked.remarks:
        tell(remark)

    from spacy_learner import load
    from spacy_learner.scoring.evaluation import Plan, evaluate
    from spacy_learner.scoring.training import untrained_pipeline

    if wants_folds:
        nlp = untrained_pipeline(marked, args.method or "fast", args.levels, args.parser, not args.from_scratch)
    else:
        nlp = load(args.parser, args.model)
    plan = Plan((args.folds or _USUAL_FOLDS) if wants_folds else None, args.group, args.rater, args.keep_apart)
    evaluation = evaluate(nlp, marked, plan, with_progress)
    for remark in evaluation["remarks"][len(marked.remarks) :]:
        tell(remark)
    if args.output:
        with whole_or_nothing(args.output) as draft:
            draft.write_text(json.dumps(evaluation, indent=1, allow_nan=False), "utf-8")
    if args.report:
        from spacy_learner.report.evaluation import write_evaluation_report

        write_evaluation_report(evaluation, args.report)
    print_summary(evaluation)
    return 1 if marked.unreadable else 0


def print_summary(evaluation: dict[str, Any]) -> None:
    how = f"{evaluation['folds']}-fold cross-validation" if evaluation["folds"] else "a trained model"
    print(f"{evaluation['essays']:,} essays; method {evaluation['method']}; {how}.")
    targets = evaluation["targets"]
    first = next(iter(targets.values()))
    rows = [(f"  baseline: {name}", figures) for name, figures in first["baselines"].items()]
    if first["raters"]:
        rows += [(f"  {pair['first']} and {pair['second']}", pair) for pair in first["raters"]["pairs"]]
    print_figures([*list(targets.items())[:1], *rows, *list(targets.items())[1:]])
    if len(targets) > 1 and evaluation["mcrmse"] is not None:
        print(f"MCRMSE {evaluation['mcrmse']:.3f}")
    if first["raters"] and first["raters"]["prmse"] is not None:
        print(f"PRMSE {first['raters']['prmse']:.3f}")
    for flag in evaluation["flags"]:
        print(printable(flag))
