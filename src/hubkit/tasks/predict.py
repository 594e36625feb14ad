"""`hubkit predict`: use a fine-tuned model, from hubkit or not."""

from typing import Any

import transformers

from hubkit.core.artifact import Artifact, StrPath
from hubkit.core.errors import HubkitError
from hubkit.core.task_schemas import SCHEMAS, TaskName, TaskSchema
from hubkit.hub.fetch import locate
from hubkit.models.loading import load_model, model_kind
from hubkit.tasks.base import EncoderTask, Prediction, task_for
from hubkit.tasks.seq2seq import Writer, load_seq2seq
from hubkit.tasks.settings import PredictSettings
from hubkit.tasks.windows import MAX_LENGTH, WindowCollator

MAX_CHARACTERS = 1_000_000


def predict(model: StrPath, text: str, **options: Any) -> list[Prediction]:
    """Every label, likeliest first; or one value; or each entity or tagged word; or the answer, if any; or a text."""
    settings = PredictSettings.parse(options)
    second = settings.context if settings.pair is None else settings.pair
    for given in [text] if second is None else [text, second]:
        check_text(given)
    name = _task_of(model)
    schema = SCHEMAS[name]
    loaded = load_seq2seq(model) if schema.generates else load_model(model, schema.head)
    result = loaded.artifact.manifest.measured.finetuning if loaded.artifact else None
    recipe = result.training if result else None
    _check_options(loaded.name, schema, recipe.paired if recipe else None, settings)
    if schema.generates:
        writer = Writer.of(loaded)
        writer.encode(text)
        return [Prediction(text=writer.write([text], settings.beams)[0])]
    task = task_for(name, [label for _, label in sorted(loaded.model.config.id2label.items())])
    assert isinstance(task, EncoderTask)
    task.recipe, example = recipe, task.unlabelled(text, second)
    collator = WindowCollator(loaded.tokenizer, recipe.length if recipe else min(loaded.max_length, MAX_LENGTH))
    [logits] = collator.logits(loaded.model, collator.windows([example], task.encode), 1)
    return task.predictions(text, task.decode(example, logits))


def check_text(text: object, may_be_empty: bool = False) -> None:
    if not isinstance(text, str) or not (may_be_empty or text.strip()):
        raise HubkitError("There is no text to read: give one text, in quotes.")
    if len(text) > MAX_CHARACTERS:
        raise HubkitError("The text is over the limit of {limit:,} characters: give it in parts.", MAX_CHARACTERS)
    if text.encode(errors="replace").decode() != text:
        raise HubkitError("The text is not valid Unicode: set the terminal's encoding to UTF-8.")


def _task_of(model: StrPath) -> TaskName:
    """The one that its manifest records, or else the first with its kind of head."""
    located = locate(model, "model")
    try:
        config = transformers.AutoConfig.from_pretrained(located.path, trust_remote_code=False)
    except (OSError, ValueError):
        raise HubkitError(
            "{name} is not a model that transformers knows: check its config.json.", located.name
        ) from None
    kind = model_kind(model)
    tasks = [name for name, schema in SCHEMAS.items() if schema.head == kind]
    if kind == "causal":
        raise HubkitError(
            "{name} continues texts: use `hubkit generate`, or give your own labels with --labels.", located.name
        )
    if not tasks:
        raise HubkitError(
            "{name} has not learnt a task: run `hubkit finetune` on it, or give your own labels with --labels.",
            located.name,
        )
    if config.problem_type == "multi_label_classification":
        raise HubkitError(
            "{name} gives a text several labels, but predict gives one: use it from transformers.", located.name
        )
    artifact = Artifact.find(located.path)
    if (own := artifact.manifest.measured.finetuning if artifact else None) and own.task in tasks:
        return own.task
    return "regression" if kind == "classifier" and config.num_labels == 1 else tasks[0]


def _check_options(name: str, schema: TaskSchema, paired: bool | None, settings: PredictSettings) -> None:
    if "context" in schema.inputs and settings.context is None:
        raise HubkitError("{name} answers questions: give the passage with --context.", name)
    if "context" not in schema.inputs and settings.context is not None:
        raise HubkitError("{name} does not answer questions: leave out --context.", name)
    if not schema.generates and settings.beams is not None:
        raise HubkitError("{name} does not write texts: leave out --beams.", name)
    if paired and settings.pair is None:
        raise HubkitError("{name} compares two texts: give the second with --pair.", name)
    if settings.pair is not None and (paired is False or schema.head != "classifier"):
        raise HubkitError("{name} does not compare two texts: leave out --pair.", name)
