import io
import textwrap

import pypdfium2 as pdfium
import pytest
from PIL import Image

PARAGRAPHS = [
    "Some people think that students should not have a job while they are in high school. I do not agree with this "
    "idea because a job teaches us many things that we cannot learn in the classroom.",
    "First, students who work can understand the value of money. Before I worked, I always asked my parents to buy "
    "new clothes and games. When I got my first salary, I was surprised. Now I think.",
    "For these reasons, I believe that having a job is a good experience for high school students.",
]


def pdf(*pages):
    """A PDF of pages, each a list of (x, y, text)."""
    objects = ["<</Type/Catalog/Pages 2 0 R>>", "", "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>"]
    for lines in pages:
        content = "".join(f"BT /F 11 Tf {x} {y} Td ({text}) Tj ET\n" for x, y, text in lines)
        objects.append(f"<</Length {len(content)}>>\nstream\n{content}endstream")
        objects.append(f"<</Type/Page/Parent 2 0 R/Resources<</Font<</F 3 0 R>>>>/Contents {len(objects)} 0 R>>")
    kids = " ".join(f"{5 + 2 * page} 0 R" for page in range(len(pages)))
    objects[1] = f"<</Type/Pages/MediaBox[0 0 612 792]/Count {len(pages)}/Kids[{kids}]>>"
    body = "".join(f"{number} 0 obj\n{item}\nendobj\n" for number, item in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer\n<</Root 1 0 R>>\n%%EOF".encode()


def typeset(step=14, gap=0, indent=0, lines_per_page=50):
    pages, y = [[]], 700
    for paragraph in PARAGRAPHS:
        for index, line in enumerate(textwrap.wrap(paragraph, 75)):
            if len(pages[-1]) == lines_per_page:
                pages.append([])
                y = 700
            pages[-1].append((72 + (0 if index else indent), y, line))
            y -= step
        y -= gap
    return pages


@pytest.mark.parametrize("layout", [{"gap": 8}, {"indent": 36, "step": 28}, {}])
@pytest.mark.parametrize("lines_per_page", [2, 3, 50])
def test_paragraphs_come_back_without_heads_and_page_numbers(read, layout, lines_per_page):
    pages = typeset(**layout, lines_per_page=lines_per_page)
    for number, lines in enumerate(pages, 1):
        lines.append((300, 40, f"- {number} -"))
        if len(pages) > 1:
            lines.insert(0, (450, 750, f"Tanaka {number}"))
    assert read("essay.pdf", pdf(*pages))[0].text == "\n\n".join(PARAGRAPHS)


def test_a_centred_title_stands_alone(read):
    (lines,) = typeset(indent=36)
    assert read("essay.pdf", pdf([(220, 714, "Jobs"), *lines]))[0].text == "\n\n".join(["Jobs", *PARAGRAPHS])


def test_hyphens_at_line_ends(read):
    lines = ["It is good for many stu-", "dents to have a small part-", "time job in the summer."]
    (essay,) = read("essay.pdf", pdf([(72, 700 - 14 * index, line) for index, line in enumerate(lines)]))
    assert essay.text == "It is good for many students to have a small part-time job in the summer."


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (pdf([]), "scan"),
        (pdf([(300, 40, "1")]), "scan"),
        (b"%PDF-1.4\n", "damaged"),
        (b"", "damaged"),
        (pdf(*[[]] * 2001), "2,000 pages"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_cannot_be_read_says_why(read, content, reason):
    assert reason in read("essay.pdf", content)[0].problem


def test_damage_gives_text_or_a_problem(read, corrupted):
    for content in corrupted(pdf(*typeset(gap=8)), 200):
        (essay,) = read("essay.pdf", content)
        assert bool(essay.text) != bool(essay.problem)


def test_a_scanned_page_among_typed_ones_is_not_passed_over(read):
    scan, joined = io.BytesIO(), io.BytesIO()
    Image.new("L", (60, 80)).save(scan, "PDF")
    document = pdfium.PdfDocument(pdf(*typeset()))
    document.import_pages(pdfium.PdfDocument(scan.getvalue()))
    document.save(joined)
    assert "page 2 has no text layer" in read("essay.pdf", joined.getvalue())[0].problem
