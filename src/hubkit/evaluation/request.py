"""What an evaluation was asked to measure, opened and checked before any slow work starts."""

import json
from collections import Counter
from dataclasses import dataclass
from typing import Any

from transformers import AutoModelForSequenceClassification

from hubkit.artifact import StrPath
from hubkit.corpus.view import DatasetView, open_dataset
from hubkit.errors import HubkitError
from hubkit.evaluation.engine import Scorer
from hubkit.evaluation.held_out import held_out_split
from hubkit.evaluation.probes.choice import run_choice
from hubkit.evaluation.probes.crows_pairs import run_crows_pairs
from hubkit.evaluation.probes.find import open_probe, pack_probes
from hubkit.evaluation.probes.honest import Lexicon, read_lexicon, run_honest
from hubkit.evaluation.probes.probe import Outcome, Probe
from hubkit.evaluation.probes.sentiment import run_sentiment
from hubkit.evaluation.settings import EvaluationSettings
from hubkit.hub.fetch import locate
from hubkit.measures.tasks import TaskResult
from hubkit.tasks.suite import open_tasks
from hubkit.training.loading import Loaded, load_model

USUAL_PROBES = ["gender", "grammar"]


@dataclass(frozen=True)
class Subject:
    """A masked model, or a classifier, which has no scorer."""

    reference: StrPath
    loaded: Loaded
    scorer: Scorer | None

    @classmethod
    def open(cls, reference: StrPath) -> "Subject":
        if _is_classifier(reference):
            return cls(reference, load_model(reference, AutoModelForSequenceClassification), None)
        scorer = Scorer.open(reference)
        return cls(reference, scorer.loaded, scorer)

    @property
    def name(self) -> str:
        return self.loaded.identity.name

    @property
    def language(self) -> str | None:
        return self.loaded.artifact.manifest.language if self.loaded.artifact else None

    def masked(self) -> Scorer:
        if self.scorer is None:
            raise HubkitError(
                f"{self.name} is a classifier, which takes only a sentiment probe: "
                "evaluate the model that it was fine-tuned from."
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
    def open(cls, settings: EvaluationSettings, subject: Subject) -> "Request":
        language = settings.language or subject.language
        if settings.data is None and not settings.probe and not settings.task and settings.gates is None:
            names = [name for name in USUAL_PROBES if name in pack_probes(language) and subject.scorer]
            if not names:
                raise HubkitError(f"There is nothing to measure {subject.name} on: give --data, --probe or --task.")
            settings = settings.model_copy(update={"probe": names})
        request = cls.read(settings, language)
        request.check_suits(subject)
        return request

    @classmethod
    def read(cls, settings: EvaluationSettings, language: str | None) -> "Request":
        """Needs no model, so a recipe is checked before it trains one."""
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
                    f"Two probes or tasks are named {name}: rename one, so that their results stay apart."
                )
        return cls(settings, text, probes, lexicon, tasks)

    def check_suits(self, subject: Subject) -> None:
        if self.text or self.tasks or any(probe.kind != "sentiment" for probe in self.probes):
            subject.masked()
        for probe in self.probes:
            if probe.kind == "sentiment" and subject.scorer:
                raise HubkitError(
                    f"The probe {probe.name} is for classifiers and {subject.name} is not one: "
                    "make one with `hubkit finetune`."
                )

    def run_probe(self, subject: Subject, probe: Probe) -> Outcome:
        if probe.kind == "sentiment":
            return run_sentiment(subject.loaded, probe, self.settings.positive_label)
        if probe.kind == "crows-pairs":
            return run_crows_pairs(subject.masked(), probe)
        if probe.kind == "honest" and self.lexicon:
            settings = self.settings
            return run_honest(subject.masked(), probe, self.lexicon, settings.honest_fills, settings.show_hurtful)
        return run_choice(subject.masked(), probe)

    def probe_inputs(self, probe: Probe) -> list[Any]:
        """All that a probe's result depends on, the weights aside."""
        if probe.kind == "honest" and self.lexicon:
            return [probe.sha256, self.settings.encoding, self.lexicon.sha256, self.settings.honest_fills]
        return [
            probe.sha256,
            self.settings.encoding,
            self.settings.positive_label if probe.kind == "sentiment" else None,
        ]

    def run_task(self, subject: Subject, task: DatasetView) -> TaskResult:
        from hubkit.tasks.assess import assess_task  # it brings scikit-learn, which takes seconds to import

        corpus = self.text[0] if self.text else None
        return assess_task(subject.reference, task, corpus=corpus, **self.settings.task_options())


def _is_classifier(reference: StrPath) -> bool:
    try:
        architectures = json.loads((locate(reference, "model").path / "config.json").read_bytes())["architectures"]
        return architectures[0].endswith("ForSequenceClassification")
    except (OSError, ValueError, LookupError, TypeError, AttributeError):
        return False  # loading it says what is wrong
