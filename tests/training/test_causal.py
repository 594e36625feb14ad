import json
import math

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from safetensors.torch import load_file
from small_runs import SMALL, view_of
from transformers import AutoModelForCausalLM, AutoTokenizer

import hubkit
from hubkit.models.forward import IGNORED
from hubkit.models.loading import load_model, model_kind
from hubkit.tokenizer.encode import TokenStream
from hubkit.tokenizer.loading import SpecialIds
from hubkit.training.batches import CausalBatches
from hubkit.training.held_out import measure_held_out

END = 2
TEXTS = ["El ñandú corre.", "La casa es azul y grande.", "Llueve."]


def stream_of(lengths):
    words = iter(range(5, 200))
    return [token for length in lengths for token in [*(next(words) for _ in range(length)), END]]


def one_pass(ids, separate, seed=0, pad=1):
    """Every row of the first pass, as its pairs of input and label."""
    batches = CausalBatches(TokenStream(np.array(ids), 200), SpecialIds(END, END, pad, END), 8, 1, separate, seed)
    steps = batches.passes.blocks
    rows = [(batch["input_ids"][0].tolist(), batch["labels"][0].tolist()) for batch in map(batches, range(steps))]
    assert batches.tokens_read(steps - 1) == sum(len(labels) for _, labels in rows[:-1])
    assert batches.dropped_tokens() == {"joined": 0, "separate": 0}
    return [list(zip(*row, strict=True)) for row in rows]


@given(st.lists(st.integers(1, 20), min_size=3, max_size=8), st.integers(0, 99))
def test_either_way_predicts_every_token_from_the_one_before(lengths, seed):
    ids = stream_of(lengths)
    pairs = list(zip([END, *ids[:-1]], ids, strict=True))
    assert {pair for row in one_pass(ids, False, seed) for pair in row} == set(pairs)
    separate = one_pass(ids, True, seed)
    assert sorted(pair for row in separate for pair in row) == sorted(pairs)
    assert not any(label == END for row in separate for _, label in row[:-1])


@pytest.mark.parametrize("pad", [1, END])
def test_two_texts_padded_together_keep_both_end_labels(pad):
    stream = TokenStream(np.array(stream_of([1, 3])), 200)
    batch = CausalBatches(stream, SpecialIds(END, END, pad, END), 8, 2, True, 0)(0)
    assert sorted(batch["labels"].tolist()) == [[5, END, IGNORED, IGNORED], [6, 7, 8, END]]
    assert sorted(batch["label_counts"].tolist()) == [2, 4]


@pytest.fixture(scope="module")
def texts(tmp_path_factory):
    return view_of(tmp_path_factory.mktemp("texts"), train=TEXTS * 60, validation=TEXTS)


@pytest.fixture(scope="module")
def gpt2(texts, tmp_path_factory):
    options = {**SMALL, "objective": "clm", "kind": "char", "documents": "separate", "learning_rate": 3e-3}
    return hubkit.train(texts, out=tmp_path_factory.mktemp("gpt2") / "model", steps=60, **options)


def test_stock_transformers_finishes_a_text_and_stops(gpt2):
    tokenizer, model = AutoTokenizer.from_pretrained(gpt2.path), AutoModelForCausalLM.from_pretrained(gpt2.path)
    written = model.generate(**tokenizer("El ñ", return_tensors="pt"), max_length=32)[0]
    assert tokenizer.decode(written) == "</s>El ñandú corre.</s>"
    for role in ("bos", "eos", "pad"):
        ids = {getattr(part, f"{role}_token_id") for part in (model.config, model.generation_config, tokenizer)}
        assert len(ids) == 1
    assert tokenizer.pad_token_id != tokenizer.eos_token_id and model.config.resid_pdrop == 0.1


@pytest.mark.parametrize("kind", ["char", "byte-bpe"])
def test_bits_per_byte_are_those_of_a_plain_loop_under_any_vocabulary(kind, texts, tmp_path):
    model = hubkit.train(texts, out=tmp_path / "model", objective="clm", kind=kind, steps=2, **SMALL)
    tokenizer, stock = AutoTokenizer.from_pretrained(model.path), AutoModelForCausalLM.from_pretrained(model.path)
    rows = [torch.tensor([[*tokenizer(text).input_ids, END]]) for text in TEXTS]
    nats = sum(stock(row, labels=row).loss.item() * (row.shape[1] - 1) for row in rows)
    expected = nats / math.log(2) / len("".join(TEXTS).encode())
    assert model.manifest.measured.training.bits_per_byte == pytest.approx(expected, rel=1e-4)


def test_the_tokens_seen_leave_out_padding(gpt2):
    measures = gpt2.manifest.measured.training
    assert measures.tokens_seen == pytest.approx(measures.steps * 8 * np.mean([len(t) + 1 for t in TEXTS]), rel=0.03)


def test_a_gru_opens_in_plain_torch_with_the_same_output(texts, tmp_path):
    options = {"architecture": "gru", "kind": "char", "width": 64, "length": 32, "steps": 30}
    trained = hubkit.train(texts, out=tmp_path / "model", **options)
    config = json.loads((trained.path / "config.json").read_bytes())
    tokens, width = config["vocab_size"], config["hidden_size"]
    parts = {"embedding": torch.nn.Embedding(tokens, width), "output": torch.nn.Linear(width, tokens)}
    plain = torch.nn.ModuleDict({**parts, "gru": torch.nn.GRU(width, width, batch_first=True)})
    plain.load_state_dict(load_file(trained.path / "model.safetensors"))
    loaded, ids = load_model(trained.path, "causal"), torch.tensor([[END, 7, 9, 8]])
    torch.testing.assert_close(plain["output"](plain["gru"](plain["embedding"](ids))[0]), loaded.model(ids).logits)
    measures = trained.manifest.measured.training
    assert measures.held_out_accuracy > 2 * measures.baseline_accuracy
    assert measure_held_out(loaded.model, loaded.tokenizer, texts, "validation", 32).loss == measures.held_out_loss


@pytest.mark.parametrize("options", [{"objective": "clm"}, {"architecture": "gru", "documents": "separate"}])
def test_a_stopped_run_ends_on_the_weights_of_an_unbroken_one(options, texts, tmp_path):
    options = {**options, **SMALL, "kind": "char", "steps": 4}
    assert hubkit.train(texts, out=tmp_path / "broken", stop_after=0.001, **options).step == 1
    broken, whole = (hubkit.train(texts, out=tmp_path / name, **options) for name in ("broken", "whole"))
    assert broken.manifest.files == whole.manifest.files


def test_a_model_is_not_asked_to_learn_what_it_cannot(gpt2, tiny_model, texts, tmp_path):
    assert (model_kind(gpt2.path), model_kind(tiny_model)) == ("causal", "masked")
    mistakes = {
        "add --objective clm": {"from_model": gpt2.path},
        "does not predict the next token": {"from_model": tiny_model, "objective": "clm"},
        "roberta cannot learn clm": {"architecture": "roberta", "objective": "clm"},
        "gru cannot learn mlm": {"architecture": "gru", "objective": "mlm"},
        "documents is for the objective clm": {"documents": "joined"},
        "no cls token": {"tokenizer": gpt2.path},
    }
    for message, options in mistakes.items():
        with pytest.raises(hubkit.HubkitError, match=message):
            hubkit.train(texts, out=tmp_path / "model", steps=1, **options)
    assert not list(tmp_path.iterdir())
