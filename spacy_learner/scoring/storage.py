"""A scorer on disk: one JSON file and one file of arrays. Nothing is pickled."""

import json
from collections.abc import Callable
from io import BytesIO
from typing import Any
from zipfile import BadZipFile

import numpy as np

from ..errors import UserError

FORMAT_VERSION = 1
SETTINGS_FILE, ARRAYS_FILE = "scorer.json", "arrays.npz"


def pack(state: dict[str, Any]) -> dict[str, bytes]:
    """The contents of each file. In the JSON, {"array": name} stands for an array."""
    arrays: dict[str, Any] = {}

    def set_aside(array: np.ndarray) -> dict[str, str]:
        arrays[name := str(len(arrays))] = array
        return {"array": name}

    settings = json.dumps({"format_version": FORMAT_VERSION, **state}, default=set_aside, indent=1, allow_nan=False)
    buffer = BytesIO()
    np.savez(buffer, allow_pickle=False, **arrays)
    return {SETTINGS_FILE: settings.encode(), ARRAYS_FILE: buffer.getvalue()}


def unpack(read: Callable[[str], bytes], where: str) -> dict[str, Any]:
    try:
        settings = read(SETTINGS_FILE)
        version = json.loads(settings)["format_version"]
        if version <= FORMAT_VERSION:
            arrays = np.load(BytesIO(read(ARRAYS_FILE)), allow_pickle=False)
            return json.loads(settings, object_hook=lambda node: arrays[node["array"]] if "array" in node else node)
    except (OSError, ValueError, KeyError, TypeError, EOFError, BadZipFile) as error:
        raise UserError(f"{where}: the scorer is incomplete or damaged ({error}). Copy or train it again.") from None
    raise UserError(
        f"{where}: the scorer has format version {version}, and this release reads up to {FORMAT_VERSION}. "
        "Upgrade with: pip install --upgrade spacy-learner"
    )
