import shutil

import pypdfium2
import pytest
from playwright.sync_api import sync_playwright

from spacy_learner.batch import analyze_essays
from spacy_learner.corpus import read_essays

# Without these, Chromium makes connections of its own.
QUIET = """--disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-component-update
--disable-sync""".split()


@pytest.fixture(scope="module")  # Playwright occupies the thread's event loop, which other tests need
def browser():
    chromium = shutil.which("chromium")
    if not chromium:
        pytest.fail("These tests drive a real browser: put chromium on the PATH.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET)


@pytest.fixture
def tab(browser):
    """A page that fails the test if a script breaks, the content policy objects, or anything outside is asked for."""
    page = browser.new_page(viewport={"width": 1280, "height": 900})
    faults = []
    local = ("file:", "data:", "blob:", "http://127.0.0.1:")
    page.on("pageerror", lambda error: faults.append(str(error)))
    page.on("console", lambda message: "Security Policy" in message.text and faults.append(message.text))
    page.on("request", lambda request: request.url.startswith(local) or faults.append(request.url))
    yield page
    page.close()
    assert not faults


@pytest.fixture
def printed(tab):
    """Gives the text of each sheet that the tab prints."""
    return lambda: [sheet.get_textpage().get_text_bounded() for sheet in pypdfium2.PdfDocument(tab.pdf(format="A4"))]


@pytest.fixture
def fits_a_phone(tab):
    def check():
        tab.set_viewport_size({"width": 360, "height": 700})
        return tab.evaluate("document.documentElement.scrollWidth") <= 360

    return check


@pytest.fixture(scope="session")
def results(nlp, samples):
    return list(analyze_essays(read_essays(samples / "essays"), nlp, evidence=True))


@pytest.fixture(scope="session")
def own_model(samples, tmp_path_factory):
    """The folder of a scorer with levels, numbers and classes, and the table that it was trained on."""
    from spacy_learner.cli import main

    folder = tmp_path_factory.mktemp("own")
    header, *lines = (samples / "marked.csv").read_text(encoding="utf-8").splitlines()
    groups = [f"{line},{'early' if n < len(lines) / 2 else 'late'}" for n, line in enumerate(lines)]
    (folder / "marked.csv").write_text("\n".join([f"{header},group", *groups]), encoding="utf-8")
    targets = ["--target", "level", "mark", "group"]
    assert main(["train", str(folder / "marked.csv"), *targets, "--output", str(folder / "model")]) == 0
    return folder / "model", folder / "marked.csv"
