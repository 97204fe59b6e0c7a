"""The baseline: the masked-word prediction where every option is one piece, and otherwise a cosine."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from .items import Item
from .passage import Passage
from .ranker import softmax

if TYPE_CHECKING:
    from .masked import MaskedModel


class Cosine:
    """Its probabilities are a softmax of either score, and are not calibrated."""

    def __init__(self, model: "MaskedModel") -> None:
        self.model = model

    def __call__(self, items: Sequence[Item]) -> list[list[np.ndarray]]:
        model = self.model
        passages = [Passage(item, model.encode, model.mask, model.window) for item in items]
        scores: dict[tuple[Passage, int], list[float]] = {}
        probes, masks = {}, {}
        for passage in passages:
            for window in passage.windows(range(len(passage.options))):
                for gap, place in window.places.items():
                    if all(len(option) == 1 for option in passage.options[gap]):
                        probes[passage, gap] = passage.glance(window, gap)
                    else:
                        masks[passage, gap] = window.pieces, place
        scores.update(zip(probes, model.answer(list(probes.values())), strict=True))
        options = [option for passage, gap in masks for option in passage.options[gap]]
        vectors = model.vectors([*(pieces for pieces, _ in masks.values()), *options])
        for (passage, gap), (pieces, place) in masks.items():
            scores[passage, gap] = [
                cosine(vectors[pieces][place], vectors[option].mean(0)) for option in passage.options[gap]
            ]
        return [[softmax(np.array(scores[p, gap])) for gap in range(len(p.options))] for p in passages]


def cosine(first: np.ndarray, second: np.ndarray) -> float:
    return float(first @ second / (np.linalg.norm(first) * np.linalg.norm(second)))
