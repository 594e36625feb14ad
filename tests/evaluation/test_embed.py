import random
from functools import partial

import datasets
import numpy as np
import pyarrow.parquet as pq
import pytest
import torch
from transformers import AutoModel, AutoTokenizer, ModernBertConfig, ModernBertModel

from hubkit import HubkitError, embed, label_dataset
from hubkit.inference import columns
from hubkit.inference.embed import Pooler
from hubkit.inference.settings import EmbedSettings


@pytest.fixture
def modern_folder(bert_folder, tmp_path):
    tokenizer, ids = AutoTokenizer.from_pretrained(bert_folder), ["pad", "bos", "eos", "cls", "sep"]
    shape = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 32}
    config = ModernBertConfig(
        vocab_size=len(tokenizer), local_attention=8, **shape, **{f"{name}_token_id": 0 for name in ids}
    )
    ModernBertModel(config).save_pretrained(tmp_path)
    tokenizer.save_pretrained(tmp_path)
    return tmp_path


@torch.no_grad()
def stock_states(folder, text):
    tokens = AutoTokenizer.from_pretrained(folder)(text, return_tensors="pt")
    return AutoModel.from_pretrained(folder)(**tokens).last_hidden_state[0].numpy()


def test_a_vector_is_the_mean_or_the_first_of_the_stock_states(bert_folder):
    states = stock_states(bert_folder, "la enfermera llegó")
    assert embed(bert_folder, ["la enfermera llego\u0301"])[0] == pytest.approx(states.mean(0), abs=1e-4)
    first = embed(bert_folder, ["la enfermera llegó"], pooling="first", normalize=True)[0]
    assert first == pytest.approx(states[0] / np.linalg.norm(states[0]), abs=1e-4)


def test_a_long_text_is_the_mean_of_its_windows(bert_folder):
    halves = ["la casa " * 10, "mi madre " * 10]
    expected = np.mean([stock_states(bert_folder, half).mean(0) for half in halves], 0)
    assert embed(bert_folder, ["".join(halves)])[0] == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("kind", ["bytes", "gpt", "gru", "bart", "classifier", "modern"])
def test_other_texts_never_change_a_vector(kind, request):
    pooler, chooser = Pooler(request.getfixturevalue(f"{kind}_folder"), EmbedSettings()), random.Random(0)
    texts = [
        "",
        "la",
        "la",
        *(" ".join(chooser.choices(["la", "mi"], k=chooser.choice([9, 10, 50]))) for _ in range(9)),
    ]
    together = pooler.vectors(texts)
    assert together == pytest.approx(np.concatenate([pooler.vectors([text]) for text in texts]), abs=1e-4)
    assert not np.allclose(together[1], together[-1])


def test_a_dataset_is_saved_in_order_with_its_columns(cli, bert_folder, tiny_corpus, tmp_path, monkeypatch):
    monkeypatch.setattr(columns, "ROWS_AT_ONCE", 2)
    command = ["embed", bert_folder, tiny_corpus, "--out", tmp_path / "out", "--split"]
    assert [cli(*command, split).returncode for split in ("test", "test", "validation")] == [0, 0, 2]
    (split, saved), *others = datasets.load_dataset(str(tmp_path / "out"), cache_dir=str(tmp_path / "cache")).items()
    source = pq.read_table(next(tiny_corpus.glob("data/test-*")))
    assert (split, others, saved.column_names) == ("test", [], [*source.column_names, "embedding"])
    assert len(saved) > 2 and list(saved["text"]) == source["text"].to_pylist()
    assert np.array(saved["embedding"]) == pytest.approx(embed(bert_folder, list(saved["text"])), abs=1e-4)


def test_nothing_is_lost_to_a_wrong_call_or_a_stopped_run(bert_folder, gpt_folder, tiny_corpus, tmp_path, monkeypatch):
    rows = datasets.Dataset.from_dict({"text": ["la casa", "mi madre"]})
    before = (embed(bert_folder, rows, out=tmp_path / "out").path / "train.parquet").read_bytes()
    for model, data, options, message in [
        (bert_folder, rows, {"out": tiny_corpus / "data"}, "already holds other files"),
        (bert_folder, tmp_path / "out", {"out": tmp_path / "out"}, "already has a column"),
        (bert_folder, rows, {"out": tmp_path / "out", "split": "test"}, "no test split"),
        (bert_folder, rows, {}, "needs a folder"),
        (gpt_folder, ["la"], {"pooling": "first"}, "is causal"),
    ]:
        with pytest.raises(HubkitError, match=message):
            embed(model, data, **options)

    def stop(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(Pooler, "vectors", stop)
    with pytest.raises(KeyboardInterrupt):
        embed(bert_folder, rows, out=tmp_path / "out")
    assert [path.name for path in tmp_path.iterdir()] == ["out"]
    assert (tmp_path / "out" / "train.parquet").read_bytes() == before


def test_a_fresh_clone_counts_as_empty_and_keeps_its_files(bert_folder, tmp_path):
    rows = datasets.Dataset.from_dict({"text": ["la casa", "mi madre"]})
    calls = {"embed": embed, "label": partial(label_dataset, labels="casa,madre")}
    for name, call in calls.items():
        (tmp_path / name / ".git").mkdir(parents=True)
        (tmp_path / name / ".git" / "HEAD").write_text("kept")
        (tmp_path / name / ".gitattributes").touch()
        for _ in range(2):
            call(bert_folder, rows, out=tmp_path / name)
        assert pq.read_metadata(tmp_path / name / "train.parquet").num_rows == 2
        assert (tmp_path / name / ".git" / "HEAD").read_text() == "kept"
        (tmp_path / name / "notes.txt").touch()
        with pytest.raises(HubkitError, match="already holds other files"):
            call(bert_folder, rows, out=tmp_path / name)
