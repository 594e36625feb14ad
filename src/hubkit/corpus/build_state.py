"""What the stages of one build share."""

from dataclasses import dataclass
from pathlib import Path

import pyarrow as pa

from hubkit.core.errors import HubkitError
from hubkit.core.measures.dataset import DatasetMeasures, SplitPlan
from hubkit.core.messages import msg
from hubkit.corpus.earlier import Earlier
from hubkit.corpus.read.files import SourceFile
from hubkit.corpus.selection import Findings
from hubkit.corpus.settings import DatasetSettings
from hubkit.corpus.shards import Shard
from hubkit.corpus.sources import Origin, unused_files
from hubkit.corpus.workers import Submit


@dataclass(frozen=True)
class Build:
    origins: list[Origin]
    settings: DatasetSettings
    work: Path
    submit: Submit
    plan: SplitPlan
    excluded: Path | None  # the test sets' texts
    earlier: Earlier | None
    file_order: dict[str, int]  # the order of the files in the build that this one replaces

    def files(self) -> list[tuple[Origin, SourceFile]]:
        """The first copy of a text is the one kept, so old files come before new ones."""
        pairs = ((origin, file) for origin in self.origins for file in origin.files)
        return sorted(pairs, key=lambda pair: self.file_order.get(file_id(*pair), len(self.file_order)))


@dataclass(frozen=True)
class Prepared:
    shards: list[Shard]  # each has `rows` and a `verdict`
    schema: pa.Schema
    text: str  # the column that is measured
    measures: DatasetMeasures  # what is known before writing
    findings: list[Findings]


def file_id(origin: Origin, file: SourceFile) -> str:
    return f"{origin.about.name}/{file.name}"


def not_used(origins: list[Origin], findings: list[Findings]) -> dict[str, str]:
    return unused_files(origins, {(one.origin, name): why for one in findings for name, why in one.unused.items()})


def nothing_to_read(unused: dict[str, str]) -> HubkitError:
    for name, reason in unused.items():
        reason = (
            msg("{reason} ({count} files in all were not used)", reason, len(unused)) if len(unused) > 1 else reason
        )
        return HubkitError("There is no text to build from, since {name} was not used: {reason}.", name, reason)
    return HubkitError("There is no text to build from: the sources are empty.")
