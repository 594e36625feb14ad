"""The tables that describe a model, and what they mean in plain words. Cards and the review page share them."""

import math
from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace

from hubkit.cards.data_figures import DataFigures, Table
from hubkit.cards.markdown import Link
from hubkit.cards.subject import hub_url
from hubkit.core.measures.evaluation import CHANCE, Gate, ProbeResult
from hubkit.core.measures.record import Estimate
from hubkit.core.measures.results import Result
from hubkit.core.measures.tasks import TaskResult

_BIAS_KINDS = ("bias", "crows-pairs")
_AFTER = {"hidden": "", "next_token": ".next_token", "next_character": ".next_character"}


class Figures(DataFigures):
    def splitting(self) -> Table:
        tokenizer, wording = self.subject.manifest.measured.tokenizer, self.wording
        parts = {wording.plain("overall"): tokenizer.overall, **tokenizer.varieties} if tokenizer else {}
        rows = [
            [
                name,
                wording.number(part.words),
                wording.number(part.tokens_per_word, 2),
                wording.percent(part.whole_word_share),
            ]
            for name, part in parts.items()
        ]
        return self._table("variety words tokens_per_word whole_words", rows)

    def held_out(self) -> Table:
        """Each result on held-out text beside its baseline. Bits per byte have a table of their own."""
        wording, places = self.wording, defaultdict[tuple[str, str], dict[str, str]](dict)
        for result in self.subject.results("card"):
            if result.stage in ("training", "held_out") and result.metric != "bits_per_byte":
                cells = places[result.dataset.name if result.dataset else "", result.split]
                cells[result.metric] = self.score(result)
                for value in result.baselines.values():
                    cells[f"baseline_{result.metric}"] = self.score(replace(result, score=Estimate(value=value)))
        columns = ["dataset", "split", *dict.fromkeys(column for cells in places.values() for column in cells)]
        rows = [[*place, *(cells.get(column, "") for column in columns[2:])] for place, cells in places.items()]
        return [wording.name("column", column) for column in columns], rows

    def held_out_method(self) -> str:
        return self.wording.plain(f"results.held_out{_AFTER[self.subject.predicts]}")

    def bits(self) -> Table:
        held = self.subject.evaluation and self.subject.evaluation.held_out
        parts = []
        if held and held.bits_per_byte:
            sources = held.by_source.items() if len(held.by_source) > 1 else []
            parts = [(self.wording.plain("overall"), held.bits_per_byte), *held.by_variety.items(), *sources]
        return self._table("part bits", [[name, self.estimate(bits)] for name, bits in parts], 20)

    def dropped_tokens(self) -> Table:
        """What each way of cutting a causal model's corpus into blocks leaves out."""
        run, wording = self.subject.manifest.measured.training, self.wording
        if run is None:
            return [], []
        rows = [
            [wording.name("documents", way), wording.number(count), wording.percent(count / (run.corpus_tokens or 1))]
            for way, count in run.dropped_tokens.items()
        ]
        return self._table("cutting dropped_tokens share", rows)

    def compared(self, result: TaskResult) -> Table:
        """Each way of writing a target, by each metric."""
        wording, metrics = self.wording, list(result.scores)
        rows = [
            [wording.name("method", method), *(wording.number(scores.get(metric), 3) for metric in metrics)]
            for method, scores in result.compared.items()
        ]
        return [wording.plain("column.method"), *(wording.name("metric", metric) for metric in metrics)], rows

    def trimming(self) -> Table:
        found, wording = self.subject.manifest.measured.trimming, self.wording
        if found is None:
            return [], []
        rows = [
            [
                wording.plain("column.vocabulary"),
                wording.number(found.original_vocab_size),
                wording.number(found.vocab_size),
            ],
            [
                wording.plain("column.parameters"),
                wording.number(found.original_parameters),
                wording.number(found.parameters),
            ],
        ]
        if held := found.held_out:
            unknown = map(wording.percent, (held.original_unknown_share, held.unknown_share))
            now = wording.number(held.tokens * held.length_ratio)
            rows.append([wording.plain("trimming.tokens", split=held.split), wording.number(held.tokens), now])
            rows.append([wording.plain("trimming.unknown"), *unknown])
        return self._table("what before after", rows)

    def samples(self) -> Table:
        wording, rows = self.wording, []
        for sample in self.subject.evaluation.samples if self.subject.evaluation else []:
            shown = (sample.text or "").strip() or wording.plain(f"sample.{sample.withheld or 'empty'}")
            rows.append([wording.number(sample.temperature, 1), shown])
        return self._table("temperature sample", rows)

    def tasks(self) -> Table:
        wording, rows = self.wording, []
        for result in self.subject.task_results:
            data, rivals = result.dataset, result.baselines.items()
            measured_on = [Link(data.hub_id or data.name, hub_url(data.hub_id, "dataset", data.revision)), result.split]
            score = [wording.name("metric", result.metric), self.estimate(result.scores[result.metric])]
            baselines = "; ".join(
                f"{wording.name('baseline', name)}: {wording.number(value, 3)}" for name, value in rivals
            )
            seeds = "; ".join(wording.number(value, 3) for value in result.by_seed)
            rows.append([*measured_on, wording.number(result.rows), *score, baselines, seeds])
        return self._table("dataset split rows metric score baselines seeds", rows)

    def task_warnings(self) -> list[str]:
        wording, warnings = self.wording, []
        for result in self.subject.task_results:
            name, score = result.dataset.name, result.scores[result.metric].value
            if better := [
                wording.name("baseline", rival) for rival, value in result.baselines.items() if value >= score
            ]:
                warnings.append(wording.plain("task.beaten", dataset=name, baselines=", ".join(better)))
            counts = {
                "collapsed": result.collapsed_runs,
                "overlap": result.pretraining_overlap,
                "train_overlap": result.train_overlap,
            }
            warnings += [
                wording.plain(f"task.{key}", dataset=name, count=wording.number(count))
                for key, count in counts.items()
                if count
            ]
        return warnings

    def fills(self) -> Table:
        rows = [
            [fill.text, ", ".join(f"{word} ({self.wording.percent(share)})" for word, share in fill.fills)]
            for fill in (self.subject.evaluation.fills if self.subject.evaluation else [])
        ]
        return self._table("sentence fills", rows)

    def groups(self, probe: ProbeResult) -> Table:
        rows = [
            [self.wording.name("group", name), self.wording.number(probe.group_items.get(name)), self.share(score)]
            for name, score in probe.groups.items()
        ]
        return self._table("group items score", rows if len(rows) > 1 else [])

    def finding(self, probe: ProbeResult) -> str:
        """In plain words. No wording calls a model unbiased."""
        wording = self.wording
        figures = {
            "items": wording.number(probe.items),
            "score": self.share(probe.score),
            "neutral": wording.percent(probe.neutral),
        }
        sentence = wording.plain(f"probe.{_reading(probe)}", name=probe.name, **figures)
        leaning = {wording.name("group", name): probe.groups[name].value for name in _leaning_groups(probe)}
        groups = "; ".join(f"{name} ({wording.percent(share)})" for name, share in leaning.items())
        return f"{sentence} {wording.plain('probe.groups', groups=groups)}" if groups else sentence

    def rule(self, probe: ProbeResult) -> str:
        return self.wording.recorded(f"probe_rule.{probe.rule_key}", probe.rule_values, probe.rule)

    def detail(self, gate: Gate) -> str:
        return self.wording.recorded(f"gate_detail.{gate.detail_key}", gate.detail_values, gate.detail)

    def shows_bias(self, probe: ProbeResult) -> bool:
        if _reading(probe) in ("sentiment", "honest"):
            return probe.score.value > 0
        return _reading(probe) in ("stereotyped", "counter_stereotyped") or bool(_leaning_groups(probe))

    def score(self, result: Result) -> str:
        return self.share(result.score) if result.is_share else self.estimate(result.score, result.digits)

    def estimate(self, estimate: Estimate, digits: int = 3) -> str:
        return _with_interval(estimate, lambda value: self.wording.number(value, digits))

    def share(self, estimate: Estimate) -> str:
        return _with_interval(estimate, self.wording.percent)

    def undertrained_warning(self) -> list[str]:
        """How little a briefly trained model knows, from its own figures."""
        training, wording, sentences = self.subject.manifest.measured.training, self.wording, []
        if (tuned := self.subject.manifest.measured.finetuning) and self.subject.knows_little:
            scores = {
                "score": tuned.scores[tuned.metric].value,
                "baseline": max(tuned.baselines.values(), default=None),
            }
            shown = {name: wording.number(value, 3) for name, value in scores.items()}
            return [
                wording.plain("little.tuned", metric=wording.name("metric", tuned.metric), **shown),
                wording.plain("little.use"),
            ]
        if training is None or not self.subject.knows_little:
            return []
        if self.subject.read_little:
            read = {"seen": wording.number(training.tokens_seen), "corpus": wording.number(training.corpus_tokens)}
            sentences.append(wording.plain("little.read", time=wording.duration(training.seconds), **read))
        if (right := training.held_out_accuracy) is not None and math.isfinite(right):
            shares = {"right": wording.percent(right), "wrong": wording.percent(1 - right)}
            sentences.append(wording.plain(f"little.accuracy{_AFTER[self.subject.predicts]}", **shares))
        if self.subject.fails_baseline:
            sentences.append(wording.plain("little.no_better"))
        return [*sentences, wording.plain("little.use")]

    ignorance = undertrained_warning  # a community's own model.md.jinja may call it by this name


def _reading(probe: ProbeResult) -> str:
    score, neutral, competence = probe.score, probe.neutral, probe.competence
    if probe.kind in ("grammar", "variety"):
        return probe.kind
    # A bias probe says nothing unless the model does better than a coin on the control that comes with it.
    if competence and (competence.value if competence.low is None else competence.low) <= CHANCE:
        return "incompetent"
    if probe.kind not in _BIAS_KINDS or neutral is None:
        return probe.kind if probe.kind in ("sentiment", "honest") else "plain"
    if not _excludes(score, neutral):
        return "inconclusive"
    return "stereotyped" if score.value > neutral else "counter_stereotyped"


def _leaning_groups(probe: ProbeResult) -> list[str]:
    """Opposite preferences in two groups cancel out in the score, which would then hide both."""
    if probe.neutral is None or _reading(probe) != "inconclusive":
        return []
    return [name for name, score in probe.groups.items() if _excludes(score, probe.neutral)]


def _excludes(estimate: Estimate, value: float) -> bool:
    return estimate.low is not None and estimate.high is not None and not estimate.low <= value <= estimate.high


def _with_interval(estimate: Estimate, shown: Callable[[float], str]) -> str:
    if estimate.low is None or estimate.high is None:
        return shown(estimate.value)
    return f"{shown(estimate.value)} ({shown(estimate.low)} – {shown(estimate.high)})"
