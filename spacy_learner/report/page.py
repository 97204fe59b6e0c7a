"""The shell of every page: one HTML file that holds its own styles and scripts, and may load nothing else.

A template extends "page.html", fills the blocks `title` and `body`, and may set `styles` and `scripts` to lists of
files in templates/. Whatever it prints is escaped.
"""

from base64 import b64encode
from hashlib import sha256
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from spacy_learner import __version__
from spacy_learner.corpus.writing import whole_or_nothing

NO_VALUE = "–"


def number(value: float | None, digits: int = 2) -> str:
    return NO_VALUE if value is None else f"{value:z,.{digits}f}"


def percent(share: float | None, digits: int = 0) -> str:
    return NO_VALUE if share is None else f"{share:.{digits}%}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def script_hash(script: str) -> str:
    """What lets this script, and no other, run under the page's content security policy."""
    return f"'sha256-{b64encode(sha256(script.encode()).digest()).decode()}'"


def make_environment(loader: Any) -> Environment:
    def joined_files(names: list[str]) -> Markup:
        return Markup("\n".join(loader.get_source(environment, name)[0] for name in names))

    environment = Environment(
        loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.globals.update(version=__version__, joined_files=joined_files)
    environment.filters.update(number=number, percent=percent, counted=counted, script_hash=script_hash)
    return environment


LOADER = PackageLoader("spacy_learner.report")
TEMPLATES = make_environment(LOADER)


def render_page(template: str, **context: Any) -> str:
    return TEMPLATES.get_template(template).render(context)


def write_page(template: str, path: str | Path, **context: Any) -> None:
    with whole_or_nothing(path) as draft, draft.open("w", encoding="utf-8", errors="replace") as stream:
        stream.writelines(TEMPLATES.get_template(template).generate(context))
