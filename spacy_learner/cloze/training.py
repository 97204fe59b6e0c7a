"""Fine-tuning a solver on items with keys."""

import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import spacy
import torch

from ..errors import UserError
from . import storage
from .evaluation import evaluate
from .items import Item, counted, kind_of
from .likelihood import Likelihood
from .masked import MaskedModel
from .passage import Passage
from .probes import Probe
from .ranker import Evidence, Ranker
from .solver import FACTORY, MODEL_FOLDER, Solution, Solver
from .words import piece_probes

GAPS_PER_STEP = 8
HELD_OUT_SHARE = 0.2
MAX_HELD_OUT_GAPS = 1000
MIN_ITEMS_TO_HOLD_OUT = 50
FIRMNESS = 20.0


@dataclass(frozen=True)
class Schedule:
    epochs: int = 3
    layers: int = 6
    learning_rate: float = 5e-5
    seed: int = 0


class Lesson(NamedTuple):
    """One gap: the summed answers to each option's probes are its score."""

    probes: list[list[Probe]]
    key: int


def train(
    items: Sequence[Item], start: Solver, folder: Path, schedule: Schedule, report: Callable[[str], None]
) -> dict[str, Any]:
    """Write a spaCy pipeline to `folder`. Returns the loss of each epoch, and the figures before and after."""
    rng = random.Random(schedule.seed)
    learning, held_out = split([item for item in items if any(key is not None for key in item.keys)], rng)
    model = MaskedModel(start.model, trainable=True)
    method = Likelihood(model, start.ranker)
    shown = held_out or learning
    report(f"Learning from {counted(len(learning), 'item')}; {len(held_out):,} held out.")

    before = method.evidence(shown)
    losses = []
    for epoch, loss in enumerate(fine_tune(model, learning, schedule, rng), 1):
        losses.append(loss)
        report(f"Epoch {epoch} of {schedule.epochs}: loss {loss:.3f}")
    after = method.evidence(shown) if losses else before

    # The model is too sure of the gaps that it has learnt, but it has learnt no sentence gap.
    with_sentences = [item for item in learning if "sentence" in map(kind_of, item.options)]
    examples = keyed(with_sentences, method.evidence(with_sentences))
    examples = [example for example in examples if example[0].stage == "sentence"]
    ranker = start.ranker.fitted(examples, FIRMNESS)
    outcome = {
        "held_out": bool(held_out),
        "losses": losses,
        "before": figures(shown, before, start.ranker),
        "after": figures(shown, after, ranker),
    }
    if held_out:
        ranker = start.ranker.fitted(examples + keyed(held_out, after), FIRMNESS)

    nlp = spacy.blank("en")
    nlp.add_pipe(FACTORY)
    nlp.meta["performance"] = {"cloze": outcome}
    nlp.to_disk(folder)
    (folder / FACTORY / storage.SOLVER_FILE).write_bytes(storage.pack(ranker, None))
    model.save(folder / FACTORY / MODEL_FOLDER)
    return outcome


def split(items: list[Item], rng: random.Random) -> tuple[list[Item], list[Item]]:
    """Items with the same text stay on one side."""
    if not items:
        raise UserError("No item has a key, so there is nothing to learn. Add the answers.")
    by_text: dict[str, list[Item]] = {}
    for item in items:
        by_text.setdefault(item.text, []).append(item)
    groups = rng.sample(list(by_text.values()), len(by_text))
    count = 0
    if len(groups) >= MIN_ITEMS_TO_HOLD_OUT:
        gaps = sum(len(item.gaps) for item in items)
        count = max(1, round(len(groups) * min(HELD_OUT_SHARE, MAX_HELD_OUT_GAPS / gaps)))
    return [item for group in groups[count:] for item in group], [item for group in groups[:count] for item in group]


def keyed(items: Sequence[Item], evidence: list[list[Evidence]]) -> list[tuple[Evidence, int]]:
    return [
        (found, key)
        for item, gaps in zip(items, evidence, strict=True)
        for found, key in zip(gaps, item.keys, strict=True)
        if key is not None
    ]


def figures(items: Sequence[Item], evidence: list[list[Evidence]], ranker: Ranker) -> dict[str, Any]:
    probabilities = [[ranker.probabilities(found).tolist() for found in gaps] for gaps in evidence]
    return evaluate([Solution(*pair) for pair in zip(items, probabilities, strict=True)])["all"]


def fine_tune(model: MaskedModel, items: Sequence[Item], schedule: Schedule, rng: random.Random) -> Iterator[float]:
    """Yields each epoch's mean loss."""
    groups = [group for item in items for group in lessons(item, model)]
    total = sum(map(len, groups))
    if not total:
        return
    weights = model.top_layers(schedule.layers)
    optimizer = torch.optim.AdamW(weights, schedule.learning_rate, fused=True)
    done = waiting = 0
    for _ in range(schedule.epochs):
        summed = 0.0
        for number, group in enumerate(rng.sample(groups, len(groups)), 1):
            loss = loss_of(group, model)
            loss.backward()
            summed += loss.item()
            waiting += len(group)
            if waiting >= GAPS_PER_STEP or number == len(groups):
                optimizer.param_groups[0]["lr"] = schedule.learning_rate * (1 - done / (total * schedule.epochs))
                torch.nn.utils.clip_grad_norm_(weights, 1.0)
                optimizer.step()
                optimizer.zero_grad()
                done, waiting = done + waiting, 0
        yield summed / total


def lessons(item: Item, model: MaskedModel) -> Iterator[list[Lesson]]:
    """The questions that the solver would ask, in groups that share a pass."""
    passage = Passage(item, model.encode, model.mask, model.window)
    passage.answers = list(item.keys)
    keys = {gap: key for gap, key in enumerate(item.keys) if key is not None and passage.kinds[gap] != "sentence"}
    longer = {gap for gap in keys if any(len(option) > 1 for option in passage.options[gap])}
    for window in passage.windows(keys.keys() - longer):
        yield [
            Lesson([[Probe(window.pieces, (asked,))] for asked in passage.glance(window, gap).asked], keys[gap])
            for gap in window.places
        ]
    for gap in sorted(longer):
        yield [Lesson(piece_probes(passage, gap), keys[gap])]


def loss_of(group: Sequence[Lesson], model: MaskedModel) -> torch.Tensor:
    options = [option for lesson in group for option in lesson.probes]
    values = model.log_probabilities([probe for option in options for probe in option])
    sizes = [sum(len(probe.asked) for probe in option) for option in options]
    scores = torch.stack([part.sum() for part in values.split(sizes)]).split([len(lesson.probes) for lesson in group])
    return -torch.stack([gap.log_softmax(0)[lesson.key] for gap, lesson in zip(scores, group, strict=True)]).sum()
