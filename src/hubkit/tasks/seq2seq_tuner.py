"""One fine-tuning run of an encoder-decoder, whose tokenizer is first made able to write the targets."""

import json
import math
import unicodedata
from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import torch
from tokenizers import Tokenizer, models
from torch import Tensor

from hubkit.core.errors import HubkitError
from hubkit.core.measures.tasks import Seq2Seq
from hubkit.core.messages import msg
from hubkit.core.progress import say
from hubkit.models.forward import IGNORED
from hubkit.models.loading import Loaded
from hubkit.tasks import seq2seq
from hubkit.tasks.data import TaskData, sample
from hubkit.tasks.seq2seq import Writer, padded, source_batch, token_ids
from hubkit.tasks.settings import BEAMS, TaskSettings
from hubkit.tasks.tuner import BaseTuner, FinetuningMonitor, Trained, Trial, default_rate, epoch_batches, train
from hubkit.training.loop import Batch
from hubkit.training.losses import summed_cross_entropy

MAX_UNWRITABLE_SHARE = 0.01
VALIDATIONS, VALIDATION_ROWS = 4, 500
PASSES_WITHOUT_DROPOUT = 4
MAX_LONG_TARGETS = 0.1  # the share of rows that may be left out
MAX_BATCH_TOKENS = 3000


class Seq2SeqTuner(BaseTuner):
    def __init__(self, loaded: Loaded, data: TaskData, settings: TaskSettings) -> None:
        super().__init__(loaded, data, settings)
        config, tokenizer, length = loaded.model.config, loaded.tokenizer, self.length
        if settings.share_weights and config.is_encoder_decoder:
            raise HubkitError("{name} has its own encoder and decoder: leave out share_weights.", loaded.identity.name)
        texts, targets = [row.text for row in data.train], [row.target for row in data.train]
        added, self.lenders = add_missing_characters(loaded, texts + targets)
        written = token_ids(tokenizer, targets, add_special_tokens=False)
        check_writable(loaded, targets, written)
        kept = _short_enough(written, length)
        end = seq2seq.end_token(tokenizer)
        self.targets = [[*written[row], end] for row in kept]
        self.sources = token_ids(tokenizer, [texts[row] for row in kept])
        long = [place for place, ids in enumerate(self.sources) if len(ids) > length]
        cut = Writer(None, tokenizer, length).cut([texts[kept[place]] for place in long])
        for place, ids in zip(long, cut, strict=True):
            self.sources[place] = ids
        if long:
            say(
                "{count} of {kept} training texts [is|are] read only up to [its|their] first {length} tokens.",
                len(long),
                len(kept),
                length,
            )
        self.pair_tokens = np.array([len(a) + len(b) for a, b in zip(self.sources, self.targets, strict=True)])
        self.details = Seq2Seq(
            architecture=config.model_type if config.is_encoder_decoder else "encoder-decoder",
            warm_started=not config.is_encoder_decoder,
            shared_weights=settings.share_weights,
            beams=settings.beams or BEAMS,
            max_new_tokens=min(length, max(map(len, self.targets)) * 3 // 2 + 1),
            cut_sources=len(long),
            long_targets=len(written) - len(kept),
            added_characters=added,
        )
        # T5's weights are tens of times larger than other models'.
        rate = 5e-4 if "t5" in config.model_type else default_rate(_encoder_config(config), 1e-3)
        self.plan(len(kept), _batch_size(self.pair_tokens), rate, train_rows=len(kept), seq2seq=self.details)

    def predict_test(self, model: Any) -> dict[str, list[str]]:
        return Writer(model, self.loaded.tokenizer, self.length).by_method([row.text for row in self.data.test])

    def run(self, trial: Trial) -> Trained:
        settings, tokenizer, recipe = self.settings, self.loaded.tokenizer, self.recipe
        model = seq2seq.new_model(self.loaded, trial.seed, trial.pretrained, settings.share_weights)
        model.generation_config = seq2seq.generation_config(
            model, tokenizer, self.details.beams, self.details.max_new_tokens, self.lenders
        )
        if self.hardware.device.type == "cpu":
            seq2seq.use_plain_attention(model)
        start, watched = seq2seq.decoder_start(model), sample(self.data.validation, VALIDATION_ROWS)
        pairs = pair_batches(self.sources, self.targets, start, tokenizer.pad_token_id, recipe.batch_size, trial.seed)

        def batches(step: int) -> Batch:
            # Dropout costs time, and only pays once the data has come round several times.
            model.train(step >= PASSES_WITHOUT_DROPOUT * self.epoch_steps)
            return pairs(step)

        def validate() -> float:
            written = Writer(model, tokenizer, recipe.length).write([row.text for row in watched], beams=1)
            return self.main_score(written, watched)

        schedule = self.schedule(trial, _encoder_config(self.loaded.model.config), [self.pair_tokens.max()])
        monitor = FinetuningMonitor(model, schedule, self.hardware, validate, VALIDATIONS)
        trained = train(monitor, batches, summed_loss, trial, model.num_parameters())
        seq2seq.unshare(model)
        return trained


def pair_batches(
    sources: list[list[int]], targets: list[list[int]], start: int, pad: int, size: int, seed: int
) -> Callable[[int], Batch]:
    """Each step's batch, of nearly equal lengths so that little work goes to padding. A target has its end token."""
    reading, writing = (np.array([len(row) for row in side]) for side in (sources, targets))
    rows_of = epoch_batches(len(sources), size, seed, np.stack([writing - reading, np.maximum(reading, writing)]))

    def batch(step: int) -> Batch:
        rows = rows_of(step)
        wanted = [targets[row] for row in rows]
        return {
            **source_batch([sources[row] for row in rows], pad),
            "decoder_input_ids": padded([[start, *target[:-1]] for target in wanted], pad),  # teacher forcing
            "labels": padded(wanted, IGNORED),
            "label_counts": torch.tensor([len(target) for target in wanted]),
        }

    return batch


def summed_loss(model: Any, batch: Batch) -> Tensor:
    """The decoder needs no mask of its own: no token sees the padding to its right."""
    inputs = {name: batch[name] for name in ("input_ids", "attention_mask", "decoder_input_ids")}
    return summed_cross_entropy(model(**inputs, use_cache=False).logits, batch["labels"])


def _encoder_config(config: Any) -> Any:
    return config.encoder if config.model_type == "encoder-decoder" else config


def _short_enough(targets: list[list[int]], length: int) -> list[int]:
    """A target that was cut would teach the model to stop in the middle, or never."""
    kept = [row for row, ids in enumerate(targets) if len(ids) < length]
    problem = msg(
        "{count} of {targets} targets [is|are] over the length of {length} tokens",
        len(targets) - len(kept),
        len(targets),
        length,
    )
    if len(kept) < (1 - MAX_LONG_TARGETS) * len(targets):
        raise HubkitError("{problem}: split the rows into sentences, or start from a model that reads more.", problem)
    if len(kept) < len(targets):
        say("{problem}, so their rows are not trained on.", problem)
    return kept


def _batch_size(pair_tokens: np.ndarray) -> int:
    """Larger with the root of the data, as far as the texts' length allows."""
    rows = min(math.sqrt(len(pair_tokens)) / 2.5, MAX_BATCH_TOKENS / pair_tokens.mean())
    return int(np.clip(2 ** round(math.log2(rows)), 8, 128))


def add_missing_characters(base: Loaded, texts: Sequence[str]) -> tuple[str, list[int]]:
    """Give a SentencePiece tokenizer, and its model, a token for each character that it lacks, as T5's lacks ñ.

    Return those, and the tokens that lent them their embeddings, which must not be written in their place.
    """
    core = base.tokenizer.backend_tokenizer
    if not isinstance(core.model, models.Unigram):
        return "", []
    stored = json.loads(core.to_str())
    pieces, known = stored["model"]["vocab"], core.get_vocab()
    present = " ".join(sorted({letter for text in texts for letter in text + unicodedata.normalize("NFC", text)}))
    present = core.normalizer.normalize_str(present) if core.normalizer else present
    missing = sorted(letter for letter in set(present) if letter not in known and not letter.isspace())
    if not missing or stored["model"].get("byte_fallback"):
        return "", []
    spare = [number for number, (piece, _) in enumerate(pieces) if len(piece) == 1 and piece.isalpha()]
    spare = [number for number in spare if pieces[number][0] not in present]
    counts = Counter(letter for text in texts for letter in text)
    commonest = sorted(range(len(missing)), key=lambda place: -counts[missing[place]])
    # As pieces, not added tokens, which would start a new word after each. Added tokens keep their ids.
    rarest = min(score for _, score in pieces)
    pieces += [[core.id_to_token(number), rarest] for number in range(len(pieces), len(known))]
    pieces += [[letter, rarest] for letter in missing]
    core.model = Tokenizer.from_str(json.dumps(stored)).model
    _new_embeddings(base.model, len(known), len(missing), dict(zip(commonest, spare, strict=False)))
    say(
        "The tokenizer of {name} gains {count} [character|characters]: {missing}",
        base.identity.name,
        len(missing),
        " ".join(missing[:40]),
    )
    return "".join(missing), spare[: len(missing)]


@torch.no_grad()
def _new_embeddings(model: Any, first: int, count: int, lenders: dict[int, int]) -> None:
    """A character borrows the rows of a letter that the data lacks, since the model can already read and copy that.

    When those run out, its rows are drawn like the others.
    """
    after = first + count
    if after > model.get_input_embeddings().num_embeddings:
        # Resizing ties whatever the configuration says is tied, and Flan-T5's says so wrongly.
        claimed = model.config.tie_word_embeddings
        model.config.tie_word_embeddings = model.get_input_embeddings().weight is model.get_output_embeddings().weight
        model.resize_token_embeddings(after, mean_resizing=False)
        model.config.tie_word_embeddings = claimed
    chance = torch.Generator().manual_seed(0)
    for table in (model.get_input_embeddings().weight, model.get_output_embeddings().weight):
        noise = torch.randn(count, table.shape[1], generator=chance)
        table[first:after] = table[:first].mean(0) + table[:first].std(0) * noise
        for place, lender in lenders.items():
            table[first + place] = table[lender]


def check_writable(base: Loaded, targets: Sequence[str], encoded: Sequence[Sequence[int]]) -> None:
    written = base.tokenizer.backend_tokenizer.decode_batch(encoded, skip_special_tokens=True)
    changed = [pair for pair in zip(targets, written, strict=True) if not _same_text(*pair)]
    if not changed:
        return
    wanted, given = min(changed, key=lambda pair: len(pair[0]))
    problem = msg(
        "The tokenizer of {name} cannot write {count} of {targets} targets ({wanted} comes out as {given})",
        base.identity.name,
        len(changed),
        len(targets),
        repr(wanted[:80]),
        repr(given[:80]),
    )
    if len(changed) > MAX_UNWRITABLE_SHARE * len(targets):
        raise HubkitError(
            "{problem}: start from a model with a cased byte-level tokenizer, as `hubkit train` makes.", problem
        )
    say("Warning: {problem}.", problem)


def _same_text(first: str, second: str) -> bool:
    """But for spacing, invisible marks and compatibility forms such as … or º, which SentencePiece folds."""

    def plain(text: str) -> list[str]:
        seen = "".join(letter for letter in text if unicodedata.category(letter) != "Cf")
        return unicodedata.normalize("NFKC", seen).split()

    return first == second or plain(first) == plain(second)
