"""spacy-learner download"""

import argparse

from spacy_learner.cli.options import Subparsers
from spacy_learner.cli.terminal import tell


def register(subparsers: Subparsers) -> None:
    parser = subparsers.add_parser(
        "download", help="install a spaCy parser", description="Install a spaCy parser, from conda-forge or GitHub."
    )
    parser.add_argument("name", nargs="?", default="en_core_web_sm", metavar="NAME", help="default: %(default)s")
    parser.add_argument("--source", choices=["conda-forge", "github"], help="try only this one")
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> None:
    from spacy_learner.download import download_pipeline

    download_pipeline(args.name, args.source, tell)
