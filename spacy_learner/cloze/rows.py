"""Solutions and findings as records to be written."""

from collections.abc import Iterator
from string import ascii_uppercase as LETTERS
from typing import Any

from .checking import Finding
from .items import Faulty, Item
from .solver import Solution

CONTEXT_CHARACTERS = 60
FINDING_COLUMNS = (
    *("id", "gap", "problem", "key", "option", "option_text", "option_probability"),
    *("rival", "rival_text", "rival_probability", "context", "error"),
)


def item_record(result: Solution | Faulty) -> dict[str, Any]:
    if isinstance(result, Faulty):
        return {"id": result.id, "answers": None, "probabilities": None, "filled": None, "error": result.problem}
    return {
        "id": result.item.id,
        "answers": result.answers,
        "probabilities": result.probabilities,
        "filled": result.filled,
    }


def gap_rows(result: Solution | Faulty, width: int) -> Iterator[dict[str, Any]]:
    """For a spreadsheet: one row a gap, with the probabilities of `width` options. The first has the filled text."""
    columns = [f"probability_{letter}" for letter in LETTERS[:width]]
    empty: dict[str, Any] = dict.fromkeys(["id", "gap", "answer", "answer_text", *columns, "filled", "error"])
    if isinstance(result, Faulty):
        yield empty | {"id": result.id, "error": result.problem}
        return
    for gap, answer in enumerate(result.answers):
        row = empty | dict(zip(columns, result.probabilities[gap], strict=False))
        row.update(id=result.item.id, gap=gap + 1, answer=LETTERS[answer], answer_text=result.item.options[gap][answer])
        yield row | {"filled": None if gap else result.filled}


def finding_row(solution: Solution, finding: Finding) -> dict[str, Any]:
    item, gap, key = solution.item, finding.gap, solution.item.keys[finding.gap]
    row: dict[str, Any] = dict.fromkeys(FINDING_COLUMNS)
    row.update(id=item.id, gap=gap + 1, problem=finding.problem, key=None if key is None else LETTERS[key])
    for role, index in zip(("option", "rival"), finding.options, strict=True):
        row[role], row[f"{role}_text"] = LETTERS[index], item.options[gap][index]
        row[f"{role}_probability"] = solution.probabilities[gap][index]
    return row | {"context": context(item, gap)}


def faulty_finding_row(faulty: Faulty) -> dict[str, Any]:
    return dict.fromkeys(FINDING_COLUMNS) | {"id": faulty.id, "problem": "unreadable", "error": faulty.problem}


def context(item: Item, gap: int) -> str:
    start, end = item.gaps[gap]
    before, after = item.text[max(0, start - CONTEXT_CHARACTERS) : start], item.text[end : end + CONTEXT_CHARACTERS]
    if start > CONTEXT_CHARACTERS:
        before = "... " + before.partition(" ")[2]
    if len(item.text) - end > CONTEXT_CHARACTERS:
        after = after.rpartition(" ")[0] + " ..."
    return " ".join(f"{before}[___]{after}".split())
