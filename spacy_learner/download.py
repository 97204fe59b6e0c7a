"""Install one of spaCy's pipelines, which are on conda-forge and GitHub but not on PyPI."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Callable
from importlib import invalidate_caches, metadata
from importlib.util import find_spec
from pathlib import Path
from urllib.request import urlopen

from spacy_learner.errors import UserError

CONDA_TOOLS = ("micromamba", "mamba", "conda")
PROBE_SECONDS = 5


def download_pipeline(name: str, source: str | None = None, report: Callable[[str], None] = print) -> None:
    """Make `spacy.load(name)` work, from `source` ("conda-forge" or "github") or from the first that has it."""
    if not re.fullmatch(r"[a-z]{2,3}(_[a-z0-9]+)+", name):
        raise UserError(f'"{name}" is not the name of a spaCy pipeline. Names look like en_core_web_sm.')
    if is_installed(name):
        report(f"{name} is already installed.")
        return
    failures = []
    for route in [source] if source else ROUTES:
        try:
            ROUTES[route](name)
        except UserError as error:
            failures.append(f"{route}: {error}")
        else:
            invalidate_caches()
            report(f"Installed {name} from {route}.")
            return
    raise UserError(
        f"Could not download {name} ({'; '.join(failures)}). "
        "Check the name and the connection, or fetch its wheel on another machine and install that with pip."
    )


def series(package: str) -> str:
    """A pipeline fits the spaCy whose version starts with the same two numbers."""
    return ".".join(metadata.version(package).split(".")[:2])


def is_installed(name: str) -> bool:
    try:
        return series(name) == series("spacy")
    except metadata.PackageNotFoundError:
        return False


def run(command: list[str], **variables: str) -> None:
    done = subprocess.run(
        command, env=os.environ | variables, stdin=subprocess.DEVNULL, capture_output=True, text=True, errors="replace"
    )
    if done.returncode:
        lines = (done.stderr.strip() or done.stdout.strip()).splitlines()
        raise UserError(" ".join(" ".join(lines[-3:]).split()) or f"{command[0]} failed")


def from_conda_forge(name: str) -> None:
    tool = next(filter(None, map(shutil.which, CONDA_TOOLS)), None)
    if tool is None:
        raise UserError(f"needs one of {', '.join(CONDA_TOOLS)}")
    with tempfile.TemporaryDirectory() as scratch:
        # Only fetch and unpack: this Python need not be one that conda manages.
        options = [
            "--yes",
            "--no-deps",
            "--download-only",
            "--override-channels",
            "--channel",
            "conda-forge",
        ]
        package = f"spacy-model-{name}={series('spacy')}"
        run([tool, "create", *options, "--prefix", f"{scratch}/env", package], CONDA_PKGS_DIRS=f"{scratch}/packages")
        info = next(Path(scratch).glob(f"packages/**/site-packages/{name}-*.dist-info"), None)
        if info is None:
            raise UserError(f"its package does not hold {name}")
        install_wheel(pack_wheel(info, Path(scratch)))


def pack_wheel(info: Path, folder: Path) -> Path:
    """Turn an unpacked package back into a wheel, so that pip can install it, add what it needs, and remove it."""
    wheel = folder / f"{info.stem}-py3-none-any.whl"
    with zipfile.ZipFile(wheel, "w", strict_timestamps=False) as archive:
        for path in info.parent.rglob("*"):
            if path.is_file() and path.name not in ("direct_url.json", "INSTALLER", "REQUESTED"):
                archive.write(path, path.relative_to(info.parent))
    return wheel


def install_wheel(wheel: Path) -> None:
    if find_spec("pip") is None and (uv := shutil.which("uv")):
        run([uv, "pip", "install", "--python", sys.executable, str(wheel)])
    else:
        run([sys.executable, "-m", "pip", "install", str(wheel)])


def from_github(name: str) -> None:
    from spacy import about

    # spaCy's own request has no time limit, so behind some firewalls it would wait for ever.
    try:
        urlopen(about.__compatibility__, timeout=PROBE_SECONDS).close()
    except OSError as error:
        raise UserError(f"cannot be reached, {getattr(error, 'reason', error)}") from error
    run([sys.executable, "-m", "spacy", "download", name])


# Without a conda tool the first route fails at no cost.
ROUTES = {"conda-forge": from_conda_forge, "github": from_github}
