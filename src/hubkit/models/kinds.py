"""What is known of a model without torch: the architectures that hubkit trains, and what a saved model does."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal


@dataclass(frozen=True)
class ArchitectureSpec:
    module: str  # in this package; it defines an `Architecture` under the name in capitals
    objective: Literal["mlm", "clm"] = "mlm"
    stock: bool = True  # whether transformers has its classes
    tokenizer: str = "byte-bpe"  # the kind that is trained for it
    token_types: bool = False  # whether it tells the texts of a pair apart
    layers: int | None = None  # instead of the size's
    rate_factor: float = 1  # times a transformer's learning rate
    also_runs: tuple[str, ...] = ()  # other values of `model_type` that its forward pass serves


# By `model_type`. The first of each objective is its default.
ARCHITECTURES = {
    "roberta": ArchitectureSpec("bert", also_runs=("xlm-roberta", "camembert")),
    "modernbert": ArchitectureSpec("modernbert"),
    "bert": ArchitectureSpec("bert", tokenizer="wordpiece", token_types=True),
    "reformer": ArchitectureSpec("reformer"),
    "performer": ArchitectureSpec("performer", stock=False, rate_factor=3),
    "elmo": ArchitectureSpec("elmo", stock=False, layers=2, rate_factor=4),
    "gpt2": ArchitectureSpec("gpt2", "clm"),
    "gru": ArchitectureSpec("gru", "clm", stock=False, layers=1, rate_factor=5),
}

Kind = Literal["masked", "causal", "seq2seq", "classifier", "tagger", "span", "encoder"]  # the last has no known head
SEQ2SEQ = "text2text-generation"  # no longer a task of the Hub, nor a pipeline of transformers


@dataclass(frozen=True)
class Head:
    suffix: str  # of its classes' names, as in BertForMaskedLM and AutoModelForMaskedLM
    hub_task: str | None
    has_pipeline: bool = True


HEADS: dict[Kind, Head] = {
    "masked": Head("ForMaskedLM", "fill-mask"),
    "causal": Head("ForCausalLM", "text-generation"),
    "seq2seq": Head("ForSeq2SeqLM", SEQ2SEQ, has_pipeline=False),
    "classifier": Head("ForSequenceClassification", "text-classification"),
    "tagger": Head("ForTokenClassification", "token-classification"),
    "span": Head("ForQuestionAnswering", "question-answering", has_pipeline=False),
    "encoder": Head("", None, has_pipeline=False),
}
TASK_KINDS: tuple[Kind, ...] = ("classifier", "tagger", "span")

_TEXT_TO_TEXT = re.compile(r"((Bart|T5|Pegasus|M2M100)ForConditionalGeneration|EncoderDecoderModel|MarianMTModel)$")
_OTHER_CAUSAL = ("LMHeadModel", "ModelWithLMHead", "GenerationDecoder", "ForConditionalGeneration")


def kind_of(config: Mapping[str, Any]) -> Kind:
    """What the class saved in a config.json does. transformers would also load an encoder as a causal model."""
    saved = _saved_class(config)
    for kind in TASK_KINDS:
        if saved.endswith(HEADS[kind].suffix):
            return kind
    if config.get("is_encoder_decoder") or _TEXT_TO_TEXT.search(saved):
        return "seq2seq"
    if saved.endswith((HEADS["masked"].suffix, "WithLMHeadModel")):
        return "masked"
    return "causal" if saved.endswith((HEADS["causal"].suffix, *_OTHER_CAUSAL)) else "encoder"


def head_of(config: Mapping[str, Any]) -> str | None:
    """Its task on the Hub. None where that cannot be told: an unknown class that generates may read sound or images."""
    kind, saved = kind_of(config), _saved_class(config)
    unsure = (kind == "seq2seq" or saved.endswith("ForConditionalGeneration")) and not _TEXT_TO_TEXT.search(saved)
    return None if unsure else HEADS[kind].hub_task


def _saved_class(config: Mapping[str, Any]) -> str:
    classes = config.get("architectures")
    return str(classes[0]) if classes and isinstance(classes, list) else ""


def is_stock(model_type: object) -> bool:
    """Whether transformers opens it without hubkit."""
    spec = ARCHITECTURES.get(str(model_type))
    return spec is None or spec.stock
