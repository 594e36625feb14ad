import math

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from small_runs import view_of

from hubkit.corpus.view import open_dataset
from hubkit.models.forward import IGNORED
from hubkit.models.loading import load_model
from hubkit.tokenizer.encode import TokenStream
from hubkit.tokenizer.loading import SpecialIds
from hubkit.training import held_out
from hubkit.training.batches import MaskedBatches

SPECIAL = SpecialIds(start=0, end=2, pad=1, mask=4)


def unmasked(batch):
    hidden = torch.where(batch["labels"] == IGNORED, batch["input_ids"].gather(1, batch["positions"]), batch["labels"])
    return batch["input_ids"].scatter(1, batch["positions"], hidden)


@given(st.lists(st.integers(1, 9), min_size=3, max_size=12), st.integers(0, 99))
def test_a_pass_frames_every_block_parts_documents_and_drops_no_token(lengths, seed):
    words = iter(range(5, 200))
    ids = [token for length in lengths for token in [*(next(words) for _ in range(length)), SPECIAL.end]]
    blocks = math.ceil(len(ids) / 6)
    batch = MaskedBatches(TokenStream(np.array(ids), 200), SPECIAL, 8, blocks, 0.3, seed)(0)
    rows = unmasked(batch).tolist()

    assert all(row[0] == SPECIAL.start and row[-1] == SPECIAL.end for row in rows)
    assert {token for row in rows for token in row[1:-1]} == set(ids)
    for row in rows:
        assert any((ids + ids)[start : start + 6] == row[1:-1] for start in range(len(ids)))
    assert not set(batch["labels"].flatten().tolist()) & {SPECIAL.start, SPECIAL.end}
    assert batch["label_counts"].tolist() == (batch["input_ids"] == SPECIAL.mask).sum(1).tolist()


def test_held_out_masks_are_fixed_whatever_the_batch_size(tiny_model, tiny_corpus, monkeypatch):
    loaded, view = load_model(tiny_model), open_dataset(tiny_corpus)
    first = held_out.measure_held_out(loaded.model, loaded.tokenizer, view, "validation", 64)
    torch.manual_seed(5)
    assert held_out.measure_held_out(loaded.model, loaded.tokenizer, view, "validation", 64) == first
    monkeypatch.setattr(held_out, "TOKENS_AT_ONCE", 1)
    alone = held_out.measure_held_out(loaded.model, loaded.tokenizer, view, "validation", 64)
    assert alone.loss == pytest.approx(first.loss, abs=1e-5) and alone.masked_tokens == first.masked_tokens


def test_one_short_word_still_has_a_finite_loss(tiny_model, tmp_path):
    loaded = load_model(tiny_model)
    score = held_out.measure_held_out(loaded.model, loaded.tokenizer, view_of(tmp_path, test=["Hola"]), "test", 64)
    assert score.masked_tokens > 0 and 0 < score.loss < math.inf
