"""A solver on disk: one JSON file, and beside it a fine-tuned model's own files (JSON and safetensors)."""

import json
from pathlib import Path

from ..errors import UserError
from .ranker import Ranker

FORMAT_VERSION = 1
SOLVER_FILE = "solver.json"
FEATURES = {
    "glance": ("first",),
    "pieces": ("first", "pieces", "length"),
    "neighbours": ("first", "pieces", "neighbours", "length"),
    "sentence": ("before", "after", "own", "gain", "echo"),
}


def pack(ranker: Ranker, model: str | None) -> bytes:
    """`model` is None where it lies beside the file."""
    stored = {"format_version": FORMAT_VERSION, "model": model, "weights": ranker.weights}
    return (json.dumps(stored, indent=1, allow_nan=False) + "\n").encode()


def unpack(data: bytes, where: str) -> tuple[Ranker, str | None]:
    try:
        stored = json.loads(data)
        if (version := stored["format_version"]) <= FORMAT_VERSION:
            weights = {
                stage: {name: float(stored["weights"][stage][name]) for name in names}
                for stage, names in FEATURES.items()
            }
            return Ranker(weights), stored["model"] and str(stored["model"])
    except (ValueError, KeyError, TypeError) as error:
        raise UserError(f"{where}: the solver is damaged ({error}). Copy or train it again.") from None
    raise UserError(
        f"{where}: the solver has format version {version}, and this release reads up to {FORMAT_VERSION}. "
        "Upgrade with: pip install --upgrade spacy-learner"
    )


def read(folder: Path) -> tuple[Ranker, str | None]:
    path = folder / SOLVER_FILE
    if not path.is_file():
        raise UserError(f"{path}: this file of the solver is missing. Copy or train it again.")
    return unpack(path.read_bytes(), str(path))


def shipped_ranker() -> Ranker:
    return read(Path(__file__).parent / "weights")[0]
