"""What commands show while they run: messages, progress and tables."""

import re
import sys
import time
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, TypeVar

Item = TypeVar("Item")

PROGRESS_DELAY_SECONDS = 2
LOG_INTERVAL_SECONDS = 30


def printable(text: str) -> str:
    """One line without control characters, which a file's name or cell could use to command the terminal."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f]+", " ", text)


def tell(message: str) -> None:
    print(printable(message), file=sys.stderr)


def with_progress(items: Iterable[Item], total: int | None = None, unit: str = "essays") -> Iterator[Item]:
    """Pass items on, with a bar on standard error once the work has proved to be long."""
    remaining = iter(items)
    deadline = None
    for done, item in enumerate(remaining, 1):
        yield item
        deadline = deadline or time.monotonic() + PROGRESS_DELAY_SECONDS
        if time.monotonic() > deadline and done != total:
            from tqdm import tqdm

            interval = 0.2 if sys.stderr.isatty() else LOG_INTERVAL_SECONDS
            yield from tqdm(
                remaining,
                total=total,
                initial=done,
                unit=f" {unit}",
                smoothing=0,
                mininterval=interval,
                maxinterval=interval,
            )


def format_cell(value: Any) -> str:
    if value is None:
        return "-"
    return f"{value:.2f}" if isinstance(value, float) else printable(str(value))


def display_width(text: str) -> int:
    return sum(2 if unicodedata.east_asian_width(character) in "WF" else 1 for character in text)


def table_lines(
    header: Sequence[str], rows: Iterable[Sequence[Any]], formatter: Callable[[Any], str] = format_cell
) -> Iterator[str]:
    """Aligned columns, numbers to the right."""
    rows = list(rows)
    numeric = [any(isinstance(row[index], int | float) for row in rows) for index in range(len(header))]
    lines = [[printable(name) for name in header], *([formatter(value) for value in row] for row in rows)]
    widths = [max(map(display_width, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        cells = []
        for cell, width, to_right in zip(line, widths, numeric, strict=True):
            padding = " " * (width - display_width(cell))
            cells.append(padding + cell if to_right else cell + padding)
        yield "  ".join(cells).rstrip()
