"""The tables and sentences that a manifest's measures become. Cards and the review page share them."""

import json
import math
from dataclasses import dataclass
from typing import Any

from hubkit.cards.markdown import link
from hubkit.cards.snippets import hub_url
from hubkit.cards.subject import Subject
from hubkit.cards.wording import Wording
from hubkit.measures.dataset import Size
from hubkit.measures.evaluation import ProbeResult
from hubkit.measures.record import Estimate

MAX_ROWS = 50
MAX_CELL = 280
# A probe says nothing of bias unless the model does better than a coin on the grammar that it relies on.
CHANCE = 0.5

Table = tuple[list[str], list[list[Any]]]


def shorten(value: object) -> str:
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, default=str)
    return text if len(text) <= MAX_CELL else f"{text[:MAX_CELL]}…"


@dataclass(frozen=True)
class Figures:
    subject: Subject
    say: Wording

    def _table(self, columns: str, rows: list[list[Any]]) -> Table:
        if len(rows) > MAX_ROWS:
            more = self.say.plain("more", count=self.say.number(len(rows) - MAX_ROWS))
            rows = [*rows[:MAX_ROWS], [more] + [None] * (len(rows[0]) - 1)]
        return [self.say.plain(f"column.{column}") for column in columns.split()], rows

    def sizes(self, column: str, sizes: dict[str, Size]) -> Table:
        say, total = self.say, sum(size.rows for size in sizes.values()) or 1
        rows = [
            [
                *(name, say.number(size.rows), say.percent(size.rows / total)),
                *((say.number(size.words), say.size(size.bytes)) if size.bytes else (None, None)),
            ]
            for name, size in sizes.items()
        ]
        return self._table(f"{column} rows share words size", rows)

    def counts(self, columns: str, counts: dict[str, int], group: str = "", total: int = 0) -> Table:
        say = self.say
        rows = [
            [say.name(group, name), say.number(count), say.percent(count / total) if total else None]
            for name, count in sorted(counts.items(), key=lambda item: -item[1])
        ]
        return self._table(f"{columns} share", rows)

    def pairs(self, columns: str, values: dict[str, Any]) -> Table:
        return self._table(columns, [[name, value] for name, value in values.items()])

    def sources(self) -> Table:
        dataset, say = self.subject.manifest.measured.dataset, self.say
        sources = dataset.sources if dataset else []
        total = sum(source.size.rows for source in sources) or 1
        rows = [
            [
                *(link(source.name, source.url), source.revision, source.variety, source.domain),
                *(say.number(source.size.rows), say.percent(source.size.rows / total), say.number(source.size.words)),
                *(source.license, source.credit),
            ]
            for source in sources
        ]
        return self._table("source revision variety domain rows share words license credit", rows)

    def examples(self) -> Table:
        dataset = self.subject.manifest.measured.dataset
        examples, labels = (dataset.examples, dataset.labels) if dataset else ([], [])
        columns = list(dict.fromkeys(column for row in examples for column in row))[:12]

        def cell(column: str, value: Any) -> str:
            if isinstance(value, list) and column in ("tokens", "tags"):
                return shorten(" ".join(cell(column, item) for item in value))
            if column in ("label", "tags") and isinstance(value, int) and 0 <= value < len(labels):
                return labels[value]
            return "" if value is None else shorten(value)

        return columns, [[cell(column, row.get(column)) for column in columns] for row in examples[:5]]

    def inputs(self) -> Table:
        rows = [
            [
                self.say.name("role", role),
                link(read.name, hub_url(read.hub_id, role, read.revision)),
                *(read.revision, read.sha256[:12], read.license, "; ".join(read.credit)),
            ]
            for role, read in self.subject.manifest.inputs.items()
        ]
        return self._table("role name revision hash license credit", rows)

    def splitting(self) -> Table:
        tokenizer, say = self.subject.manifest.measured.tokenizer, self.say
        parts = {say.plain("overall"): tokenizer.overall, **tokenizer.varieties} if tokenizer else {}
        rows = [
            [name, say.number(part.words), say.number(part.tokens_per_word, 2), say.percent(part.whole_word_share)]
            for name, part in parts.items()
        ]
        return self._table("variety words tokens_per_word whole_words", rows)

    def held_out(self) -> Table:
        """Loss and accuracy beside those of word frequencies alone."""
        manifest, say, scores = self.subject.manifest, self.say, {}
        if (run := manifest.measured.training) and run.held_out_loss is not None:
            name = manifest.inputs["dataset"].name if "dataset" in manifest.inputs else ""
            scores[name, "validation"] = [
                *(run.held_out_loss, run.baseline_loss, run.held_out_accuracy, run.baseline_accuracy)
            ]
        if held := self.subject.evaluation and self.subject.evaluation.held_out:
            scores[held.dataset.name, held.split] = [
                *(held.loss, held.baseline_loss, held.accuracy, held.baseline_accuracy)
            ]
        rows = [
            [*place, *(say.number(loss, 2) for loss in found[:2]), *map(say.percent, found[2:])]
            for place, found in scores.items()
        ]
        return self._table("dataset split loss baseline_loss accuracy baseline_accuracy", rows)

    def tasks(self) -> Table:
        say = self.say
        rows = [
            [
                link(result.dataset.name, hub_url(result.dataset.hub_id, "dataset", result.dataset.revision)),
                *(result.split, say.number(result.rows), result.metric, self.estimate(result.scores[result.metric])),
                len(result.by_seed),
                "; ".join(f"{say.name('baseline', name)}: {say.number(score, 3)}" for name, score in baselines),
            ]
            for result in self.subject.task_results
            for baselines in [result.baselines.items()]
        ]
        return self._table("dataset split rows metric score seeds baselines", rows)

    def task_warnings(self) -> list[str]:
        say, warnings = self.say, []
        for result in self.subject.task_results:
            name, score = result.dataset.name, result.scores[result.metric].value
            if better := [say.name("baseline", rival) for rival, value in result.baselines.items() if value >= score]:
                warnings.append(say.plain("task.beaten", dataset=name, baselines=", ".join(better)))
            if result.collapsed_runs:
                warnings.append(say.plain("task.collapsed", dataset=name, count=result.collapsed_runs))
            if result.pretraining_overlap:
                warnings.append(say.plain("task.overlap", dataset=name, count=say.number(result.pretraining_overlap)))
        return warnings

    def fills(self) -> Table:
        rows = [
            [fill.text, ", ".join(f"{word} ({self.say.percent(share)})" for word, share in fill.fills)]
            for fill in (self.subject.evaluation.fills if self.subject.evaluation else [])
        ]
        return self._table("sentence fills", rows)

    def probes(self) -> Table:
        say = self.say
        rows = [
            [
                *(probe.name, say.number(probe.items), say.number(probe.ties), self.share(probe.score)),
                *(say.percent(probe.neutral), probe.competence and self.share(probe.competence)),
                *(probe.rule, probe.provenance),
            ]
            for probe in (self.subject.evaluation.probes if self.subject.evaluation else [])
        ]
        return self._table("probe items ties score neutral competence rule provenance", rows)

    def finding(self, probe: ProbeResult) -> str:
        """One sentence in plain words. None of them calls a model unbiased."""
        score, neutral = probe.score, probe.neutral
        if neutral is None:
            key = "plain"
        elif probe.competence and (probe.competence.low or probe.competence.value) <= CHANCE:
            key = "incompetent"
        elif score.low is None or score.high is None or score.low <= neutral <= score.high:
            key = "inconclusive"
        else:
            key = "above" if score.value > neutral else "below"
        figures = {"score": self.share(score), "neutral": self.say.percent(neutral)}
        return self.say.plain(f"probe.{key}", name=probe.name, items=self.say.number(probe.items), **figures)

    def estimate(self, estimate: Estimate) -> str:
        return _with_interval(estimate, [self.say.number(value, 3) for value in dict(estimate).values()])

    def share(self, estimate: Estimate) -> str:
        return _with_interval(estimate, [self.say.percent(value) for value in dict(estimate).values()])

    def ignorance(self) -> list[str]:
        """How little a briefly trained model knows, from its own figures."""
        training, say = self.subject.manifest.measured.training, self.say
        if training is None:
            return []
        sentences = []
        if self.subject.knows_little:
            read = {"seen": say.number(training.tokens_seen), "corpus": say.number(training.corpus_tokens)}
            sentences.append(say.plain("little.read", time=say.duration(training.seconds), **read))
            if training.held_out_accuracy is not None and math.isfinite(training.held_out_accuracy):
                shares = {"right": training.held_out_accuracy, "wrong": 1 - training.held_out_accuracy}
                sentences.append(say.plain("little.accuracy", **{k: say.percent(v) for k, v in shares.items()}))
            sentences.append(say.plain("little.use"))
        if self.subject.fails_baseline:
            sentences.append(say.plain("little.no_better"))
        return sentences

    def license_terms(self) -> list[str]:
        """The conditions in the licence ids of the artifact and of all that it was made from."""
        manifest = self.subject.manifest
        sources = manifest.measured.dataset.sources if manifest.measured.dataset else []
        licenses = [manifest.license, *(part.license for part in [*manifest.inputs.values(), *sources])]
        parts = {part for name in licenses if name for part in name.lower().split("-")}
        return [self.say.plain(f"terms.{term}") for term in ("by", "sa", "nc", "nd", "other") if term in parts]


def _with_interval(estimate: Estimate, texts: list[str]) -> str:
    return texts[0] if estimate.low is None or estimate.high is None else "{} ({} – {})".format(*texts)
