import pytest
import torch
from small_runs import SMALL

from hubkit.core.errors import CheckFailed
from hubkit.models.hardware import choose_hardware
from hubkit.training.loop import Schedule, fit
from hubkit.training.settings import TrainSettings
from hubkit.training.sizing import SIZES, choose, choose_shape

LENGTHS = torch.tensor([1, 9, 2, 7, 3, 3, 8, 1])
INPUTS = torch.randn(8, 9, 4, generator=torch.Generator().manual_seed(0)) / 4


class Line(torch.nn.Linear):
    device = torch.device("cpu")


def squared_error(model, batch):
    return (model(batch["inputs"]).squeeze(-1) ** 2 * (torch.arange(9) < batch["label_counts"][:, None])).sum()


def first_step(micro_batch=None, summed_loss=squared_error):
    """The gradient and loss that the loop computed, and those of the plain mean."""
    torch.manual_seed(0)
    model, batch, seen = Line(4, 1), {"inputs": INPUTS, "label_counts": LENGTHS}, []
    mean = squared_error(model, batch) / LENGTHS.sum()
    expected = torch.autograd.grad(mean, model.weight)[0]
    plan = Schedule(1e-3, steps=1, micro_batch=micro_batch)
    hardware = choose_hardware("fp32")
    state = fit(model, lambda _: batch, summed_loss, plan, hardware, lambda _: seen.append(model.weight.grad.clone()))
    return (seen[0], state.losses[0]), (expected, mean.item())


@pytest.mark.parametrize("micro_batch", [1, 3, 8])
def test_accumulation_over_uneven_rows_gives_the_gradient_of_the_mean(micro_batch):
    torch.testing.assert_close(*first_step(micro_batch), rtol=1e-5, atol=1e-7)


def test_running_out_of_memory_shrinks_the_micro_batch_and_keeps_the_gradient():
    sizes = []

    def cramped(model, batch):
        sizes.append(len(batch["label_counts"]))
        if sizes[-1] > 2 and len(sizes) != 2:  # one call gets through, and its gradient must not count twice
            raise torch.OutOfMemoryError
        return squared_error(model, batch)

    torch.testing.assert_close(*first_step(summed_loss=cramped), rtol=1e-5, atol=1e-7)
    assert sizes == [8, 4, 4, 2, 2, 2, 2]


def test_a_loss_that_is_not_a_number_stops_the_run():
    with pytest.raises(CheckFailed, match="diverged at step 0"):
        first_step(summed_loss=lambda model, batch: squared_error(model, batch) * torch.nan)


def test_the_rate_warms_up_holds_and_falls_to_zero():
    plan = Schedule(2.0, seconds=100, warmup=0.1, decay=0.5)
    assert [plan.rate(plan.spent(0, second)) for second in (5, 30, 75, 100, 101)] == [1, 2, 1, 0, 0]


@pytest.mark.parametrize(
    ("tokens", "corpus_bytes", "size"), [("5M", 1e11, "tiny"), ("10B", 1e6, "tiny"), ("10B", 1e11, "base")]
)
def test_both_the_budget_and_the_corpus_limit_the_size(tokens, corpus_bytes, size):
    assert choose_shape(TrainSettings.parse({"tokens": tokens}), choose_hardware(), corpus_bytes) == SIZES[size]


def test_dropout_is_only_for_a_corpus_that_repeats():
    settings, hardware = TrainSettings.parse({"tokens": "10M", **SMALL}), choose_hardware()
    assert [choose(settings, SIZES["tiny"], hardware, tokens).dropout for tokens in (10**7, 10**5)] == [0, 0.1]
