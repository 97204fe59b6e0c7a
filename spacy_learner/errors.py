"""The error that a user can put right; front ends show its message without a traceback."""

from importlib.util import find_spec


class UserError(ValueError):
    """Says what is wrong, where, and what to do about it."""


def require_extra(extra: str, *modules: str) -> None:
    """Name the install command if one of an extra's modules is missing."""
    if any(find_spec(module) is None for module in modules):
        raise UserError(f'This needs the "{extra}" extra. Install it with: pip install "spacy-learner[{extra}]"')
