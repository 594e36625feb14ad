import gzip
import io
import json

import polars as pl
import pytest

from hubkit.core.errors import HubkitError
from hubkit.corpus.read.documents import read_documents
from hubkit.corpus.read.gather import gather
from hubkit.corpus.read.settings import ReadSettings

SENTENCES = [f"Frase {number * 7919 % 10007},\ncon su año." for number in range(3000)]


def read(source, work, **options):
    settings = ReadSettings.parse(options)
    found = gather(source, work, settings)
    return found, {file.split: pl.concat(read_documents(file, settings))["text"].to_list() for file in found.files}


def test_splits_and_cells_arrive_as_given_at_a_pinned_commit(hub, tmp_path):
    repo = hub.add_repo("org/frases", "dataset", {"train.csv": b"text\nNA\n08001\n", "test.csv": b"text\nnull\n"})
    first, splits = read("org/frases", tmp_path)
    assert splits == {"train": ["NA", "08001"], "test": ["null"]}
    repo.commit({"test.csv": b"text\notra\n"})
    assert read("org/frases", tmp_path)[1]["test"] == ["otra"]
    assert read(f"org/frases@{first.revision}", tmp_path)[1] == splits


def as_file(name):
    frame, buffer = pl.DataFrame({"text": SENTENCES}), io.BytesIO()
    if name.endswith(".gz"):
        return gzip.compress("\n".join(json.dumps({"text": text}) for text in SENTENCES).encode())
    frame.write_parquet(buffer, compression="uncompressed") if name.endswith("parquet") else frame.write_csv(buffer)
    return buffer.getvalue()


@pytest.mark.parametrize("suffix", ["parquet", "csv", "jsonl.gz"])
def test_the_cap_takes_whole_rows_and_names_the_rest(hub, tmp_path, suffix):
    names = [f"train-{number}.{suffix}" for number in range(2)]
    hub.add_repo("org/grande", "dataset", {name: as_file(name) for name in names})
    found, splits = read("org/grande", tmp_path, max_download="4kb")
    assert 50 < len(splits["train"]) < 200 and splits["train"] == SENTENCES[: len(splits["train"])]
    assert set(found.unused) == {f"the rest of {names[0]}", names[1]}
    assert not hub.asked(f"GET .*resolve.*{names[1]}")


def test_one_of_several_subsets_must_be_named(hub, tmp_path):
    card = "---\nconfigs:\n- {config_name: es, data_files: es.csv}\n- {config_name: gn, data_files: gn.csv}\n---\n"
    hub.add_repo(
        "org/varias", "dataset", {"README.md": card.encode(), "es.csv": b"text\nsol\n", "gn.csv": b"text\nkuarahy\n"}
    )
    with pytest.raises(HubkitError, match=r"'es', 'gn'.*--subset"):
        read("org/varias", tmp_path)
    assert read("org/varias", tmp_path, subset="gn")[1] == {"train": ["kuarahy"]}


def test_an_unknown_dataset_is_one_sentence(hub, tmp_path):
    with pytest.raises(HubkitError, match="org/nada"):
        read("org/nada", tmp_path)
