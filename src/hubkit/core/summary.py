"""An artifact at a glance, for a notebook. Its card says the rest."""

from collections.abc import Iterator

from hubkit.core.display import Table
from hubkit.core.manifest import Manifest
from hubkit.core.messages import joined, msg, numeral


def summary(folder: str, manifest: Manifest) -> Table:
    facts = [(msg("kind"), manifest.kind), (msg("language"), manifest.language), (msg("licence"), manifest.license)]
    rows = [(name, value) for name, value in [*facts, *_figures(manifest)] if value]
    return Table([msg("folder"), folder], rows)


def _figures(manifest: Manifest) -> Iterator[tuple[str, str | None]]:
    measured = manifest.measured
    if dataset := measured.dataset:
        yield msg("task"), dataset.task
        yield msg("labels"), ", ".join(dataset.labels)
        yield msg("rows read"), numeral(dataset.rows_read)
        yield msg("rows"), _counts({split: size.rows for split, size in dataset.splits.items()})
        yield msg("words"), _counts({split: size.words for split, size in dataset.splits.items()})
        yield msg("dropped"), _counts(dataset.dropped)
        yield msg("redacted"), _counts(dataset.redacted or {})
        yield msg("unused files"), ", ".join(dataset.unused_files)
    if tokenizer := measured.tokenizer:
        yield msg("vocabulary"), msg("{size:,} ({kind})", tokenizer.vocab_size, tokenizer.kind)
        yield msg("tokens a word"), numeral(tokenizer.overall.tokens_per_word, ".2f")
    if trimming := measured.trimming:
        yield msg("vocabulary"), msg("{before:,} → {after:,}", trimming.original_vocab_size, trimming.vocab_size)
        yield msg("parameters"), msg("{before:,} → {after:,}", trimming.original_parameters, trimming.parameters)
    if training := measured.training:
        yield msg("architecture"), f"{training.architecture}, {training.layers}×{training.width}"
        yield msg("parameters"), numeral(training.parameters)
        yield msg("tokens seen"), numeral(training.tokens_seen)
        if training.held_out_loss is None:
            yield msg("held-out loss"), msg("not measured")
    if measured.finetuning:
        yield msg("task"), measured.finetuning.task
    for result in measured.results("terminal", None):
        yield result.label or msg(result.metric), numeral(result.score.value, f".{result.digits}f")
        yield msg("baselines"), joined(", ", result.worded_baselines())
    if measured.evaluation:
        yield (
            msg("failed gates"),
            joined(", ", (msg(gate.name) for gate in measured.evaluation.gates if not gate.passed)),
        )


def _counts(counts: dict[str, int]) -> str:
    return joined(", ", (joined(" ", [name, numeral(count)]) for name, count in counts.items()))
