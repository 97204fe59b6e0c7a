"""Times the HTTP interface on one core, beside nlp.pipe, at the usual size and at ten times that.

Each row runs in a new process. Times are CPU seconds after start-up; memory is that process's peak.
"""

import argparse
import csv
import io
import json
import os
import re
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from resource import RUSAGE_SELF, getrusage
from time import process_time

import httpx
import psutil
from cost import COMMAND, ONE_THREAD


def in_python(texts, one_by_one):
    import spacy_learner
    from spacy_learner.web.analyst import WARM_UP

    nlp = spacy_learner.load()
    nlp(WARM_UP)
    start = process_time()
    for _ in map(nlp, texts) if one_by_one else nlp.pipe(texts):
        pass
    return process_time() - start, getrusage(RUSAGE_SELF).ru_maxrss / 1024


def one_request(client, texts):
    """JSON, one request"""
    return len(client.post("/api/analyze", json={"essays": [{"text": text} for text in texts]}).json()["results"])


def with_evidence(client, texts):
    """JSON lines with evidence"""
    body = {"essays": [{"text": text} for text in texts]}
    return client.post("/api/analyze?format=jsonl&evidence=true", json=body).text.count("\n")


def twenty_clients(client, texts):
    """JSON, an essay a request, 20 clients"""
    with ThreadPoolExecutor(20) as clients:
        return sum(clients.map(lambda text: one_request(client, [text]), texts))


def page(client, texts):
    """the page: report, CSV and Excel"""
    csv.writer(table := io.StringIO()).writerows([["text"], *([text] for text in texts)])
    events = client.post("/report", files={"files": ("essays.csv", table.getvalue())}).content.splitlines()
    return json.loads(events[-1])["total"]


def served(ask, texts):
    command = [*COMMAND, "serve", "--port", "0"]
    server = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
    try:
        address = re.search(r"http\S+", server.stdout.readline())[0]
        with httpx.Client(base_url=address, timeout=None, trust_env=False) as client:
            client.get("/").raise_for_status()
            start = sum(psutil.Process(server.pid).cpu_times()[:2])
            if ask(client, texts) != len(texts):
                sys.exit("Some essays got no result.")
            seconds = sum(psutil.Process(server.pid).cpu_times()[:2]) - start
    finally:
        server.terminate()
    return seconds, os.wait4(server.pid, 0)[2].ru_maxrss / 1024


def costs(texts):
    for name, one_by_one in (("nlp.pipe", False), ("nlp(text), one by one", True)):
        with ProcessPoolExecutor(1, get_context("spawn")) as process:
            yield name, process.submit(in_python, texts, one_by_one).result()
    for ask in (one_request, with_evidence, twenty_clients, page):
        yield ask.__doc__, served(ask, texts)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="a folder with essays/train.csv")
    parser.add_argument("--essays", type=int, default=60, help="the usual size (default: %(default)s, a large class)")
    args = parser.parse_args()
    os.environ.update(ONE_THREAD)
    with (args.data / "essays" / "train.csv").open(encoding="utf-8", newline="") as stream:
        corpus = [row["text"] for row in csv.DictReader(stream)]

    for texts in (corpus[: args.essays], corpus[-10 * args.essays :]):
        print(f"\n{f'{len(texts):,} essays':38}  CPU s  x nlp.pipe  peak MB")
        baseline = None
        for name, (seconds, megabytes) in costs(texts):
            baseline = baseline or seconds
            print(f"{name:38}{seconds:7.2f}{seconds / baseline:12.2f}{megabytes:9.0f}", flush=True)


if __name__ == "__main__":
    main()
