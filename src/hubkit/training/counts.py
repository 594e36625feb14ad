"""What can be learnt from counting which tokens stand near which, in seconds and with no gradient.

Shapes: V vocabulary, D width.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from scipy import sparse
from torch import Tensor

from hubkit.tokenizer.encode import TokenStream

SPANS, SPAN_TOKENS = 256, 65_536  # pairs are counted in at most this many spans of this length
POWER_ITERATIONS = 2
RIDGE = 0.1


@dataclass(frozen=True)
class Counts:
    alone: np.ndarray  # (V,)
    pairs: dict[int, Any]  # by distance, sparse (V, V): how often the column's token follows the row's

    @classmethod
    def of(cls, stream: TokenStream) -> "Counts":
        stride, size = max(SPAN_TOKENS, len(stream.ids) // SPANS), stream.vocab_size
        spans = [stream.ids[start : start + SPAN_TOKENS] for start in range(0, len(stream.ids), stride)]
        ids, pairs = np.concatenate(spans).astype(np.int64), {}
        for distance in (1, 2):
            codes, together = np.unique(ids[:-distance] * size + ids[distance:], return_counts=True)
            pairs[distance] = sparse.coo_array((together.astype(np.float32), np.divmod(codes, size)), (size, size))
        return cls(np.bincount(ids, minlength=size), pairs)


def token_vectors(counts: Counts, width: int) -> Tensor:
    """(V, width): a truncated SVD of how much more often than by chance each token precedes and follows each other.

    A token that never occurs gets zeros.
    """
    pairs, alone = counts.pairs[1], counts.alone
    strength = np.log1p(pairs.data * (alone.sum() / (2.0 * alone[pairs.row] * alone[pairs.col])))
    association = sparse.csr_array((strength.astype(np.float32), pairs.coords), pairs.shape)
    both = sparse.hstack([association, association.T], format="csr")  # (V, 2V)
    transposed, basis = both.T.tocsr(), torch.randn(len(alone), min(width + 9, len(alone)))
    for _ in range(POWER_ITERATIONS):
        basis = torch.linalg.qr(torch.from_numpy(both @ (transposed @ basis.numpy()))).Q.contiguous()
    projected = torch.from_numpy(transposed @ basis.numpy())
    squares, rotation = torch.linalg.eigh((projected.T @ projected).double())
    # The strongest component only tells frequent tokens from rare ones.
    vectors = (basis @ (rotation * squares.clamp(min=0) ** 0.25).float()).flip(1)[:, 1 : width + 1]
    vectors[torch.from_numpy(alone == 0)] = 0
    return torch.nn.functional.pad(vectors, (0, width - vectors.shape[1]))


@dataclass(frozen=True)
class Predictor:
    """`write @ read @ (neighbour - mean)` points at the tokens that are likely beside that neighbour."""

    read: Tensor  # (D, D), its most telling rows first
    write: Tensor  # (D, D), and columns
    mean: Tensor  # (D,)
    covariance: Tensor  # (D, D), of the tokens' states

    def variance(self, part: slice) -> float:
        both = self.write[:, part] @ self.read[part]
        return float((both @ self.covariance * both).sum()) / len(both)


def neighbour_predictors(counts: Counts, states: Tensor) -> dict[int, Predictor]:
    """By the neighbour's offset: the canonical correlations between the (V, D) states of two nearby tokens."""
    share = torch.from_numpy(counts.alone / counts.alone.sum()).float()
    mean = share @ states
    centred = states - mean
    covariance = centred.T @ (centred * share[:, None])
    spread, axes = torch.linalg.eigh(covariance)
    whiten = axes * (spread.clamp(min=0) + RIDGE * spread.mean() + 1e-6) ** -0.5 @ axes.T
    white, predictors = centred @ whiten, {}
    for distance, pairs in counts.pairs.items():
        earlier, strength, later = torch.linalg.svd(white.T @ torch.from_numpy(pairs @ white.numpy()) / pairs.sum())
        before, after = (whiten @ side * strength.sqrt() for side in (earlier, later.T))
        predictors[distance] = Predictor(after.T, before, mean, covariance)
        predictors[-distance] = Predictor(before.T, after, mean, covariance)
    return predictors
