"""95% intervals that allow for items which are not independent, such as sentences made from one template."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import stdtrit

from hubkit.core.measures.record import Estimate

Z = 1.959964


@dataclass(frozen=True)
class Sample:
    """One value an item. Their weighted mean is the figure."""

    values: np.ndarray
    weights: np.ndarray
    clusterings: tuple[np.ndarray, ...]  # each labels the items that have something in common

    @classmethod
    def of(
        cls,
        values: Sequence[float] | np.ndarray,
        *clusterings: Sequence[Hashable],
        weights: Sequence[float] | np.ndarray | None = None,
    ) -> "Sample":
        numbered = [np.arange(len(values))]
        for labels in clusterings:
            numbers: dict[Hashable, int] = {}
            numbered.append(np.array([numbers.setdefault(label, len(numbers)) for label in labels]))
        return cls(
            np.asarray(values, float),
            np.ones(len(values)) if weights is None else np.asarray(weights, float),
            tuple(numbered),
        )

    def by(self, labels: Sequence[str | None]) -> dict[str, "Sample"]:
        rows: dict[str, list[int]] = {}
        for row, label in enumerate(labels):
            if label:
                rows.setdefault(label, []).append(row)
        return {
            label: Sample(self.values[at], self.weights[at], tuple(clusters[at] for clusters in self.clusterings))
            for label, at in rows.items()
        }

    def minus(self, other: "Sample") -> "Sample":
        """The differences from another model's values on the same items."""
        return replace(self, values=self.values - other.values)

    def mean(self, lowest: float = -np.inf, highest: float = np.inf) -> Estimate:
        """With Student's interval, the widest that any clustering gives."""
        value = self._value()
        reaches = [stdtrit(count - 1, 0.975) * variance**0.5 for count, variance in self._variances()]
        if not reaches:
            return Estimate(value=value)
        return Estimate(value=value, low=max(lowest, value - max(reaches)), high=min(highest, value + max(reaches)))

    def share(self) -> Estimate:
        """With Wilson's interval, on the number of independent items that would vary as much as these do."""
        value, count = self._value(), float(len(self.values))
        spread = value * (1 - value)
        for clusters, variance in self._variances()[1:]:
            if not spread:
                count = min(count, clusters)
            elif variance:
                count = min(count, max(clusters, spread / variance))
        centre = (value + Z**2 / (2 * count)) / (1 + Z**2 / count)
        reach = Z * (spread / count + Z**2 / (4 * count**2)) ** 0.5 / (1 + Z**2 / count)
        return Estimate(value=value, low=min(value, max(0, centre - reach)), high=max(value, min(1, centre + reach)))

    def _value(self) -> float:
        return float(np.average(self.values, weights=self.weights))

    def _variances(self) -> list[tuple[int, float]]:
        """For each clustering of two clusters or more: their number, and the cluster-robust variance of the mean."""
        residuals = (self.values - self._value()) * self.weights / self.weights.sum()
        found = []
        for clusters in self.clusterings:
            totals = np.bincount(np.unique(clusters, return_inverse=True)[1], residuals)
            if len(totals) > 1:
                found.append((len(totals), float((totals**2).sum()) * len(totals) / (len(totals) - 1)))
        return found
