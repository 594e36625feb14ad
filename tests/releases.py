"""Versions of a small dataset, and what a repo holds once one is pushed."""

import pyarrow as pa
import pyarrow.parquet as pq

from hubkit.cards.write import write_card
from hubkit.core.artifact import Artifact, writing
from hubkit.core.manifest import Manifest, Measured
from hubkit.core.measures.dataset import DatasetMeasures, Size

REPO = "org/cuentos"


def make_version(out, word="río", **shards):
    """Two rows a shard: `make_version(out, train=3, test=1)`."""
    shards = shards or {"train": 1}
    splits = {split: Size(rows=2 * count, bytes=40 * count, words=8 * count) for split, count in shards.items()}
    measured = Measured(dataset=DatasetMeasures(splits=splits, rows_read=2 * sum(shards.values())))
    with writing(out, "dataset") as draft:
        (draft.path / "data").mkdir()
        for split, count in shards.items():
            for shard in range(count):
                table = pa.table({"text": [f"El {word} {split} {shard}.{row}" for row in range(2)]})
                pq.write_table(table, draft.path / "data" / f"{split}-{shard:05}-of-{count:05}.parquet")
        write_card(draft.seal(Manifest(kind="dataset", language="es", license="cc-by-4.0", measured=measured)))
    return out


def published(folder):
    return {name: (folder / name).read_bytes() for name in Artifact.open(folder).published_files()}


def held(hub, repo_id=REPO, kind="dataset", ref="main"):
    return {name: data for name, data in hub.repo(repo_id, kind).at(ref).files.items() if name != ".gitattributes"}
