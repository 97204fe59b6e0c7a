from spacy_learner.corpus import Essay
from spacy_learner.opinions.pipeline import opinion_pipeline
from spacy_learner.opinions.results import Result, extract
from spacy_learner.report.opinions import write_report

MARKUP = '"><img src=x onerror=alert(1)>'
TEXTS = ["The screen is great.\n\nThe strap is flimsy.", "Terrible Screen. Highly recommended.", "We met on Monday."]


def test_the_page_marks_the_texts_and_counts_targets_by_polarity(tab, tmp_path, fits_a_phone):
    essays = [*(Essay(str(i), text) for i, text in enumerate(TEXTS)), Essay("lost", "", problem="lost: damaged.")]
    write_report(list(extract(opinion_pipeline(), essays)), tmp_path / "page.html")
    tab.goto((tmp_path / "page.html").as_uri())
    assert tab.locator(".text").all_text_contents() == [*TEXTS, ""]
    assert tab.locator(".text .target").all_text_contents() == ["screen", "strap", "Screen"]
    assert tab.locator(".text .negative").all_text_contents() == ["flimsy", "Terrible"]
    assert tab.locator(".note").text_content() == "lost: damaged."
    targets = tab.locator("#targets tbody button")
    assert targets.all_text_contents() == ["screen", "strap", "(no target)"]
    assert tab.locator("#targets tbody tr").first.locator("td").all_text_contents() == ["1", "1", "0", "2"]
    for number, shown in enumerate([["0", "1"], ["0"], ["1"]]):
        targets.nth(number).click()
        assert tab.locator("article:not([hidden]) h3").all_text_contents() == shown
    tab.get_by_text("Show all").click()
    assert tab.locator("article:not([hidden])").count() == 4
    assert fits_a_phone()


def test_markup_in_a_text_stays_text(tab, tmp_path):
    offsets = {"expression": [0, len(MARKUP)], "target": [len(MARKUP), 2 * len(MARKUP)], "polarity": "neutral"}
    opinion = offsets | {"expression_text": MARKUP, "target_text": MARKUP}
    write_report([Result(Essay(MARKUP, MARKUP * 3), [opinion])], tmp_path / "page.html")
    tab.goto((tmp_path / "page.html").as_uri())
    assert tab.locator("img").count() == 0
    assert tab.locator(".text").text_content() == MARKUP * 3
