"""Cross-validation: everything that is fitted, cut points included, is fitted inside the fold."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from math import log

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from sklearn.model_selection import GroupKFold, StratifiedGroupKFold

from ..errors import UserError
from .description import Description
from .fitting import Labels, fit_model, label_numbers, make_targets
from .methods import Method
from .model import ScoringModel
from .predictions import Details
from .scale import Scale

Folds = list[tuple[np.ndarray, np.ndarray]]


def make_folds(
    essays: Sequence[Description], count: int, apart: Sequence[str] | None = None, classes: np.ndarray | None = None
) -> Folds:
    """Copies of an essay share a fold, and so do essays with the same value in `apart`."""
    own = np.arange(len(essays))
    keys = [np.array([essay.fingerprint for essay in essays], dtype=np.uint64), *([np.array(apart)] if apart else [])]
    firsts = [first[which] for _, first, which in (np.unique(key, True, True) for key in keys)]
    links = coo_array((np.ones(len(own) * len(keys)), (np.tile(own, len(keys)), np.concatenate(firsts))), own.shape * 2)
    total, groups = connected_components(links, directed=False)
    if not 2 <= count <= total:
        raise UserError(f"{count} folds cannot be made: there are {total} separate essays or groups. Give 2 or more.")
    if classes is not None and np.bincount(classes).max() >= count:
        return list(StratifiedGroupKFold(count, shuffle=True, random_state=0).split(own, classes, groups))
    return list(GroupKFold(count, shuffle=not apart, random_state=None if apart else 0).split(own, groups=groups))


def cross_validate(
    method: Method,
    essays: Sequence[Description],
    labels: Sequence[Labels],
    scales: Mapping[str, Scale],
    folds: Folds,
    base: ScoringModel | None = None,
) -> list[Details]:
    details: dict[int, Details] = {}
    for train, test in folds:
        rows = [n for n in train if not essays[n].refusal]
        model = fit_model(method, [essays[n] for n in rows], [labels[n] for n in rows], scales, "", base)
        details |= {n: model.score(essays[n]) for n in test}
    return [details[n] for n in range(len(essays))]


def length_alone(essay: Description) -> Description:
    """For the baseline that knows nothing else."""
    features: dict = {("length", "log_words"): log(essay.words or 1)}
    return replace(essay, features=features, sequences={}, embedding=None)


def cross_validate_mean(labels: Sequence[Labels], scales: Mapping[str, Scale], folds: Folds) -> list[Details]:
    """The baseline that gives every essay the training essays' mean, or their commonest class."""
    targets = make_targets(scales)
    outputs = np.hstack([target.encode(label_numbers(labels, target.name, target.scale)) for target in targets])
    details: dict[int, Details] = {}
    for train, test in folds:
        mean = np.nanmean(outputs[train], axis=0)
        bands = {target.name: target.scale.values[target.nearest(mean[None])[0]] for target in targets}
        result = {t.name: {"score": mean[t.first_output], "band": bands[t.name], "interval": None} for t in targets}
        details |= dict.fromkeys(test, result)
    return [details[n] for n in range(len(labels))]
