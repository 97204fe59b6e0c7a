"""spacy-learner serve"""

import argparse

from spacy_learner.cli.options import Subparsers, add_parser_option
from spacy_learner.errors import require_extra


def register(subparsers: Subparsers) -> None:
    parser = subparsers.add_parser(
        "serve", help="start a local web page", description="Start a web page, and a JSON interface, for analyze."
    )
    parser.add_argument("--port", type=int, default=8000, metavar="N", help="default: %(default)s; 0 takes a free one")
    parser.add_argument(
        "--host", default="127.0.0.1", metavar="ADDRESS", help="default: this machine only; any other needs a token"
    )
    parser.add_argument(
        "--allow-host", action="append", default=[], metavar="NAME", help="another name by which users reach it"
    )
    scorer = parser.add_mutually_exclusive_group()
    scorer.add_argument("--model", metavar="DIR", help='a scorer that you trained, or "transformer"')
    scorer.add_argument("--no-score", action="store_true", help="give the measures only")
    add_parser_option(parser)
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> None:
    require_extra("web", "fastapi", "uvicorn", "python_multipart")
    from spacy_learner.batch import Settings
    from spacy_learner.web.server import serve

    def announce(address: str) -> None:
        print(f"Open {address} in a browser. Ctrl-C stops the server.", flush=True)

    serve(Settings(args.parser, args.model, score=not args.no_score), args.host, args.port, args.allow_host, announce)
