import os
import re
import subprocess
import sys
from contextlib import contextmanager
from types import SimpleNamespace

import pytest

from tests.report.conftest import browser, fits_a_phone, own_model, printed, results, tab  # noqa: F401 (fixtures)


@pytest.fixture(scope="session")
def start_server(tmp_path_factory):
    """Runs the real command, with an empty folder to work in and for its temporary files."""

    @contextmanager
    def start(*options):
        folder = tmp_path_factory.mktemp("server")
        process = subprocess.Popen(
            [sys.executable, "-m", "spacy_learner", "serve", "--port", "0", *options],
            cwd=folder,
            env=os.environ | {"TMPDIR": str(folder), "SPACY_LEARNER_TOKEN": ""},
            stdout=subprocess.PIPE,
            text=True,
        )
        try:
            host, port, token = re.search(r"http://(\S+):(\d+)/(?:\?token=(\S+))?", process.stdout.readline()).groups()
            yield SimpleNamespace(
                url=f"http://127.0.0.1:{port}", host=host, port=port, token=token, folder=folder, pid=process.pid
            )
        finally:
            process.terminate()
            process.communicate()

    return start


@pytest.fixture(scope="session")
def server(start_server):
    with start_server() as server:
        yield server
