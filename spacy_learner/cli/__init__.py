"""The spacy-learner command.

Each command is a module here whose `register(subparsers)` adds a parser with a default `run(args) -> int | None`.
Heavy imports belong inside `run`, so that help and mistakes are answered at once.
"""

import argparse
import atexit
import gc
import io
import os
import signal
import sys
from collections.abc import Sequence
from importlib import import_module

from spacy_learner import __version__
from spacy_learner.cli.terminal import tell
from spacy_learner.errors import UserError

COMMANDS = (
    "download",
    "analyze",
    "train",
    "evaluate",
    "methods",
    "vectors",
    "cloze",
    "opinions",
    "serve",
)


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="spacy-learner", description="Measure, score and explain learners' English.")
    parser.add_argument("--version", action="version", version=f"%(prog)s {__version__}")
    subparsers = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for command in COMMANDS:
        import_module(f"{__name__}.{command}").register(subparsers)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command. Exit status 0: all was read; 1: some input could not be read; 2: nothing was done."""
    args = build_parser().parse_args(argv)
    atexit.register(gc.freeze)  # spares Python a last search for garbage among all of spaCy's objects
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a console that cannot show a Japanese name
    try:
        return args.run(args) or 0
    except UserError as error:
        tell(f"error: {error}")
    except BrokenPipeError:
        # The reader (head, say) has had enough; Python would complain again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except OSError as error:
        tell(f"error: {error.filename}: {error.strerror}." if error.filename else f"error: {error}")
    except KeyboardInterrupt:
        tell("Interrupted.")
        return 128 + signal.SIGINT
    return 2
