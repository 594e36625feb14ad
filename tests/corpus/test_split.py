import polars as pl
import pytest
from corpora import build, build_rows, jsonl, measures, prose, splits, table
from hypothesis import given, settings
from hypothesis import strategies as st

from hubkit import HubkitError
from hubkit.core.measures.dataset import SplitPlan
from hubkit.corpus.split import SPLITS, complete_plan, split_of


def test_no_row_moves_when_a_row_is_added_and_the_files_are_reordered(tmp_path):
    texts = [prose(seed, 8) for seed in range(600)]
    first = build([jsonl(tmp_path / "a.jsonl", texts[:300]), jsonl(tmp_path / "b.jsonl", texts[300:])], tmp_path / "1")
    files = [jsonl(tmp_path / "z.jsonl", [prose(-1000), *texts[:300][::-1]]), tmp_path / "b.jsonl"]
    before = splits(first)
    assert before.items() < splits(build(files[::-1], tmp_path / "2")).items()
    assert all(15 <= list(before.values()).count(split) <= 45 for split in ("validation", "test"))


def test_a_small_corpus_gets_every_split_and_keeps_them_as_it_grows(tmp_path):
    before = splits(build_rows(tmp_path, map(prose, range(3))))
    assert sorted(before.values()) == sorted(SPLITS)
    assert before.items() < splits(build_rows(tmp_path, map(prose, range(200)))).items()


def test_a_new_near_copy_does_not_replace_the_row_that_is_there(tmp_path):
    texts = [prose(seed, 200) for seed in range(20)]
    jsonl(tmp_path / "in" / "m.jsonl", texts)
    before = splits(build(tmp_path / "in", tmp_path / "out"))
    jsonl(tmp_path / "in" / "a.jsonl", [f"{text} Fin." for text in texts])
    assert splits(build(tmp_path / "in", tmp_path / "out")) == before


def test_one_short_document_gives_its_end_to_validation(tmp_path):
    text = "\n\n".join(map(prose, range(20)))
    found = {split: part for part, split in splits(build_rows(tmp_path, [text])).items()}
    assert f"{found['train']}\n\n{found['validation']}" == text
    assert len(found["validation"]) < len(text) / 5


def test_an_author_stays_on_one_side(tmp_path):
    rows = [{"text": prose(seed, 8), "Autor": f"autora{seed % 12}@example.org"} for seed in range(240)]
    found = table(build_rows(tmp_path, rows, group_column="autor", keep_column="autor", redact=False))
    assert found.select("Autor", "split").n_unique() == 12
    assert set(found["split"]) == set(SPLITS)
    redacted = build(tmp_path / "rows.jsonl", tmp_path / "redacted", group_column="autor")
    assert splits(redacted) == splits(tmp_path / "out")
    with pytest.raises(HubkitError, match="No source has a column author: the columns are text, source, Autor"):
        build_rows(tmp_path, rows, group_column="author")


@pytest.mark.parametrize(("books", "whole"), [(10, True), (1, False)])
def test_a_book_stays_whole_where_there_are_enough(tmp_path, books, whole):
    rows = [
        {"text": "\n\n".join(prose(book * 1000 + n, 100) for n in range(70)), "book": str(book)}
        for book in range(books)
    ]
    found = table(build_rows(tmp_path, rows, keep_column="book"))
    assert found.height >= 3 * books
    assert set(found["split"]) == set(SPLITS)
    assert (found.select("book", "split").n_unique() == books) == whole


def test_given_splits_are_kept_and_a_copy_in_train_goes(tmp_path):
    from datasets import Dataset, DatasetDict

    texts = {"train": [prose(1), prose(2), prose(3).upper()], "dev": [prose(4)], "test": [prose(3)]}
    built = build(
        DatasetDict({name: Dataset.from_dict({"text": rows}) for name, rows in texts.items()}), tmp_path / "out"
    )
    assert splits(built) == {prose(1): "train", prose(2): "train", prose(4): "validation", prose(3): "test"}
    assert measures(built).leakage == {"test": 0, "validation": 0}


def test_a_split_column_is_obeyed_and_leaks_in_it_are_counted(tmp_path):
    rows = [
        {"text": text, "part": part} for text, part in [("Uno.", "Train"), ("UNO.", "test"), ("Dos.", "validación")]
    ]
    built = build_rows(tmp_path, rows, split_column="part", duplicates="keep")
    assert splits(built) == {"Uno.": "train", "UNO.": "test", "Dos.": "validation"}
    assert measures(built).leakage == {"test": 1, "validation": 0}
    assert splits(build_rows(tmp_path, rows, split_column="part")) == {"UNO.": "test", "Dos.": "validation"}
    with pytest.raises(HubkitError, match=r"rows\.jsonl, column part: .* not 'examen'"):
        build_rows(tmp_path, [{"text": "Uno.", "part": "examen"}], split_column="part")


def test_file_names_do_not_decide_the_split(tmp_path):
    for seed, name in enumerate(["test_de_lectura", "farodevigo"]):
        jsonl(tmp_path / "in" / f"{name}.jsonl", [prose(seed * 100 + n, 8) for n in range(50)])
    found = table(build(tmp_path / "in", tmp_path / "out"))
    assert found.filter(split="train")["source"].value_counts()["count"].min() > 35


@settings(max_examples=25)
@given(st.lists(st.integers(0, 2**64 - 1), min_size=1, max_size=12, unique=True))
def test_splits_fill_in_order_of_need(keys):
    index = pl.DataFrame({"_key": pl.Series(keys, dtype=pl.UInt64)})
    index = index.with_columns(_group="_key", _split=pl.lit(None, pl.String), _bytes=1)
    plan = complete_plan(SplitPlan(validation=0.05, test=0.05), lambda: [index[:2], index[2:]], 1 / 8)
    assert set(index.select(split_of(plan))["_split"]) == set(SPLITS[: len(keys)])
