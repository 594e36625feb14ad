import json
import random
import signal

import pytest
import torch
import transformers
from small_runs import SMALL, view_of

import hubkit
from hubkit.models.architecture import Shape
from hubkit.models.forward import build_model, task_logits
from hubkit.tokenizer.loading import SpecialIds, frame_for_encoder
from hubkit.training.pretrain import PretrainingMonitor

REFORMER = {**SMALL, "architecture": "reformer", "length": 150, "batch_size": 2}  # no multiple of a chunk


@pytest.fixture(scope="module")
def bert(tiny_corpus, tmp_path_factory):
    out = tmp_path_factory.mktemp("bert") / "model"
    return hubkit.train(tiny_corpus, out=out, architecture="bert", vocab_size=600, steps=40, **SMALL)


@pytest.fixture(scope="module")
def reformer(tiny_corpus, tiny_tokenizer, tmp_path_factory):
    out = tmp_path_factory.mktemp("reformer") / "model"
    return hubkit.train(tiny_corpus, out=out, tokenizer=tiny_tokenizer, steps=40, **REFORMER)


@pytest.mark.parametrize(("name", "stock"), [("bert", "BertForMaskedLM"), ("reformer", "ReformerForMaskedLM")])
def test_it_learns_and_stock_transformers_gives_hubkits_scores(name, stock, request, cli, tmp_path):
    artifact = request.getfixturevalue(name)
    measures, tokenizer = artifact.manifest.measured.training, transformers.AutoTokenizer.from_pretrained(artifact.path)
    model, report = transformers.AutoModelForMaskedLM.from_pretrained(artifact.path, output_loading_info=True)
    assert type(model).__name__ == stock and not any(report.values()) and model.config.hidden_dropout_prob > 0
    assert measures.held_out_loss < measures.baseline_loss - 0.1

    words = ["la", "casa", "de", "mi", "abuela", "está", "junto", "al", "río"] * 20
    while len(tokenizer(" ".join(words)).input_ids) > measures.length:
        words.pop()
    texts = ["Hola", " ".join(words)]
    (tmp_path / "lines.txt").write_text("\n".join(texts), encoding="utf-8")
    for found in json.loads(cli("score", artifact.path, tmp_path / "lines.txt", "--method", "pll", "--json").stdout):
        ids = tokenizer(found["text"], return_tensors="pt").input_ids[0]
        hidden = torch.eye(len(ids), dtype=torch.bool)[1:-1]
        logits = model(ids.masked_fill(hidden, tokenizer.mask_token_id)).logits[hidden]
        assert found["score"] == pytest.approx(logits.log_softmax(-1).gather(1, ids[1:-1, None]).sum().item(), abs=0.01)
    assert cli("fill-mask", artifact.path, "La <mask> es grande.").returncode == 0


def test_bert_has_wordpiece_and_tells_the_texts_of_a_pair_apart(bert):
    tokenizer = transformers.AutoTokenizer.from_pretrained(bert.path)
    pair = tokenizer("la", "de", return_tensors="pt")
    assert bert.manifest.measured.tokenizer.kind == "wordpiece"
    assert pair.tokens() == ["<s>", "la", "</s>", "de", "</s>"] and pair.token_type_ids.tolist() == [[0, 0, 0, 1, 1]]
    model = transformers.AutoModel.from_pretrained(bert.path)
    typed, plain = model(**pair)[0], model(pair.input_ids)[0]
    assert not torch.equal(typed, plain) and torch.cosine_similarity(typed, plain, dim=-1).min() > 0.9


def test_bert_is_fine_tuned_to_say_which_text_of_a_pair_holds_a_word(tiny_corpus, tiny_tokenizer, tmp_path):
    options = {"architecture": "bert", "tokenizer": tiny_tokenizer, "steps": 40, **SMALL}
    bert = hubkit.train(tiny_corpus, out=tmp_path / "bert", **options)
    draw, rows = random.Random(0), []
    for number in range(1200):
        texts = [draw.choices(["la", "de", "que", "el"], k=draw.randint(1, 12)) for _ in range(2)]
        texts[number % 2].insert(draw.randint(0, len(texts[number % 2])), "no")
        rows.append({"sentence1": " ".join(texts[0]), "sentence2": " ".join(texts[1]), "label": "ab"[number % 2]})
    (tmp_path / "pairs.jsonl").write_text("\n".join(map(json.dumps, rows)), encoding="utf-8")
    tuned = hubkit.finetune(bert, tmp_path / "pairs.jsonl", out=tmp_path / "tuned", seeds=1, precision="fp32")
    stock = transformers.pipeline("text-classification", str(tuned.path))
    # The word stands at the same place in both, so its position cannot tell.
    pairs = [{"text": "la de que el no la", "text_pair": "de la"}, {"text": "la de", "text_pair": "el no la de la"}]
    assert [found["label"] for found in stock(pairs)] == ["a", "b"]


def test_only_bert_is_given_token_types(bert, tiny_tokenizer):
    typed, bytewise = map(transformers.AutoTokenizer.from_pretrained, (bert.path, tiny_tokenizer))
    offsets = bytewise("la casa", return_offsets_mapping=True).offset_mapping
    frame_for_encoder(typed, False)
    frame_for_encoder(bytewise, True)
    assert "token_type_ids" not in typed("la", "de") and bytewise("la", "de").token_type_ids[-1] == 1
    assert bytewise("la casa", return_offsets_mapping=True).offset_mapping == offsets


def test_a_reformer_with_dropout_resumes_to_the_same_weights(tiny_tokenizer, sample_texts, tmp_path, monkeypatch):
    texts = [json.loads(line)["text"] for line in sample_texts.read_bytes().splitlines()]
    corpus, options = view_of(tmp_path, train=texts[:2]), {"tokenizer": tiny_tokenizer, "steps": 20, **REFORMER}
    unbroken = hubkit.train(corpus, out=tmp_path / "unbroken", **options).manifest
    monkeypatch.setattr(
        PretrainingMonitor, "after_step", lambda _, state: state.step == 9 and signal.raise_signal(signal.SIGTERM)
    )
    assert hubkit.train(corpus, out=tmp_path / "broken", **options).step == 9
    resumed = hubkit.train(corpus, out=tmp_path / "broken", **options).manifest
    assert unbroken.measured.training.dropout > 0
    assert resumed.files["model.safetensors"] == unbroken.files["model.safetensors"]


@pytest.mark.parametrize(
    ("architecture", "task"),
    [("reformer", "classification"), ("reformer", "qa"), ("modernbert", "classification"), ("bert", "classification")],
)
def test_a_task_head_trains_on_padded_rows_and_gives_each_its_stock_output(architecture, task):
    torch.manual_seed(0)
    config = build_model(architecture, Shape(2, 64, 50, 300), SpecialIds(0, 2, 1, 4)).config
    config.initializer_range = 0.3
    head = "QuestionAnswering" if task == "qa" else "SequenceClassification"
    model, lengths = getattr(transformers, f"AutoModelFor{head}").from_config(config).eval(), [300, 70, 5]
    inputs = {"input_ids": torch.randint(5, 50, (3, 300))}
    if architecture == "bert":
        inputs["token_type_ids"] = (torch.arange(300) > 2).long().expand(3, -1)
    real, read = torch.arange(300) < torch.tensor(lengths)[:, None], (torch.arange(300) == 0).expand(3, -1)
    batch = {**inputs, "attention_mask": real, "read": read}
    for row, (length, found) in enumerate(zip(lengths, task_logits(model, batch), strict=True)):
        alone = model(**{name: rows[row : row + 1, :length] for name, rows in inputs.items()})
        stock = torch.stack([alone.start_logits, alone.end_logits], -1)[0, 0] if task == "qa" else alone.logits[0]
        torch.testing.assert_close(found, stock, rtol=1e-3, atol=1e-3)
    assert task_logits(model.train(), batch).requires_grad
