import re

import numpy as np
import polars as pl
import pytest
from corpora import build, build_rows, jsonl, measures, prose, table
from hypothesis import given
from hypothesis import strategies as st

from hubkit import check_dataset
from hubkit.corpus import duplicates, shards
from hubkit.corpus.words import exact_key, find_words


def changed(text, every):
    return " ".join("cambio" if place % every == every // 2 else word for place, word in enumerate(text.split()))


def test_keys_keep_accents_and_digits(tmp_path):
    different = ["año", "ano", "sí", "si", "Artículo 12", "Artículo 47", "Gracias.", "una canción"]
    built = build_rows(tmp_path, [*different, "Gracias.", "GRACIAS.", "una \n cancio\u0301n "])
    assert sorted(table(built)["text"]) == sorted(different)
    assert measures(built).dropped == {"exact_duplicate": 3}


def test_the_key_is_xxh3_of_the_folded_text():
    from xxhash import xxh3_64_intdigest

    assert pl.select(exact_key(pl.lit(" El\tAÑO  1 "))).item() == xxh3_64_intdigest("el año 1".encode())


@given(st.lists(st.text("abñ1 ,¿\n", max_size=30), min_size=1, max_size=6))
def test_words_are_those_that_a_regular_expression_finds(texts):
    expected = [re.findall(r"\w+", text) for text in texts]
    words = find_words(pl.Series(texts))
    flat = [word for row in expected for word in row]
    assert words.counts.tolist() == [len(row) for row in expected]
    assert len(set(flat)) == len(set(words.hashes)) == len(set(zip(flat, words.hashes, strict=True)))
    assert len(words.runs(3)[0]) == sum(max(len(row) - 2, 0) for row in expected)


@given(st.lists(st.lists(st.integers(0, 9)), min_size=1, max_size=4))
def test_repeats_do_not_depend_on_the_number_of_passes(keys):
    flat = [key for shard in keys for key in shard]
    starts = np.cumsum([0, *map(len, keys)])
    keyed = [(np.arange(len(one)) + start, np.array(one, np.uint64)) for one, start in zip(keys, starts, strict=False)]
    for total in (0, 2 * duplicates.ROWS_AT_ONCE):
        found = np.concatenate(list(duplicates.repeats(lambda: keyed, total)))
        assert sorted(found) == [row for row, key in enumerate(flat) if key in flat[:row]]


@pytest.mark.parametrize("rows_at_once", [10, duplicates.ROWS_AT_ONCE])
def test_near_copies_go_across_sources_and_shards(tmp_path, monkeypatch, rows_at_once):
    monkeypatch.setattr(shards, "SHARD_BYTES", 30_000)
    monkeypatch.setattr(duplicates, "ROWS_AT_ONCE", rows_at_once)
    originals = [prose(seed, 200) for seed in range(40)]
    distant = [changed(text, 10) for text in originals[20:]]
    near = [changed(text, 200) for text in originals[:20]]
    built = build(
        [jsonl(tmp_path / "b.jsonl", near + distant), jsonl(tmp_path / "a.jsonl", originals)], tmp_path / "out"
    )
    assert sorted(table(built)["text"]) == sorted(originals + distant)
    assert measures(built).dropped == {"near_duplicate": 20}


def test_near_copies_are_found_in_a_script_without_spaces(tmp_path):
    text = "".join(map(chr, np.random.default_rng(0).integers(0x4E00, 0x5000, 300)))
    built = build_rows(tmp_path, [text, text[:150] + "の" + text[150:], text[::-1]], language="ja")
    assert measures(built).dropped == {"near_duplicate": 1}


def test_copies_can_be_kept_and_are_then_counted(tmp_path):
    rows = [prose(1, 200), prose(1, 200), changed(prose(1, 200), 200)]
    assert measures(build_rows(tmp_path, rows, duplicates="exact")).dropped == {"exact_duplicate": 1}
    kept = measures(build_rows(tmp_path, rows, duplicates="keep"))
    assert (kept.dropped, sum(kept.duplicates.values())) == ({}, 1)


def test_rows_that_overlap_a_test_set_are_dropped(tmp_path):
    tests = ["¿Dónde está la estación?", prose(1, 9), prose(2, 80), "Escribe a ana@example.org"]
    overlapping = [tests[0].upper(), f"{prose(3)} {tests[1]} {prose(4)}", " ".join(tests[2].split()[5:25]), tests[3]]
    clear = [prose(5), f"{tests[0]} {prose(6)}"]
    test_set = jsonl(tmp_path / "exam.jsonl", tests)
    built = build_rows(tmp_path, overlapping + clear, exclude=test_set)
    assert sorted(table(built)["text"]) == sorted(clear)
    assert (measures(built).dropped, measures(built).dropped_samples) == ({"test_overlap": 4}, {})
    assert check_dataset(built, against=[test_set]).ok


def test_two_editions_of_a_novel_count_once(real_data, tmp_path):
    editions = [real_data / "wild" / "17340-8.txt", real_data / "wild" / "17340-h.htm"]
    words = [
        table(build(some, tmp_path / str(len(some))))["text"].str.len_chars().sum() for some in (editions[:1], editions)
    ]
    assert words[1] < 1.1 * words[0]
