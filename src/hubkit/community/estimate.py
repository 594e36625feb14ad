"""`hubkit plan`: a recipe's hours and cost, from a short trial of its very model on this machine."""

import math
import sys
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from hubkit.cards.subject import effort_of
from hubkit.community.check import Sample, build_sample
from hubkit.community.settings import PlanSettings
from hubkit.core.artifact import Artifact, StrPath
from hubkit.core.errors import HubkitError, extras_explained
from hubkit.core.yaml_files import beside, read_yaml
from hubkit.pipeline import RecipeRun
from hubkit.recipe import FinetuneStage, ModelStage, Recipe, TrimStage

_ONE_SHORT_RUN = {"epochs": None, "steps": None, "seeds": 1, "untrained": False, "test_rows": 8}
_UNBROKEN = {"stop_after": None, "log_to": None}


@dataclass(frozen=True)
class Estimate:
    hardware: str
    parameters: int
    trial_steps: int
    tokens_per_second: float | None  # these two are of pretraining
    tokens: int | None
    hours: float  # of training alone
    finetuning_hours: float  # among them
    slices: int
    cost: float | None  # in the currency of the price
    size_assumed: bool  # the size was left to a corpus that is larger than its sample


def plan_recipe(recipe: StrPath, **options: Any) -> Estimate:
    """The options are those of `PlanSettings`. Nothing is kept."""
    settings, file = PlanSettings.parse(options), Path(recipe)
    stages = read_yaml(file, Recipe)
    stage, tuned = stages.model, stages.finetune
    if not (stage or tuned):
        raise HubkitError("{file} has no model or finetune section, so there is no training to plan.", file)
    with TemporaryDirectory() as scratch, extras_explained():
        out = Path(scratch)
        sample = build_sample(stages, file.parent, out / "dataset", settings.sample)
        trials = {
            "model": stage and _as_trial(stage, stages.trim, file.parent, _corpus_bytes(sample), settings.trial),
            "finetune": tuned and tuned.model_copy(update={**_ONE_SHORT_RUN, **_UNBROKEN, "time": settings.trial}),
        }
        recipe_run = RecipeRun(stages.model_copy(update=trials), file.parent, sample.dataset, out)
        last = recipe_run.make_models(recipe_run.tokenizer())
        if not isinstance(last, Artifact) or (effort := effort_of(last.manifest)) is None:
            raise HubkitError("The trial was stopped before its end: run this again.")
        speed, tokens, seconds = _pretraining(stage, Artifact.open(out / "model")) if stage else (None, None, 0.0)
        finetuning = _finetuning_seconds(tuned, recipe_run, effort.steps / max(effort.seconds, 0.1)) if tuned else 0.0
    hours, shaped = (seconds + finetuning) / 3600, stages.trim or not stage or _has_shape(stage)
    return Estimate(
        hardware=effort.hardware,
        parameters=effort.parameters,
        trial_steps=effort.steps,
        tokens_per_second=speed,
        tokens=tokens,
        hours=hours,
        finetuning_hours=finetuning / 3600,
        slices=math.ceil(hours * 3600 / settings.slice),
        cost=None if settings.price is None else hours * settings.price,
        size_assumed=not (sample.whole or shaped),
    )


def _has_shape(stage: ModelStage) -> bool:
    return bool(stage.size or stage.from_model or stage.cuts_teacher or (stage.layers and stage.width))


def _corpus_bytes(sample: Sample) -> int:
    corpus = sample.dataset.manifest.measured.dataset if isinstance(sample.dataset, Artifact) else None
    return corpus.splits["train"].bytes if corpus and sample.whole else sys.maxsize


def _pretraining(stage: ModelStage, trial: Artifact) -> tuple[float, int, float]:
    """Tokens a second, and the budget as tokens and as seconds."""
    measured = trial.manifest.measured.training
    assert measured is not None
    speed = measured.tokens_seen / max(measured.seconds, 0.1)
    tokens = stage.tokens or (stage.steps or 0) * measured.tokens_seen / measured.steps or (stage.time or 0) * speed
    return speed, round(tokens), stage.time or tokens / speed


def _finetuning_seconds(stage: FinetuneStage, recipe_run: RecipeRun, steps_per_second: float) -> float:
    """Of every seed, and of the untrained baseline where one is asked for."""
    from hubkit.models.hardware import isolated
    from hubkit.tasks.assess import FinetuneInputs

    earlier = [*recipe_run.recipe.models][:-1]
    start = recipe_run.out / earlier[-1] if earlier else beside(recipe_run.home, stage.from_model)
    job = FinetuneInputs.open(
        start,
        recipe_run.labelled(stage),
        stage.model_copy(update={"suite_folder": beside(recipe_run.home, stage.suite_folder)}),
    )
    with isolated():
        tuner = job.tuner()
    steps = stage.steps or tuner.recipe.epochs * tuner.epoch_steps
    return (stage.time or steps / steps_per_second) * (job.settings.seeds or 1) * (1 + stage.untrained)


def _as_trial(stage: ModelStage, trim: TrimStage | None, home: Path, corpus_bytes: int, seconds: float) -> ModelStage:
    """Fix the shape and the batch that the real budget would choose, since they decide the speed."""
    from hubkit.models.hardware import choose_hardware
    from hubkit.training import sizing
    from hubkit.training.setup import load_for_training, starting_shape

    hardware = choose_hardware(stage.precision)
    names = (trim or stage).from_model, stage.teacher
    base, teacher = (load_for_training(beside(home, name), stage) if name else None for name in names)
    shape = starting_shape(base, teacher, stage, lambda: sizing.choose_shape(stage, hardware, corpus_bytes))
    fixed: dict[str, Any] = {}
    if not (base or stage.cuts_teacher):
        sizes = (name for name, known in sizing.SIZES.items() if known.vocab_size == shape.vocab_size)
        fixed = {"size": next(sizes, None), "layers": shape.layers, "width": shape.width, "length": shape.length}
    batch_size = sizing.choose(stage, shape, hardware, corpus_bytes // sizing.BYTES_PER_TOKEN).batch_size
    budget = {"time": seconds, "tokens": None, "steps": None, **_UNBROKEN}
    return stage.model_copy(update={**fixed, **budget, "batch_size": batch_size})
