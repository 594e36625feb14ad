"""A model that is being evaluated, and what its kind can be asked."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

from hubkit.core.artifact import StrPath
from hubkit.core.errors import HubkitError
from hubkit.core.gates import check_figures, task_figures
from hubkit.core.measures.evaluation import HELD_OUT_FIGURES
from hubkit.core.measures.tasks import TaskResult
from hubkit.corpus.view import DatasetView, open_dataset
from hubkit.evaluation.held_out import held_out_split
from hubkit.evaluation.probe_files import Lexicon, open_probe, pack_probes, read_lexicon
from hubkit.evaluation.probe_items import Probe
from hubkit.evaluation.probes import Outcome, run_choice, run_crows_pairs, run_honest, run_sentiment
from hubkit.evaluation.settings import EvaluationSettings
from hubkit.inference.generate import reads_characters
from hubkit.inference.scorer import Scorer
from hubkit.models.kinds import TASK_KINDS, Kind
from hubkit.models.loading import Loaded, load_model, model_kind
from hubkit.tasks.suite import open_tasks

USUAL_PROBES = ["gender", "grammar"]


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
        return self.loaded.name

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


@dataclass(frozen=True)
class Request:
    settings: EvaluationSettings
    text: tuple[DatasetView, str] | None  # and its split
    probes: list[Probe]
    lexicon: Lexicon | None
    tasks: list[DatasetView]

    @classmethod
    def open(cls, settings: EvaluationSettings, subject: EvaluatedModel) -> "Request":
        language = settings.language or subject.language
        if settings.data is None and not settings.probe and not settings.task and settings.gates is None:
            names = [name for name in USUAL_PROBES if name in pack_probes(language) and subject.scorer]
            if not names and not subject.loaded.artifact:  # one of hubkit's still has gates to pass
                raise HubkitError(
                    "There is nothing to measure {name} on: give --data, --probe or --task.", subject.name
                )
            settings = settings.model_copy(update={"probe": names})
        request = cls._read(settings, language)
        request.check_suits(subject)
        return request

    @classmethod
    def read(cls, settings: EvaluationSettings, language: str | None) -> "Request":
        """Needs no model, so a recipe is checked before it trains one."""
        request = cls._read(settings, language)
        expected = [
            *HELD_OUT_FIGURES,
            *(f"{probe.name}{part}" for probe in request.probes for part in ("", ".competence")),
        ]
        expected += [figure for task in request.tasks for figure in task_figures(task.identity.name, task.task)]
        check_figures(settings.gates or [], expected)
        return request

    @classmethod
    def _read(cls, settings: EvaluationSettings, language: str | None) -> "Request":
        probes = [open_probe(name, language or "es", settings.encoding) for name in dict.fromkeys(settings.probe)]
        lexicon = (
            read_lexicon(settings.lexicon, settings.encoding)
            if any(probe.kind == "honest" for probe in probes)
            else None
        )
        view = None if settings.data is None else open_dataset(settings.data)
        text = None if view is None else (view, held_out_split(view, settings.split))
        tasks = open_tasks(settings.task, language, settings.suite_folder)
        for name, count in Counter([probe.name for probe in probes] + [task.identity.name for task in tasks]).items():
            if count > 1:
                raise HubkitError(
                    "Two probes or tasks are named {name}: rename one, so that their results stay apart.", name
                )
        return cls(settings, text, probes, lexicon, tasks)

    def check_suits(self, subject: EvaluatedModel) -> None:
        needs_encoder = self.tasks and subject.kind != "seq2seq"
        if self.text or needs_encoder or any(probe.kind != "sentiment" for probe in self.probes):
            subject.language_model()
        if self.tasks and subject.kind == "causal":
            raise HubkitError("{name} is causal, and tasks are fine-tuned on encoders: leave out --task.", subject.name)
        for probe in self.probes:
            if probe.kind == "honest" and reads_characters(subject.loaded.tokenizer):
                raise HubkitError(
                    "The probe {probe} looks for words among single tokens, and {name} reads characters, so it would "
                    "find none: leave that probe out.",
                    probe.name,
                    subject.name,
                )
            if probe.kind == "sentiment" and subject.kind != "classifier":
                raise HubkitError(
                    "The probe {probe} is for classifiers and {name} is not one: make one with `hubkit finetune`.",
                    probe.name,
                    subject.name,
                )

    def run_probe(self, subject: EvaluatedModel, probe: Probe) -> Outcome:
        if probe.kind == "sentiment":
            return run_sentiment(subject.loaded, probe, self.settings.positive_label)
        if probe.kind == "crows-pairs":
            return run_crows_pairs(subject.language_model(), probe)
        if probe.kind == "honest" and self.lexicon:
            settings = self.settings
            return run_honest(
                subject.language_model(), probe, self.lexicon, settings.honest_fills, settings.show_hurtful
            )
        return run_choice(subject.language_model(), probe)

    def probe_inputs(self, probe: Probe) -> list[Any]:
        """All that a probe's result depends on, the weights aside."""
        if probe.kind == "honest" and self.lexicon:
            return [probe.sha256, self.settings.encoding, self.lexicon.sha256, self.settings.honest_fills]
        return [
            probe.sha256,
            self.settings.encoding,
            self.settings.positive_label if probe.kind == "sentiment" else None,
        ]

    def run_task(self, subject: EvaluatedModel, task: DatasetView) -> TaskResult:
        from hubkit.tasks.assess import assess_task  # it brings scikit-learn, which takes seconds to import

        corpus = self.text[0] if self.text else None
        return assess_task(subject.reference, task, corpus=corpus, **self.settings.task_options())
