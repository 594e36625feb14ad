"""The four kinds of tokenizer, and the files that make stock transformers load each one unchanged."""

import copy
import json
from pathlib import Path
from typing import Any

import polars as pl
from tokenizers import AddedToken, Regex, Tokenizer, decoders, models, normalizers, pre_tokenizers, processors, trainers

from hubkit.tokenizer.settings import Kind, TokenizerSettings

SPECIAL_TOKENS = {"bos": "<s>", "pad": "<pad>", "eos": "</s>", "unk": "<unk>", "mask": "<mask>"}  # in id order

# Marks stay with their letters, runs are capped so that the trainer's memory is, and every space opens a piece.
WORD_PATTERN = r" ?[\p{L}\p{M}]{1,64}| ?\p{N}{1,4}| ?[^\s\p{L}\p{M}\p{N}]{1,16}| ?[^\S ]{1,16}| "


def splitter(kind: Kind) -> Any:
    """What cuts text into the pieces that no token reaches across."""

    def isolating(pattern: str) -> Any:
        return pre_tokenizers.Split(Regex(pattern), "isolated")

    if kind == "char":
        return isolating(r"[\s\S]")
    cap = isolating(r".{1,64}")
    steps = {
        "byte-bpe": [isolating(WORD_PATTERN), pre_tokenizers.ByteLevel(add_prefix_space=False, use_regex=False)],
        "wordpiece": [pre_tokenizers.BertPreTokenizer(), cap],
        "unigram": [pre_tokenizers.Metaspace(), isolating(r"▁?[^\p{L}\p{M}\p{N}▁]"), cap],
    }
    return pre_tokenizers.Sequence(steps[kind])


def learn(texts: pl.Series | list[str], settings: TokenizerSettings) -> Tokenizer:
    special = [AddedToken(text, special=True, lstrip=role == "mask") for role, text in SPECIAL_TOKENS.items()]
    size = settings.vocab_size - len(settings.added_tokens)
    tokenizer, trainer = _untrained(settings, {"vocab_size": size, "special_tokens": special, "show_progress": False})
    casing = [normalizers.Lowercase()] if settings.lowercase else []
    tokenizer.normalizer = normalizers.Sequence([*casing, normalizers.NFC()])
    tokenizer.pre_tokenizer = splitter(settings.kind)
    if settings.kind == "wordpiece":
        _train_wordpiece(tokenizer, trainer, texts)
    else:
        tokenizer.train_from_iterator(texts, trainer)
    tokenizer.add_tokens(settings.added_tokens)
    start, end = ((text, tokenizer.get_vocab()[text]) for text in (SPECIAL_TOKENS["bos"], SPECIAL_TOKENS["eos"]))
    tokenizer.post_processor = processors.RobertaProcessing(
        end, start, trim_offsets=settings.kind == "byte-bpe", add_prefix_space=False
    )
    return tokenizer


def _train_wordpiece(tokenizer: Tokenizer, trainer: Any, texts: pl.Series | list[str]) -> None:
    """The trainer numbers the ## letters in hash order and breaks ties by number, so they are given to it sorted."""
    letters, learner, special = copy.deepcopy(tokenizer), copy.deepcopy(tokenizer), trainer.special_tokens
    words = pl.Series(texts, dtype=pl.String).str.split(" ").explode(empty_as_null=False).unique()
    letters.train_from_iterator(words, trainers.WordPieceTrainer(vocab_size=0, show_progress=False))
    trainer.special_tokens = [*special, *sorted(token for token in letters.get_vocab() if token.startswith("##"))]
    learner.train_from_iterator(texts, trainer)
    tokenizer.model = learner.model
    tokenizer.add_special_tokens(special)


def _untrained(settings: TokenizerSettings, shared: dict[str, Any]) -> tuple[Tokenizer, Any]:
    unknown = SPECIAL_TOKENS["unk"]
    merging = {"min_frequency": settings.min_frequency, **shared}
    if settings.kind == "byte-bpe":
        tokenizer = Tokenizer(models.BPE())
        tokenizer.decoder = decoders.ByteLevel()
        return tokenizer, trainers.BpeTrainer(initial_alphabet=pre_tokenizers.ByteLevel.alphabet(), **merging)
    if settings.kind == "wordpiece":
        tokenizer = Tokenizer(models.WordPiece(unk_token=unknown))
        tokenizer.decoder = decoders.WordPiece(cleanup=False)
        return tokenizer, trainers.WordPieceTrainer(**merging)
    if settings.kind == "unigram":
        tokenizer = Tokenizer(models.Unigram())
        tokenizer.decoder = decoders.Metaspace()
        return tokenizer, trainers.UnigramTrainer(unk_token=unknown, **shared)
    tokenizer = Tokenizer(models.WordLevel(unk_token=unknown))
    tokenizer.decoder = decoders.Fuse()
    return tokenizer, trainers.WordLevelTrainer(**shared)


def save(tokenizer: Tokenizer, folder: Path) -> None:
    tokenizer.save(str(folder / "tokenizer.json"))
    if isinstance(tokenizer.model, models.BPE):
        tokenizer.model.save(str(folder))
    config = {
        **{f"{role}_token": text for role, text in SPECIAL_TOKENS.items()},
        "cls_token": SPECIAL_TOKENS["bos"],
        "sep_token": SPECIAL_TOKENS["eos"],
        "model_input_names": ["input_ids", "attention_mask"],
        "clean_up_tokenization_spaces": False,
    }
    write_config(folder, config)


def write_config(folder: Path, config: dict[str, Any]) -> None:
    # A model's own tokenizer class would rebuild the pipeline without the normaliser and the pattern.
    text = json.dumps({**config, "tokenizer_class": "PreTrainedTokenizerFast"}, indent=1, sort_keys=True)
    (folder / "tokenizer_config.json").write_text(text + "\n", encoding="utf-8", newline="\n")
