import random

import numpy as np
import pytest
from playwright.sync_api import expect

import spacy_learner
from spacy_learner.batch import Settings, analyze_essays
from spacy_learner.corpus import Essay, read_essays
from spacy_learner.errors import UserError
from spacy_learner.measures.table import MEASURES
from spacy_learner.report.essays import HIGHLIGHTS, write_report

MARKUP = """=SUM(A1) <b>bold</b> & {{ braces }} </noscript></script><img src=x onerror=alert(1)> "'<!--"""
COVERED = """group => Array.from(document.querySelectorAll(".text > span"),
    piece => Array.from(piece.textContent, () => piece.classList.contains(group))).flat()"""


@pytest.fixture
def show(tab, tmp_path):
    def show(results, model=None):
        write_report(iter(results), tmp_path / "報告.html", model)
        tab.goto("about:blank")
        tab.goto((tmp_path / "報告.html").as_uri())

    return show


def names(tab):
    return tab.locator("#class tbody tr:visible a").all_inner_texts()


def open_essay(tab, name):
    tab.get_by_role("link", name=name, exact=True).click()
    expect(tab.locator(".essay h1")).to_have_text(name)


def cells(tab, rows):
    return tab.locator(rows).evaluate_all("rows => rows.map(row => Array.from(row.cells, cell => cell.textContent))")


def test_the_overview_counts_sorts_and_filters(tab, show, results, nlp):
    [empty] = analyze_essays([Essay("0-empty.txt", "", {"folder": "essays"})], nlp, evidence=True)
    show([empty, *results[::-1]])
    bands = [result["band_overall"] for result in results]
    bars = tab.locator(".histogram").first.locator(".bar").all_inner_texts()
    assert [int(bar or 0) for bar in bars] == [bands.count(band / 2) for band in range(2, 11)]
    assert "1 essay got no score" in tab.inner_text("#overview")

    by_score = [result["id"] for result in sorted(results, key=lambda result: result["score_overall"])]
    for order in (by_score, by_score[::-1]):
        tab.get_by_role("button", name="Overall").click()
        assert names(tab) == [*order, "0-empty.txt"]
    tab.fill("#filter", "ＩＮＴＥＲ")
    assert names(tab) == [name for name in by_score[::-1] if "inter" in name]


def test_an_essays_page_shows_its_result(tab, show, results, fits_a_phone):
    show(results)
    assert fits_a_phone()
    result = results[2]
    open_essay(tab, result["id"])
    marks = [mark for name, mark in result["proficiency_details"].items() if name != "note"]
    assert [[row[1], row[3]] for row in cells(tab, ".scores tbody tr")] == [
        [f"{mark['band']:.1f}", "{:.1f} to {:.1f}".format(*mark["interval"])] for mark in marks
    ]
    assert tab.locator(".reasons li").all_text_contents() == [reason for mark in marks for reason in mark["reasons"]]
    assert f"raters marked {result['band_overall']:.1f}" in tab.inner_text(".comparison p")
    tab.click("text=More measures")
    expect(tab.locator(".comparison tbody tr")).to_have_count(len(MEASURES))
    assert cells(tab, ".comparison tbody tr")[0][:2] == ["Words", str(result["W"])]
    assert fits_a_phone()


def test_highlights_cover_exactly_the_spans_and_can_be_switched(tab, show, nlp, results):
    text = "\n😀𠮷 I like it.\r\n\r\n\x00" + results[1]["text"].replace("\n", "\r\n").replace(". ", ". 🎉 ", 3).strip()
    [result] = analyze_essays([Essay("a", text)], nlp, evidence=True)
    show([result])
    assert tab.text_content(".text").split() == text.replace("\0", "").split()
    for kind in HIGHLIGHTS:
        spans = result["spans"][kind.group]
        expected = [any(span["start"] <= n < span["end"] for span in spans) for n in range(len(text))]
        assert spans
        assert tab.evaluate(COVERED, kind.group) == expected

        looks = []
        for shown in (True, False):
            tab.set_checked(f"input[value={kind.group}]", shown)
            looks.append(tab.locator(".text").screenshot())
        assert looks[0] != looks[1]


def test_spans_may_nest_touch_and_cross(tab, show, results):
    chance = random.Random(0)
    text = "".join(chance.choices("ab 😀\n<&", k=200)) + "."
    spans = {
        kind.group: [
            {"start": start, "end": min(start + chance.randint(1, 9), len(text))}
            for start in chance.choices(range(len(text)), k=30)
        ]
        for kind in HIGHLIGHTS
    }
    show([results[0] | {"text": text, "spans": spans}])
    assert tab.text_content(".text") == text
    for group, own in spans.items():
        assert tab.evaluate(COVERED, group) == [any(s["start"] <= n < s["end"] for s in own) for n in range(len(text))]
    brackets = "pieces => pieces.map(p => (p.dataset.opens ?? '') + (p.dataset.closes ?? '')).join('')"
    assert sorted(tab.locator(".text span").evaluate_all(brackets)) == ["["] * 30 + ["]"] * 30


def test_users_text_stays_text(tab, show, nlp, results):
    essays = [
        Essay(MARKUP, f"{MARKUP}\n{results[2]['text']}", {MARKUP: "<i>x</i>"}),
        Essay("broken", "", {MARKUP: "y"}, problem=MARKUP),
    ]
    show(analyze_essays(essays, nlp, evidence=True))
    assert tab.inner_text("#class").count(MARKUP) == 3
    assert tab.locator("main :is(b, i, img, script)").count() == 0
    open_essay(tab, MARKUP)
    assert tab.text_content(".text").startswith(MARKUP)
    assert tab.locator("main :is(b, i, img, script)").count() == 0
    tab.click("#next")
    expect(tab.locator(".essay .note")).to_have_text(MARKUP)


def test_each_essay_prints_on_its_own_sheet_and_one_prints_alone(tab, show, results, printed):
    show(results)
    ids = [result["id"] for result in results]
    overview, *sheets = printed()
    assert all(name in overview for name in ids)
    assert [[name for name in ids if name in sheet] for sheet in sheets] == [[name] for name in ids]
    assert all("Why this score" in sheet and "Misspelt words" in sheet for sheet in sheets)

    tab.evaluate("window.print = () => {}")  # the dialog; `printed` does what follows it
    tab.click("#print-overview")
    assert printed() == [overview]
    tab.fill("#filter", "intermediate")
    tab.click("#print-pages")
    assert printed() == sheets[2:4]
    open_essay(tab, ids[3])
    assert printed() == [sheets[3]]


def test_the_keyboard_reaches_everything(tab, show, results):
    show(results)
    tab.get_by_role("button", name="Words").focus()
    for key in ("Enter", "Enter", "Tab", "Enter"):
        tab.keyboard.press(key)
    longest, second = sorted(results, key=lambda result: -result["W"])[:2]
    expect(tab.locator(".essay h1")).to_have_text(longest["id"])
    for key in ("Shift+Tab", "Shift+Tab", "Enter"):
        tab.keyboard.press(key)
    expect(tab.locator(".essay h1")).to_have_text(second["id"])
    tab.get_by_role("link", name="All essays").press("Enter")
    expect(tab.get_by_role("link", name=second["id"], exact=True)).to_be_focused()


def test_two_thousand_essays_are_built_one_at_a_time_and_compared_within_their_band(tab, show, results):
    many = [results[n % 6] | {"id": f"essay {n}", "W": 100 + n * (n % 6 + 1)} for n in range(2_000)]
    show(many)
    assert tab.evaluate("document.querySelectorAll('*').length") < 15 * len(many)
    tab.evaluate("dispatchEvent(new Event('beforeprint'))")
    assert tab.locator(".essay").count() == 0
    open_essay(tab, "essay 1999")
    band = [result["W"] for result in many if result["band_overall"] == many[1999]["band_overall"]]
    assert f"the {len(band):,} essays of this report" in tab.inner_text(".comparison p")
    _, _, usual, standing = cells(tab, ".comparison tbody tr")[0]
    assert list(map(float, usual.split(" to "))) == pytest.approx(np.percentile(band, [25, 75]), abs=0.5)
    assert standing == "higher"


def test_without_scripts_every_essay_can_still_be_read(browser, results, tmp_path):
    write_report(results, tmp_path / "report.html")
    page = browser.new_page(java_script_enabled=False)
    page.goto((tmp_path / "report.html").as_uri())
    assert page.locator(".text:visible").all_text_contents() == [result["text"].rstrip() for result in results]


@pytest.mark.parametrize("names_model", [True, False])
def test_levels_numbers_and_classes_of_a_users_model(tab, show, own_model, names_model):
    model, table = own_model
    found = list(analyze_essays(read_essays(table), spacy_learner.load(model=model), evidence=True))
    show(found, model if names_model else None)
    assert "native writer" not in tab.inner_text("#overview")
    result = found[10]
    open_essay(tab, result["id"])
    level, mark, group = cells(tab, ".scores tbody tr")
    assert [level[1], float(mark[1]), group[1]] == [result[f"band_{name}"] for name in ("level", "mark", "group")]
    chance = result["proficiency_details"]["group"]["probabilities"][result["band_group"]]
    assert group[2].startswith(f"{result['band_group']}\xa0{chance:.0%}")
    assert "of this report" in tab.inner_text(".comparison p")
    if names_model:
        assert level[3].split(" to ")[0] <= result["band_level"] <= level[3].split(" to ")[-1]


def test_without_a_scorer_there_are_measures_and_highlights(tab, show, samples):
    show(analyze_essays(read_essays(samples / "marked.csv"), Settings(score=False), evidence=True))
    assert tab.locator(".histogram").count() == 0
    assert "no score" not in tab.inner_text("#overview")
    open_essay(tab, "01")
    assert "all 24 essays of this report." in tab.inner_text(".comparison p")
    assert tab.locator(".text .t_units").count() > 0


def test_what_cannot_be_reported_is_refused(nlp, tmp_path):
    with pytest.raises(UserError, match="evidence=True"):
        write_report(analyze_essays([Essay("a", "Hello.")], nlp), tmp_path / "report.html")
    with pytest.raises(UserError, match="at least one"):
        write_report([], tmp_path / "report.html")
    assert not list(tmp_path.iterdir())
