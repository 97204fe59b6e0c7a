import pytest

NAMESPACES = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" xmlns:mc="mc" xmlns:a="a"'


def run(text, properties=""):
    return f"<w:r><w:rPr>{properties}</w:rPr><w:t>{text}</w:t></w:r>"


def paragraph(*runs):
    return f"<w:p>{''.join(runs)}</w:p>"


@pytest.fixture
def docx(zipped):
    return lambda body, part="document": zipped(
        {f"word/{part}.xml": f"<w:document {NAMESPACES}><w:body>{body}</w:body></w:document>"}
    )


BOX = f"<w:txbxContent>{paragraph(run('Boxed.'))}</w:txbxContent>"


@pytest.mark.parametrize(
    ("body", "text"),
    [
        (paragraph(run("One "), run("two.")) + paragraph() + paragraph(run("Three.")), "One two.\n\nThree."),
        (
            paragraph("<w:del><w:r><w:delText>Old</w:delText><w:tab/></w:r></w:del>", f"<w:ins>{run('New')}</w:ins>"),
            "New",
        ),
        (paragraph(f"<w:moveFrom>{run('B')}</w:moveFrom>", run("A"), f"<w:moveTo>{run('B')}</w:moveTo>"), "AB"),
        (paragraph("<w:pPr><w:rPr><w:del/></w:rPr></w:pPr>", run("Joined ")) + paragraph(run("up.")), "Joined up."),
        (paragraph("<w:pPr><w:tabs><w:tab/></w:tabs></w:pPr>", run("a"), "<w:r><w:tab/><w:br/></w:r>"), "a\t\n"),
        (paragraph(run("part"), "<w:r><w:noBreakHyphen/></w:r>", run("time")), "part-time"),
        (
            paragraph("<w:r><w:instrText>HYPERLINK</w:instrText></w:r>", f"<w:hyperlink>{run('site')}</w:hyperlink>"),
            "site",
        ),
        (paragraph(run("hidden", "<w:vanish/>"), run("shown", '<w:vanish w:val="0"/>')), "shown"),
        (f"<w:tbl><w:tr><w:tc><w:sdt>{paragraph(run('In a form.'))}</w:sdt></w:tc></w:tr></w:tbl>", "In a form."),
        (
            paragraph(f"<w:r><mc:Choice>{BOX}</mc:Choice><mc:Fallback>{BOX}</mc:Fallback></w:r>", run("Body.")),
            "Boxed.\n\nBody.",
        ),
        (paragraph(f"<w:ruby><w:rt>{run('やま')}</w:rt><w:rubyBase>{run('山')}</w:rubyBase></w:ruby>"), "山"),
        (paragraph(), ""),
    ],
)
def test_text_as_the_writer_sees_it(read, docx, body, text):
    (essay,) = read("essay.docx", docx(body))
    assert (essay.text, essay.problem) == (text, None)


def test_word_on_the_web(read, docx):
    assert read("essay.docx", docx(paragraph(run("Hello.")), "document2"))[0].text == "Hello."


def test_what_cannot_be_read_says_why(read, docx, zipped):
    for name, content, reason in [
        ("a.docx", docx(paragraph(run("Hello.")))[:100], "damaged"),
        ("a.docx", docx("<w:p>"), "damaged"),
        ("a.docx", zipped({"other.xml": ""}), "damaged"),
        ("a.docx", b"", "damaged"),
        ("a.docx", b"\xd0\xcf\x11\xe0" + bytes(100), "password"),
        ("a.doc", b"\xd0\xcf\x11\xe0" + bytes(100), "Save it as .docx"),
        ("a.docx", docx(paragraph("<w:r><a:blip/></w:r>")), "pictures but no text"),
        ("a.docx", docx(paragraph(run("word " * 400_001))), "too long"),
    ]:
        assert reason in read(name, content)[0].problem


def test_damage_never_changes_the_text(read, docx, corrupted):
    for content in corrupted(docx(paragraph(run("Hello."))), 500):
        (essay,) = read("essay.docx", content)
        assert essay.problem or essay.text == "Hello."
