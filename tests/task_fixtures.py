"""Small tasks that a random two-layer model learns in a moment."""

import random

import datasets
import torch
import transformers
from tokenizers import Tokenizer, decoders, models, normalizers, pre_tokenizers, processors, trainers

from hubkit.corpus.view import open_dataset

FILLER = ["hoy", "ayer", "dijo", "que", "el", "la", "día", "fue", "muy", "con", "para", "casa", "Vive", "en"]
PLACES = ["Ñuñoa", "Lima", "Quito"]
MOODS = {"neg": "horrible", "neu": "normal", "pos": "estupendo"}
LENGTH = 32


def make_model(folder, family="roberta"):
    bert = family == "bert"
    special = ["<s>", "<pad>", "</s>", "<unk>", "<mask>"]
    core = Tokenizer(models.WordPiece(unk_token="<unk>") if bert else models.BPE())
    if bert:
        core.normalizer, core.pre_tokenizer = normalizers.BertNormalizer(), pre_tokenizers.BertPreTokenizer()
        trainer = trainers.WordPieceTrainer(special_tokens=special, show_progress=False)
        core.post_processor = processors.BertProcessing(("</s>", 2), ("<s>", 0))
    else:
        core.pre_tokenizer, core.decoder = pre_tokenizers.ByteLevel(add_prefix_space=False), decoders.ByteLevel()
        alphabet = pre_tokenizers.ByteLevel.alphabet()
        trainer = trainers.BpeTrainer(special_tokens=special, initial_alphabet=alphabet, show_progress=False)
        core.post_processor = processors.RobertaProcessing(("</s>", 2), ("<s>", 0), add_prefix_space=False)
    words = [*FILLER, *MOODS.values(), *PLACES[1:], "a"]
    core.train_from_iterator([*words, " ".join(["a", *words])], trainer)
    tokenizer = transformers.PreTrainedTokenizerFast(
        tokenizer_object=core,
        model_max_length=LENGTH,
        model_input_names=["input_ids", "attention_mask", *["token_type_ids"] * bert],
        **dict(zip(["cls_token", "pad_token", "sep_token", "unk_token", "mask_token"], special, strict=True)),
    )
    config = transformers.AutoConfig.for_model(
        family,
        vocab_size=len(tokenizer),
        hidden_size=32,
        num_hidden_layers=2,
        num_attention_heads=2,
        intermediate_size=64,
        max_position_embeddings=LENGTH + 2,
        initializer_range=0.1,
        pad_token_id=1,
    )
    torch.manual_seed(0)
    transformers.AutoModelForMaskedLM.from_config(config).save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return folder


def make_rows(task, count, seed):
    chance = random.Random(seed)
    rows = []
    for number in range(count):
        mood, place = list(MOODS)[number % 3], chance.choice(PLACES)
        before, after = (chance.choices(FILLER, k=chance.randint(2, 4)) for _ in range(2))
        text = " ".join([*before, MOODS[mood], *after])
        start = len(" ".join(before)) + 1
        rows.append(
            {
                "classification": {"text": text, "label": mood},
                "pairs": {"text": " ".join(after), "text_pair": text, "label": mood},
                "regression": {"text": text, "label": 1000.5 + 500 * (number % 3)},
                "tagging": {
                    "tokens": [*before, place, *after],
                    "tags": [*"O" * len(before), "B-LOC", *"O" * len(after)],
                },
                "qa": {
                    "question": "que fue",
                    "context": text,
                    "answers": {"text": [MOODS[mood]], "answer_start": [start]},
                },
            }[task]
        )
    return rows


def make_view(folder, **splits):
    """A dataset as another tool would have saved it, from lists of rows or from `datasets.Dataset`s."""
    (folder / "prueba").mkdir()
    for split, rows in splits.items():
        dataset = datasets.Dataset.from_list(rows) if isinstance(rows, list) else rows
        dataset.to_parquet(folder / "prueba" / f"{split}.parquet")
    return open_dataset(folder / "prueba", language="es")


def task_view(folder, task):
    sizes = {"train": 96, "validation": 18, "test": 30}
    return make_view(folder, **{split: make_rows(task, size, split) for split, size in sizes.items()})
