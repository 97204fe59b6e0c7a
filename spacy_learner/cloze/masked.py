"""A masked language model, asked how likely given pieces are at given places. All contact with Hugging Face is here."""

import multiprocessing
import threading
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
import torch
from transformers import AutoModelForMaskedLM, AutoTokenizer

from ..errors import UserError
from ..pretrained import has_bfloat16, pack_linear_layers, quiet
from .probes import Pieces, Probe

MAX_WINDOW = 512  # longer windows cost more for each piece, and what lies so far off seldom decides a gap
BATCH_PIECES = {"cpu": 768, "cuda": 8192}


class MaskedModel:
    """`trainable` keeps the weights as they were published; otherwise they are prepared for speed."""

    def __init__(self, name: str, trainable: bool = False) -> None:
        self.tokenizer, self.network = read_pretrained(name)
        self.device = "cuda" if torch.cuda.is_available() else "cpu"
        self.network.to(self.device).eval()
        self.bfloat16 = has_bfloat16(self.device)
        if self.bfloat16 and self.device == "cpu" and not trainable:
            pack_linear_layers(self.network.base_model)

        self.mask: int = self.tokenizer.mask_token_id
        framed = self.tokenizer(self.tokenizer.mask_token)["input_ids"]
        self._opening, self._closing = framed[: framed.index(self.mask)], framed[framed.index(self.mask) + 1 :]
        # RoBERTa's first two positions are not for text.
        positions = getattr(self.network.config, "max_position_embeddings", MAX_WINDOW + 2) - 2
        self.window: int = min(self.tokenizer.model_max_length, positions, MAX_WINDOW) - len(framed) + 1
        self.pieces_read = 0
        self._turn = threading.Lock()  # a pass rewires the network, which pipelines share

    def encode(self, texts: Sequence[str]) -> list[Pieces]:
        """A "<mask>" or "[SEP]" in a text stays text."""
        found = self.tokenizer(list(texts), add_special_tokens=False, split_special_tokens=True, verbose=False)
        return [tuple(pieces) for pieces in found["input_ids"]]

    def answer(self, probes: Sequence[Probe]) -> list[list[float]]:
        """For each probe, the log-probability of each piece that it asks about. Equal texts are read once."""
        asking: dict[Pieces, list[int]] = defaultdict(list)
        for index, probe in enumerate(probes):
            if probe.asked:
                asking[probe.pieces].append(index)
        answers: list[list[float]] = [[] for _ in probes]
        with torch.inference_mode():
            for batch in self._batches(list(asking)):
                indices = [index for pieces in batch for index in asking[pieces]]
                values = iter(self.log_probabilities([probes[index] for index in indices]).tolist())
                for index in indices:
                    answers[index] = [next(values) for _ in probes[index].asked]
        return answers

    def _batches(self, texts: Sequence[Pieces]) -> Iterator[list[Pieces]]:
        """Only texts of one length go together: nothing is padded, so no answer depends on the rest of its batch."""
        by_length = defaultdict(list)
        for pieces in texts:
            by_length[len(pieces)].append(pieces)
        for length, same in by_length.items():
            size = max(1, BATCH_PIECES[self.device] // max(length, 1))
            yield from (same[start : start + size] for start in range(0, len(same), size))

    def log_probabilities(self, probes: Sequence[Probe]) -> torch.Tensor:
        """One value for each piece asked about, in order, from one pass."""
        rows = {pieces: row for row, pieces in enumerate(dict.fromkeys(probe.pieces for probe in probes))}
        asked = [((rows[probe.pieces], place), piece) for probe in probes for place, piece in probe.asked]
        places = {place: index for index, place in enumerate(dict.fromkeys(place for place, _ in asked))}
        with self._turn, self._head_sees_only(list(places)):
            logits = self.network(**self._inputs(list(rows))).logits[0]
        return logits.log_softmax(-1)[[places[place] for place, _ in asked], [piece for _, piece in asked]]

    def vectors(self, texts: Sequence[Pieces]) -> dict[Pieces, np.ndarray]:
        """The last layer's vector for each piece of each text."""
        found: dict[Pieces, np.ndarray] = {}
        with self._turn, torch.inference_mode(), self._precision():
            for batch in self._batches(list(dict.fromkeys(texts))):
                states = self.network.base_model(**self._inputs(batch))[0].float().cpu().numpy()
                start = len(self._opening)
                found.update(zip(batch, states[:, start : start + len(batch[0])], strict=True))
        return found

    def top_layers(self, count: int) -> list[torch.nn.Parameter]:
        """The weights of the encoder's last layers, which from now on are the only ones that learn."""
        encoder = self.network.base_model
        layers = max((part for part in encoder.modules() if isinstance(part, torch.nn.ModuleList)), key=len)
        self.network.requires_grad_(False)
        return list(layers[-count:].requires_grad_().parameters())

    def save(self, folder: Path) -> None:
        with quiet():
            self.network.save_pretrained(folder)
            self.tokenizer.save_pretrained(folder)

    def _inputs(self, texts: Sequence[Pieces]) -> dict[str, torch.Tensor]:
        rows = [torch.tensor([*self._opening, *pieces, *self._closing]) for pieces in texts]
        padded = torch.nn.utils.rnn.pad_sequence(rows, True, self.tokenizer.pad_token_id or 0)
        seen = torch.nn.utils.rnn.pad_sequence([torch.ones_like(row) for row in rows], True)
        self.pieces_read += padded.numel()
        return {"input_ids": padded.to(self.device), "attention_mask": seen.to(self.device)}

    def _precision(self) -> torch.autocast:
        return torch.autocast(self.device, torch.bfloat16, enabled=self.bfloat16)

    @contextmanager
    def _head_sees_only(self, places: Sequence[tuple[int, int]]) -> Iterator[None]:
        """Every architecture names its head differently, but each feeds it the encoder's last states.

        The head keeps full precision: bfloat16 would round a logit of 20 to the nearest eighth.
        """
        encoder = self.network.base_model
        encode = encoder.forward
        rows, columns = torch.tensor(places, device=self.device).T

        def forward(*args: Any, **kwargs: Any) -> Any:
            with self._precision():
                output = encode(*args, **kwargs)
            output.last_hidden_state = output.last_hidden_state[rows, columns + len(self._opening)][None].float()
            return output

        encoder.forward = forward
        try:
            yield
        finally:
            del encoder.forward


def shared_model(name: str) -> MaskedModel:
    """One copy for all pipelines of a process, until its folder is written again."""
    if multiprocessing.parent_process():
        torch.set_num_threads(1)  # a forked worker would wait for ever on its parent's threads
    settings = Path(name, "config.json")
    return cached_model(name, settings.stat().st_mtime_ns if settings.is_file() else 0)


@lru_cache(maxsize=2)
def cached_model(name: str, written: int) -> MaskedModel:
    return MaskedModel(name)


def read_pretrained(name: str) -> tuple[Any, Any]:
    advice = 'Give a masked language model\'s folder or its name on the Hugging Face hub, such as "roberta-base".'
    try:
        with quiet():
            network, report = AutoModelForMaskedLM.from_pretrained(
                name, dtype=torch.float32, output_loading_info=True, trust_remote_code=False
            )
            tokenizer = AutoTokenizer.from_pretrained(name, trust_remote_code=False)
    except Exception as error:  # the hub, the file formats and each architecture raise kinds of their own
        reason = str(error).strip().partition("\n")[0]
        raise UserError(f'The model "{name}" could not be loaded ({reason}). {advice}') from error
    if report["missing_keys"] or tokenizer.mask_token_id is None:
        raise UserError(f'The model "{name}" has no trained masked-word head, so it could only guess. {advice}')
    if len(tokenizer) <= len(tokenizer.all_special_ids):
        raise UserError(f'The model "{name}" lacks its tokenizer\'s files. {advice}')
    return tokenizer, network
