import socket
import sys
import zipfile

import pytest
from spacy import about

from spacy_learner import download
from spacy_learner.cli import main

# Unpacks a package where the real tools put it.
CONDA = """#!/bin/sh
site="$CONDA_PKGS_DIRS/spacy-model-xx_tiny_sm-3.8.0/site-packages"
/bin/mkdir -p "$site/xx_tiny_sm" "$site/xx_tiny_sm-3.8.0.dist-info"
echo > "$site/xx_tiny_sm/__init__.py"
echo > "$site/xx_tiny_sm-3.8.0.dist-info/METADATA"
echo conda > "$site/xx_tiny_sm-3.8.0.dist-info/INSTALLER"
"""


@pytest.fixture(autouse=True)
def github(monkeypatch, tmp_path):
    """A local server that never answers stands in for GitHub, and there is no conda."""
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("no_proxy", "*")
    monkeypatch.setattr(download, "PROBE_SECONDS", 0.1)
    with socket.create_server(("127.0.0.1", 0)) as server:
        monkeypatch.setattr(about, "__compatibility__", f"http://127.0.0.1:{server.getsockname()[1]}/")
        yield


def test_an_installed_parser_is_left_alone(capsys):
    assert main(["download"]) == 0
    assert "en_core_web_sm is already installed" in capsys.readouterr().err


def test_both_routes_are_explained_when_neither_works(capsys):
    assert main(["download", "xx_tiny_sm"]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert "needs one of micromamba" in line
    assert "github: cannot be reached" in line


def test_a_name_is_not_a_path_or_an_option(capsys):
    assert main(["download", "../x"]) == 2
    assert "not the name of a spaCy pipeline" in capsys.readouterr().err


def test_conda_package_becomes_a_wheel(monkeypatch, tmp_path):
    (tmp_path / "mamba").write_text(CONDA)
    (tmp_path / "mamba").chmod(0o755)
    wheels = {}

    def install(wheel):
        with zipfile.ZipFile(wheel) as archive:
            wheels[wheel.name] = sorted(archive.namelist())

    monkeypatch.setattr(download, "install_wheel", install)
    assert main(["download", "xx_tiny_sm"]) == 0
    assert wheels == {
        "xx_tiny_sm-3.8.0-py3-none-any.whl": ["xx_tiny_sm-3.8.0.dist-info/METADATA", "xx_tiny_sm/__init__.py"]
    }


def test_spacy_downloads_when_github_answers(monkeypatch, tmp_path):
    (tmp_path / "compatibility.json").write_text("{}")
    monkeypatch.setattr(about, "__compatibility__", (tmp_path / "compatibility.json").as_uri())
    commands = []
    monkeypatch.setattr(download, "run", commands.append)
    assert main(["download", "xx_tiny_sm"]) == 0
    assert commands == [[sys.executable, "-m", "spacy", "download", "xx_tiny_sm"]]
