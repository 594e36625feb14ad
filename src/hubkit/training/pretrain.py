"""`hubkit train`: pretraining or distilling a language model within a budget."""

import time
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any

from hubkit.cards.write import write_card
from hubkit.core.artifact import Artifact, StrPath, check_destination, writing
from hubkit.core.errors import HubkitError
from hubkit.core.manifest import Manifest, Measured
from hubkit.core.measures.training import TrainingMeasures
from hubkit.core.messages import msg
from hubkit.core.progress import say
from hubkit.core.replacing import Replace
from hubkit.core.settings import path_as_text
from hubkit.corpus.view import open_dataset
from hubkit.models.architecture import Corpus
from hubkit.models.forward import initialise, set_dropout
from hubkit.models.hardware import Hardware, choose_hardware, isolated, processes
from hubkit.tokenizer.loading import token_stream
from hubkit.training import sizing
from hubkit.training.batches import CausalBatches, MaskedBatches
from hubkit.training.held_out import fixed_chunks, fixed_masks, loss_and_accuracy, measure_held_out
from hubkit.training.loop import Batch, Diverged, Schedule, State, SummedLoss
from hubkit.training.losses import summed_loss, summed_student_loss
from hubkit.training.run import Finished, Paused, Run, TrainingMonitor, drive, loss_curve, run_to_end, save_losses
from hubkit.training.settings import TrainSettings
from hubkit.training.setup import TrainInputs, TrainSetup, prepare

VALIDATED_TOKENS = 8192
PLAIN_ATTENTION_LENGTH = 512
TOKENS_WORTH_COMPILING = 100_000_000
PLATEAU_STEPS = 200  # a healthy run is well below word frequencies long before this
PLATEAU_MARGIN = 0.05
STEPS_JUDGED = 5  # before a checkpoint
PASSES_BEFORE_VALIDATING = 4
MIN_STEPS_BETWEEN_VALIDATIONS = 50
PATIENCE = 5  # validations without a new best


@isolated()
def train(dataset: Any, *, out: StrPath, replace: Replace = False, **options: Any) -> Artifact | Paused | None:
    """Pretrain on a dataset's train split. The options are those of `TrainSettings`.

    Under `accelerate launch`, processes other than the main one return None.
    """
    began = time.monotonic()
    settings = TrainSettings.parse({key: path_as_text(value) for key, value in options.items()})
    check_destination(out, "model")
    _refuse_losing_an_input(settings, Path(out))
    inputs, hardware = TrainInputs.load(open_dataset(dataset), settings), choose_hardware(settings.precision)
    return drive(partial(_pretrain, inputs, settings, hardware), out, settings, inputs.identities, replace, began)


def _refuse_losing_an_input(settings: TrainSettings, out: Path) -> None:
    inputs = {"model": settings.from_model, "tokenizer": settings.tokenizer, "teacher": settings.teacher}
    for role, given in inputs.items():
        if given and out.exists() and Path(given).exists() and out.samefile(given):
            raise HubkitError(
                "{folder} holds the {role} to start from, and would be replaced: choose another folder.", out, msg(role)
            )


def _pretrain(inputs: TrainInputs, settings: TrainSettings, hardware: Hardware, run: Run) -> Artifact | None:
    record = run.record
    with processes().main_process_first():
        setup = prepare(inputs, settings, hardware, record.shape, run.work)
    record.shape = shape = setup.shape
    record.choices = choices = record.choices or sizing.choose(settings, shape, hardware, len(setup.stream.ids))
    batches, steps = _batches(setup, choices), settings.steps
    if settings.tokens:
        steps = max(1, settings.tokens * batches.passes.blocks // batches.tokens_read(batches.passes.blocks))
    micro_batch = sizing.micro_batch(shape, hardware)
    schedule = Schedule(choices.learning_rate, steps, settings.time, seed=settings.seed, micro_batch=micro_batch)
    model = _starting_model(setup, hardware)
    set_dropout(model, choices.dropout)
    monitor = PretrainingMonitor(model, schedule, batches, _validation(setup))
    name = f"{shape.layers}x{shape.width} {model.config.model_type}"
    say(
        "Training a {name} on {count:,} tokens ({hardware_name}, {precision}).",
        name,
        len(setup.stream.ids),
        hardware.name,
        hardware.precision,
    )
    finished = run_to_end(monitor, batches, _loss(setup, hardware), hardware, run)
    if not processes().is_main_process:
        return None
    if (kept_step := finished.effort["kept_step"]) < len(finished.losses):
        say(
            "The corpus ran out of things to teach, so the weights of step {step:,} are kept: add more text.", kept_step
        )
    measures = _measure(model, setup, batches, choices, finished)
    manifest = Manifest(
        kind="model",
        language=inputs.view.language,
        license=inputs.license,
        settings=record.settings,
        inputs=inputs.identities,
        measured=Measured(tokenizer=setup.tokenizer_measures, training=measures),
    )
    with writing(run.out, "model") as draft:
        setup.save(model, draft.path)
        save_losses(finished.losses, draft.path)
        write_card(draft.seal(manifest))
    return Artifact.open(run.out)


def _batches(setup: TrainSetup, choices: sizing.Hyperparameters) -> MaskedBatches | CausalBatches:
    settings, cut = setup.settings, (setup.stream, setup.special, setup.shape.length, choices.batch_size)
    if settings.causal:
        return CausalBatches(*cut, settings.documents == "separate", settings.seed)
    return MaskedBatches(*cut, sizing.MASK_RATE, settings.seed)


def _starting_model(setup: TrainSetup, hardware: Hardware) -> Any:
    model = setup.model()
    if not setup.origin:
        initialise(model, Corpus(setup.stream, setup.tokenizer, setup.shape.length))
    if setup.settings.causal and hardware.device.type == "cpu" and setup.shape.length <= PLAIN_ATTENTION_LENGTH:
        model.set_attn_implementation("eager")  # the fused kernel's backward pass is slower there
    return model


def _loss(setup: TrainSetup, hardware: Hardware) -> SummedLoss:
    teacher = setup.inputs.teacher
    loss = partial(summed_student_loss, teacher.model.to(hardware.device)) if teacher else summed_loss
    tokens = sizing.expected_tokens(setup.settings, setup.shape, hardware)
    return hardware.compiled(loss) if tokens >= TOKENS_WORTH_COMPILING else loss


def _validation(setup: TrainSetup) -> Batch | None:
    view = setup.inputs.view
    if "validation" not in view.files:
        say(
            "Warning: {name} has no validation split, so the model cannot be pushed as it is. `hubkit dataset build` "
            "makes one, and also removes duplicates and personal data.",
            view.identity.name,
        )
        return None
    cut = fixed_chunks if setup.settings.causal else fixed_masks
    return cut(token_stream(view, "validation", setup.tokenizer), setup.special, setup.shape.length, VALIDATED_TOKENS)


class PretrainingMonitor(TrainingMonitor):
    """Notices a loss that has stalled, and once the corpus repeats, keeps the best weights and stops early."""

    def __init__(
        self, model: Any, schedule: Schedule, batches: MaskedBatches | CausalBatches, validation: Batch | None
    ) -> None:
        super().__init__(model, schedule)
        stream, self.validation = batches.stream, validation
        self.unigram_loss = float(-(stream.counts * stream.log_frequencies()).sum() / len(stream.ids))
        self.steps_per_pass = batches.passes.blocks / batches.batch_size
        self.interval = max(MIN_STEPS_BETWEEN_VALIDATIONS, round(self.steps_per_pass))

    def after_step(self, state: State) -> None:
        if state.step % PLATEAU_STEPS == 0 and self._stalled(state, PLATEAU_STEPS // 2):
            loss = state.recent_loss(PLATEAU_STEPS // 2)
            raise Diverged(
                "Training was stopped at step {step}, since its loss of {loss:.2f} is no better than word frequencies "
                "alone ({unigram_loss:.2f}): lower the learning rate, or check the texts.",
                state.step,
                loss,
                self.unigram_loss,
            )
        if state.step > PASSES_BEFORE_VALIDATING * self.steps_per_pass and state.step % self.interval == 0:
            self._validate(state)

    def after_last_step(self, state: State) -> None:
        if self.best.weights and not self.stops_early(state):
            self._validate(state)

    def looks_healthy(self, state: State) -> bool:
        return not self._stalled(state, STEPS_JUDGED)

    def stops_early(self, state: State) -> bool:
        return self.best.loss is not None and state.step - self.best.step >= PATIENCE * self.interval

    def _validate(self, state: State) -> None:
        if self.validation is None:
            return
        loss, _ = loss_and_accuracy(self.model, self.validation)
        if self.best.loss is None or loss < self.best.loss:
            self.best.keep(loss, state.step, self.model)

    def _stalled(self, state: State, steps: int) -> bool:
        warm = (
            state.step >= 2 * PLATEAU_STEPS
            and self.schedule.spent(state.step, state.seconds) >= 2 * self.schedule.warmup
        )
        return warm and state.recent_loss(steps) > self.unigram_loss - PLATEAU_MARGIN


def _measure(
    model: Any,
    setup: TrainSetup,
    batches: MaskedBatches | CausalBatches,
    choices: sizing.Hyperparameters,
    finished: Finished,
) -> TrainingMeasures:
    view, shape = setup.inputs.view, setup.shape
    measures = TrainingMeasures(
        architecture=model.config.model_type,
        objective=setup.settings.objective,
        parameters=model.num_parameters(),
        layers=shape.layers,
        width=shape.width,
        length=shape.length,
        tokens_seen=batches.tokens_read(len(finished.losses)),
        corpus_tokens=len(setup.stream.ids),
        loss_curve=[(batches.tokens_read(step), loss) for step, loss in loss_curve(finished.losses)],
        **asdict(choices),
        **finished.effort,
    )
    if isinstance(batches, CausalBatches):
        measures.documents, measures.dropped_tokens = setup.settings.documents or "joined", batches.dropped_tokens()
    if "validation" in view.files:
        score = measure_held_out(model, setup.tokenizer, view, "validation", shape.length)
        measures.held_out_loss, measures.held_out_accuracy = score.loss, score.accuracy
        measures.baseline_loss, measures.baseline_accuracy = score.baseline_loss, score.baseline_accuracy
        measures.bits_per_byte, measures.baseline_bits_per_byte = score.bits_per_byte, score.baseline_bits_per_byte
    return measures
