import json
import math
import os
import signal

import pytest
import torch
import transformers
from safetensors.torch import load_file
from task_fixtures import make_model, make_view, task_view
from tokenizers import Tokenizer, decoders, models, pre_tokenizers, processors

import hubkit
from hubkit.core.artifact import Artifact, work_folder
from hubkit.core.errors import HubkitError
from hubkit.core.measures.tasks import COPY
from hubkit.tasks.assess import FinetuneInputs, assess_task, warnings_of
from hubkit.tasks.data import read_task
from hubkit.tasks.seq2seq import Writer, load_base, load_seq2seq, new_model
from hubkit.tasks.seq2seq_tuner import pair_batches, summed_loss
from hubkit.tasks.settings import TaskSettings
from hubkit.tasks.tuner import Trial

PAIRS = {
    "hoy": "¿hoy?",
    "ayer dijo": "el año",
    "la casa": "casa muy normal",
    "el día fue": "día",
    "con Lima": "Quito con Lima",
    "muy horrible": "¡ñu!",
    "que fue en casa": "fue ayer",
    "Vive en Quito": "en la casa",
}
QUICK = {"steps": 70, "learning_rate": 8e-3, "precision": "fp32"}


def rows(pairs):
    return [{"text": text, "target": target} for text, target in pairs.items()]


def parallel_view(folder, train=PAIRS):
    """A final full stop makes a held-out text of each training text."""
    held_out = rows({f"{text}.": target for text, target in PAIRS.items()})
    return make_view(folder, train=rows(train), validation=held_out, test=held_out)


def make_t5(folder, tied):
    """Like the real ones: no ñ, ¿ or í, sentinels after the pieces, and in Flan an output layer of its own."""
    words = sorted({f"▁{word}" for text in PAIRS for word in text.split() if word.isascii()})
    pieces = ["<pad>", "</s>", "<unk>", "▁", *words, *"abcdefghijklmnopqrstuvwxyzLQV.?!"]
    core = Tokenizer(models.Unigram([(piece, -1.0) for piece in pieces], unk_id=2))
    core.pre_tokenizer, core.decoder = pre_tokenizers.Metaspace(), decoders.Metaspace()
    core.post_processor = processors.TemplateProcessing(single="$A </s>", special_tokens=[("</s>", 1)])
    core.add_special_tokens(["<extra_id_0>"])
    special = {"pad_token": "<pad>", "eos_token": "</s>", "unk_token": "<unk>"}
    tokenizer = transformers.PreTrainedTokenizerFast(tokenizer_object=core, model_max_length=32, **special)
    shape = {"d_model": 32, "d_kv": 16, "d_ff": 64, "num_layers": 1, "num_heads": 2, "dropout_rate": 0.0}
    config = transformers.T5Config(
        vocab_size=len(tokenizer), decoder_start_token_id=0, tie_word_embeddings=tied, **shape
    )
    torch.manual_seed(0)
    model = transformers.T5ForConditionalGeneration(config)
    if not tied:
        model.lm_head.weight = torch.nn.Parameter(torch.randn_like(model.shared.weight) / 5)
    model.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return folder


def make_bart(folder, encoder_folder):
    """With the habits of a summariser, which a new task must not inherit."""
    tokenizer = transformers.AutoTokenizer.from_pretrained(encoder_folder)
    halves = {"layers": 1, "attention_heads": 2, "ffn_dim": 64}
    shape = {f"{half}_{name}": size for half in ("encoder", "decoder") for name, size in halves.items()}
    config = transformers.BartConfig(
        vocab_size=len(tokenizer), d_model=32, max_position_embeddings=32, init_std=0.1, dropout=0.0, **shape
    )
    torch.manual_seed(0)
    model = transformers.BartForConditionalGeneration(config)
    model.generation_config.update(min_length=20, forced_bos_token_id=0, no_repeat_ngram_size=1)
    model.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return folder


@pytest.fixture(scope="module")
def tuned(encoder_folder, tmp_path_factory):
    made = {}

    def model_for(kind):
        if kind not in made:
            folder = tmp_path_factory.mktemp(kind)
            base = make_bart(folder / "base", encoder_folder) if kind == "bart" else encoder_folder
            base = make_t5(folder / "base", kind == "t5") if "t5" in kind else base
            options = {**QUICK, "share_weights": kind == "shared"}
            with pytest.MonkeyPatch.context() as patch:  # the last weights, which are those that know the pairs best
                patch.setattr("hubkit.tasks.seq2seq_tuner.VALIDATIONS", 1)
                patch.setattr("hubkit.tasks.seq2seq_tuner.PASSES_WITHOUT_DROPOUT", 1000)
                made[kind] = hubkit.finetune(base, parallel_view(folder), out=folder / "model", **options)
        return made[kind]

    return model_for


@pytest.mark.parametrize("kind", ["separate", "shared", "bart", "t5", "flan-t5"])
def test_eight_pairs_are_memorised_and_stock_transformers_writes_them_exactly(tuned, kind):
    path = tuned(kind).path
    model, report = transformers.AutoModelForSeq2SeqLM.from_pretrained(path, output_loading_info=True)
    tokenizer = transformers.AutoTokenizer.from_pretrained(path)
    assert not report["missing_keys"] and not report["unexpected_keys"]
    for options in ({}, {"num_beams": 1}):
        written = model.generate(**tokenizer(list(PAIRS), return_tensors="pt", padding=True), **options)
        assert tokenizer.batch_decode(written, skip_special_tokens=True) == list(PAIRS.values())
    assert hubkit.predict(path, "muy horrible")[0].text == "¡ñu!"
    details = tuned(kind).manifest.measured.finetuning.training.seq2seq
    assert details.added_characters == ("¡¿íñ" if "t5" in kind else "")


@pytest.mark.parametrize("kind", ["separate", "shared"])
def test_shared_weights_are_one_in_training_and_equal_in_the_file(tuned, kind):
    weights = load_file(tuned(kind).path / "model.safetensors")
    name = "encoder.layer.1.attention.self.query.weight"
    assert torch.equal(weights[f"encoder.{name}"], weights[f"decoder.roberta.{name}"]) == (kind == "shared")


def test_a_new_character_takes_the_place_of_a_letter_that_the_data_lacks(tmp_path):
    job = FinetuneInputs.open(make_t5(tmp_path / "t5", False), parallel_view(tmp_path), TaskSettings(steps=1))
    tuner, model, number = job.tuner(), job.loaded.model, job.loaded.tokenizer.convert_tokens_to_ids
    assert not model.lm_head.weight.equal(model.shared.weight)  # resizing would have tied them
    assert all(table[number("í")].equal(table[number("g")]) for table in (model.shared.weight, model.lm_head.weight))
    assert number("g") in tuner.run(Trial(0)).model.generation_config.suppress_tokens


def test_only_cross_attention_is_new_in_a_warm_start(encoder_folder):
    base = load_base(encoder_folder)
    old, model = base.model.state_dict(), new_model(base, 0, pretrained=True, share_weights=False)
    halves = {f"roberta.{name}": weight for name, weight in model.encoder.state_dict().items() if "pooler" not in name}
    assert all(torch.equal(weight, old[name]) for name, weight in halves.items())
    new = {name for name, weight in model.decoder.state_dict().items() if not (name in old and weight.equal(old[name]))}
    assert new and all("crossattention" in name for name in new)
    cold = new_model(base, 1, pretrained=False, share_weights=False)
    assert not cold.get_input_embeddings().weight.equal(base.model.get_input_embeddings().weight)


@pytest.mark.filterwarnings("ignore::FutureWarning")
def test_the_loss_and_its_gradient_are_the_stock_models_with_labels_shifted_once(encoder_folder):
    model = new_model(load_base(encoder_folder), 0, pretrained=True, share_weights=False).eval()
    batch = pair_batches([[0, 9, 8, 2], [0, 7, 2]], [[11, 2], [12, 13, 14, 2]], start=0, pad=1, size=2, seed=0)(0)
    ours = summed_loss(model, batch) / 6
    stock = model(**{name: batch[name] for name in ("input_ids", "attention_mask", "labels")}).loss
    assert ours.item() == pytest.approx(stock.item(), rel=1e-5)
    trained = [weight for weight in model.parameters() if weight.requires_grad]
    torch.testing.assert_close(torch.autograd.grad(ours, trained), torch.autograd.grad(stock, trained))


def test_an_epoch_holds_each_pair_once_with_little_padding():
    sizes = torch.randint(2, 30, (1000,), generator=torch.Generator().manual_seed(0)).tolist()
    sources = [[row + 5] * size for row, size in enumerate(sizes)]
    pairs = pair_batches(sources, [[3] * size for size in sizes], start=0, pad=1, size=16, seed=0)
    epochs = [
        [pairs(epoch * math.ceil(len(sources) / 16) + step) for step in range(math.ceil(len(sources) / 16))]
        for epoch in (0, 1)
    ]
    orders = [torch.cat([batch["input_ids"][:, 0] for batch in epoch]).tolist() for epoch in epochs]
    assert sorted(orders[0]) == sorted(orders[1]) == list(range(5, 1005)) and orders[0] != orders[1]
    assert sum(batch["input_ids"].numel() for batch in epochs[0]) < 1.05 * sum(sizes)


@pytest.mark.parametrize("beams", [1, 4])
def test_a_batch_writes_what_stock_generate_writes_for_each_text_alone(tuned, beams):
    writer = Writer.of(load_seq2seq(tuned("separate").path))
    writer.model.decoder.lm_head.bias.data[2] -= 6  # so that some rows ramble past the first round's bound
    writer.model.generation_config.max_new_tokens = 28
    texts = [*PAIRS, "para", "normal que dijo"]
    alone = [writer.model.generate(**writer.tokenizer(text, return_tensors="pt"), num_beams=beams)[0] for text in texts]
    assert writer.write(texts, beams) == [
        writer.tokenizer.decode(ids, skip_special_tokens=True).strip() for ids in alone
    ]


def test_every_method_is_reported_and_a_poor_model_is_flagged(encoder_folder, tmp_path):
    view = parallel_view(tmp_path)
    artifact = hubkit.finetune(encoder_folder, view, out=tmp_path / "model", untrained=True, **{**QUICK, "steps": 2})
    result = artifact.manifest.measured.finetuning
    assert list(result.compared) == ["beam search", "greedy", COPY, "untrained, beam search", "untrained, greedy"]
    assert list(result.scores) == ["chrf", "bleu", "rouge1", "rouge2", "rougeL"] and len(result.by_seed) == 1
    assert result.baselines == {COPY: result.compared[COPY]["chrf"], "untrained": pytest.approx(0, abs=0.1)}
    assert not result.beats_copying and "no better than copying" in warnings_of(result)[-1]
    assert (result.training.epochs, [step for step, _ in result.training.effort.loss_curve]) == (2, [1, 2])


def test_a_translator_is_evaluated_as_it_is(tuned, tmp_path):
    found = assess_task(tuned("shared").path, make_view(tmp_path, test=rows(PAIRS)))
    assert (found.training, found.rows, found.scores["chrf"].value, found.beats_copying) == (None, 8, 1, True)


@pytest.mark.parametrize("task", ["parallel", "regression"])
def test_a_run_that_is_stopped_at_every_step_ends_on_the_same_weights(encoder_folder, tmp_path, task):
    view = parallel_view(tmp_path) if task == "parallel" else task_view(tmp_path, task)
    options = {"seeds": 2, "steps": 3, "precision": "fp32", "batch_size": 4 if task == "parallel" else 48}
    whole, out = hubkit.finetune(encoder_folder, view, out=tmp_path / "whole", **options), tmp_path / "sliced"
    steps = []
    while not isinstance(found := hubkit.finetune(encoder_folder, view, out=out, stop_after=1e-3, **options), Artifact):
        steps.append(found.step)
        if len(steps) == 1:
            with pytest.raises(HubkitError, match="another setting seed"):
                hubkit.finetune(encoder_folder, view, out=out, seed=5, **options)
    assert steps == [1, 2, 4, 5] and not work_folder(out, "training").exists()
    assert found.manifest.files["model.safetensors"] == whole.manifest.files["model.safetensors"]
    assert found.manifest.measured.finetuning.by_seed == whole.manifest.measured.finetuning.by_seed


@pytest.mark.skipif(os.name == "nt", reason="SIGTERM cannot be caught there")
def test_sigterm_saves_and_a_time_budget_keeps_what_was_spent(encoder_folder, tmp_path, monkeypatch):
    view, options = parallel_view(tmp_path), {"out": tmp_path / "model", "time": "1h", "precision": "fp32"}

    def interrupted(step):
        signal.raise_signal(signal.SIGTERM)
        return range(8)

    monkeypatch.setattr("hubkit.tasks.seq2seq_tuner.epoch_batches", lambda *_: interrupted)
    first, second = (hubkit.finetune(encoder_folder, view, **options) for _ in range(2))
    assert (first.step, second.step) == (1, 2) and 0 < first.spent < second.spent < 1
    assert not (tmp_path / "model").exists()


def test_a_time_budget_ends_the_run(encoder_folder, tmp_path):
    job = FinetuneInputs.open(encoder_folder, parallel_view(tmp_path), TaskSettings(time=0.2, precision="fp32"))
    effort = job.tuner().run(Trial(0)).effort
    assert effort.seconds >= 0.2 and 1 <= effort.kept_step <= effort.steps


def test_held_out_texts_and_half_empty_rows_are_not_trained_on(tmp_path):
    train = [*rows(PAIRS), *rows({"HOY.": "otra traducción", "sin destino": " "})]
    view = make_view(tmp_path, train=train, validation=rows({"nada": "nada"}), test=rows({"hoy.": "hoy"}))
    assert [row.text for row in read_task(view, TaskSettings()).train] == list(PAIRS)


def test_a_long_text_is_refused_unless_the_model_learnt_from_openings(tuned, encoder_folder, tmp_path):
    long = "hoy dijo que " * 20
    with pytest.raises(HubkitError, match="give it in parts"):
        hubkit.predict(tuned("separate").path, long)
    view = parallel_view(tmp_path, {**PAIRS, long: "hoy"})
    artifact = hubkit.finetune(encoder_folder, view, out=tmp_path / "model", steps=1, beams=1)
    assert artifact.manifest.measured.finetuning.training.seq2seq.cut_sources == 1
    assert hubkit.predict(artifact, long) == hubkit.predict(artifact, long * 2)


def test_what_cannot_work_is_refused_with_its_cause(encoder_folder, tmp_path):
    def refused(model, view, message, **options):
        with pytest.raises(HubkitError, match=message):
            hubkit.finetune(model, view, out=tmp_path / "model", **options)

    for name in ("long", "labels"):
        (tmp_path / name).mkdir()
    view, labelled = parallel_view(tmp_path), task_view(tmp_path / "labels", "classification")
    refused(make_model(tmp_path / "uncased", "bert"), view, "cannot write .* comes out as")
    refused(make_t5(tmp_path / "t5", True), view, "leave out share_weights", share_weights=True)
    refused(tmp_path / "t5", labelled, "is no encoder")
    refused(encoder_folder, labelled, "for parallel text", beams=2)
    refused(encoder_folder, view, "one budget", epochs=1, time="1m")
    refused(
        encoder_folder,
        parallel_view(tmp_path / "long", {"a": "hoy " * 40, "b": "b"}),
        "1 of 2 targets is over the length",
    )
    assert not work_folder(tmp_path / "model", "training").exists()


def test_the_command_prints_a_translation(cli, tuned):
    assert json.loads(cli("predict", tuned("shared").path, "ayer dijo", "--beams", 1, "--json").stdout) == [
        {"text": "el año"}
    ]
