import io
import json
import socket
import time
import zipfile
from concurrent.futures import ThreadPoolExecutor

import httpx
import openpyxl
import psutil
import pytest

from spacy_learner.batch import open_results, row_of
from spacy_learner.cli import main
from spacy_learner.report.essays import write_report
from spacy_learner.web.guard import MAX_UPLOAD_BYTES


@pytest.fixture(scope="module")
def client(server):
    with httpx.Client(base_url=server.url, timeout=120, trust_env=False) as client:
        yield client


def files(contents):
    return [("files", (name, content)) for name, content in contents.items()]


def scores(result):
    return pytest.approx({name: value for name, value in row_of(result).items() if name != "folder"}, abs=0.002)


def zipped(contents):
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in contents.items():
            archive.writestr(name, content)
    return packed.getvalue()


def test_twenty_clients_at_once_each_get_their_own_answer(client, results):
    def ask(n):
        own = [results[n % 6], results[(n // 6 + n + 1) % 6]]
        if n % 2:
            essays = [{"id": f"{n}/{result['id']}", "text": result["text"]} for result in own]
            answer = client.post("/api/analyze", json={"essays": essays})
        else:
            own.sort(key=lambda result: result["id"])
            answer = client.post("/api/analyze-files", files=files({f"{n}/{r['id']}": r["text"] for r in own}))
        found = [{k: v for k, v in row_of(result).items() if k != "folder"} for result in answer.json()["results"]]
        assert found == [scores(result | {"id": f"{n}/{result['id']}"}) for result in own]
        return len(found)

    with ThreadPoolExecutor(20) as clients:
        assert sum(clients.map(ask, range(20))) == 40


def test_every_format_is_what_the_library_writes_and_nothing_is_kept(client, server, results, tmp_path):
    upload = files({"essays.zip": zipped({result["id"]: result["text"] for result in results})})

    def ask(form):
        return client.post("/api/analyze-files", params={"format": form, "evidence": True}, files=upload)

    found = ask("json").json()["results"]
    assert [(result["text"], result["spans"]) for result in found] == [(r["text"], r["spans"]) for r in results]
    for form in ("csv", "jsonl"):
        with open_results(tmp_path / f"own.{form}") as write:
            for result in found:
                write(result)
        assert ask(form).content == (tmp_path / f"own.{form}").read_bytes()
    write_report(found, tmp_path / "own.html")
    assert ask("html").text == (tmp_path / "own.html").read_text(encoding="utf-8")
    sheet = openpyxl.load_workbook(io.BytesIO(ask("xlsx").content)).active
    assert [row[:2] for row in sheet.values][1:] == [(result["id"], result["score_overall"]) for result in found]
    assert ask("json").headers["cache-control"] == "no-store"
    assert not list(server.folder.rglob("*"))


def test_files_that_come_together_are_read_like_a_folder(client):
    upload = {
        "山田.txt": "Hello there.",
        "a/~$essay.docx": "lock",
        ".DS_Store": "x",
        "cut.docx": b"PK\3\4cut",
        "marks.csv": "file,mark\n山田,3\n",
    }
    answer = client.post(
        "/api/analyze-files", data={"text": "Pasted words."}, files=files(upload) + files({"山田.txt": "A"})
    )
    found = answer.json()["results"]
    assert [(result["id"], result["W"], result["readable"]) for result in found] == [
        ("Pasted essay", 2, True),
        ("cut.docx", None, False),
        ("山田.txt", 2, True),
        ("山田.txt", 1, True),
    ]
    assert len({tuple(result) for result in found}) == 1
    assert answer.json()["skipped"] == ["marks.csv"]


def test_more_files_and_longer_fields_than_the_framework_allows_by_default(client):
    upload = files({f"{n}.txt": "" for n in range(1_001)})
    found = client.post("/api/analyze-files", data={"text": "a " * 1_000_001}, files=upload).json()["results"]
    assert len(found) == 1_002
    assert "limit for one text" in found[0]["note"]


def test_an_unclear_table_names_its_columns(client):
    table = files({"t.csv": "before,after\n" + "one two three four five six seven,a b c d e f g h\n"})
    refused = client.post("/api/analyze-files", files=table)
    assert refused.status_code == 400
    assert "before" in refused.text and "--" not in refused.text
    assert client.post("/api/analyze-files", files=table, data={"text_column": "AFTER"}).json()["results"][0]["W"] == 8


def test_half_an_emoji_is_replaced(client):
    body = json.dumps({"essays": [{"id": "\ud83d", "text": "I like it \ud83d"}]})
    answer = client.post("/api/analyze?evidence=1", content=body, headers={"Content-Type": "application/json"})
    assert [(result["id"], result["text"]) for result in answer.json()["results"]] == [("\ufffd", "I like it \ufffd")]


@pytest.mark.parametrize(
    ("path", "request_", "status", "words"),
    [
        ("analyze", {"json": {}}, 422, '"text" or "essays"'),
        ("analyze", {"json": {"txt": "secret"}}, 422, "txt"),
        ("analyze", {"json": {"essays": []}}, 400, "no essay"),
        ("analyze", {"content": '{"text": "secret"}'}, 422, "Content-Type"),
        ("analyze?format=pdf", {"json": {"text": "secret"}}, 422, "xlsx"),
        ("analyze-files", {"data": {"text": " "}}, 400, "no essay"),
        ("analyze-files", {"files": {"file": ("a.txt", "secret")}}, 422, "file"),
        ("analyze-files", {"files": files({".DS_Store": "secret"})}, 400, "no essays"),
        ("analyze-files", {"files": files({"t.csv": "text\n" + "secret\n" * 20_001})}, 400, "limit is 20,000"),
    ],
)
def test_a_mistake_gets_one_clear_sentence(client, path, request_, status, words):
    answer = client.post(f"/api/{path}", **request_)
    assert answer.status_code == status
    assert words in answer.json()["detail"]
    assert "secret" not in answer.text


def test_a_small_archive_of_too_much_text_is_refused(client):
    archive = zipped({f"{n}.txt": "a " * 900_000 for n in range(30)})
    assert "limit is 50,000,000" in client.post("/api/analyze-files", files=files({"a.zip": archive})).json()["detail"]


def test_too_large_an_upload_is_refused_before_it_is_sent(server):
    head = f"POST /api/analyze HTTP/1.1\r\nHost: localhost\r\nContent-Length: {MAX_UPLOAD_BYTES + 1}\r\n\r\n"
    with socket.create_connection(("127.0.0.1", server.port), timeout=30) as connection:
        connection.sendall(head.encode())
        assert b" 413 " in connection.recv(1_000)


def test_too_large_an_upload_of_unstated_length_is_refused(client):
    answer = client.post("/api/analyze", content=(b" " * 1_000_000 for _ in range(101)))
    assert answer.status_code == 413
    assert "limit is 100 MB" in answer.json()["detail"]


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "localhost:1", "Origin": "http://localhost:1"}, 200),
        ({"Host": "[::1]:1"}, 200),
        ({"Host": "other.example"}, 403),
        ({"Host": "localhost.other.example", "Origin": "http://localhost.other.example"}, 403),
        ({"Host": "[::1"}, 403),
        ({"Origin": "http://other.example"}, 403),
        ({"Origin": "http://127.0.0.1:1"}, 403),
        ({"Origin": "null"}, 403),
    ],
)
def test_a_foreign_host_or_origin_is_refused(client, headers, status):
    assert client.get("/", headers=headers).status_code == status
    assert client.post("/api/analyze", json={"text": ""}, headers=headers).status_code == status


def test_the_description_names_every_column(client):
    schema = client.get("/openapi.json").json()
    assert list(schema["paths"]) == ["/api/analyze", "/api/analyze-files"]
    [result] = client.post("/api/analyze?evidence=true", json={"text": "Hello."}).json()["results"]
    assert list(schema["components"]["schemas"]["Result"]["properties"]) == list(result)


def test_by_default_it_listens_on_loopback_and_a_port_in_use_is_named(server, capsys):
    assert (server.host, server.token) == ("127.0.0.1", None)
    assert main(["serve", "--port", server.port]) == 2
    assert f"port {server.port}" in capsys.readouterr().err


def test_a_weak_token_is_refused(monkeypatch, capsys):
    monkeypatch.setenv("SPACY_LEARNER_TOKEN", "abc")
    assert main(["serve", "--port", "0"]) == 2
    assert "16 or more" in capsys.readouterr().err


def test_every_way_of_saving_an_essay_gives_its_row(client, shared):
    upload = files({path.name: path.read_bytes() for path in (shared / "inputs" / "same").iterdir()})
    found = {result["id"]: result for result in client.post("/api/analyze-files", files=upload).json()["results"]}
    assert len(found) == len(upload)
    assert {(result["W"], result["C"]) for result in found.values()} == {
        (found["clean.txt"]["W"], found["clean.txt"]["C"])
    }


@pytest.mark.parametrize("form", ["json", "csv"])
def test_work_stops_when_the_client_leaves(client, server, results, form):
    body = {"essays": [{"text": results[4]["text"]}] * 20_000}  # minutes of work
    with client.stream("POST", f"/api/analyze?format={form}", json=body) as answer:
        assert answer.status_code == 200
    process, deadline = psutil.Process(server.pid), time.monotonic() + 30
    while process.cpu_percent(0.3) > 0:
        assert time.monotonic() < deadline
