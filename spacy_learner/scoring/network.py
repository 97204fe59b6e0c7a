"""The thinc model that is fine-tuned: an encoder, the mean over all of an essay's windows, and a linear head."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import torch
from thinc.api import Linear, Model, chain, to_numpy, torch2xp, xp2torch, zero_init
from thinc.types import Floats2d
from transformers.utils.generic import ModelOutput

from .description import Description
from .encoder import Encoder


def build_network(name: str) -> Model[list[str], Floats2d]:
    encoder = Encoder(name)
    for module in encoder.model.transformer.modules():
        if isinstance(module, torch.nn.Dropout):
            module.p = 0.0  # it shifts a regression's outputs between training and use
    width = encoder.model.get_dim("nO")
    pooled: Model = Model("pooled", _pool, layers=[encoder.model], attrs={"encoder": encoder}, dims={"nO": width})
    head = Linear(nI=width, init_W=zero_init)
    network: Model = chain(pooled, head)
    network.attrs["transformer"] = encoder.model.transformer
    network.set_ref("head", head)
    return network


def _pool(model: Model, texts: list[str], is_train: bool) -> tuple[Any, Callable]:
    encoder: Encoder = model.attrs["encoder"]
    windows = [encoder.windows(text) for text in texts]
    output, mask, backprop_encoder = encoder.read([window for essay in windows for window in essay], is_train)
    # Essays by windows: 1 over the essay's number of pieces where the window is its own.
    owners = torch.block_diag(*(torch.ones(1, len(essay)) for essay in windows)).to(mask.device)
    shares = owners / (owners @ mask.sum(dim=1)).clamp(min=1)
    means = shares @ (output.model_output["last_hidden_state"].detach() * mask).sum(dim=1)

    def backprop(d_means: Any) -> list:
        d_states = (shares.T @ xp2torch(d_means, device=mask.device))[:, None] * mask
        backprop_encoder(replace(output, model_output=ModelOutput(last_hidden_state=d_states)))
        return []

    return torch2xp(means, ops=model.ops), backprop


@dataclass
class NetworkEstimator:
    """The network predicts standard scores, so that one learning rate suits every rubric."""

    network: Model
    average: np.ndarray
    units: np.ndarray

    def __post_init__(self) -> None:
        head = self.network.get_ref("head")
        head.set_dim("nO", len(self.average), force=True)
        head.initialize()

    def explain(self, essay: Description) -> tuple[np.ndarray, dict[str, np.ndarray], bool]:
        part = to_numpy(self.network.predict([essay.text]))[0] * self.units
        return self.average + part, {"wording": part}, False

    def learn(self, essays: list[Description], outputs: np.ndarray) -> float:
        """Add one batch's gradient of the squared error, and return that error. NaN marks teach nothing."""
        predicted, backprop = self.network.begin_update([essay.text for essay in essays])
        errors = np.nan_to_num(to_numpy(predicted) - (outputs - self.average) / self.units)
        backprop(self.network.ops.asarray(errors / len(essays), dtype="float32"))
        return float(np.mean(errors**2))

    def state(self) -> dict[str, Any]:
        head, encoder = self.network.get_ref("head"), self.network.attrs["transformer"]
        return {
            "average": self.average,
            "units": self.units,
            "head": {name: to_numpy(head.get_param(name)) for name in head.param_names},
            "encoder": {name: weights.cpu().numpy() for name, weights in encoder.state_dict().items()},
        }

    @classmethod
    def from_state(cls, network: Model, state: dict[str, Any]) -> "NetworkEstimator":
        estimator = cls(network, state["average"], state["units"])
        for name, weights in state["head"].items():
            network.get_ref("head").set_param(name, network.ops.asarray_f(weights))
        weights = {name: torch.from_numpy(array) for name, array in state["encoder"].items()}
        network.attrs["transformer"].load_state_dict(weights)
        return estimator
