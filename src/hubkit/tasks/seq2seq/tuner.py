"""One fine-tuning run on parallel text, and its scores."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from hubkit.core.errors import HubkitError
from hubkit.core.measures.tasks import Finetuning, Seq2Seq
from hubkit.core.messages import msg
from hubkit.core.progress import say
from hubkit.models.hardware import choose_hardware
from hubkit.models.loading import Loaded
from hubkit.tasks.data import Example, TaskData, sample
from hubkit.tasks.metrics.scores import ALL_ROWS, Scores
from hubkit.tasks.metrics.texts import text_scores
from hubkit.tasks.runs import FinetuningMonitor, Trained, Trial, rows_at_once, schedule_of, train, window_length
from hubkit.tasks.seq2seq import models
from hubkit.tasks.seq2seq.alphabet import add_missing_characters, check_writable
from hubkit.tasks.seq2seq.batches import PairBatches, summed_loss, token_ids
from hubkit.tasks.seq2seq.use import Writer
from hubkit.tasks.settings import BEAMS, TaskSettings
from hubkit.training.loop import Batch

VALIDATIONS, VALIDATION_ROWS = 4, 500
PASSES_WITHOUT_DROPOUT = 4
WANTED_STEPS = 300  # a small dataset gets more epochs, to come nearer to this
MAX_LONG_TARGETS = 0.1  # the share of rows that may be left out
MAX_BATCH_TOKENS = 3000


class Seq2SeqTuner:
    metric = "chrf"

    def __init__(self, loaded: Loaded, data: TaskData, settings: TaskSettings) -> None:
        self.loaded, self.data, self.settings = loaded, data, settings
        self.hardware, length = choose_hardware(settings.precision), window_length(loaded, settings)
        config, tokenizer = loaded.model.config, loaded.tokenizer
        if settings.share_weights and config.is_encoder_decoder:
            raise HubkitError("{name} has its own encoder and decoder: leave out share_weights.", loaded.identity.name)
        texts, targets = [row.text for row in data.train], [row.target for row in data.train]
        added, self.lenders = add_missing_characters(loaded, texts + targets)
        written = token_ids(tokenizer, targets, add_special_tokens=False)
        check_writable(loaded, targets, written)
        kept = _short_enough(written, length)
        end = models.end_token(tokenizer)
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
        size = settings.batch_size or _batch_size(self.pair_tokens)
        self.epoch_steps = math.ceil(len(kept) / size)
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
        self.recipe = Finetuning(
            train_rows=len(kept),
            epochs=settings.epochs or min(10, max(3, math.ceil(WANTED_STEPS / self.epoch_steps))),
            batch_size=size,
            learning_rate=settings.learning_rate or default_rate(config),
            length=length,
            selected_on=data.selected_on,
            seq2seq=self.details,
        )

    @staticmethod
    def scores(predictions: Sequence[str], examples: Sequence[Example]) -> Scores:
        return text_scores(predictions, [example.target for example in examples])

    def measure(self, model: Any) -> tuple[list[str], dict[str, Scores]]:
        return method_scores(Writer(model, self.loaded.tokenizer, self.recipe.length), self.data.test)

    def run(self, trial: Trial) -> Trained:
        settings, tokenizer, recipe = self.settings, self.loaded.tokenizer, self.recipe
        model = models.new_model(self.loaded, trial.seed, trial.pretrained, settings.share_weights)
        model.generation_config = models.generation_config(
            model, tokenizer, self.details.beams, self.details.max_new_tokens, self.lenders
        )
        if self.hardware.device.type == "cpu":
            models.use_plain_attention(model)
        start, watched = models.decoder_start(model), sample(self.data.validation, VALIDATION_ROWS)
        pairs = PairBatches(self.sources, self.targets, start, tokenizer.pad_token_id, recipe.batch_size, trial.seed)

        def batches(step: int) -> Batch:
            # Dropout costs time, and only pays once the data has come round several times.
            model.train(step >= PASSES_WITHOUT_DROPOUT * self.epoch_steps)
            return pairs(step)

        def validate() -> float:
            written = Writer(model, tokenizer, recipe.length).write([row.text for row in watched], beams=1)
            return self.scores(written, watched)(ALL_ROWS)[self.metric]

        at_once = rows_at_once(_encoder_config(self.loaded.model.config), [self.pair_tokens.max()], self.hardware)
        steps = int(recipe.epochs) * self.epoch_steps
        schedule = schedule_of(trial, settings, recipe.learning_rate, steps, micro_batch=at_once)
        monitor = FinetuningMonitor(model, schedule, self.hardware, validate, VALIDATIONS)
        trained = train(monitor, batches, summed_loss, trial, model.num_parameters())
        models.unshare(model)
        return trained


def method_scores(writer: Writer, examples: Sequence[Example]) -> tuple[list[str], dict[str, Scores]]:
    """What the model writes by its own method, and the scores of that and of greedy search."""
    beams, texts = writer.model.generation_config.num_beams or 1, [row.text for row in examples]
    methods = {"beam search": beams, "greedy": 1} if beams > 1 else {"greedy": 1}
    written = {
        name: writer.write(texts, width, msg("Writing the test rows, {name}", msg(name)))
        for name, width in methods.items()
    }
    return next(iter(written.values())), {name: Seq2SeqTuner.scores(found, examples) for name, found in written.items()}


def default_rate(config: Any) -> float:
    if "t5" in config.model_type:
        return 5e-4  # its weights are tens of times larger than other models'
    config = _encoder_config(config)
    size = config.num_hidden_layers * config.hidden_size**2 / (4 * 256**2)
    return float(f"{min(1e-3, 1e-3 * size**-0.87):.1e}")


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
