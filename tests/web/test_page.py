import csv
import io

import httpx
import openpyxl
import pytest
from playwright.sync_api import expect

expect.set_options(timeout=30_000)


def downloaded(tab, name):
    with tab.expect_download() as download:
        tab.get_by_role("link", name=name).click()
    return download.value.path().read_bytes()


def test_pasting_an_essay_by_keyboard_on_a_phone(tab, server, results, fits_a_phone, printed):
    tab.goto(server.url)
    assert fits_a_phone()
    tab.keyboard.press("Tab")
    tab.keyboard.insert_text(results[2]["text"])
    for key in ("Tab", "Tab", "Tab", "Enter"):
        tab.keyboard.press(key)
    expect(tab.locator(".verdict")).to_contain_text(f"score {results[2]['score_overall']:.2f}")
    expect(tab.locator(".essay h1")).to_be_focused()
    assert fits_a_phone()
    for key in ("Tab", "Tab", "Space"):
        tab.keyboard.press(key)
    expect(tab.get_by_role("checkbox", name="Misspellings")).not_to_be_checked()
    [sheet] = printed()
    assert "Why this score" in sheet and "Download" not in sheet
    tab.go_back()
    expect(tab.get_by_label("Paste an essay")).to_be_visible()
    assert tab.input_value("#text") == results[2]["text"]


def test_dropping_a_folder_shows_progress_the_report_and_the_table(tab, server, samples, results):
    tab.goto(server.url)
    drag = {"items": [], "files": [str(samples / "essays")], "dragOperationsMask": 1}
    session = tab.context.new_cdp_session(tab)
    for step in ("dragEnter", "dragOver", "drop"):
        session.send("Input.dispatchDragEvent", {"type": step, "x": 900, "y": 300, "data": drag})
    expect(tab.locator("#chosen")).to_contain_text("6 files")
    tab.evaluate("""() => { window.said = []; new MutationObserver((changes) => changes.forEach((change) =>
        said.push(change.addedNodes[0]?.data))).observe(document.getElementById("status"), {childList: true}) }""")
    tab.click("#analyze")
    ids = [f"essays/{result['id']}" for result in results]
    expect(tab.locator("#class tbody a")).to_have_text(ids)
    assert {"0 of 6 essays done", "6 of 6 essays done"} <= set(tab.evaluate("said"))

    table = list(csv.DictReader(io.StringIO(downloaded(tab, "CSV").decode("utf-8-sig"))))
    assert [(row["id"], int(row["W"])) for row in table] == [(i, r["W"]) for i, r in zip(ids, results, strict=True)]
    assert [row[0] for row in openpyxl.load_workbook(io.BytesIO(downloaded(tab, "Excel"))).active.values][1:] == ids
    assert downloaded(tab, "Download the report").count(b"<noscript data-essay") == 6
    tab.click(f"text={ids[1]}")
    expect(tab.locator(".essay h1")).to_have_text(ids[1])
    misspelt = [results[1]["text"][span["start"] : span["end"]] for span in results[1]["spans"]["misspellings"]]
    assert "".join(tab.locator(".text .misspellings").all_text_contents()) == "".join(misspelt)

    tab.click("#again")
    with tab.expect_file_chooser() as chooser:
        tab.get_by_role("button", name="Choose files").press("Enter")
    chooser.value.set_files([samples / "essays" / result["id"] for result in results[:2]])
    tab.click("#analyze")
    expect(tab.locator("#class tbody a")).to_have_text([result["id"] for result in results[:2]])
    assert tab.evaluate("localStorage.length + sessionStorage.length + document.cookie.length") == 0


def test_mistakes_are_explained_and_a_long_run_can_be_cancelled(tab, server, results, tmp_path):
    tab.goto(server.url)
    tab.click("#analyze")
    expect(tab.get_by_role("alert")).to_contain_text("There is no essay")

    with (tmp_path / "large.zip").open("wb") as large:
        large.truncate(100_000_001)
    tab.set_input_files("#files", tmp_path / "large.zip")
    tab.click("#analyze")
    expect(tab.get_by_role("alert")).to_contain_text("limit is 100 MB")
    tab.click("#clear")

    with (tmp_path / "many.csv").open("w", encoding="utf-8", newline="") as stream:
        csv.writer(stream).writerows([["text"], *[[results[2]["text"]]] * 2_000])
    tab.set_input_files("#files", tmp_path / "many.csv")
    tab.click("#analyze")
    expect(tab.locator("#status")).to_contain_text("of 2,000 essays done")
    tab.click("#cancel")
    expect(tab.locator("#progress")).to_be_hidden()
    expect(tab.get_by_role("alert")).to_be_hidden()


def test_the_docs_need_no_network(tab, server, fits_a_phone):
    tab.goto(server.url)
    tab.click("text=JSON interface")
    expect(tab.locator("h2").first).to_have_text("POST /api/analyze")
    assert "score_overall" in tab.inner_text("main")
    assert fits_a_phone()


@pytest.mark.parametrize("path", ["/", "/docs"])
def test_the_pages_name_no_other_server(server, path):
    assert "://" not in httpx.get(server.url + path, trust_env=False).text


def test_on_another_address_a_token_is_needed_and_a_users_model_is_served(tab, start_server, own_model, results):
    options = ["--host", "0.0.0.0", "--allow-host", "Essays.example", "--model", str(own_model[0])]
    with start_server(*options) as server, httpx.Client(base_url=server.url, timeout=60, trust_env=False) as client:
        for path in ("/", "/docs", "/openapi.json", "/?token=wröng"):
            assert client.get(path).status_code == 401
        body = {"text": results[2]["text"]}
        assert client.post("/api/analyze", json=body, headers={"Authorization": "Bearer x"}).status_code == 401
        client.headers["Authorization"] = f"Bearer {server.token}"
        assert client.get("/", headers={"Host": "other.example"}).status_code == 403
        [result] = client.post("/api/analyze", json=body, headers={"Host": "essays.example"}).json()["results"]

        tab.goto(f"{server.url}/?token={server.token}")
        tab.fill("#text", body["text"])
        tab.click("#analyze")
        expect(tab.locator(".verdict")).to_contain_text(f"Level {result['band_level']} on a scale from A1")
