"""Items -> solutions, by a named method and model."""

import shutil
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ..errors import UserError, require_extra
from . import storage
from .cosine import Cosine
from .items import Faulty, Item
from .likelihood import Likelihood
from .ranker import Ranker
from .wording import filled_text

if TYPE_CHECKING:
    from .masked import MaskedModel

FACTORY = "cloze_solver"
MODEL_FOLDER = "model"
DEFAULT_MODELS = {"likelihood": "answerdotai/ModernBERT-large", "cosine": "google-bert/bert-base-uncased"}
CHUNK_CHARACTERS = 20_000  # enough to fill batches; more would only hold results back


class Solution(NamedTuple):
    item: Item
    probabilities: list[list[float]]  # by gap and option

    @property
    def answers(self) -> list[int]:
        return [gap.index(max(gap)) for gap in self.probabilities]

    @property
    def filled(self) -> str:
        return filled_text(self.item, self.answers)


@dataclass
class Solver:
    """Holds names only, so it is cheap to send to a process; the model is loaded at the first item."""

    model: str
    method: str
    ranker: Ranker
    owns_model: bool = False  # it was fine-tuned, and is saved with the solver

    @classmethod
    def named(cls, model: str | Path | None = None, method: str = "likelihood") -> "Solver":
        """`model` is a masked model's name or folder, or a pipeline that holds a solver."""
        if not isinstance(method, str) or method not in DEFAULT_MODELS:
            raise UserError(f'The "method" must be "likelihood" or "cosine", not {method!r}.')
        if model is not None and not (isinstance(model, str | Path) and str(model).strip()):
            raise UserError(f'The "model" must be the name or folder of a masked language model, not {model!r}.')
        require_extra("transformers", "torch", "transformers")
        solver = cls(str(model or DEFAULT_MODELS[method]), method, storage.shipped_ranker())
        if model and Path(model, FACTORY).is_dir():
            solver.load(Path(model, FACTORY))
        return solver

    def masked_model(self) -> "MaskedModel":
        from .masked import shared_model

        return shared_model(self.model)

    def solve(self, items: Iterable[Item | Faulty]) -> Iterator[Solution | Faulty]:
        """One result for each item, in order."""
        for chunk in chunks(items):
            sound = [item for item in chunk if isinstance(item, Item)]
            found = iter(self._method()(sound) if sound else [])
            for item in chunk:
                yield item if isinstance(item, Faulty) else Solution(item, [gap.tolist() for gap in next(found)])

    def _method(self) -> Callable[[Sequence[Item]], list[list[np.ndarray]]]:
        model = self.masked_model()
        return Cosine(model) if self.method == "cosine" else Likelihood(model, self.ranker)

    def to_bytes(self) -> bytes:
        """Names the model by its path, since it cannot hold it."""
        return storage.pack(self.ranker, self.model)

    def from_bytes(self, data: bytes) -> None:
        self.ranker, model = storage.unpack(data, FACTORY)
        self.model = model or self.model

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        (folder / storage.SOLVER_FILE).write_bytes(storage.pack(self.ranker, None if self.owns_model else self.model))
        if self.owns_model and Path(self.model) != (folder / MODEL_FOLDER).resolve():
            shutil.copytree(self.model, folder / MODEL_FOLDER, dirs_exist_ok=True)

    def load(self, folder: Path) -> None:
        self.ranker, name = storage.read(folder)
        self.model, self.owns_model = name or str((folder / MODEL_FOLDER).resolve()), not name
        if self.owns_model and not Path(self.model).is_dir():
            raise UserError(f"{self.model}: the solver's model is missing. Copy or train it again.")


def chunks(items: Iterable[Item | Faulty]) -> Iterator[list[Item | Faulty]]:
    chunk, size = [], 0
    for item in items:
        chunk.append(item)
        size += len(item.text) if isinstance(item, Item) else 0
        if size >= CHUNK_CHARACTERS:
            yield chunk
            chunk, size = [], 0
    yield chunk
