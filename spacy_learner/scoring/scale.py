"""A rubric: the values that a target can take, and how they become numbers."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil, gcd, isfinite, log10
from typing import Literal

import numpy as np

from ..errors import UserError

Label = float | str
_CEFR = ["Pre-A1", *(level + plus for level in ("A1", "A2", "B1", "B2", "C1", "C2") for plus in ("", "+"))]
_LETTER_GRADES = [letter + sign for letter in "FEDCBA" for sign in ("-", "", "+")] + ["A*", "S"]
_COMMON_ORDERS = (
    _CEFR,
    _LETTER_GRADES,
    ["low", "medium", "high"],
    ["beginner", "elementary", "pre-intermediate", "intermediate", "upper-intermediate", "advanced"],
)
_MOST_STEPS = 200
_MOST_CLASSES = 30


def label_key(label: str) -> str:
    """Letter case, spaces and the width of a character make no other level."""
    return re.sub(r"\s", "", unicodedata.normalize("NFKC", label)).replace("−", "-").replace("–", "-").casefold()


@dataclass(frozen=True)
class Scale:
    kind: Literal["numbers", "levels", "classes"]
    values: list[Label]  # from lowest to highest, if they have an order

    @property
    def points(self) -> np.ndarray:
        """Where each value lies on the line of scores; levels count from 1."""
        return np.array(self.values, dtype=float) if self.kind == "numbers" else np.arange(1.0, len(self.values) + 1)

    def describe(self) -> str:
        if self.kind == "numbers":
            return f"{len(self.values)} bands from {self.values[0]:g} to {self.values[-1]:g}"
        if self.kind == "levels":
            return f"levels {' < '.join(map(str, self.values))}"
        return f"classes without an order: {', '.join(map(str, self.values))}"

    def number(self, label: Label, target: str) -> float:
        if self.kind == "numbers":
            if isinstance(label, str):
                raise UserError(f'"{target}" is scored in numbers, but one essay has "{label}".')
            return label
        keys = [label_key(str(value)) for value in self.values]
        if label_key(as_text(label)) not in keys:
            known = ", ".join(map(str, self.values))
            raise UserError(f'"{as_text(label)}" is not a value of "{target}", which has {known}.')
        return keys.index(label_key(as_text(label))) + 1.0

    def nearest(self, scores: np.ndarray) -> np.ndarray:
        """The index of the value that is closest to each score."""
        return np.searchsorted((self.points[:-1] + self.points[1:]) / 2, scores, side="right")

    def steps(self, marks: np.ndarray) -> np.ndarray:
        """As `nearest`, but counting on past either end: a new essay's mark may be one that training never saw."""
        beyond = marks - marks.clip(self.points[0], self.points[-1])
        return self.nearest(marks) + np.round(beyond / np.diff(self.points).min())


def as_text(label: Label) -> str:
    return label if isinstance(label, str) else f"{label:g}"


def find_scale(target: str, labels: Sequence[Label], order: Sequence[str] | None = None) -> Scale:
    """The scale that these labels are on; `order` gives levels from lowest to highest."""
    distinct = {label_key(as_text(label)): label for label in sorted(labels, key=as_text, reverse=True)}
    if len(distinct) < 2:
        raise UserError(f'"{target}" needs at least two different values to learn from; it has {len(distinct)}.')
    if order:
        return Scale("levels", list(order))
    words = sorted(label for label in distinct.values() if isinstance(label, str))
    if not words:
        return Scale("numbers", _number_steps(target, sorted(map(float, distinct.values()))))
    if len(words) < len(distinct):
        raise UserError(f'"{target}" mixes numbers with "{words[0]}". Empty that cell, or give an order of levels.')
    for levels in _COMMON_ORDERS:
        seen = [n for n, level in enumerate(levels) if label_key(level) in distinct]
        if len(seen) == len(distinct):
            # An unused level between the used ones is still a step, unless the rubric may well lack it.
            between = levels[seen[0] : seen[-1] + 1]
            usual = re.compile(r"[A-C][12]|[A-D]")
            return Scale("levels", [lv for lv in between if label_key(lv) in distinct or usual.fullmatch(lv)])
        if len(seen) >= 3 and len(distinct) - len(seen) <= 2:
            odd = next(word for word in words if label_key(word) not in map(label_key, levels))
            raise UserError(
                f'"{target}" has levels such as {levels[seen[0]]}, and "{odd}". Correct it, or give an order.'
            )
    if len(words) > _MOST_CLASSES:
        raise UserError(f'"{target}" has {len(words)} different values, such as "{words[0][:30]}": it is no rubric.')
    return Scale("classes", list(words))


def _number_steps(target: str, numbers: list[float]) -> list[Label]:
    if not all(map(isfinite, numbers)):
        raise UserError(f'"{target}" has a score that is not a finite number.')
    low, high = numbers[0], numbers[-1]
    step = gcd(*(round((number - low) * 10_000) for number in numbers)) / 10_000
    if not step or (high - low) / step > _MOST_STEPS:  # averages of several marks, such as 3.33
        if len(numbers) <= _MOST_CLASSES:
            return list(numbers)
        step = 10.0 ** ceil(log10((high - low) / _MOST_STEPS))
        low = round(low / step) * step
    return [round(low + n * step, 4) for n in range(round((high - low) / step) + 1)]
