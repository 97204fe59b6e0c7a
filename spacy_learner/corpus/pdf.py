"""The text layer of a PDF, with its paragraphs restored from the layout and without page numbers or running heads."""

import re
import threading
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import pypdfium2 as pdfium

from spacy_learner.corpus.files import InputFile
from spacy_learner.corpus.limits import MAX_PDF_PAGES, check_length
from spacy_learner.errors import UserError

PDFIUM_LOCK = threading.Lock()  # the library is not safe for threads, which the web server uses
LINE_END_HYPHEN = "\x02"  # PDFium's mark for one
LINE = re.compile(f"[^\\s][^\r\n{LINE_END_HYPHEN}]*{LINE_END_HYPHEN}?")
PAGE_NUMBER = re.compile(r"(?:page|p\.)?[\s\-–—]*\d{1,4}(?:\s*(?:/|of)\s*\d{1,4})?[\s\-–—]*", re.IGNORECASE)
SENTENCE_END = re.compile(r"[.!?。．！？][\"'”’)]*$")


class Line(NamedTuple):
    text: str
    page: int
    left: float
    right: float
    bottom: float
    height: float


def read_pdf(file: InputFile) -> str:
    data = file.read()
    try:
        with PDFIUM_LOCK, pdfium.PdfDocument(data) as document:
            pages = list(read_pages(document, file.name))
    except pdfium.PdfiumError as error:
        if error.err_code == pdfium.raw.FPDF_ERR_PASSWORD:
            raise UserError(f"{file.name}: it has a password. Save it again without one.") from error
        raise file.damaged() from error
    lines = list(body_lines(pages))
    if not lines:
        raise UserError(f"{file.name}: it has no text layer; it may be a scan. Type it, or use text recognition (OCR).")
    return join_lines(lines)


def read_pages(document: pdfium.PdfDocument, name: str) -> Iterator[list[Line]]:
    if len(document) > MAX_PDF_PAGES:
        raise UserError(f"{name}: too long; the limit for a PDF is {MAX_PDF_PAGES:,} pages. Split it into parts.")
    length = 0
    for number, page in enumerate(document):
        layer = page.get_textpage()
        length += layer.count_chars()
        check_length(name, length)
        # Character by character, because only then do places in the text match those of the boxes.
        text = "".join(
            chr(min(pdfium.raw.FPDFText_GetUnicode(layer.raw, i), 0x10FFFF)) for i in range(layer.count_chars())
        )
        lines = []
        for match in LINE.finditer(text):
            words = match[0].rstrip()
            left, bottom, _, top = layer.get_charbox(match.start(), loose=True)
            right = layer.get_charbox(match.start() + len(words) - 1, loose=True)[2]
            lines.append(Line(words, number, left, right, bottom, top - bottom))
        if not lines and any(page.get_objects(filter=[pdfium.raw.FPDF_PAGEOBJ_IMAGE])):
            raise UserError(
                f"{name}: page {number + 1} has no text layer; it may be a scan. Type it, use text recognition (OCR), "
                "or remove the page."
            )
        page.close()
        yield lines


def body_lines(pages: list[list[Line]]) -> Iterator[Line]:
    """Leave out, at the top and bottom of each page, a page number or what other pages have in the same place."""

    def at_edges(lines: list[Line]) -> list[Line]:
        from_bottom = sorted(lines, key=lambda line: line.bottom)
        return from_bottom[:2] + from_bottom[2:][-2:]

    def pattern(line: Line) -> tuple[str, int]:
        return re.sub(r"\d+", "0", line.text), round(line.bottom)

    seen = Counter(pattern(line) for lines in pages for line in at_edges(lines))
    for lines in pages:
        furniture = [
            line
            for line in at_edges(lines)
            if PAGE_NUMBER.fullmatch(line.text) or seen[pattern(line)] > max(1, len(pages) / 2)
        ]
        yield from (line for line in lines if line not in furniture)


def join_lines(lines: list[Line]) -> str:
    left, right = min(line.left for line in lines), max(line.right for line in lines)
    steps = sorted(
        a.bottom - b.bottom for a, b in pairwise(lines) if a.page == b.page and a.bottom - b.bottom > a.height / 2
    )
    usual_step = steps[len(steps) // 4] if steps else 0

    def is_set_off(above: Line, below: Line) -> bool:
        """By space or by an indent."""
        spaced = above.page == below.page and above.bottom - below.bottom > 1.25 * usual_step > 0
        return spaced or (below.left - above.left > below.height / 2 and bool(SENTENCE_END.search(above.text)))

    layout_tells = any(is_set_off(above, below) for above, below in pairwise(lines))
    pieces = []
    for above, below in pairwise(lines):
        room = (right - above.right) / max(right - left, 1)
        ends_early = room > 0.15 and SENTENCE_END.search(above.text) and (above.page != below.page or not layout_tells)
        if above.text.endswith(LINE_END_HYPHEN):
            pieces.append(above.text[:-1] + hyphen_between(above.text[:-1], below.text))
        elif is_set_off(above, below) or ends_early or (room > 0.25 and above.left - left > 4 * above.height):
            pieces.append(f"{above.text}\n\n")
        else:
            pieces.append(above.text + ("\n" if room > 0.4 else " "))
    text = "".join([*pieces, lines[-1].text]).replace(LINE_END_HYPHEN, "-")
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "ignore")  # PDFium gives an emoji in two halves


def hyphen_between(before: str, after: str) -> str:
    """The writer's own hyphen stays ("part-time"); the typesetter's goes ("stu-dents")."""
    from wordfreq import zipf_frequency

    head, tail = re.split(r"\W", before)[-1], re.split(r"\W", after)[0]
    joined, parts = zipf_frequency(head + tail, "en"), min(zipf_frequency(head, "en"), zipf_frequency(tail, "en"))
    return "" if joined >= 3 or (joined > 0 and parts < 4) else "-"
