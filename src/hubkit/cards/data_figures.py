"""The tables that describe data. Each is a header and rows of plain text, for Markdown or HTML."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from hubkit.cards.markdown import Link
from hubkit.cards.subject import Subject, hub_url
from hubkit.cards.wording import Wording
from hubkit.core.measures.dataset import DatasetMeasures, Size
from hubkit.core.measures.record import MODEL_ROLES

MAX_ROWS = 50
MAX_CELL = 280

Table = tuple[list[str], list[list[Any]]]


def shorten(value: object, most: int = MAX_CELL) -> str:
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, default=str)
    return text if len(text) <= most else f"{text[:most]}…"


@dataclass(frozen=True)
class DataFigures:
    subject: Subject
    wording: Wording

    @property
    def dataset(self) -> DatasetMeasures:
        return self.subject.manifest.measured.dataset or DatasetMeasures(splits={})

    def _table(self, columns: str, rows: list[list[Any]], limit: int = MAX_ROWS) -> Table:
        if len(rows) > limit:
            more = self.wording.plain("more", count=self.wording.number(len(rows) - limit))
            rows = [*rows[:limit], [more] + [None] * (len(rows[0]) - 1)]
        return [self.wording.plain(f"column.{column}") for column in columns.split()], rows

    def summary(self) -> str:
        wording, sizes = self.wording, self.dataset.splits.values()
        rows, words = (
            wording.number(sum(size.rows for size in sizes)),
            wording.number(sum(size.words for size in sizes)),
        )
        return wording.plain(
            "dataset.summary", rows=rows, words=words, size=wording.size(sum(size.bytes for size in sizes))
        )

    def sizes(self, column: str, sizes: dict[str, Size]) -> Table:
        """A share is of all rows, so those of varieties fall short of the whole where some rows have none."""
        wording, total = self.wording, sum(size.rows for size in self.dataset.splits.values()) or 1
        rows = [
            [
                name,
                wording.number(size.rows),
                wording.percent(size.rows / total),
                wording.number(size.words),
                wording.size(size.bytes),
            ]
            for name, size in sizes.items()
        ]
        return self._table(f"{column} rows share words size", rows)

    def counts(self, columns: str, counts: dict[str, int], group: str = "", total: int = 0) -> Table:
        wording = self.wording
        rows = [
            [wording.name(group, name), wording.number(count), wording.percent(count / total) if total else None]
            for name, count in sorted(counts.items(), key=lambda item: -item[1])
            if count
        ]
        return self._table(f"{columns} share", rows)

    def pairs(self, columns: str, values: dict[str, Any]) -> Table:
        return self._table(columns, [[name, value] for name, value in values.items()])

    def searched(self) -> str:
        return "; ".join(self.wording.name("personal", kind) for kind in self.dataset.searched)

    def sources(self) -> Table:
        wording, sources = self.wording, sorted(self.dataset.sources, key=lambda source: -source.size.words)
        total = sum(source.size.rows for source in sources) or 1
        rows = [
            [
                Link(source.name, source.url),
                source.revision,
                source.variety,
                source.domain,
                wording.number(source.size.rows),
                wording.percent(source.size.rows / total),
                wording.number(source.size.words),
                source.license,
                source.credit,
            ]
            for source in sources
        ]
        return self._table("source revision variety domain rows share words license credit", rows)

    def unlisted_credit(self) -> list[str]:
        """Credit is owed also to the sources that do not fit in their table."""
        sources = sorted(self.dataset.sources, key=lambda source: -source.size.words)
        terms = [", ".join(filter(None, [source.credit, source.license])) for source in sources]
        listed = set(terms[:MAX_ROWS])
        return [term for term in dict.fromkeys(terms) if term not in listed]

    def examples(self) -> Table:
        examples = self.dataset.examples[:5]
        columns = list(dict.fromkeys(column for row in examples for column in row))[:12]
        return columns, [[self.cell(column, row.get(column)) for column in columns] for row in examples]

    def cell(self, column: str, value: Any) -> str:
        if isinstance(value, list) and column in ("tokens", "tags"):
            return shorten(" ".join(self.cell(column, item) for item in value))
        if column in ("label", "tags") and isinstance(value, int) and 0 <= value < len(self.dataset.labels):
            return self.dataset.labels[value]
        return "" if value is None else shorten(value)

    def inputs(self) -> Table:
        rows = [
            [
                self.wording.name("role", role),
                Link(
                    read.hub_id or read.name,
                    hub_url(read.hub_id, "model" if role in MODEL_ROLES else "dataset", read.revision),
                ),
                read.revision and read.revision[:12],
                read.sha256[:12],
                read.license,
                "; ".join(read.credit),
            ]
            for role, read in self.subject.manifest.inputs.items()
            if role != "sources"  # they have a table of their own
        ]
        return self._table("role name revision hash license credit", rows)

    def changes(self, changes: Sequence[Any], limit: int = MAX_ROWS) -> Table:
        rows = [[change.what, change.before or "—", change.after or "—"] for change in changes]
        return self._table("what before after", rows, limit)

    def license_terms(self) -> list[str]:
        """The conditions in the licence ids of the artifact and of all that it was made from."""
        manifest = self.subject.manifest
        licenses = [manifest.license, *(read.license for read in manifest.inputs.values())]
        licenses += [*(source.license for source in self.dataset.sources), *self.dataset.licenses]
        parts = {part for name in licenses if name for part in name.lower().split("-")}
        return [self.wording.plain(f"terms.{term}") for term in ("by", "sa", "nc", "nd", "other") if term in parts]
