"""A pretrained transformer that reads a whole essay, in windows. All contact with spacy-transformers is here."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import pairwise
from math import ceil
from typing import Any

import numpy as np
import torch
from spacy.tokens import Doc
from spacy.util import minibatch
from spacy.vocab import Vocab
from spacy_transformers.data_classes import FullTransformerBatch
from spacy_transformers.layers import TransformerModel
from spacy_transformers.span_getters import get_doc_spans

from ..errors import UserError
from ..pretrained import has_bfloat16, pack_linear_layers, quiet

_LONGEST_WINDOW = 512
_WINDOWS_AT_ONCE = 4


class Encoder:
    def __init__(self, name: str, **config: Any) -> None:
        # A "</s>" in an essay stays text, and weights that were saved in half precision are widened.
        self.model = TransformerModel(
            name, get_doc_spans, {"split_special_tokens": True}, config | {"dtype": "float32"}
        )
        try:
            with quiet():
                self.model.initialize()
        except (OSError, ValueError) as error:
            reason = str(error).strip().partition("\n")[0]
            raise UserError(
                f'The encoder "{name}" could not be loaded ({reason}). Check its name and the network.'
            ) from error
        tokenizer = self.model.tokenizer
        self._room = min(tokenizer.model_max_length, _LONGEST_WINDOW) - tokenizer.num_special_tokens_to_add()

    def windows(self, text: str) -> list[str]:
        """Equal parts that each fit. spacy-transformers would drop the end of a longer one without a word."""
        found = self.model.tokenizer(text, add_special_tokens=False, return_offsets_mapping=True, verbose=False)
        offsets = found["offset_mapping"]
        if len(offsets) <= self._room:
            return [text]
        count = ceil(len(offsets) / self._room)
        cuts = [offsets[len(offsets) * n // count - 1][1] for n in range(1, count)]
        # A cut can change how its neighbourhood is split, so each part is measured again.
        parts = (text[start:end] for start, end in pairwise([0, *cuts, len(text)]))
        return [window for part in parts if part for window in self.windows(part)]

    def read(
        self, windows: Sequence[str], is_train: bool = False
    ) -> tuple[FullTransformerBatch, torch.Tensor, Callable]:
        """The encoder's output, a mask that is 1 on the text's own pieces, and the backward pass."""
        vocab = Vocab()  # each window is one token: only word pieces are pooled, so nothing needs aligning
        output, backprop = self.model([Doc(vocab, words=[window], spaces=[False]) for window in windows], is_train)
        pieces = output.wordpieces
        frame = [self.model.tokenizer.cls_token_id, self.model.tokenizer.sep_token_id]
        mask = np.asarray(pieces.attention_mask) * ~np.isin(np.asarray(pieces.input_ids), frame)
        return output, torch.as_tensor(mask, device=self.model.transformer.device)[:, :, None], backprop


class FrozenEncoder(Encoder):
    def __init__(self, name: str, layers: Sequence[int]) -> None:
        super().__init__(name, num_hidden_layers=max(layers), output_hidden_states=True)
        self.layers = layers
        if self.model.transformer.device.type == "cpu" and has_bfloat16("cpu"):
            pack_linear_layers(self.model.transformer)

    def embed(self, text: str) -> np.ndarray:
        """The mean of each chosen layer over all of the text, side by side."""
        sums, pieces = [], 0.0
        for windows in minibatch(self.windows(text), _WINDOWS_AT_ONCE):
            output, mask, _ = self.read(windows)
            states = output.model_output["hidden_states"]
            sums.append(torch.cat([(states[layer].float() * mask).sum(dim=(0, 1)) for layer in self.layers]))
            pieces += float(mask.sum())
        return (torch.stack(sums).sum(dim=0) / max(pieces, 1)).cpu().numpy()


@lru_cache(maxsize=1)
def frozen_encoder(name: str, layers: tuple[int, ...]) -> FrozenEncoder:
    return FrozenEncoder(name, layers)
