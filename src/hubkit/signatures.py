"""Public functions take `**options`. Here `help()` and a notebook's completion learn what those are.

Editors and type checkers learn it from `__init__.pyi`, which is written from the same table.
"""

import inspect
from collections.abc import Callable
from importlib import import_module
from typing import Any

from pydantic.fields import FieldInfo

# The settings models of each function's options, as module:class.
_SETTINGS_OF = {
    "build_catalog": ["cards.settings:CatalogSettings"],
    "build_dataset": ["corpus.settings:DatasetSettings"],
    "check_card": ["cards.settings:CheckSettings"],
    "check_dataset": ["corpus.labelled.settings:CheckSettings"],
    "compare_models": ["evaluation.settings:EvaluationSettings"],
    "embed": ["inference.settings:EmbedSettings"],
    "evaluate": ["evaluation.settings:EvaluationSettings"],
    "fill_mask": ["inference.settings:FillSettings"],
    "finetune": ["tasks.settings:TaskSettings"],
    "generate": ["inference.settings:GenerateSettings"],
    "init_community": ["community.settings:InitSettings"],
    "label_dataset": ["inference.settings:DatasetLabelSettings"],
    "plan_recipe": ["community.settings:PlanSettings"],
    "predict": ["tasks.settings:PredictSettings", "inference.settings:LabelSettings"],
    "push": ["hub.settings:PushSettings"],
    "review": ["cards.settings:ReviewSettings"],
    "run_recipe": ["run_settings:RunSettings"],
    "score": ["inference.settings:ScoreSettings"],
    "train": ["training.settings:TrainSettings"],
    "train_tokenizer": ["tokenizer.settings:TokenizerSettings"],
    "trim_vocabulary": ["trimming.settings:TrimSettings"],
    "update_card": ["cards.settings:CardSettings"],
}


def option_fields(function_name: str) -> dict[str, FieldInfo]:
    models = (reference.partition(":") for reference in _SETTINGS_OF.get(function_name, []))
    fields = (getattr(import_module(f"hubkit.{module}"), model).model_fields for module, _, model in models)
    return {name: field for found in fields for name, field in found.items()}


def with_options(public: Any) -> Any:
    """The same object. A function with options now lists them in its signature and its docstring."""
    if public.__name__ in _SETTINGS_OF and not hasattr(public, "__signature__"):
        _describe(public)
    return public


def _describe(function: Callable[..., Any]) -> None:
    signature = inspect.signature(function)
    parameters = {name: own for name, own in signature.parameters.items() if own.kind is not own.VAR_KEYWORD}
    lines = []
    for name, field in option_fields(function.__name__).items():
        default = inspect.Parameter.empty if field.is_required() else field.get_default(call_default_factory=True)
        parameters.setdefault(name, inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=default))
        lines.append(f"    {name}: {field.description}")
    function.__signature__ = signature.replace(parameters=[*parameters.values()])  # type: ignore[attr-defined]
    function.__doc__ = "\n".join([inspect.getdoc(function) or "", "", "Options:", *lines]).lstrip()
