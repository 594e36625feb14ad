"""One fine-tuning run: a new head on a pretrained encoder, and the epoch that validation likes best."""

import copy
import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from hubkit.core.artifact import StrPath
from hubkit.core.errors import HubkitError
from hubkit.core.measures.tasks import Finetuning
from hubkit.core.task_schemas import SCHEMAS
from hubkit.hub.fetch import locate
from hubkit.models.hardware import choose_hardware
from hubkit.models.kinds import kind_of
from hubkit.models.loading import Loaded, auto_class, load_model, read_config
from hubkit.tasks.data import Example, TaskData
from hubkit.tasks.decode import decode
from hubkit.tasks.losses import Objective
from hubkit.tasks.metrics import scores
from hubkit.tasks.metrics.scores import Scores
from hubkit.tasks.runs import FinetuningMonitor, Trained, Trial, rows_at_once, schedule_of, train, window_length
from hubkit.tasks.settings import BATCH_SIZE, TaskSettings
from hubkit.tasks.windows import WindowCollator

WANTED_STEPS = 300  # a small dataset gets more epochs, to come nearer to this


def load_encoder(model: StrPath) -> Loaded:
    located = locate(model, "model")
    config = read_config(located)
    generates = config.get("is_encoder_decoder") or kind_of(config) in ("causal", "seq2seq")
    if generates or (loaded := load_model(model, "encoder")).tokenizer.mask_token_id is None:
        raise HubkitError("{name} has no mask token or is no encoder: choose a model like RoBERTa.", located.name)
    return loaded


def default_rate(config: Any) -> float:
    """A power law through 7e-4 for 4 layers of 256 and 4e-5 for 12 of 768."""
    size = config.num_hidden_layers * config.hidden_size**2 / (4 * 256**2)
    return float(f"{min(1e-3, 7e-4 * size**-0.87):.1e}")


class Tuner:
    def __init__(self, loaded: Loaded, data: TaskData, settings: TaskSettings) -> None:
        self.loaded, self.data, self.settings = loaded, data, settings
        self.hardware, size = choose_hardware(settings.precision), settings.batch_size or BATCH_SIZE
        self.encoder = WindowCollator(loaded.tokenizer, data.task, window_length(loaded, settings))
        self.train, self.validation, self.test = map(self.encoder.windows, (data.train, data.validation, data.test))
        if not (self.train and self.validation and self.test):
            raise HubkitError("A split of {name} has only empty sentences: add tagged words to it.", data.identity.name)
        self.objective = Objective(data, self.encoder)
        self.epoch_steps = math.ceil(len(self.train) / size)
        self.recipe = Finetuning(
            train_rows=len(data.train),
            epochs=settings.epochs or min(10, max(3, math.ceil(WANTED_STEPS / self.epoch_steps))),
            batch_size=size,
            learning_rate=settings.learning_rate or default_rate(loaded.model.config),
            length=self.encoder.length,
            selected_on=data.selected_on,
            paired=data.task != "qa" and data.train[0].second is not None,
            abstains=data.task == "qa" and any(not example.target for example in data.train),
        )

    @property
    def metric(self) -> str:
        if self.data.task == "tagging":
            return "f1_conll" if scores.marks_entities(self.data.labels) else "accuracy"
        return {"qa": "f1", "regression": "pearson"}.get(self.data.task, "macro_f1")

    def scores(self, predictions: Sequence[Any], examples: Sequence[Example]) -> Scores:
        references = [example.target for example in examples]
        if self.data.task == "qa":
            return scores.qa_scores(predictions, references, self.data.language)
        if self.data.task == "tagging":
            return scores.tagging_scores(predictions, references, self.data.labels)
        measure = scores.regression_scores if self.data.task == "regression" else scores.classification_scores
        return measure(predictions, references)

    def main_score(self, predictions: Sequence[Any], examples: Sequence[Example]) -> float:
        return self.scores(predictions, examples)(scores.ALL_ROWS)[self.metric]

    def predict_test(self, model: Any) -> list[Any]:
        return [found.value for found in decode(model, self.encoder, self.data.test, self.test, self.recipe.abstains)]

    def measure(self, model: Any) -> tuple[list[Any], dict[str, Scores]]:
        predictions = self.predict_test(model)
        return predictions, {"model": self.scores(predictions, self.data.test)}

    def run(self, trial: Trial) -> Trained:
        model, size = self.new_model(trial.seed, trial.pretrained), self.recipe.batch_size

        @lru_cache(1)
        def order(epoch: int) -> np.ndarray:
            return np.random.default_rng([trial.seed, epoch]).permutation(len(self.train))

        def batches(step: int) -> dict[str, torch.Tensor]:
            epoch, place = divmod(step, self.epoch_steps)
            return self.objective.batch([self.train[row] for row in order(epoch)[place * size : (place + 1) * size]])

        def on_validation() -> list[Any]:
            found = decode(model, self.encoder, self.data.validation, self.validation, self.recipe.abstains)
            return [one.value for one in found]

        def validate() -> float:
            return self.main_score(on_validation(), self.data.validation)

        settings, epochs = self.settings, int(self.recipe.epochs)
        at_once = rows_at_once(model.config, [len(window.ids) for window in self.train], self.hardware)
        options = {"warmup": 0.1, "decay": 0.9, "micro_batch": at_once}
        schedule = schedule_of(trial, settings, self.recipe.learning_rate, epochs * self.epoch_steps, **options)
        monitor, parameters = (
            FinetuningMonitor(model, schedule, self.hardware, validate, epochs),
            model.num_parameters(),
        )
        used = np.unique(np.concatenate([window.ids for window in [*self.train, *self.validation]]))
        with only_embeddings_of(model, torch.from_numpy(used).long()):
            trained = train(monitor, batches, self.objective.summed_loss, trial, parameters)
        if self.data.task == "regression":
            self.objective.restore_units(model, on_validation())
        return trained

    def new_model(self, seed: int, pretrained: bool = True) -> Any:
        task, config = self.data.task, copy.deepcopy(self.loaded.model.config)
        names = self.data.labels or (["start", "end"] if task == "qa" else ["value"])
        config.id2label = dict(enumerate(names))
        config.label2id = {name: number for number, name in enumerate(names)}
        config.problem_type = "regression" if task == "regression" else None
        torch.manual_seed(seed)
        try:
            model = auto_class(SCHEMAS[task].head).from_config(config)
        except ValueError:
            raise HubkitError(
                "transformers has no {task} head for {type}: choose another model.", task, config.model_type
            ) from None
        if pretrained:
            model.base_model.load_state_dict(self.loaded.model.state_dict(), strict=False)
        return model


class _SomeRows(nn.Embedding):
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
    some = _SomeRows(whole, tokens)
    model.set_input_embeddings(some)
    try:
        yield
    finally:
        whole.weight.data[tokens] = some.weight.detach().to(whole.weight.device)
        model.set_input_embeddings(whole.to(some.weight.device))
