"""From a folder of texts to a Hugging Face dataset, tokenizer and language model, with true cards."""

from importlib import import_module
from typing import Any

# Each name is imported on first use, so `import hubkit` loads nothing heavy and needs no torch.
_MODULE_OF = {
    "Artifact": "core.artifact",
    "CheckFailed": "core.errors",
    "HubkitError": "core.errors",
    "build_catalog": "cards.catalog",
    "build_dataset": "corpus.build",
    "check_card": "cards.check",
    "check_dataset": "corpus.check",
    "community_status": "community.state",
    "compare_models": "evaluation.compare",
    "compare_tokenizers": "tokenizer.compare",
    "embed": "inference.embed",
    "evaluate": "evaluation.run",
    "fill_mask": "inference.fill_mask",
    "finetune": "tasks.finetune",
    "generate": "inference.generate",
    "init_community": "community.scaffold",
    "label_dataset": "inference.predict",
    "plan_recipe": "community.estimate",
    "predict": "inference.predict",
    "push": "publish",
    "review": "cards.review",
    "run_demo": "pipeline",
    "run_recipe": "pipeline",
    "score": "inference.score",
    "train": "training.pretrain",
    "train_tokenizer": "tokenizer.train",
    "trim_vocabulary": "trimming.trim",
    "update_card": "cards.update",
}
__all__ = list(_MODULE_OF)


def __getattr__(name: str) -> Any:
    if name not in _MODULE_OF:
        raise AttributeError(f"module 'hubkit' has no attribute {name!r}")
    from hubkit.core.errors import extras_explained
    from hubkit.signatures import with_options

    with extras_explained():
        return with_options(getattr(import_module(f"hubkit.{_MODULE_OF[name]}"), name))


def __dir__() -> list[str]:
    return __all__
