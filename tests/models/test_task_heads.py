import pytest
import torch
from task_fixtures import make_model, task_view

from hubkit.models import bert
from hubkit.models.forward import stock_logits, task_logits
from hubkit.tasks.data import read_task
from hubkit.tasks.settings import TaskSettings
from hubkit.tasks.tuner import Tuner, load_encoder, only_embeddings_of


@pytest.fixture(scope="module", params=["roberta", "bert", "modernbert"])
def loaded(request, tmp_path_factory):
    return load_encoder(make_model(tmp_path_factory.mktemp(request.param), request.param))


@pytest.fixture(params=["pairs", "regression", "tagging", "qa"])
def tuner(request, loaded, tmp_path):
    return Tuner(loaded, read_task(task_view(tmp_path, request.param), TaskSettings()), TaskSettings())


def test_outputs_and_gradients_are_the_stock_models_and_ignore_padding(tuner):
    model, windows = tuner.new_model(0).eval(), tuner.train[:6]
    assert len({len(window.ids) for window in windows}) > 1
    together = task_logits(model, tuner.collator.batch(windows))
    alone = torch.cat([stock_logits(model, tuner.collator.batch([window])) for window in windows])
    torch.testing.assert_close(together, alone, atol=1e-5, rtol=1e-4)
    gradients = (torch.autograd.grad(logits.sin().sum(), list(model.parameters())) for logits in (together, alone))
    torch.testing.assert_close(*gradients, atol=1e-4, rtol=1e-3)
    losses = [tuner.summed_loss(model, tuner.batch(rows)) for rows in (windows, windows[:1], windows[1:])]
    torch.testing.assert_close(losses[0], losses[1] + losses[2])


def test_training_some_embeddings_leaves_a_stock_model(loaded):
    model, ids = loaded.model, torch.tensor([[0, 9, 7, 2]])
    before, output = model.get_input_embeddings().weight.clone(), model(ids)[0]
    with only_embeddings_of(model, ids.unique()):
        torch.testing.assert_close(model(ids)[0], output)
        model.get_input_embeddings().weight.data += 1
    assert type(model.get_input_embeddings()) is torch.nn.Embedding
    assert (model.get_input_embeddings().weight != before).any(1).nonzero().flatten().tolist() == [0, 2, 7, 9]


def test_dropout_drops_its_share_and_keeps_the_mean():
    torch.manual_seed(0)
    [dropped] = bert.fast_dropout([torch.ones(50_001, 4)], torch.nn.Dropout(0.1))
    assert (dropped == 0).float().mean(0).tolist() == pytest.approx([0.1] * 4, abs=0.005)
    assert dropped.mean().item() == pytest.approx(1, abs=0.005)


@pytest.mark.parametrize("family", ["roberta", "bert"])
def test_padded_rows_as_on_a_gpu_get_the_states_of_packed_ones(family, tmp_path):
    loaded = load_encoder(make_model(tmp_path / "model", family))
    tuner = Tuner(loaded, read_task(task_view(tmp_path, "qa"), TaskSettings()), TaskSettings())
    batch = tuner.collator.batch(tuner.train[:6])
    ids, visible, read = batch["input_ids"], batch["attention_mask"], batch["read"]
    types = batch.get("token_type_ids", torch.zeros_like(ids))
    padded = bert.hidden_states(loaded.model, ids, None, visible, types)[read]
    torch.testing.assert_close(padded, bert._packed_states(loaded.model, ids, read, visible, types), atol=1e-5, rtol=0)
