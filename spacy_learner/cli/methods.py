"""spacy-learner methods"""

import argparse

from spacy_learner.cli.options import Subparsers, add_pipeline_options


def register(subparsers: Subparsers) -> None:
    parser = subparsers.add_parser(
        "methods",
        help="print a paragraph for a paper's methods section",
        description="Print versions and definitions. Give the options that you gave to analyze.",
    )
    add_pipeline_options(parser)
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> None:
    from spacy_learner import load
    from spacy_learner.report.methods import methods_paragraph
    from spacy_learner.scoring.pipeline import is_shipped

    print(methods_paragraph(load(args.parser, args.model, score=not args.no_score), is_shipped(args.model)))
