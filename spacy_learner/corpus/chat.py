"""Learner corpora in CHAT format: `@` headers describe the essay, `*` lines are its text, `%` lines comment on it."""

import re

from spacy_learner.corpus.files import InputFile

MAIN_LINE = re.compile(r"^\*[^\s:*]+:", re.MULTILINE)
# Time marks, codes in brackets, fillers, pauses, special terminators, and the brackets that give a code its scope.
CODES = re.compile(
    r"\x15[^\x15]*\x15|\[[/*:=%+?!<>^-][^\[\]]*\]|(?<!\S)&[-+=~]\S+|\(\.{1,3}\)|(?<!\S)\+(?:[\"/!.]*(?=[.?])|[\"<^,+])"
)
SCOPE = re.compile(r"<([^<>]*)>(?=\s*\[)")


def may_be_chat(file: InputFile) -> bool:
    """Judged by the first character in any encoding, since such corpora are often named .txt."""
    with file.open() as stream:
        return stream.read(32).lstrip(b"\xef\xbb\xbf\xff\xfe\0\r\n\t ").startswith(b"@")


def is_chat(content: str) -> bool:
    return content.lstrip().startswith("@") and bool(MAIN_LINE.search(content))


def parse_chat(content: str) -> tuple[str, dict[str, str]]:
    """The essay and its headers. The values of a repeated header are joined by semicolons."""
    headers: dict[str, list[str]] = {}
    paragraphs: list[list[str]] = [[]]
    for entry in re.split(r"\n(?=[@*%])", content.strip()):
        key, colon, value = " ".join(entry.split()).partition(":")
        if key.startswith("@") and colon and key[1:].strip():
            headers.setdefault(key[1:].strip(), []).append(value.strip())
        elif key.startswith("*") and (line := plain_words(value)):
            paragraphs[-1].append(line)
            if line[-1].isalnum():  # a title, or a sentence with no end mark, ends with its line
                paragraphs.append([])
        elif key.lower() == "%par" and not value.strip():  # how the NICE corpora mark a new paragraph
            paragraphs.append([])
    text = "\n\n".join(" ".join(lines) for lines in paragraphs if lines)
    return text, {name: "; ".join(filter(None, values)) for name, values in headers.items()}


def plain_words(line: str) -> str:
    words = " ".join(CODES.sub("", SCOPE.sub(r"\1", line)).split())
    return re.sub(r" ([.?!,])(?= |$)", r"\1", words)  # the format sets marks apart; the writer did not
