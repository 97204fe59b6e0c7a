"""Fits the additive model, and gets each training essay's prediction by a model without it."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse
from sklearn.linear_model import RidgeCV
from sklearn.preprocessing import StandardScaler

from .description import Description
from .ridge import RidgeEstimator, SequenceTable, bent, distance

# How much of a target's variance each block may explain before the data speak, against a penalty of 1.
_FEATURE_PRIOR, _SEQUENCE_PRIOR, _EMBEDDING_PRIOR = 0.25, 0.05, 1.2
_HINGE_SCALE = 0.7
_PENALTIES = np.geomspace(0.5, 32, 7)


def fit_ridge(
    essays: Sequence[Description],
    outputs: np.ndarray,
    base: RidgeEstimator | None = None,
    base_outputs: np.ndarray | None = None,
) -> tuple[RidgeEstimator, np.ndarray]:
    """`base_outputs` are the base's for these essays, and must not come from having been trained on them."""
    names = list(essays[0].features)
    tables = {kind: SequenceTable.fit([e.sequences[kind][0] for e in essays]) for kind in essays[0].sequences}
    blocks: dict[str, tuple[np.ndarray | sparse.csr_array, np.ndarray | float]] = {}  # each with its scale
    usualness = []
    for kind, table in tables.items():
        rows, weights, usual = zip(*(table.look_up(*e.sequences[kind], seen=True) for e in essays), strict=True)
        starts = np.cumsum([0, *map(len, rows)])
        matrix = sparse.csr_array(
            (np.concatenate(weights), np.concatenate(rows), starts), (len(essays), len(table.keys))
        )
        blocks[kind] = matrix, np.sqrt(_SEQUENCE_PRIOR)
        usualness.append(usual)
    values = np.column_stack(
        [np.array([[e.features[name] for name in names] for e in essays], dtype=float), *usualness]
    )
    values[:, np.isnan(values).all(axis=0)] = 0
    scaler = StandardScaler().fit(values)
    standard = scaler.transform(values)
    shapes = bent(standard)
    hinges = np.tile([1.0, *[_HINGE_SCALE] * (shapes.shape[2] - 1)], shapes.shape[1])
    blocks["features"] = shapes.reshape(len(essays), -1), hinges * np.sqrt(_FEATURE_PRIOR / shapes.shape[1])
    if essays[0].embedding is not None:
        embeddings = np.array([essay.embedding for essay in essays], dtype=float)
        spread = StandardScaler().fit(embeddings).scale_
        blocks["embedding"] = embeddings, np.sqrt(_EMBEDDING_PRIOR / len(spread)) / spread
    if base is not None and base_outputs is not None:
        # The mean of the base's traits is all but free of the penalty; their differences are not.
        traits = base_outputs.shape[1]
        mixing = np.column_stack([np.full(traits, 20 / traits), np.eye(traits)])
        blocks["base"] = base_outputs @ mixing, 1.0

    weights_of, held_out = _solve(blocks, outputs)
    units = outputs.std(axis=0) + 1e-9
    estimator = RidgeEstimator(
        features=[list(name) for name in names],
        means=scaler.mean_,
        deviations=scaler.scale_,
        feature_weights=weights_of["features"].reshape(*shapes.shape[1:], -1),
        tables=tables,
        sequence_weights={kind: (weights_of[kind] / units).astype(np.float16) for kind in tables},
        units=units,
        embedding_weights=weights_of["embedding"].astype(np.float32) if "embedding" in blocks else None,
        base=base,
        base_weights=mixing @ weights_of["base"] if "base" in blocks else None,
        average=outputs.mean(axis=0),
        topics=[],
        offsets=np.zeros(0),
        furthest=float(np.quantile(list(map(distance, standard)), 0.99) * (1 + 2 / np.sqrt(len(essays)))),
    )
    parts = [estimator.raw_parts(essay)[0] for essay in essays]
    estimator.topics = sorted(parts[0])
    estimator.offsets = np.mean([[part[topic] for topic in estimator.topics] for part in parts], axis=0)
    return estimator, held_out


def _solve(blocks: dict, outputs: np.ndarray) -> tuple[dict[str, np.ndarray], np.ndarray]:
    """Each block's weights in its own units, and the exact leave-one-out predictions."""
    scales = [np.broadcast_to(scale, matrix.shape[1]) for matrix, scale in blocks.values()]
    design = sparse.hstack([sparse.csr_array(matrix) for matrix, _ in blocks.values()], format="csr")
    design.data *= np.concatenate(scales)[design.indices]
    # What the targets share is easier to learn than how they differ, so each component gets a penalty of its own.
    scaler = StandardScaler().fit(outputs)
    axes = np.linalg.eigh(np.atleast_2d(np.cov(scaler.transform(outputs).T)))[1]
    back = axes.T * scaler.scale_
    # With a scorer, RidgeCV keeps the predictions themselves.
    ridge = RidgeCV(_PENALTIES, scoring="neg_mean_squared_error", store_cv_results=True, alpha_per_target=True)
    ridge.fit(design, scaler.transform(outputs) @ axes)
    coefficients = ridge.coef_.reshape(len(axes), -1).T * np.concatenate(scales)[:, None] @ back
    chosen = _PENALTIES.searchsorted(np.broadcast_to(ridge.alpha_, len(axes)))
    held_out = ridge.cv_results_.reshape(*outputs.shape, -1)[:, range(len(axes)), chosen] @ back + scaler.mean_
    return dict(zip(blocks, np.split(coefficients, np.cumsum(list(map(len, scales)))[:-1]), strict=True)), held_out
