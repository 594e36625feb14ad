"""One fine-tuning run, which keeps the weights that score best on validation."""

import copy
import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from hubkit.core.artifact import StrPath
from hubkit.core.errors import HubkitError
from hubkit.core.measures.tasks import Effort, Finetuning
from hubkit.hub.fetch import locate
from hubkit.models.forward import task_logits
from hubkit.models.hardware import Hardware, choose_hardware
from hubkit.models.kinds import kind_of
from hubkit.models.loading import Loaded, auto_class, load_model, read_config
from hubkit.tasks.base import ALL_ROWS, EncoderTask
from hubkit.tasks.data import TaskData
from hubkit.tasks.settings import BATCH_SIZE, TaskSettings
from hubkit.tasks.windows import MAX_LENGTH, Example, Window, WindowCollator
from hubkit.training.loop import Batch, Schedule, State, SummedLoss
from hubkit.training.run import Run, TrainingMonitor, loss_curve, run_to_end

WANTED_STEPS = 300  # a small dataset gets more epochs, to come nearer to this
_BATCHES_SORTED_TOGETHER = 200
_STATES_AT_ONCE = 20_000_000  # tokens x layers x width: about 3 GB of activations


@dataclass(frozen=True)
class Trial:
    """One of a fine-tuning's runs."""

    seed: int
    description: str = "Fine-tuning"
    pretrained: bool = True
    run: Run | None = None  # without one, it cannot stop and resume


@dataclass(frozen=True)
class Trained:
    model: Any
    on_validation: float
    effort: Effort
    losses: list[float]


def epoch_batches(rows: int, size: int, seed: int, sort_keys: np.ndarray | None = None) -> Callable[[int], np.ndarray]:
    """A step's row numbers, which depend on the seed and the step alone. Each epoch reads every row once.

    With `sort_keys` (keys, rows), of which the last counts most, a batch holds similar rows, such as of one length.
    """

    @lru_cache(1)
    def shuffled(epoch: int) -> list[np.ndarray]:
        random, pool = np.random.default_rng([seed, epoch]), size * _BATCHES_SORTED_TOGETHER
        order, ends = random.permutation(rows), range(size, rows, size)
        if sort_keys is None:
            return np.split(order, ends)
        pools = [some[np.lexsort(sort_keys[:, some])] for some in np.split(order, range(pool, rows, pool))]
        batches = np.split(np.concatenate(pools), ends)
        return [batches[place] for place in random.permutation(len(batches))]

    steps = math.ceil(rows / size)
    return lambda step: shuffled(step // steps)[step % steps]


def default_rate(config: Any, of_tiny: float = 7e-4) -> float:
    """A power law in the model's size: `of_tiny` for 4 layers of 256, and 18 times less for 12 of 768."""
    size = config.num_hidden_layers * config.hidden_size**2 / (4 * 256**2)
    return float(f"{min(1e-3, of_tiny * size**-0.87):.1e}")


class FinetuningMonitor(TrainingMonitor):
    """Validates `count` times, evenly over the budget. A higher score is better."""

    def __init__(
        self, model: Any, schedule: Schedule, hardware: Hardware, score: Callable[[], float], count: int
    ) -> None:
        super().__init__(model, schedule)
        self.hardware, self.score, self.count = hardware, score, count

    def after_step(self, state: State) -> None:
        if self._due(self.schedule.spent(state.step, state.seconds)) > self._due(state.previous_spent):
            with self.hardware.autocast():
                loss = -self.score()
            if self.best.loss is None or loss <= self.best.loss:
                self.best.keep(loss, state.step, self.model)

    def _due(self, spent: float) -> int:
        return min(self.count, math.floor(spent * self.count + 1e-9))


def train(
    monitor: FinetuningMonitor, batches: Callable[[int], Batch], loss: SummedLoss, trial: Trial, parameters: int
) -> Trained:
    """`parameters` are those of the model as it is saved."""
    finished = run_to_end(monitor, batches, loss, monitor.hardware, trial.run)
    assert finished.best_loss is not None
    curve, seconds = loss_curve(finished.losses), finished.effort["seconds"]
    effort = Effort(parameters=parameters, total_seconds=seconds, loss_curve=curve, **finished.effort)
    return Trained(monitor.model, -finished.best_loss, effort, finished.losses)


class BaseTuner:
    """What fine-tuning an encoder and an encoder-decoder share."""

    def __init__(self, loaded: Loaded, data: TaskData, settings: TaskSettings) -> None:
        self.loaded, self.data, self.settings = loaded, data, settings
        self.hardware = choose_hardware(settings.precision)
        if (settings.length or 0) > loaded.max_length:
            raise HubkitError(
                "{name} reads {length} tokens at most: lower the length.", loaded.identity.name, loaded.max_length
            )
        self.length = settings.length or min(loaded.max_length, MAX_LENGTH)

    def plan(self, rows: int, batch_size: int, rate: float, **fields: Any) -> None:
        """Set the recipe, for an epoch of so many rows or windows. The settings go before the defaults given here."""
        batch_size = self.settings.batch_size or batch_size
        self.epoch_steps = math.ceil(rows / batch_size)
        self.recipe = Finetuning(
            epochs=self.settings.epochs or min(10, max(3, math.ceil(WANTED_STEPS / self.epoch_steps))),
            batch_size=batch_size,
            learning_rate=self.settings.learning_rate or rate,
            length=self.length,
            selected_on=self.data.selected_on,
            **fields,
        )

    def schedule(self, trial: Trial, config: Any, row_tokens: Any, **options: Any) -> Schedule:
        settings, recipe = self.settings, self.recipe
        if self.hardware.device.type == "cpu":  # it gives no error to recover from when memory runs out
            states = config.num_hidden_layers * config.hidden_size * np.percentile(row_tokens, 90)
            options["micro_batch"] = max(1, int(_STATES_AT_ONCE / states))
        steps = None if settings.time else settings.steps or int(recipe.epochs) * self.epoch_steps
        options |= {"description": trial.description, "seed": trial.seed}
        return Schedule(recipe.learning_rate, steps, settings.time, **options)

    def main_score(self, predictions: Sequence[Any], examples: Sequence[Example]) -> float:
        task = self.data.task
        return task.scorer(predictions, [example.target for example in examples])(ALL_ROWS)[task.main_metric]


def load_encoder(model: StrPath) -> Loaded:
    located = locate(model, "model")
    config = read_config(located)
    generates = config.get("is_encoder_decoder") or kind_of(config) in ("causal", "seq2seq")
    if generates or (loaded := load_model(model, "encoder")).tokenizer.mask_token_id is None:
        raise HubkitError("{name} has no mask token or is no encoder: choose a model like RoBERTa.", located.name)
    return loaded


class Tuner(BaseTuner):
    """A new head on a pretrained encoder."""

    def __init__(self, loaded: Loaded, data: TaskData, settings: TaskSettings) -> None:
        super().__init__(loaded, data, settings)
        assert isinstance(data.task, EncoderTask)
        self.task, self.collator = data.task, WindowCollator(loaded.tokenizer, self.length)
        self.train, self.validation, self.test = (
            self.collator.windows(split, self.task.encode) for split in (data.train, data.validation, data.test)
        )
        if not (self.train and self.validation and self.test):
            raise HubkitError("A split of {name} has only empty sentences: add tagged words to it.", data.identity.name)
        fields = {"train_rows": len(data.train), **self.task.prepare(data.train)}
        self.plan(len(self.train), BATCH_SIZE, default_rate(loaded.model.config), **fields)
        self.task.recipe = self.recipe

    def new_model(self, seed: int, pretrained: bool = True) -> Any:
        task, config = self.task, copy.deepcopy(self.loaded.model.config)
        config.update({"problem_type": None, **task.head_config()})
        config.label2id = {name: number for number, name in config.id2label.items()}
        torch.manual_seed(seed)
        try:
            model = auto_class(task.schema.head).from_config(config)
        except ValueError:
            raise HubkitError(
                "transformers has no {task} head for {type}: choose another model.", task.name, config.model_type
            ) from None
        if pretrained:
            model.base_model.load_state_dict(self.loaded.model.state_dict(), strict=False)
        return model

    def batch(self, windows: Sequence[Window]) -> Batch:
        batch = self.collator.batch(windows)
        return batch | self.task.targets(windows, self.data.train, batch["read"])

    def summed_loss(self, model: Any, batch: Batch) -> Tensor:
        return self.task.summed_loss(task_logits(model, batch), batch)

    def predict(self, model: Any, examples: Sequence[Example], windows: Sequence[Window]) -> list[Any]:
        logits = self.collator.logits(model, windows, len(examples))
        return [self.task.decode(*both).value for both in zip(examples, logits, strict=True)]

    def predict_test(self, model: Any) -> dict[str, list[Any]]:
        """By method of decoding, of which an encoder has one."""
        return {"model": self.predict(model, self.data.test, self.test)}

    def run(self, trial: Trial) -> Trained:
        model, validation = self.new_model(trial.seed, trial.pretrained), self.data.validation
        rows_of = epoch_batches(len(self.train), self.recipe.batch_size, trial.seed)
        on_validation = partial(self.predict, model, validation, self.validation)

        def batches(step: int) -> Batch:
            return self.batch([self.train[row] for row in rows_of(step)])

        def validate() -> float:
            return self.main_score(on_validation(), validation)

        schedule = self.schedule(trial, model.config, [len(window.ids) for window in self.train], warmup=0.1, decay=0.9)
        monitor = FinetuningMonitor(model, schedule, self.hardware, validate, int(self.recipe.epochs))
        parameters = model.num_parameters()
        used = np.unique(np.concatenate([window.ids for window in [*self.train, *self.validation]]))
        with only_embeddings_of(model, torch.from_numpy(used).long()):
            trained = train(monitor, batches, self.summed_loss, trial, parameters)
        self.task.calibrate(model, on_validation, [example.target for example in validation])
        return trained


class _EmbeddingSubset(nn.Embedding):
    def __init__(self, whole: nn.Embedding, tokens: Tensor) -> None:
        super().__init__(len(tokens), whole.embedding_dim, device="meta")
        self.weight = nn.Parameter(whole.weight.detach()[tokens])
        self.row_of: Tensor
        rows = torch.zeros(whole.num_embeddings, dtype=torch.long, device=tokens.device)
        rows[tokens] = torch.arange(len(tokens), device=tokens.device)
        self.register_buffer("row_of", rows, persistent=False)

    def forward(self, input: Tensor) -> Tensor:
        return super().forward(self.row_of[input])


@contextmanager
def only_embeddings_of(model: Any, tokens: Tensor) -> Iterator[None]:
    """Train only these tokens' embeddings. The others get no gradient, yet can be half of the optimiser's work."""
    whole = model.get_input_embeddings()
    if type(whole) is not nn.Embedding:
        yield
        return
    tokens = tokens.to(whole.weight.device)
    some = _EmbeddingSubset(whole, tokens)
    model.set_input_embeddings(some)
    try:
        yield
    finally:
        whole.weight.data[tokens] = some.weight.detach().to(whole.weight.device)
        model.set_input_embeddings(whole.to(some.weight.device))
