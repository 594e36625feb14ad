import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from hubkit.evaluation.intervals import Sample


@given(st.lists(st.booleans(), min_size=1, max_size=60))
def test_independent_items_get_wilsons_interval(wins):
    ours, theirs = Sample.of(wins).share(), stats.binomtest(sum(wins), len(wins)).proportion_ci(method="wilson")
    assert (ours.low, ours.high) == pytest.approx(tuple(theirs), abs=1e-6)


def test_a_difference_gets_the_paired_t_interval():
    first, second = np.random.default_rng(0).normal(size=(2, 12))
    ours = Sample.of(first).minus(Sample.of(second)).mean()
    assert (ours.low, ours.high) == pytest.approx(tuple(stats.ttest_rel(first, second).confidence_interval()))


def test_repeating_an_item_in_more_templates_is_not_more_evidence():
    wins = [1] * 14 + [0] * 6
    assert Sample.of(wins * 10, list(range(20)) * 10).share() == Sample.of(wins).share()


def test_the_interval_covers_the_truth_when_items_come_in_clusters():
    generator, words = np.random.default_rng(0), np.repeat(np.arange(44), 5)
    estimates = [
        Sample.of(generator.random(220) < generator.beta(0.5, 0.5, 44)[words], words).share() for _ in range(400)
    ]
    assert 0.92 < np.mean([estimate.low <= 0.5 <= estimate.high for estimate in estimates]) < 0.99
