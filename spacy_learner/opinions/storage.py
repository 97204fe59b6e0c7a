"""Stored models carry the version of their format."""

from ..errors import UserError


def check_version(version: int, newest: int, where: str) -> None:
    if version > newest:
        raise UserError(
            f"{where}: the opinion model has format version {version}, and this release reads up to {newest}. "
            "Upgrade with: pip install --upgrade spacy-learner"
        )
