"""Each task's metrics as an `evaluate` module that needs no network, and the intervals of reported scores."""

from collections.abc import Sequence
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from scipy.special import stdtrit  # the quantiles of Student's t, without the slow import of scipy.stats

from hubkit.core.errors import HubkitError
from hubkit.core.measures.record import Estimate
from hubkit.core.task_schemas import SCHEMAS
from hubkit.tasks.base import ALL_ROWS, Scores, Task, task_for

RESAMPLES = 400


def load_metric(name: str) -> Any:
    """`load_metric("qa").compute(predictions=..., references=..., language="es")`."""
    if name not in SCHEMAS:
        raise HubkitError("There is no metric {name}: choose from {modules}.", name, ", ".join(SCHEMAS))
    import datasets
    import evaluate

    def feature(kind: Any) -> Any:
        return datasets.List(feature(kind[0])) if isinstance(kind, list) else datasets.Value(kind)

    class TaskMetric(evaluate.Metric):
        def _info(self) -> evaluate.MetricInfo:
            features = [
                datasets.Features(predictions=feature(prediction), references=feature(reference))
                for prediction, reference in task_for(name).metric_inputs
            ]
            described = {"description": ", ".join(SCHEMAS[name].metrics), "citation": ""}
            return evaluate.MetricInfo(features=features if features[1:] else features[0], **described)

        def _compute(self, predictions: list[Any], references: list[Any], **options: Any) -> dict[str, float]:
            self.scorer = task_for(name, **options).scorer(predictions, references)
            return self.scorer(ALL_ROWS)

    TaskMetric.__name__ = name.title()  # `evaluate` names a module after its class
    with TemporaryDirectory() as unused:  # it makes a cache folder even when it works in memory
        return TaskMetric(keep_in_memory=True, cache_dir=unused)


def measure(task: Task, predictions: Sequence[Any], references: Sequence[Any]) -> Scores:
    """Scores to report, from the task's `evaluate` module. Resamples reuse the counts that it made."""
    module = load_metric(task.name)
    whole = module.compute(predictions=predictions, references=references, labels=task.labels, language=task.language)
    return lambda rows: whole if rows is ALL_ROWS else module.scorer(rows)


def estimates(task: Task, runs: Sequence[Scores], rows: int) -> dict[str, Estimate]:
    """The runs' mean. Its 95% interval joins a bootstrap over rows and Student's t over runs, in quadrature."""
    whole = [run(ALL_ROWS) for run in runs]
    random = np.random.default_rng(0)
    samples = (random.integers(rows, size=rows) for _ in range(RESAMPLES))
    resampled = [[run(sample) for run in runs] for sample in samples]
    # A bootstrap gives 16 right out of 16 no width, yet a kind of row this common may be missing from the sample.
    unsampled = 1 - 0.025 ** (1 / rows)
    found = {}
    for name in whole[0]:
        values = np.array([scores[name] for scores in whole])
        value, (least, most) = values.mean(), task.metric_ranges.get(name, (0, 1))
        low, high = np.percentile([np.mean([run[name] for run in sample]) for sample in resampled], [2.5, 97.5])
        below, above = max(value - low, 0), max(high - value, 0)
        if np.isfinite(most):
            below, above = max(below, unsampled * (value - least)), max(above, unsampled * (most - value))
        of_seeds = stdtrit(len(runs) - 1, 0.975) * values.std(ddof=1) / np.sqrt(len(runs)) if len(runs) > 1 else 0
        found[name] = Estimate(
            value=value,
            low=max(least, value - np.hypot(below, of_seeds)),
            high=min(most, value + np.hypot(above, of_seeds)),
        )
    return found
