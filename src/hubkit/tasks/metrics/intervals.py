"""95% intervals that allow for both the sample of test rows and the luck of the seeds."""

from collections.abc import Sequence

import numpy as np
from scipy.stats import t as student

from hubkit.core.measures.record import Estimate
from hubkit.tasks.metrics.scores import ALL_ROWS, Scores

RESAMPLES = 400
_RANGE = {"rmse": (0, np.inf), "pearson": (-1, 1), "spearman": (-1, 1), "matthews": (-1, 1)}


def estimates(runs: Sequence[Scores], rows: int) -> dict[str, Estimate]:
    """The mean of the runs. Its error joins a bootstrap over rows and Student's t over runs, in quadrature."""
    whole = [run(ALL_ROWS) for run in runs]
    random = np.random.default_rng(0)
    samples = (random.integers(rows, size=rows) for _ in range(RESAMPLES))
    resampled = [[run(sample) for run in runs] for sample in samples]
    # A bootstrap gives 16 right out of 16 no width, yet a kind of row this common may be missing from the sample.
    unsampled = 1 - 0.025 ** (1 / rows)
    found = {}
    for name in whole[0]:
        values = np.array([scores[name] for scores in whole])
        value, (least, most) = values.mean(), _RANGE.get(name, (0, 1))
        low, high = np.percentile([np.mean([run[name] for run in sample]) for sample in resampled], [2.5, 97.5])
        below, above = max(value - low, 0), max(high - value, 0)
        if np.isfinite(most):
            below, above = max(below, unsampled * (value - least)), max(above, unsampled * (most - value))
        luck = student.ppf(0.975, len(runs) - 1) * values.std(ddof=1) / np.sqrt(len(runs)) if len(runs) > 1 else 0
        found[name] = Estimate(
            value=value, low=max(least, value - np.hypot(below, luck)), high=min(most, value + np.hypot(above, luck))
        )
    return found
