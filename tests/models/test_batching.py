import random
from itertools import pairwise

import pytest

from hubkit.models.batching import length_batches


@pytest.mark.parametrize("seed", range(30))
def test_each_row_comes_once_in_a_full_batch_within_the_limits(seed):
    chance = random.Random(seed)
    lengths = [chance.randrange(40) for _ in range(chance.randrange(60))]
    tokens, rows, share = chance.randrange(1, 200), chance.choice([None, 1, 5]), chance.choice([0, 0.85, 1])
    batches = list(length_batches(lengths, tokens, rows, share))

    def fits(batch):
        sizes = [lengths[row] for row in batch]
        return len(batch) * sizes[0] <= tokens and len(batch) <= (rows or 99) and min(sizes) >= share * sizes[0]

    order = [row for batch in batches for row in batch]
    assert order == sorted((row for row, size in enumerate(lengths) if size), key=lambda row: -lengths[row])
    assert all(len(batch) == 1 or fits(batch) for batch in batches)
    assert not any(fits([*batch, after[0]]) for batch, after in pairwise(batches))


def test_chosen_rows_keep_their_numbers():
    assert list(length_batches({7: 2, 3: 2, 9: 5}, 5)) == [[9], [3, 7]]
