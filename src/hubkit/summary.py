"""An artifact at a glance, for a notebook. Its card says the rest."""

from collections.abc import Iterator

from hubkit.display import Table
from hubkit.manifest import Manifest


def summary(folder: str, manifest: Manifest) -> Table:
    facts = [("kind", manifest.kind), ("language", manifest.language), ("licence", manifest.license)]
    rows = [(name, value) for name, value in [*facts, *_figures(manifest)] if value]
    return Table(["folder", folder], rows, worded=(0,))


def _figures(manifest: Manifest) -> Iterator[tuple[str, str | None]]:
    measured = manifest.measured
    if dataset := measured.dataset:
        yield "task", dataset.task
        yield "labels", ", ".join(dataset.labels)
        yield "rows read", f"{dataset.rows_read:,}"
        yield "rows", _counts({split: size.rows for split, size in dataset.splits.items()})
        yield "words", _counts({split: size.words for split, size in dataset.splits.items()})
        yield "dropped", _counts(dataset.dropped)
        yield "redacted", _counts(dataset.redacted or {})
        yield "unused files", ", ".join(dataset.unused_files)
    if tokenizer := measured.tokenizer:
        yield "vocabulary", f"{tokenizer.vocab_size:,} ({tokenizer.kind})"
        yield "tokens a word", f"{tokenizer.overall.tokens_per_word:.2f}"
    if trimming := measured.trimming:
        yield "vocabulary", f"{trimming.original_vocab_size:,} → {trimming.vocab_size:,}"
        yield "parameters", f"{trimming.original_parameters:,} → {trimming.parameters:,}"
    if training := measured.training:
        yield "architecture", f"{training.architecture}, {training.layers}×{training.width}"
        yield "parameters", f"{training.parameters:,}"
        yield "tokens seen", f"{training.tokens_seen:,}"
        if training.held_out_loss is not None and training.baseline_loss is not None:
            yield "held-out loss", f"{training.held_out_loss:.2f}"
            yield "loss of word frequencies alone", f"{training.baseline_loss:.2f}"
        else:
            yield "held-out loss", "not measured"
    if result := measured.finetuning:
        yield "task", result.task
        yield result.metric, f"{result.scores[result.metric].value:.3f}"
        yield "baselines", ", ".join(f"{name} {value:.3f}" for name, value in result.baselines.items())
    if measured.evaluation:
        yield "failed gates", ", ".join(gate.name for gate in measured.evaluation.gates if not gate.passed)


def _counts(counts: dict[str, int]) -> str:
    return ", ".join(f"{name} {count:,}" for name, count in counts.items())
