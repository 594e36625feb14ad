"""A model that is being evaluated, and what its kind can be asked."""

import json
from dataclasses import dataclass

import transformers

from hubkit.artifact import StrPath
from hubkit.errors import HubkitError
from hubkit.evaluation.engine import Scorer
from hubkit.hub.fetch import locate
from hubkit.training.loading import Loaded, load_model, model_kind

TASK_HEADS = {"classifier": "SequenceClassification", "tagger": "TokenClassification", "qa": "QuestionAnswering"}
# What follows AutoModelFor in the name of each kind's class.
HEADS = {"masked": "MaskedLM", "causal": "CausalLM", "seq2seq": "Seq2SeqLM", **TASK_HEADS}


@dataclass(frozen=True)
class Subject:
    reference: StrPath
    kind: str  # a key of HEADS
    loaded: Loaded
    scorer: Scorer | None  # of a masked or causal model

    @classmethod
    def open(cls, reference: StrPath) -> "Subject":
        kind = task_head(reference) or model_kind(reference)
        if kind == "seq2seq" or kind in TASK_HEADS:
            return cls(
                reference, kind, load_model(reference, getattr(transformers, f"AutoModelFor{HEADS[kind]}")), None
            )
        scorer = Scorer.open(reference)
        return cls(reference, "causal" if scorer.causal else "masked", scorer.loaded, scorer)

    @property
    def name(self) -> str:
        return self.loaded.identity.name

    @property
    def language(self) -> str | None:
        return self.loaded.artifact.manifest.language if self.loaded.artifact else None

    def language_model(self) -> Scorer:
        if self.kind == "seq2seq":
            raise HubkitError(
                f"{self.name} is an encoder-decoder, which gives no probability to a text by itself: "
                "leave out --data and --probe."
            )
        if self.kind == "classifier":
            raise HubkitError(
                f"{self.name} is a classifier, which takes only a sentiment probe: "
                "evaluate the model that it was fine-tuned from."
            )
        if self.scorer is None:
            raise HubkitError(
                f"{self.name} has no trained fill-mask head: evaluate the model that it was fine-tuned from."
            )
        return self.scorer


def task_head(reference: StrPath) -> str | None:
    try:
        architectures = json.loads((locate(reference, "model").path / "config.json").read_bytes())["architectures"]
        return next((kind for kind, head in TASK_HEADS.items() if architectures[0].endswith(f"For{head}")), None)
    except (OSError, ValueError, LookupError, TypeError, AttributeError):
        return None  # loading it says what is wrong
