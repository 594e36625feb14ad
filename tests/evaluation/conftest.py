"""Untrained models over hand-made vocabularies, so that each test knows how its words are cut."""

import string

import pytest

from hubkit.inference.scorer import Scorer

WORDS = ["la", "el", "es", "de", "mi", "casa", "madre", "enferm", "##era", "##ero", "llegó", "hoy", "tonta"]
LETTERS = string.ascii_letters + "áéíóúñÉ"
SHAPE = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 64}


def saved(folder, model_class, config, tokenizer):
    import torch

    torch.manual_seed(0)
    model_class(config).save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return folder


def word_pieces():
    from transformers import BertTokenizer

    tokens = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *WORDS, *LETTERS, *".,<>/¿?", *(f"##{c}" for c in LETTERS)]
    return BertTokenizer(vocab={token: index for index, token in enumerate(tokens)}, do_lower_case=False)


@pytest.fixture(scope="session")
def bert_folder(tmp_path_factory):
    from transformers import BertConfig, BertForMaskedLM

    tokenizer = word_pieces()
    config = BertConfig(vocab_size=len(tokenizer), max_position_embeddings=32, initializer_range=0.3, **SHAPE)
    return saved(tmp_path_factory.mktemp("bert"), BertForMaskedLM, config, tokenizer)


@pytest.fixture(scope="session")
def classifier_folder(tmp_path_factory):
    from transformers import BertConfig, BertForSequenceClassification

    tokenizer, labels = word_pieces(), {0: "Positivo", 1: "negativo"}
    config = BertConfig(vocab_size=len(tokenizer), id2label=labels, initializer_range=0.3, **SHAPE)
    return saved(tmp_path_factory.mktemp("classifier"), BertForSequenceClassification, config, tokenizer)


@pytest.fixture(scope="session")
def bytes_folder(tmp_path_factory):
    """Bytes, with a space joined only to a following a, b or c. Its mask does not take the space before it."""
    from tokenizers.pre_tokenizers import ByteLevel
    from transformers import RobertaConfig, RobertaForMaskedLM, RobertaTokenizer

    tokens = ["<s>", "<pad>", "</s>", "<unk>", "<mask>", *sorted(ByteLevel.alphabet()), "Ġa", "Ġb", "Ġc"]
    vocabulary = {token: index for index, token in enumerate(tokens)}
    tokenizer = RobertaTokenizer(vocab=vocabulary, merges=[("Ġ", letter) for letter in "abc"])
    config = RobertaConfig(vocab_size=len(tokens), max_position_embeddings=66, initializer_range=0.3, **SHAPE)
    return saved(tmp_path_factory.mktemp("bytes"), RobertaForMaskedLM, config, tokenizer)


def byte_pieces():
    from tokenizers.pre_tokenizers import ByteLevel
    from transformers import GPT2Tokenizer

    tokens = ["<|endoftext|>", *sorted(ByteLevel.alphabet()), "Ġa", "Ġb", "Ġc"]
    vocabulary = {token: index for index, token in enumerate(tokens)}
    return GPT2Tokenizer(vocab=vocabulary, merges=[("Ġ", letter) for letter in "abc"])


@pytest.fixture(scope="session")
def gpt_folder(tmp_path_factory):
    """As the Hub's GPT-2: it has no pad token, and its tokenizer adds nothing to a text."""
    from transformers import GPT2Config, GPT2LMHeadModel

    tokenizer, ids = byte_pieces(), {"bos_token_id": 0, "eos_token_id": 0}
    shape = {"n_embd": 32, "n_layer": 2, "n_head": 2, "n_positions": 32}
    config = GPT2Config(vocab_size=len(tokenizer), initializer_range=0.3, **shape, **ids)
    return saved(tmp_path_factory.mktemp("gpt"), GPT2LMHeadModel, config, tokenizer)


@pytest.fixture(scope="session")
def bart_folder(tmp_path_factory, bytes_folder):
    from transformers import AutoTokenizer, BartConfig, BartForConditionalGeneration

    tokenizer = AutoTokenizer.from_pretrained(bytes_folder)
    half = {"layers": 1, "attention_heads": 2, "ffn_dim": 32}
    shape = {f"{side}_{name}": value for side in ("encoder", "decoder") for name, value in half.items()}
    config = BartConfig(vocab_size=len(tokenizer), d_model=32, max_position_embeddings=32, init_std=0.5, **shape)
    return saved(tmp_path_factory.mktemp("bart"), BartForConditionalGeneration, config, tokenizer)


@pytest.fixture(scope="session")
def entailment_folder(tmp_path_factory):
    from transformers import BertConfig, BertForSequenceClassification

    tokenizer, labels = word_pieces(), {0: "contradiction", 1: "neutral", 2: "ENTAILMENT"}
    shape = {"max_position_embeddings": 64, "initializer_range": 0.3, **SHAPE}
    config = BertConfig(vocab_size=len(tokenizer), id2label=labels, **shape)
    config.label2id = {label: index for index, label in labels.items()}
    return saved(tmp_path_factory.mktemp("entailment"), BertForSequenceClassification, config, tokenizer)


@pytest.fixture(scope="session")
def gru_folder(tiny_corpus, tmp_path_factory):
    """A character GRU that hubkit trained, far from its corpus. Copy it before changing it."""
    import hubkit

    shape = {"architecture": "gru", "kind": "char", "layers": 1, "width": 64, "length": 16, "precision": "fp32"}
    return hubkit.train(tiny_corpus, out=tmp_path_factory.mktemp("gru") / "m", objective="clm", steps=40, **shape).path


@pytest.fixture(scope="session")
def gpt(gpt_folder):
    return Scorer.open(gpt_folder)


@pytest.fixture(scope="session")
def bert(bert_folder):
    return Scorer.open(bert_folder)


@pytest.fixture(scope="session")
def byte_level(bytes_folder):
    return Scorer.open(bytes_folder)


@pytest.fixture(scope="session")
def plainly():
    """The reference: one stock forward pass for the token at `hidden[0]`, with all of `hidden` masked."""
    import torch

    @torch.no_grad()
    def log_probability(scorer, ids, hidden):
        masked = [scorer.tokenizer.mask_token_id if at in hidden else token for at, token in enumerate(ids)]
        logits = scorer.model(torch.tensor([masked], device=scorer.model.device)).logits
        return logits[0, hidden[0]].log_softmax(-1)[ids[hidden[0]]].item()

    return log_probability
