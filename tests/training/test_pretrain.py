import json
import math
import shutil

import pytest
import torch
from small_runs import SMALL, as_flags, view_of
from transformers import AutoModelForMaskedLM, AutoTokenizer

import hubkit
from hubkit.core.errors import CheckFailed
from hubkit.corpus.view import open_dataset
from hubkit.models.architecture import Corpus, Shape
from hubkit.models.forward import build_model, initialise
from hubkit.tokenizer.loading import SpecialIds, token_stream


@pytest.mark.parametrize("architecture", ["roberta", "modernbert"])
def test_the_saved_model_is_stock_and_agrees_with_its_tokenizer(architecture, tiny_corpus, tmp_path):
    options = {"architecture": architecture, "vocab_size": 50_000, **SMALL}
    folder = hubkit.train(tiny_corpus, out=tmp_path / "model", steps=2, **options).path
    tokenizer = AutoTokenizer.from_pretrained(folder)
    model, report = AutoModelForMaskedLM.from_pretrained(folder, output_loading_info=True)
    config = model.config

    assert config.model_type == architecture and not any(report.values())
    assert config.vocab_size == len(tokenizer) < 50_000
    for role in ("bos", "eos", "pad"):
        assert getattr(config, f"{role}_token_id") == getattr(tokenizer, f"{role}_token_id")
    batch = tokenizer(["la casa " * 99, "Hola"], truncation=True, padding=True, return_tensors="pt")
    assert batch.input_ids.shape[1] == tokenizer.model_max_length == 32
    alone = model(**tokenizer("Hola", return_tensors="pt")).logits[0]
    torch.testing.assert_close(model(**batch).logits[1, : len(alone)], alone, rtol=1e-4, atol=1e-4)
    assert architecture != "roberta" or config.hidden_dropout_prob == 0.1
    assert [path.name for path in tmp_path.iterdir()] == ["model"]
    assert not [file for file in folder.glob("*.json") if str(tmp_path) in file.read_text(encoding="utf-8")]


def test_a_short_run_beats_word_frequencies(tiny_model):
    measures = hubkit.Artifact.open(tiny_model).manifest.measured.training
    assert measures.held_out_loss < measures.baseline_loss - 0.2
    assert len((tiny_model / ".hubkit" / "losses.jsonl").read_bytes().splitlines()) == measures.steps == 60


@pytest.mark.parametrize("architecture", ["roberta", "modernbert"])
def test_new_heads_look_at_their_neighbours(architecture, tiny_corpus, tiny_tokenizer):
    tokenizer = AutoTokenizer.from_pretrained(tiny_tokenizer)
    stream = token_stream(open_dataset(tiny_corpus), "train", tokenizer)
    model = build_model(architecture, Shape(2, 256, len(tokenizer), 512), SpecialIds.of(tokenizer)).eval()
    initialise(model, Corpus(stream, tokenizer, 512))
    model.set_attn_implementation("eager")
    attention = model(torch.tensor([stream.ids[:512].tolist()]), output_attentions=True).attentions[0][0]
    assert (attention.argmax(-1) - torch.arange(512)).median(dim=1).values.tolist() == [-1, 1, -2, 2]


def test_each_budget_is_kept(tiny_corpus, tiny_tokenizer, tmp_path):
    def measures(**budget):
        model = hubkit.train(
            tiny_corpus, out=tmp_path / "model", tokenizer=tiny_tokenizer, replace=True, **budget, **SMALL
        )
        return model.manifest.measured.training

    assert measures(tokens="1k").tokens_seen == 3 * 8 * 32
    assert measures(time="0.3s").seconds >= 0.3


def test_an_unchanged_run_does_nothing(tiny_corpus, tmp_path):
    weights = hubkit.train(tiny_corpus, out=tmp_path / "model", steps=1, **SMALL).path / "model.safetensors"
    written = weights.stat().st_mtime_ns
    hubkit.train(tiny_corpus, out=tmp_path / "model", steps=1, stop_after="1h", **SMALL)
    assert weights.stat().st_mtime_ns == written


def test_a_corpus_shorter_than_one_block_is_refused_and_leaves_nothing(tmp_path):
    view = view_of(tmp_path, train=["Hola, mundo."])
    with pytest.raises(hubkit.HubkitError, match="less than one block of 128"):
        hubkit.train(view, out=tmp_path / "model", steps=1)
    assert [path.name for path in tmp_path.iterdir()] == ["train.parquet"]


@pytest.mark.parametrize("budget", [[], ["--steps", 1, "--time", "1m"], ["--time", "soon"], ["--steps", 0]])
def test_a_wrong_budget_gets_one_sentence(budget, cli, tiny_corpus, tmp_path):
    result = cli("train", tiny_corpus, "--out", tmp_path / "model", *budget)
    assert result.returncode == 2 and len(result.stderr.splitlines()) == 1


def test_a_rate_far_too_high_is_stopped_early(tiny_corpus, tiny_tokenizer, tmp_path):
    options = {**SMALL, "layers": 1, "batch_size": 2, "learning_rate": 1.0}
    with pytest.raises(CheckFailed, match=r"step 400.*no better than word frequencies"):
        hubkit.train(tiny_corpus, out=tmp_path / "model", tokenizer=tiny_tokenizer, steps=2000, **options)
    assert not list(tmp_path.iterdir())


def test_a_collapsed_model_cannot_be_published(cli, hub, tiny_corpus, tiny_tokenizer, tmp_path):
    flags = as_flags({"tokenizer": tiny_tokenizer, "steps": 8, "learning_rate": 0.3, **SMALL})
    assert "cannot be published" in cli("train", tiny_corpus, "--out", tmp_path / "model", *flags).stdout
    refused = cli("push", tmp_path / "model", "org/model")
    assert refused.returncode == 1 and "word frequencies" in refused.stderr.replace("-", " ")


def test_a_small_corpus_read_many_times_keeps_its_best_weights(tiny_tokenizer, sample_texts, tmp_path):
    texts = [json.loads(line)["text"] for line in sample_texts.read_bytes().splitlines()]
    view = view_of(tmp_path, train=texts[:2], validation=texts[2:6])
    options = {**SMALL, "layers": 1, "batch_size": 4}
    model = hubkit.train(view, out=tmp_path / "model", tokenizer=tiny_tokenizer, steps=3000, **options)
    measures = model.manifest.measured.training
    assert measures.kept_step < measures.steps < 3000
    assert measures.held_out_loss < math.log(600)


def test_a_model_goes_on_training_from_its_own_weights(tiny_model, tiny_corpus, tmp_path):
    shutil.copytree(tiny_model, tmp_path / "base", ignore=shutil.ignore_patterns("hubkit.json"))
    before = hubkit.Artifact.open(tiny_model).manifest
    after = hubkit.train(tiny_corpus, out=tmp_path / "model", from_model=tmp_path / "base", steps=1).manifest
    assert after.inputs["base_model"].sha256 == before.files["model.safetensors"].sha256
    assert after.files["model.safetensors"] != before.files["model.safetensors"]
    assert after.measured.training.held_out_loss == pytest.approx(before.measured.training.held_out_loss, abs=0.05)


def test_a_model_that_was_never_measured_cannot_be_published(tiny_tokenizer, tmp_path):
    view = view_of(tmp_path, train=["La casa está junto al río. " * 20])
    model = hubkit.train(view, out=tmp_path / "model", tokenizer=tiny_tokenizer, steps=1, **SMALL)
    assert [finding.code for finding in hubkit.check_card(model).findings if finding.blocking] == ["unmeasured"]


def test_a_continued_model_keeps_the_stricter_licence_of_its_base(tiny_model, tiny_corpus, tmp_path):
    shutil.copytree(tiny_model, tmp_path / "base", ignore=shutil.ignore_patterns("hubkit.json"))
    (tmp_path / "base" / "README.md").write_text("---\nlicense: cc-by-nc-4.0\n---\n", encoding="utf-8")
    model = hubkit.train(tiny_corpus, out=tmp_path / "model", from_model=tmp_path / "base", steps=1)
    assert model.manifest.license == "cc-by-nc-4.0"
