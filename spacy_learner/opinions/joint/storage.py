"""A joint model on disk: its settings as JSON, and its weights as whole numbers. Nothing is pickled."""

import json
from collections.abc import Callable
from functools import cache
from io import BytesIO
from pathlib import Path
from zipfile import BadZipFile
from zlib import error as ZlibError

import numpy as np

from ...errors import UserError
from ..storage import check_version
from .model import TEMPLATES, JointModel
from .sentences import WEIGHTS
from .tables import WEIGHT_STEP, Table

# Weights are found by hashing, so any change to a template, a table's size or the word classes is a new version.
FORMAT_VERSION = 1
SETTINGS_FILE, WEIGHTS_FILE = "joint.json", "weights.npz"


def pack(model: JointModel) -> dict[str, bytes]:
    """The contents of each file."""
    settings = {"format_version": FORMAT_VERSION, "dependencies": model.dependencies, "parser": model.parser}
    steps = {name: (table.weights / WEIGHT_STEP).astype(np.int16) for name, table in model.tables.items()}
    np.savez_compressed(buffer := BytesIO(), allow_pickle=False, **steps)
    return {SETTINGS_FILE: f"{json.dumps(settings, indent=1)}\n".encode(), WEIGHTS_FILE: buffer.getvalue()}


def unpack(read: Callable[[str], bytes], where: str) -> JointModel:
    try:
        settings = json.loads(read(SETTINGS_FILE))
        check_version(settings["format_version"], FORMAT_VERSION, where)
        steps = np.load(BytesIO(read(WEIGHTS_FILE)), allow_pickle=False)
        unit = np.float32(WEIGHT_STEP)
        tables = {name: Table(steps[name].reshape(templates.shape) * unit) for name, templates in TEMPLATES.items()}
        return JointModel(tables, settings["dependencies"], settings["parser"])
    except UserError:
        raise
    except (OSError, ValueError, KeyError, TypeError, EOFError, BadZipFile, ZlibError) as error:
        raise UserError(f"{where}: the opinion model is incomplete or damaged ({error}). Copy it again.") from None


def read_folder(folder: Path) -> JointModel:
    return unpack(lambda name: (folder / name).read_bytes(), str(folder))


@cache
def shipped_model(dependencies: bool) -> JointModel:
    return read_folder(WEIGHTS / ("joint" if dependencies else "no_dependencies"))
