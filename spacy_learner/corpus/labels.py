"""Marks in `doc.cats`, which holds only numbers: {"overall": 3.5}, and {"level=B1": 1} for a level or a class."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from spacy.tokens import Doc


def as_cats(labels: Mapping[str, float | str]) -> dict[str, float]:
    pairs = ((f"{name}={value}", 1.0) if isinstance(value, str) else (name, value) for name, value in labels.items())
    return dict(pairs)


def labels_of(doc: "Doc") -> dict[str, float | str]:
    labels: dict[str, float | str] = {}
    for key, number in doc.cats.items():
        name, is_level, level = key.partition("=")
        if not is_level:
            labels[name] = float(number)
        elif number:
            labels[name] = level
    return labels
