"""Which line breaks end a sentence that has no end mark."""

import re
from itertools import pairwise

from .characters import plain_character

LINE_BREAK = re.compile(r"\r\n|[\n\r\v\f\x85\u2028]")
_LIST_ITEM = re.compile(r"[•·▪●◦・]|(?:[-*]{1,2}|\(?(?:\d{1,2}|[a-z])\)|\d{1,2}\.) ")
_GREETING = re.compile(
    r"(?:(?:dear|hi|hello|hey|greetings|good (?:morning|afternoon|evening))\b(?: ?,)?[^,]*"
    r"|to whom it may concern|(?:yours )?(?:sincerely|faithfully|truly)(?: yours)?"
    r"|(?:(?:best|kind|warm) )?(?:regards|wishes)|yours|best|love|cheers|thanks|thank you) ?[,:]?",
    re.IGNORECASE,
)
_LINKING_WORDS = frozenset(
    "a an the of in on at to for from with by about into as than and or but so that which who because if when "
    "my your his her our their its vs".split()
)
_CLAUSE_WORDS = frozenset(
    "i you he she it we they is are was were am has have had do does did can could will would should because if "
    "when although though while after before".split()
)
# Capitalised, these begin a sentence: they are no part of a name.
SENTENCE_OPENERS = frozenset(
    "A An The This That These Those There Here He She It We They You My Our Your His Her Their In On At For To As By "
    "With If When While Although Because Since After Before But And So However Also Then Now Today Nowadays Some "
    "Many Most Every Everyone All One People First Second Third Finally Last What Why How Who Do Does Did Is Are "
    "Was Were Have Has Can Should Would".split()
)
_FIRST_WORD = re.compile(r"[A-Za-z]+|\d")
_MOST_HEADING_WORDS = 12
_MOST_GREETING_WORDS = 7
_NARROWEST_WRAP = 30


def closed_lines(lines: list[str]) -> list[bool]:
    """For each line of a paragraph but the last: is it a heading, a greeting or the end of a list item?"""
    width = max(_NARROWEST_WRAP, *(len(line.rstrip()) for line in lines))
    closed: list[bool] = []
    at_start, in_list = True, False
    for typed, typed_next in pairwise(lines):
        line, following = _plain_line(typed), _plain_line(typed_next)
        # Wrapping breaks a line only where the next word would not have fitted.
        deliberate = len(typed.rstrip()) + 1 + len(typed_next.split()[0]) <= width
        in_list = in_list or (at_start and bool(_LIST_ITEM.match(line)))
        if _LIST_ITEM.match(following):
            ends = deliberate or in_list or line.endswith(":")
        elif not deliberate:
            ends = False
        elif in_list:
            ends = not following[:1].islower()
        else:
            ends = at_start and (_is_greeting(line, following) or _is_heading(line, following))
        closed.append(ends)
        in_list = in_list and not ends
        at_start = ends or line.rstrip("\"')").endswith((".", "!", "?"))
    return closed


def _plain_line(line: str) -> str:
    return " ".join(word if word.isascii() else "".join(map(plain_character, word)) for word in line.split())


def _is_greeting(line: str, following: str) -> bool:
    words = line.lower().split()
    if len(words) > _MOST_GREETING_WORDS or not _GREETING.fullmatch(line):
        return False
    return line.endswith((",", ":")) or (not following[:1].islower() and words[-1] not in _LINKING_WORDS)


def _is_heading(line: str, following: str) -> bool:
    words = line.split()
    opener = _FIRST_WORD.search(following)
    if not words or len(words) > _MOST_HEADING_WORDS or not opener or opener[0].islower() or line[0].islower():
        return False
    if line.endswith((",", ";", "-", ".")) or words[-1].lower() in _LINKING_WORDS:
        return False
    if opener[0] in SENTENCE_OPENERS:
        return True
    if len(words) == 1 or words[0] in {"In", "On", "At", "For", "Last", "Every"}:  # "Yesterday / I left"
        return words[0].rstrip(":").lower() in {"introduction", "body", "conclusion", "summary", "abstract", "essay"}
    in_title_case = all(not word[0].islower() or word in _LINKING_WORDS for word in words)
    return in_title_case or (opener[0] == "I" and _CLAUSE_WORDS.isdisjoint(word.lower() for word in words))
