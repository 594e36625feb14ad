import numpy as np
import pytest
import torch
import transformers
from torch.utils._python_dispatch import TorchDispatchMode

from hubkit.models import attention
from hubkit.models.architecture import Shape
from hubkit.models.forward import IGNORED, build_model, masked_logits, set_dropout
from hubkit.tokenizer.loading import SpecialIds
from hubkit.training.batches import mask_blocks
from hubkit.training.losses import summed_loss

SPECIAL = SpecialIds(start=0, end=2, pad=1, mask=4)


def model_of(architecture, layers=2, width=128, length=100):
    torch.manual_seed(0)
    if architecture != "electra":
        model = build_model(architecture, Shape(layers, width, 50, length), SPECIAL)
    else:
        sizes = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 64}
        config = transformers.AutoConfig.for_model(architecture, vocab_size=50, **sizes)
        model = transformers.AutoModelForMaskedLM.from_config(config)
    for parameter in model.parameters():
        parameter.data.normal_(std=0.3)  # usual starting values are so small that they would hide a wrong attention
    return model.double().eval().requires_grad_()


def batch_of(rows, length, first_row=None, rate=0.3):
    random = np.random.default_rng(0)
    batch = mask_blocks(random.integers(5, 50, (rows, length - 2)), SPECIAL, rate, random)
    if first_row:
        batch["input_ids"][0, first_row:] = SPECIAL.pad
        batch["attention_mask"] = (batch["input_ids"] != SPECIAL.pad).long()
        batch["labels"][0, batch["positions"][0] >= first_row] = IGNORED
    return batch


def gradients(model, loss):
    model.zero_grad()
    loss.backward()
    return {name: parameter.grad for name, parameter in model.named_parameters()}


def assert_as_stock(model, batch):
    labels = torch.full_like(batch["input_ids"], IGNORED).scatter(1, batch["positions"], batch["labels"])
    fast = summed_loss(model, batch) / (labels != IGNORED).sum()
    actual = gradients(model, fast)
    with torch.no_grad():
        scored = summed_loss(model, batch) / (labels != IGNORED).sum()
    set_dropout(model, 0)
    model.train()  # reversible layers have no backward pass otherwise
    stock = model(input_ids=batch["input_ids"], attention_mask=batch.get("attention_mask"), labels=labels).loss

    assert [fast.item(), scored.item()] == pytest.approx([stock.item()] * 2, rel=1e-6)
    torch.testing.assert_close(actual, gradients(model, stock), rtol=1e-4, atol=1e-6)


@pytest.mark.parametrize("first_row", [None, 20])
@pytest.mark.parametrize("architecture", ["roberta", "modernbert", "bert", "electra"])
def test_the_fast_forward_gives_the_stock_loss_and_gradients(architecture, first_row):
    assert_as_stock(model_of(architecture), batch_of(3, 100, first_row))


@pytest.mark.parametrize(("length", "first_row", "rate"), [(320, None, 0.9), (301, 150, 0.9), (301, 30, 0.1)])
def test_long_modernbert_rows_give_the_stock_loss_and_gradients(length, first_row, rate, monkeypatch):
    monkeypatch.setattr(attention, "QUERIES_AT_ONCE", 200)
    assert_as_stock(model_of("modernbert", 3, length=length), batch_of(2, length, first_row, rate))


@pytest.mark.parametrize(("length", "first_row"), [(40, 9), (128, None), (256, None), (256, 200)])
def test_reformer_gives_the_stock_loss_and_gradients(length, first_row):
    assert_as_stock(model_of("reformer", length=256), batch_of(2, length, first_row))


@pytest.mark.parametrize("architecture", ["roberta", "modernbert", "reformer"])
def test_layers_computed_again_give_the_same_gradients_under_dropout(architecture, monkeypatch):
    model, batch, found = model_of(architecture, width=64).train(), batch_of(2, 100), []
    set_dropout(model, 0.1)
    for kept in (attention.STATES_KEPT, 0):
        monkeypatch.setattr(attention, "STATES_KEPT", kept)
        torch.manual_seed(1)
        found.append(gradients(model, summed_loss(model, batch)))
    torch.testing.assert_close(*found)


@torch.no_grad()
def test_a_padded_reformer_row_gets_what_the_stock_model_gives_it_alone():
    model, lengths = model_of("reformer", length=250), [1, 2, 30, 64, 65, 128, 129, 250]
    ids = torch.randint(5, 50, (len(lengths), 250))
    mask = torch.arange(250) < torch.tensor(lengths)[:, None]
    logits = masked_logits(model, ids, torch.arange(250).expand_as(ids), mask)
    for row, length in enumerate(lengths):
        torch.testing.assert_close(logits[row, :length], model(ids[row : row + 1, :length]).logits[0])


class Watching(TorchDispatchMode):
    """The largest tensor made, and the pairs of query and key that are scored."""

    largest = pairs = 0

    def __torch_dispatch__(self, operation, types, args=(), kwargs=None):
        result = operation(*args, **(kwargs or {}))
        if isinstance(result, torch.Tensor):
            self.largest = max(self.largest, result.untyped_storage().nbytes() // result.element_size())
        if operation is torch.ops.aten._softmax.default:
            self.pairs += result.numel()
        elif "scaled_dot_product" in operation.__name__:
            self.pairs += args[0].shape[:-1].numel() * args[1].shape[-2]
        return result


@pytest.mark.parametrize("training", [False, True])
@pytest.mark.parametrize(("architecture", "global_layers"), [("modernbert", 1), ("reformer", 0)])
def test_far_blocks_are_skipped_and_no_square_is_held(architecture, global_layers, training):
    length, kept = 2048, []
    model, batch = model_of(architecture, 3, 64, length).float(), batch_of(1, length, 2000)
    hooks = torch.autograd.graph.saved_tensors_hooks(lambda tensor: kept.append(tensor) or tensor, lambda same: same)
    with torch.set_grad_enabled(training), hooks, Watching() as seen:
        summed_loss(model, batch)
    assert seen.pairs == length * (global_layers * length + (3 - global_layers) * 3 * 64)
    assert seen.largest < length**2
    assert not [tensor for tensor in kept if tensor.shape[-2:] == (attention.QUERIES_AT_ONCE, length)]
