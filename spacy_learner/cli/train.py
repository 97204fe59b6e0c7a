"""spacy-learner train"""

import argparse

from spacy_learner.cli.marks import METHODS, add_marked_inputs, open_marked, print_figures
from spacy_learner.cli.options import Subparsers
from spacy_learner.cli.terminal import printable, tell, with_progress
from spacy_learner.errors import UserError


def register(subparsers: Subparsers) -> None:
    parser = subparsers.add_parser(
        "train", help="train a scorer on your own marks", description="Train a scorer on essays that you have marked."
    )
    add_marked_inputs(parser)
    parser.add_argument("--method", choices=METHODS, default="fast", help="default: fast")
    parser.add_argument("-o", "--output", metavar="DIR", required=True, help="the folder for the trained pipeline")
    parser.add_argument("--plot", metavar="FILE", help="with knn: draw accuracy for k = 1 to 30, as .png or .svg")
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> int:
    from spacy_learner.corpus.writing import check_output, whole_or_nothing

    inputs = [*args.inputs, args.scores, args.parser]
    check_output(args.output, inputs)
    if args.plot:
        if args.method != "knn":
            raise UserError("--plot draws accuracy by number of neighbours, so it needs --method knn.")
        check_output(args.plot, inputs, (".png", ".svg"))
    marked = open_marked(args)
    for remark in marked.remarks:
        tell(remark)

    from spacy_learner.corpus.pipelines import save_without_words
    from spacy_learner.scoring.neighbours import NeighboursEstimator
    from spacy_learner.scoring.pipeline import scorer_of
    from spacy_learner.scoring.training import train, untrained_pipeline

    nlp = untrained_pipeline(marked, args.method, args.levels, args.parser, pretrained=not args.from_scratch)
    with whole_or_nothing(args.output) as draft:
        figures = train(nlp, marked, tell, with_progress)
        save_without_words(nlp, draft)
    model = scorer_of(nlp).fitted
    for target in model.targets:
        print(printable(f"{target.name}: {target.scale.describe()}"))
    print(f"Trained on {len(model.memory.fingerprints):,} essays. With each left out in turn:")
    print_figures(figures.items())
    if isinstance(model.estimator, NeighboursEstimator):
        print(f"The most accurate number of neighbours is k = {model.estimator.k}.")
        if args.plot:
            from spacy_learner.report.neighbours import plot_accuracy

            plot_accuracy(model.estimator.accuracies, model.estimator.k, args.plot)
    tell(f'Saved to {args.output}. Use it with "analyze --model"; "evaluate --folds 5" says how far to trust it.')
    return 1 if marked.unreadable else 0
