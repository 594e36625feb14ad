"""Performer and ELMo: their methods, and their way from a corpus to the Hub."""

import json
import subprocess
import sys

import pytest
import torch
from safetensors.torch import load_file
from small_runs import SMALL
from task_fixtures import task_view
from test_kinds import WITHOUT_HUBKIT, code

import hubkit
from hubkit.models import elmo, performer
from hubkit.models.architecture import Shape
from hubkit.models.forward import IGNORED, build_model, hidden_states
from hubkit.models.loading import load_model
from hubkit.tokenizer.loading import SpecialIds

NAMES = ["performer", "elmo"]
SENTENCE = "Mi abuela vive en una casa junto al río."


def new_model(name):
    torch.manual_seed(0)
    model = build_model(name, Shape(2, 64, 50, 32), SpecialIds(0, 2, 1, 4)).eval()
    if name == "elmo":
        model.embedding.spellings.random_(256)
    return model


def test_the_error_against_softmax_attention_falls_with_the_number_of_features():
    torch.manual_seed(0)
    query, key, value = 0.5 * torch.randn(3, 1, 1, 128, 16)
    exact = torch.nn.functional.scaled_dot_product_attention(query, key, value)

    def error(count):
        estimate = performer.favor_attention(query, key, value, performer.orthogonal_features(count, 16), None)
        return (estimate - exact).norm() / exact.norm()

    errors = [sum(error(count) for _ in range(10)) / 10 for count in (16, 256, 4096)]
    assert errors[0] > 2 * errors[1] > 4 * errors[2] and errors[2] < 0.05


def test_features_are_orthogonal_and_unbiased_and_large_scores_do_not_overflow():
    torch.manual_seed(0)
    features = performer.orthogonal_features(16_000, 16)
    products = features[:16] @ features[:16].T
    torch.testing.assert_close(products, products.diag().diag(), rtol=0, atol=1e-4)
    assert features.unflatten(0, (-1, 16)).mean(0).abs().max() < 0.15
    query, key = 100 * torch.randn(2, 1, 1, 9, 16)
    ones = torch.ones_like(key)
    torch.testing.assert_close(performer.favor_attention(query, key, ones, features[:32], None), ones)


@pytest.mark.parametrize("name", NAMES)
def test_padding_changes_no_state(name):
    model, ids, lengths = new_model(name), torch.randint(5, 50, (3, 12)), [12, 7, 1]
    visible = torch.arange(12) < torch.tensor(lengths)[:, None]
    states, logits = hidden_states(model, ids, visible), model(ids, visible).logits
    for row, length in enumerate(lengths):
        alone = ids[row : row + 1, :length]
        torch.testing.assert_close(states[row, :length], hidden_states(model, alone, None)[0], rtol=0, atol=1e-4)
        torch.testing.assert_close(logits[row, :length], model(alone).logits[0], rtol=0, atol=1e-4)


@pytest.mark.parametrize("visible", [None, torch.arange(9)[None] < 6])
def test_each_direction_sees_its_own_side_and_never_the_token_that_it_predicts(visible):
    model, ids, length = new_model("elmo"), torch.arange(5, 14)[None], 9 if visible is None else 6
    before = elmo.contexts(model, ids, visible)
    for place in range(length):
        after = elmo.contexts(model, ids.index_fill(1, torch.tensor(place), 40), visible)
        ahead, back = ((after - before)[:, 0, :length].abs().amax(-1) > 1e-5).tolist()
        assert ahead == [at > place for at in range(length)] and back == [at < place for at in range(length)]


def test_elmo_learns_from_the_whole_text_in_both_directions():
    model, text, positions = new_model("elmo"), torch.tensor([[0, 7, 8, 2, 9, 2]]), torch.tensor([[4, 1, 3]])
    masked, labels = torch.tensor([[0, 4, 8, 2, 4, 2]]), torch.tensor([[9, 7, IGNORED]])
    batch = {"input_ids": masked, "positions": positions, "labels": labels, "label_counts": torch.tensor([2])}
    surprise = -model.output(elmo.contexts(model, text, None)).log_softmax(-1)[:, 0, range(1, 5), text[0, 1:5]]
    torch.testing.assert_close(elmo.pretraining_loss(model, batch) / 2, surprise.mean())


@pytest.fixture(scope="module", params=NAMES)
def options(request, tiny_tokenizer):
    return {"architecture": request.param, "tokenizer": tiny_tokenizer, "steps": 60, **SMALL}


@pytest.fixture(scope="module")
def trained(options, tiny_corpus, tmp_path_factory):
    return hubkit.train(tiny_corpus, out=tmp_path_factory.mktemp("plain") / "model", **options)


def test_it_learns_and_resumes_to_the_same_weights(trained, options, tiny_corpus, tmp_path):
    measures = trained.manifest.measured.training
    assert measures.held_out_loss < measures.baseline_loss - 0.1
    assert hubkit.train(tiny_corpus, out=tmp_path / "model", stop_after=0.001, **options).step == 1
    resumed = hubkit.train(tiny_corpus, out=tmp_path / "model", **options)
    assert resumed.manifest.files["model.safetensors"] == trained.manifest.files["model.safetensors"]


def test_its_vocabulary_can_be_trimmed(trained, tiny_corpus, tmp_path):
    trimmed = hubkit.trim_vocabulary(trained, tiny_corpus, out=tmp_path / "model", vocab_size=400)
    assert load_model(trimmed.path).model.output.out_features <= 400
    torch.testing.assert_close(hubkit.embed(trimmed, ["la de"]), hubkit.embed(trained, ["la de"]))


def test_it_is_fine_tuned_and_pushed_and_its_cards_code_gives_hubkits_answers(trained, options, hub, tmp_path):
    name, models, snippets = options["architecture"], {"masked": trained}, {}
    for task in ("classification", "tagging", "qa"):
        (tmp_path / task).mkdir()
        data = task_view(tmp_path / task, task)
        models[task] = hubkit.finetune(trained, data, out=tmp_path / task / "model", steps=20, seeds=1)
    for task, model in models.items():
        gates = {gate.name: gate.passed for gate in hubkit.evaluate(model).gates}
        assert gates["reloads in plain torch"]
        hubkit.push(model.path, f"my-org/{task}")
        card = hub.repo(f"my-org/{task}").files["README_EN.md"].decode()
        assert {"performer": "estimate of softmax", "elmo": "two LSTM"}[name] in card and "GRU" not in card
        assert ("loss during training cannot be compared" in card) == (name == "elmo" and task == "masked")
        snippets[task] = code(card, "python")
    command = [sys.executable, "-c", f"import sys; sys.modules['transformers'] = None{WITHOUT_HUBKIT}"]
    ran = subprocess.run(command, input=json.dumps(snippets).encode(), env=hub.environment(), capture_output=True)
    assert ran.returncode == 0, ran.stderr.decode()
    printed, gap = json.loads(ran.stdout), snippets["masked"].partition('tokenizer.encode("')[2].partition('"')[0]
    loaded = load_model(trained.path)
    ids = loaded.tokenizer(gap, return_tensors="pt").input_ids
    best = loaded.model(ids).logits[ids == loaded.tokenizer.mask_token_id][0].topk(5).indices
    assert printed["masked"].strip() == str([loaded.tokenizer.decode([token]) for token in best])
    assert printed["classification"].strip() == hubkit.predict(models["classification"], SENTENCE)[0].label
    assert [line.split()[0] for line in printed["tagging"].splitlines()] == SENTENCE.replace(".", " .").split()
    assert "start, end = outputs" in snippets["qa"] and "qa" in printed
    if name == "elmo":
        before, after = (load_file(models[task].path / "model.safetensors") for task in ("masked", "tagging"))
        shares = [key for key in before if key.endswith(".share")]
        assert len(shares) == 3 and all(before[key] == 0 != after[key] for key in shares)
        assert hubkit.embed(trained, [SENTENCE]).shape == (1, 2 * SMALL["width"])
