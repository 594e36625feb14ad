"""A file format is one reader and one line."""

import csv
import gzip

import pytest
from corpora import build, prose, table
from reading import saved, texts

from hubkit import HubkitError, check_dataset
from hubkit.core.formats import FORMATS, Format, load_function
from hubkit.corpus.read.files import whole_text

STORIES = [prose(number) for number in range(4)]
TOY = "\n%\n".join(STORIES)


def read_fortunes(file, settings, notes):
    yield from whole_text(file, settings).split("\n%\n")


@pytest.fixture
def fortunes(monkeypatch):
    monkeypatch.setattr("hubkit.corpus.read.read_fortunes", read_fortunes, raising=False)
    monkeypatch.setattr(
        "hubkit.core.formats.FORMATS", [*FORMATS, Format((".fortune",), "hubkit.corpus.read:read_fortunes")]
    )


def test_without_its_line_a_format_is_refused(tmp_path):
    with pytest.raises(HubkitError, match=r"does not read \.fortune"):
        texts(tmp_path, "a.fortune", TOY)


def test_a_new_format_is_built_from_compressed_and_redacted(tmp_path, fortunes):
    path = saved(tmp_path, "in/A.FORTUNE.gz", gzip.compress(f"{TOY} eva@example.org".encode("utf-16")))
    built = build(path.parent, tmp_path / "out")
    assert set(table(built)["text"]) == {*STORIES[:-1], f"{STORIES[-1]} [EMAIL]"}


def test_a_new_format_comes_down_from_the_hub(hub, fortunes):
    hub.add_repo("org/a", "dataset", {"a.fortune": TOY})
    assert check_dataset("org/a", language="es").rows == {"train": len(STORIES)}


def test_each_suffix_has_one_format_whose_functions_exist():
    suffixes = [suffix for one in FORMATS for suffix in one.suffixes]
    assert len(suffixes) == len(set(suffixes))
    assert all(callable(load_function(name)) for one in FORMATS for name in (one.reader, one.tables) if name)


def test_a_long_cell_is_read_and_the_callers_csv_limit_stays(tmp_path):
    before, cell = csv.field_size_limit(), "palabra " * 30_000
    assert "".join(texts(tmp_path, "a.csv", f'text,n\n"{cell}",1\n')).count("palabra") == 30_000
    assert csv.field_size_limit() == before < len(cell)
