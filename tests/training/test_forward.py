import numpy as np
import pytest
import torch
import transformers

from hubkit.training.architectures import stock_model
from hubkit.training.blocks import SpecialIds, mask_blocks
from hubkit.training.forward import IGNORED, summed_masked_loss
from hubkit.training.sizing import Shape

SPECIAL = SpecialIds(start=0, end=2, pad=1, mask=4)


def model_of(architecture):
    torch.manual_seed(0)
    if architecture in ("roberta", "modernbert"):
        model = stock_model(architecture, Shape(2, 128, 50, 100), SPECIAL)
    else:
        sizes = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 64}
        config = transformers.AutoConfig.for_model(architecture, vocab_size=50, **sizes)
        model = transformers.AutoModelForMaskedLM.from_config(config)
    for parameter in model.parameters():
        parameter.data.normal_(std=0.3)  # usual starting values are so small that they would hide a wrong attention
    return model.double().eval()


@pytest.mark.parametrize("padded", [False, True])
@pytest.mark.parametrize("architecture", ["roberta", "modernbert", "bert", "electra"])
def test_the_fast_forward_gives_the_stock_loss_and_gradients(architecture, padded):
    model, random = model_of(architecture), np.random.default_rng(0)
    batch = mask_blocks(random.integers(5, 50, (3, 98)), SPECIAL, 0.3, random)
    if padded:
        batch["input_ids"][0, 20:] = SPECIAL.pad
        batch["attention_mask"] = (batch["input_ids"] != SPECIAL.pad).long()
        batch["labels"][0, batch["positions"][0] >= 20] = IGNORED
    labels = torch.full_like(batch["input_ids"], IGNORED).scatter(1, batch["positions"], batch["labels"])

    stock = model(input_ids=batch["input_ids"], attention_mask=batch.get("attention_mask"), labels=labels).loss
    fast = summed_masked_loss(model, batch) / (labels != IGNORED).sum()

    assert fast.item() == pytest.approx(stock.item(), rel=1e-6)
    expected, actual = (torch.autograd.grad(loss, list(model.parameters())) for loss in (stock, fast))
    torch.testing.assert_close(actual, expected, rtol=1e-4, atol=1e-6)
