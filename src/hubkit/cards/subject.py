"""What a card describes: a manifest, and the few facts that are read from the files beside it."""

import json
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from hubkit.core.gates import failed_without_evaluating
from hubkit.core.manifest import Manifest
from hubkit.core.measures.evaluation import EvaluationMeasures
from hubkit.core.measures.results import Result, View
from hubkit.core.measures.tasks import Effort, TaskResult
from hubkit.core.measures.training import TrainingMeasures
from hubkit.models.kinds import SEQ2SEQ, head_of, is_stock

WEIGHTS = "model.safetensors"

# Below either figure, a model trained from scratch is a toy beside published ones, and its card says so first.
FEW_TOKENS_SEEN = 1_000_000_000
SMALL_CORPUS_TOKENS = 50_000_000
LOW_ACCURACY = 0.3
LOW_CHRF = 0.3

# Assumed draw of one processor. Nothing here reads a meter, and cards say so.
WATTS = {"cpu": 12, "cuda": 300, "mps": 30}


def hub_url(repo_id: str | None, kind: str, revision: str | None = None) -> str | None:
    if not repo_id:
        return None
    section, tree = "datasets/" if kind == "dataset" else "", f"/tree/{revision}" if revision else ""
    return f"https://huggingface.co/{section}{repo_id}{tree}"


def read_json(path: Path) -> dict[str, Any]:
    """Empty where the file is absent or is not a JSON object."""
    try:
        fields = json.loads(path.read_bytes())
    except (OSError, ValueError, RecursionError):
        return {}
    return fields if isinstance(fields, dict) else {}


def effort_of(manifest: Manifest) -> TrainingMeasures | Effort | None:
    """The steps, time and hardware that made a model, by pretraining or by fine-tuning."""
    tuned = manifest.measured.finetuning
    return manifest.measured.training or (tuned.training.effort if tuned and tuned.training else None)


@dataclass(frozen=True)
class Subject:
    folder: Path
    manifest: Manifest
    repo_id: str | None = None
    foreign: bool = False  # hubkit did not make it, so nothing is known of how it was made
    subset: str | None = None  # the one described, of a dataset that has several

    @cached_property
    def config(self) -> dict[str, Any]:
        return read_json(self.folder / "config.json")

    @cached_property
    def mask(self) -> str:
        token = read_json(self.folder / "tokenizer_config.json").get("mask_token") or "<mask>"
        return str(token.get("content") if isinstance(token, dict) else token)

    @cached_property
    def saved_length(self) -> int | None:
        """A model that goes on from another keeps its length, however short its blocks were."""
        length = read_json(self.folder / "tokenizer_config.json").get("model_max_length")
        return length if isinstance(length, int) else None

    @property
    def head(self) -> str | None:
        """What the weights do. None for a head that is not one of these text tasks."""
        return head_of(self.config)

    @property
    def stock(self) -> bool:
        """Whether transformers has its class."""
        return is_stock(self.config.get("model_type"))

    @property
    def library(self) -> str:
        return "transformers" if self.stock else "pytorch"

    @property
    def pipeline(self) -> str | None:
        """Its task on the Hub. Only a person knows whether an encoder-decoder translates or summarises."""
        if self.head == SEQ2SEQ:
            return self.manifest.about.hub_task or None
        return self.head if self.stock else None

    @property
    def predicts(self) -> str:
        """What a language model's loss and accuracy are of: hidden, next_token or next_character."""
        if self.head != "text-generation":
            return "hidden"
        tokenizer, held_out = self.manifest.measured.tokenizer, self.evaluation and self.evaluation.held_out
        by_character = (tokenizer and tokenizer.kind == "char") or (held_out and held_out.unit == "character")
        return "next_character" if by_character else "next_token"

    @property
    def cut_from_teacher(self) -> bool:
        """A student that starts from its teacher's layers has no architecture of its own among its settings."""
        inputs = self.manifest.inputs
        return "teacher" in inputs and "base_model" not in inputs and "architecture" not in self.manifest.settings

    @property
    def effort(self) -> TrainingMeasures | Effort | None:
        return effort_of(self.manifest)

    @property
    def parameters(self) -> int | None:
        sized = self.effort or self.manifest.measured.trimming
        return sized.parameters if sized else None

    @property
    def evaluation(self) -> EvaluationMeasures | None:
        """None where it was measured on other weights: such figures never reach a card."""
        evaluation, weights = self.manifest.measured.evaluation, self.manifest.files.get(WEIGHTS)
        return evaluation if evaluation and weights and evaluation.weights_sha256 == weights.sha256 else None

    def results(self, view: View) -> list[Result]:
        return self.manifest.measured.results(view, self.evaluation, self.manifest.inputs.get("dataset"))

    @property
    def task_results(self) -> list[TaskResult]:
        own = self.manifest.measured.finetuning
        return [*([own] if own else []), *(self.evaluation.tasks if self.evaluation else [])]

    @property
    def read_little(self) -> bool:
        training = self.manifest.measured.training
        if training is None or "base_model" in self.manifest.inputs or self.cut_from_teacher:
            return False
        return training.tokens_seen < FEW_TOKENS_SEEN or training.corpus_tokens < SMALL_CORPUS_TOKENS

    @property
    def knows_little(self) -> bool:
        """How much a base model had read is not known, so a model that goes on from one is judged by its scores."""
        if tuned := self.manifest.measured.finetuning:
            score = tuned.scores[tuned.metric].value
            return any(rival >= score for rival in tuned.baselines.values()) or (
                tuned.metric == "chrf" and score < LOW_CHRF
            )
        training = self.manifest.measured.training
        accuracy = training.held_out_accuracy if training else None
        return self.read_little or self.fails_baseline or (accuracy is not None and accuracy < LOW_ACCURACY)

    @property
    def fails_baseline(self) -> bool:
        return any(gate.detail_key == "frequencies" for gate in failed_without_evaluating(self.manifest.measured))

    @property
    def fails_a_gate(self) -> bool:
        recorded = self.evaluation.gates if self.evaluation else []
        return bool(failed_without_evaluating(self.manifest.measured)) or not all(gate.passed for gate in recorded)

    @property
    def watts(self) -> int:
        return WATTS.get(self.effort.device, WATTS["cuda"]) if self.effort else 0

    @property
    def seconds(self) -> float:
        """Of a fine-tuning, the runs that were not kept count too."""
        effort = self.effort
        return effort.total_seconds if isinstance(effort, Effort) else effort.seconds if effort else 0.0

    @property
    def watt_hours(self) -> float:
        return self.seconds / 3600 * self.effort.processors * self.watts if self.effort else 0.0

    @property
    def carbon_grams(self) -> float | None:
        intensity = self.manifest.about.carbon_intensity
        return None if intensity is None or not self.watt_hours else self.watt_hours / 1000 * intensity

    def data_files(self, split: str) -> list[str]:
        return [name for name in self.manifest.files if name.startswith(f"data/{split}-")]
