"""Agreement between two sets of scores, defined as in RSMTool. Each works along the last axis, for the bootstrap."""

from collections.abc import Callable

import numpy as np

_RESAMPLES = 1000


def _covariance(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    return ((first - first.mean(-1, keepdims=True)) * (second - second.mean(-1, keepdims=True))).mean(-1)


def _divide(numerator: np.ndarray, denominator: np.ndarray) -> np.ndarray:
    return numerator / np.where(denominator > 1e-12, denominator, np.nan)


def qwk(human: np.ndarray, system: np.ndarray) -> np.ndarray:
    """Quadratic weighted kappa, in the form that needs no table of counts (Haberman 2019)."""
    spread = human.var(-1) + system.var(-1) + (human.mean(-1) - system.mean(-1)) ** 2
    return _divide(2 * _covariance(human, system), spread)


def pearson(human: np.ndarray, system: np.ndarray) -> np.ndarray:
    return _divide(_covariance(human, system), human.std(-1) * system.std(-1))


def rmse(human: np.ndarray, system: np.ndarray) -> np.ndarray:
    return np.sqrt(((human - system) ** 2).mean(-1))


def smd(human: np.ndarray, system: np.ndarray) -> np.ndarray:
    """The difference of the means, in the raters' standard deviations."""
    return _divide(system.mean(-1) - human.mean(-1), human.std(-1, ddof=1))


def pooled_smd(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Between two raters, neither of whom is the standard."""
    return _divide(second.mean(-1) - first.mean(-1), np.sqrt((first.var(-1, ddof=1) + second.var(-1, ddof=1)) / 2))


def exact(human: np.ndarray, system: np.ndarray) -> np.ndarray:
    return (human == system).mean(-1)


def adjacent(human: np.ndarray, system: np.ndarray) -> np.ndarray:
    """For bands that are counted in steps of the rubric."""
    return (np.abs(human - system) <= 1).mean(-1)


def kappa(human: np.ndarray, system: np.ndarray) -> np.ndarray:
    chance = sum((human == value).mean(-1) * (system == value).mean(-1) for value in np.unique(human))
    return _divide(exact(human, system) - chance, 1 - np.asarray(chance))


def standardised_differences(human: np.ndarray, system: np.ndarray) -> np.ndarray:
    """For each essay. Their mean in a subgroup is RSMTool's DSM, which a shift of all scores does not move."""
    system_z, human_z = (_divide(x - x.mean(), x.std(ddof=1)) for x in (system, human))
    return system_z - human_z


def prmse(ratings: np.ndarray, system: np.ndarray) -> float | None:
    """How much of the error in guessing the true score the system removes (Loukina et al. 2020).

    `ratings` has a column for each rater, and NaN where one gave no mark.
    """
    counts = (~np.isnan(ratings)).sum(axis=1)
    if counts.max() < 2 or len(counts) < 2:
        return None
    means, total = np.nanmean(ratings, axis=1), counts.sum()
    rater_variance = np.nansum((ratings - means[:, None]) ** 2) / (counts - 1).sum()
    between = counts @ (means - np.nanmean(ratings)) ** 2
    true_variance = (between - (len(counts) - 1) * rater_variance) / (total - counts @ counts / total)
    true_error = (counts @ (means - system) ** 2 - len(counts) * rater_variance) / total
    return plain_number(1 - _divide(true_error, true_variance))


def plain_number(value: np.ndarray | float) -> float | None:
    return None if np.isnan(value) else float(value)


def bootstrap_interval(statistic: Callable[..., np.ndarray], *columns: np.ndarray) -> list[float] | None:
    """The 95% percentile interval over resampled essays."""
    generator, size = np.random.default_rng(0), len(columns[0])
    samples = (generator.integers(size, size=(_RESAMPLES // 20, size)) for _ in range(20))  # bounds the memory
    values = np.concatenate([statistic(*(column[rows] for column in columns)) for rows in samples])
    return None if np.isnan(values).all() else np.nanquantile(values, [0.025, 0.975]).tolist()
