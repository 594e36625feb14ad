"""A model that is being evaluated, and what its kind can be asked."""

from dataclasses import dataclass

from hubkit.core.artifact import StrPath
from hubkit.core.errors import HubkitError
from hubkit.evaluation.engine import Scorer
from hubkit.models.kinds import TASK_KINDS, Kind
from hubkit.models.loading import Loaded, load_model, model_kind


@dataclass(frozen=True)
class EvaluatedModel:
    reference: StrPath
    kind: Kind
    loaded: Loaded
    scorer: Scorer | None  # of a masked or causal model

    @classmethod
    def open(cls, reference: StrPath) -> "EvaluatedModel":
        kind = model_kind(reference)
        if kind == "seq2seq" or kind in TASK_KINDS:
            return cls(reference, kind, load_model(reference, kind), None)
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
                "{name} is an encoder-decoder, which gives no probability to a text by itself: "
                "leave out --data and --probe.",
                self.name,
            )
        if self.kind == "classifier":
            raise HubkitError(
                "{name} is a classifier, which takes only a sentiment probe: "
                "evaluate the model that it was fine-tuned from.",
                self.name,
            )
        if self.scorer is None:
            raise HubkitError(
                "{name} has no trained fill-mask head: evaluate the model that it was fine-tuned from.", self.name
            )
        return self.scorer
