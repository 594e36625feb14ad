import json
import random
import shutil

import pytest
import torch
import transformers
from small_runs import view_of
from tokenizers import Tokenizer, models, pre_tokenizers, processors, trainers

import hubkit
from hubkit.core.errors import CheckFailed
from hubkit.trimming import trim

SIZES = {"hidden_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 16}
SPECIAL = {"cls_token": "<s>", "pad_token": "<pad>", "sep_token": "</s>", "mask_token": "<mask>"}


def sentences(letters, count, seed):
    draw = random.Random(letters)
    words = ["".join(draw.choices(letters, k=draw.randint(2, 7))) for _ in range(40)]
    draw.seed(seed)
    return [" ".join(draw.choices(words, k=8)) for _ in range(count)]


OURS, THEIRS, NAME = sentences("aeinñorst", 60, 0), sentences("абвгдеж", 60, 0), "Urrutikoetxea"


def save_base(folder, kind, architecture):
    """A model of two languages, whose special tokens come last and so must be renumbered."""
    if kind == "unigram":
        backend, trainer = Tokenizer(models.Unigram()), trainers.UnigramTrainer
        backend.pre_tokenizer, options = pre_tokenizers.Metaspace(), {"unk_token": "<unk>"}
    elif kind == "wordpiece":
        backend, trainer = Tokenizer(models.WordPiece(unk_token="<unk>")), trainers.WordPieceTrainer
        backend.pre_tokenizer, options = pre_tokenizers.BertPreTokenizer(), {}
    else:
        backend, trainer = Tokenizer(models.BPE()), trainers.BpeTrainer
        backend.pre_tokenizer = pre_tokenizers.ByteLevel()
        options = {"initial_alphabet": pre_tokenizers.ByteLevel.alphabet()}
    learning = trainer(vocab_size=2000, special_tokens=["<unk>"], show_progress=False, **options)
    backend.train_from_iterator([*OURS, *THEIRS, *[NAME] * 20], learning)
    backend.add_special_tokens(list(SPECIAL.values()))
    end, start = ((text, backend.token_to_id(text)) for text in ("</s>", "<s>"))
    backend.post_processor = {
        "unigram": processors.TemplateProcessing("<s> $A </s>", "<s> $A </s> $B:1 </s>:1", [end, start]),
        "wordpiece": processors.BertProcessing(end, start),
        "bpe": processors.Sequence([processors.ByteLevel(), processors.RobertaProcessing(end, start)]),
    }[kind]
    tokenizer = transformers.PreTrainedTokenizerFast(tokenizer_object=backend, unk_token="<unk>", **SPECIAL)
    ids = {"pad_token_id": tokenizer.pad_token_id, "bos_token_id": start[1], "eos_token_id": end[1]}
    if architecture == "xlm-roberta":
        ids["pad_token_id"] = 0
    config = transformers.AutoConfig.for_model(architecture, vocab_size=len(tokenizer) + 3, **ids, **SIZES)
    torch.manual_seed(0)
    model = transformers.AutoModelForMaskedLM.from_config(config)
    for parameter in model.parameters():
        parameter.data.normal_(std=0.3)
    model.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return folder


def stock(folder):
    model, report = transformers.AutoModelForMaskedLM.from_pretrained(folder, output_loading_info=True)
    assert not any(report.values())
    return transformers.AutoTokenizer.from_pretrained(folder), model


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    held_out = [*sentences("aeinñorst", 9, 1), THEIRS[0]]
    return view_of(tmp_path_factory.mktemp("ours"), train=[*OURS, NAME], validation=held_out)


@pytest.fixture(scope="module")
def base(tmp_path_factory):
    return save_base(tmp_path_factory.mktemp("base"), "wordpiece", "bert")


@torch.no_grad()
@pytest.mark.parametrize(
    ("kind", "architecture"), [("unigram", "xlm-roberta"), ("wordpiece", "bert"), ("bpe", "modernbert")]
)
def test_covered_text_is_read_as_before_and_other_text_is_still_spelt(kind, architecture, corpus, tmp_path):
    whole, whole_model = stock(save_base(tmp_path / "base", kind, architecture))
    artifact = hubkit.trim_vocabulary(tmp_path / "base", corpus, out=tmp_path / "trimmed")
    (cut, cut_model), measures = stock(artifact.path), artifact.manifest.measured.trimming
    kept = whole.convert_tokens_to_ids(cut.convert_ids_to_tokens(range(len(cut))))

    assert kept == sorted(kept) and measures.vocab_size == len(cut) == cut_model.config.vocab_size < len(whole) - 20
    assert measures.parameters == cut_model.num_parameters() < measures.original_parameters
    assert cut_model.config.eos_token_id == cut.sep_token_id
    assert measures.held_out.unchanged_share == 0.9 and measures.held_out.length_ratio > 1
    assert measures.checked_lines == 8 and measures.largest_state_difference < 1e-5
    for first, second in zip(sentences("aeinñorst", 10, 2), OURS, strict=False):
        before, after = (one(f"{first}<mask>", second, return_tensors="pt") for one in (whole, cut))
        assert before.tokens() == after.tokens()
        expected, actual = (
            whole_model(**before, output_hidden_states=True),
            cut_model(**after, output_hidden_states=True),
        )
        torch.testing.assert_close(actual.hidden_states, expected.hidden_states)
        torch.testing.assert_close(actual.logits, expected.logits[..., kept])
    for text in THEIRS[:10]:
        before, after = whole.tokenize(text), cut.tokenize(text)
        assert len(after) > len(before) and "".join(after).replace("##", "") == "".join(before).replace("##", "")


def test_neither_a_word_used_once_nor_held_out_text_shows_in_the_vocabulary(base, corpus, tmp_path):
    def vocabulary(data, **options):
        folder = hubkit.trim_vocabulary(base, data, out=tmp_path / "trimmed", replace=True, **options).path
        return json.loads((folder / "tokenizer.json").read_bytes())["model"]["vocab"]

    assert vocabulary(corpus) == vocabulary(view_of(tmp_path, train=OURS))
    assert hubkit.Artifact.open(tmp_path / "trimmed").manifest.measured.trimming.held_out is None
    assert set(vocabulary(corpus, min_count=1)) - set(vocabulary(corpus)) == {NAME}


def test_a_limit_drops_the_rarest_tokens_and_one_too_low_is_refused(corpus, tmp_path):
    folder, out = save_base(tmp_path / "base", "bpe", "bert"), tmp_path / "trimmed"
    measures = hubkit.trim_vocabulary(folder, corpus, out=out, vocab_size=300).manifest.measured.trimming
    assert 295 < measures.vocab_size <= 300 and 0.2 < measures.corpus_kept_share < 0.9
    with pytest.raises(hubkit.HubkitError, match="needs 261 tokens"):
        hubkit.trim_vocabulary(folder, corpus, out=out, vocab_size=100, replace=True)
    assert not hubkit.Artifact.open(out).changed_files()


def test_a_model_that_would_change_is_not_written(base, corpus, tmp_path, monkeypatch):
    with_tokens = trim.with_tokens
    monkeypatch.setattr(trim, "with_tokens", lambda model, kept: with_tokens(model, kept[::-1]))
    with pytest.raises(CheckFailed, match="nothing was written"):
        hubkit.trim_vocabulary(base, corpus, out=tmp_path / "trimmed")
    assert not list(tmp_path.iterdir())


def test_what_cannot_be_trimmed_is_refused(tiny_model, tiny_corpus, tmp_path):
    own = shutil.copytree(tiny_model, tmp_path / "own")
    with pytest.raises(hubkit.HubkitError, match="would be replaced"):
        hubkit.trim_vocabulary(own, tiny_corpus, out=own)
    with pytest.raises(hubkit.HubkitError, match="would be lost"):
        hubkit.trim_vocabulary(tiny_model, tiny_corpus, out=own)
    with pytest.raises(hubkit.HubkitError, match="uses no token 2 times"):
        hubkit.trim_vocabulary(own, view_of(tmp_path, train=["", "", "a"]), out=tmp_path / "trimmed")


def test_a_trimmed_model_is_evaluated_pushed_and_trained_on(cli, hub, tiny_model, tiny_corpus, tmp_path):
    out = tmp_path / "trimmed"
    result = cli("trim", tiny_model, tiny_corpus, "--out", out, "--vocab-size", 500)
    assert result.returncode == 0 and "500 tokens" in result.stdout
    written = (out / "model.safetensors").stat().st_mtime_ns
    assert cli("trim", tiny_model, tiny_corpus, "--out", out, "--vocab-size", 500).stdout == result.stdout
    assert (out / "model.safetensors").stat().st_mtime_ns == written
    assert not [file for file in out.glob("*.json") if str(tmp_path.parent) in file.read_text(encoding="utf-8")]
    for command in (
        ["evaluate", out, "--data", tiny_corpus],
        ["push", out, "org/trimmed"],
        ["train", tiny_corpus, "--from", out, "--steps", 1, "--out", tmp_path / "continued"],
    ):
        result = cli(*command)
        assert result.returncode == 0, result.stderr
