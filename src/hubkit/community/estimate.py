"""`hubkit plan`: a recipe's hours and cost, from a short trial of its very model on this machine."""

import math
import sys
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from hubkit.artifact import Artifact, StrPath
from hubkit.community.sample import build_sample
from hubkit.community.settings import PlanSettings
from hubkit.errors import HubkitError, extras_explained
from hubkit.pipeline import tokenizer_stage, train_stage
from hubkit.recipe import ModelStage, Recipe
from hubkit.yaml_files import read_yaml


@dataclass(frozen=True)
class Estimate:
    hardware: str
    parameters: int
    trial_steps: int
    tokens_per_second: float
    tokens: int
    hours: float  # of training alone
    slices: int
    cost: float | None  # in the currency of the price
    size_assumed: bool  # the size was left to a corpus that is larger than its sample


def plan_recipe(recipe: StrPath, **options: Any) -> Estimate:
    """The options are those of `PlanSettings`. Nothing is kept."""
    settings, file = PlanSettings.parse(options), Path(recipe)
    stages = read_yaml(file, Recipe)
    stage = stages.model
    if stage is None:
        raise HubkitError(f"{file} has no model section, so there is no training to plan.")
    with TemporaryDirectory() as scratch, extras_explained():
        out = Path(scratch)
        sample = build_sample(stages, file.parent, out / "dataset", settings.sample)
        corpus = sample.dataset.manifest.measured.dataset
        corpus_bytes = corpus.splits["train"].bytes if corpus and sample.whole else sys.maxsize
        trial = _as_trial(stage, corpus_bytes, settings.trial)
        model = train_stage(trial, file.parent, sample.dataset, tokenizer_stage(stages, sample.dataset, out), out)
    if not isinstance(model, Artifact) or (measured := model.manifest.measured.training) is None:
        raise HubkitError("The trial was stopped before its end: run this again.")
    speed = measured.tokens_seen / max(measured.seconds, 0.1)
    tokens = stage.tokens or (stage.steps or 0) * measured.batch_size * measured.length or (stage.time or 0) * speed
    hours = (stage.time or tokens / speed) / 3600
    return Estimate(
        hardware=measured.hardware,
        parameters=measured.parameters,
        trial_steps=measured.steps,
        tokens_per_second=speed,
        tokens=round(tokens),
        hours=hours,
        slices=math.ceil(hours * 3600 / settings.slice),
        cost=None if settings.price is None else hours * settings.price,
        size_assumed=not (sample.whole or stage.size or stage.from_model or (stage.layers and stage.width)),
    )


def _as_trial(stage: ModelStage, corpus_bytes: int, seconds: float) -> ModelStage:
    """Fix the shape and the batch that the real budget would choose, since they decide the speed."""
    from hubkit.training import sizing
    from hubkit.training.hardware import choose_hardware
    from hubkit.training.start import CONTINUED_LENGTH

    hardware = choose_hardware(stage.precision)
    if stage.from_model:
        shape = sizing.Shape(**{**vars(sizing.SIZES["base"]), "length": stage.length or CONTINUED_LENGTH})
        fixed: dict[str, Any] = {}
    else:
        shape = sizing.choose_shape(stage, hardware, corpus_bytes)
        sizes = (name for name, known in sizing.SIZES.items() if known.vocab_size == shape.vocab_size)
        fixed = {"size": next(sizes, None), "layers": shape.layers, "width": shape.width, "length": shape.length}
    batch_size = sizing.choose(stage, shape, hardware, corpus_bytes // sizing.BYTES_PER_TOKEN).batch_size
    budget = {"time": seconds, "tokens": None, "steps": None, "stop_after": None}
    return stage.model_copy(update={**fixed, **budget, "batch_size": batch_size})
