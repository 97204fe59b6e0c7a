"""Finding the gaps in a text, as people type them."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple


class Gap(NamedTuple):
    start: int
    end: int


NUMBER = r"\d{1,3}"
LABEL = rf"[(（\[] ?{NUMBER} ?[)）\]]"
SPACE = r"[^\S\n]"
LABEL_BEFORE = re.compile(rf"{LABEL}{SPACE}{{0,3}}\Z")
LABEL_AFTER = re.compile(rf"{SPACE}{{0,3}}{LABEL}")
COUNT_BEFORE = re.compile(rf"(?<!\d)({NUMBER})[.)]?{SPACE}{{0,3}}\Z")
COUNT_AFTER = re.compile(rf"{SPACE}{{0,3}}({NUMBER})(?!\d)(?:\.(?= ?[.,]| [a-z]))?")
NEARBY = 12  # characters in which a gap's number is looked for
RULE_LENGTH = 15
DASH = "[-–—―－]"

UNDERSCORES = [
    re.compile(rf"(?<![_＿])(?:_(?: _(?!_)){{2,}}|[_＿]++(?:{LABEL}|{NUMBER}\.?| {NUMBER} )[_＿]+|[_＿]{{2,}}|＿)"),
    re.compile(r"(?<!\w)_(?!\w)"),
]
USUAL_STYLES = [
    re.compile(r"[\[<](?:mask|blank|gap)[\]>]", re.IGNORECASE),
    re.compile(rf"{DASH}{{3,}}+\(?{NUMBER}[.)]?{DASH}{{3,}}|{DASH}{{4,}}|[—―]{{2,}}"),
    re.compile(r"[*＊]+"),
    re.compile(r"[-–]{3}"),
]
# Text, unless there is nothing else.
LAST_RESORTS = [
    re.compile(rf"[(（]{SPACE}*[)）]"),
    re.compile(r"\.{4,}|…{2,}"),
    re.compile(LABEL),
]


def find_gaps(text: str, expected: int | None = None) -> list[Gap]:
    """The gaps of one style, each with its number if it has one. Underscores win.

    Among the other styles, and between a gap and a rule across the page, the `expected` count decides.
    """
    underscores = next(filter(None, (marks(style, text) for style in UNDERSCORES)), None)
    if underscores:
        short = [gap for gap in underscores if gap.end - gap.start < RULE_LENGTH or not fills_line(text, gap)]
        readings = [underscores, short]
    else:
        styles = [marks(style, text) for style in USUAL_STYLES]
        readings = [[gap for gap in gaps if not fills_line(text, gap)] for gaps in styles]
        readings += styles if any(readings) else styles + [marks(style, text) for style in LAST_RESORTS]
    readings = [gaps for gaps in readings if gaps] or [[]]
    return with_numbers(text, next((gaps for gaps in readings if len(gaps) == expected), readings[0]))


def marks(style: re.Pattern[str], text: str) -> list[Gap]:
    return [Gap(*match.span()) for match in style.finditer(text)]


def fills_line(text: str, gap: Gap) -> bool:
    before, after = text[max(0, gap.start - NEARBY) : gap.start], text[gap.end : gap.end + NEARBY]
    return not before.rpartition("\n")[2].strip() and not after.partition("\n")[0].strip()


def with_numbers(text: str, gaps: list[Gap]) -> list[Gap]:
    """Widen gaps over their numbers. A number without brackets is one only if all gaps count up in that way."""
    floors = [0, *(gap.end for gap in gaps)]
    ceilings = [*(gap.start for gap in gaps[1:]), len(text)]

    def before(pattern: re.Pattern[str]) -> list[re.Match[str] | None]:
        return [pattern.search(text, max(floors[i], gap.start - NEARBY), gap.start) for i, gap in enumerate(gaps)]

    def after(pattern: re.Pattern[str]) -> list[re.Match[str] | None]:
        return [pattern.match(text, gap.end, ceilings[i]) for i, gap in enumerate(gaps)]

    usual, other = sorted((before(LABEL_BEFORE), after(LABEL_AFTER)), key=lambda matches: matches.count(None))
    taken = {match[0].strip() for match in usual if match}
    found = [
        match or (spare if spare and spare[0].strip() not in taken else None)
        for match, spare in zip(usual, other, strict=True)
    ]
    if not any(found) and len(gaps) > 1:
        found = next(filter(counts_up, (before(COUNT_BEFORE), after(COUNT_AFTER))), found)
    return [
        Gap(min(gap.start, match.start()), max(gap.end, match.end())) if match else gap
        for gap, match in zip(gaps, found, strict=True)
    ]


def counts_up(matches: Sequence[re.Match[str] | None]) -> bool:
    return all(first and second and int(second[1]) == int(first[1]) + 1 for first, second in pairwise(matches))


def with_blanks(text: str, numbers: Sequence[str]) -> str:
    """Underlined numbers lose their line in plain text. They become gaps if each can be told from other numbers."""
    gaps = []
    for number in numbers:
        alone = list(re.finditer(rf"(?<![^\s\"“]){number}(?![^\s.,;:?!]|[.,:]\d)", text))
        padded = [match for match in alone if re.fullmatch(r"\s\s", text[match.start() - 2 : match.start()])]
        if len(padded or alone) != 1:
            return text
        gaps.append(Gap(*(padded or alone)[0].span()))
    return "___".join(text_between(text, gaps)) if gaps == sorted(set(gaps)) else text


def text_between(text: str, gaps: Sequence[Gap]) -> list[str]:
    """What stands before the first gap, between gaps, and after the last."""
    edges = [0, *(edge for gap in gaps for edge in gap), len(text)]
    return [text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)]
