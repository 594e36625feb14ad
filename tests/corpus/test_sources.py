"""Varieties, licences and credit, and new versions of a dataset."""

import pytest
from corpora import build, build_rows, jsonl, measures, prose, splits, table

from hubkit import HubkitError, push
from hubkit.corpus.licenses import conflict, source_license
from hubkit.corpus.names import standard_tag


def test_one_spelling_for_each_variety_and_licence():
    given = ["es-MX", "es_mx", " ES-mx", "es-419", "spa", "no", "tl", "gn", "quz"]
    assert list(map(standard_tag, given)) == ["es-MX", "es-MX", "es-MX", "es-419", "es", "no", "tl", "gn", "quz"]
    assert source_license("CC BY-SA 4.0") == "cc-by-sa-4.0"
    for wrong in ["mexicano", "", "es-", "zz"]:
        with pytest.raises(ValueError, match="not a language code"):
            standard_tag(wrong)


def test_each_source_keeps_its_metadata_and_is_counted(tmp_path):
    news = {"path": jsonl(tmp_path / "a.jsonl", ["Uno dos.", "Tres."]), "variety": "es_mx", "domain": "news"}
    laws = {"path": jsonl(tmp_path / "b.jsonl", ["Cuatro."]), "variety": "es-419", "license": "CC0", "credit": "IMPO"}
    built = build([laws, news], tmp_path / "out")
    found = measures(built)
    assert [(s.name, s.size.rows, s.size.words, s.license, s.credit) for s in found.sources] == [
        ("a.jsonl", 2, 3, "cc-by-4.0", None),
        ("b.jsonl", 1, 1, "cc0-1.0", "IMPO"),
    ]
    assert {tag: size.bytes for tag, size in found.varieties.items()} == {"es-419": 7, "es-MX": 13}
    assert found.domains["news"].rows == 2
    row = table(built).filter(text="Cuatro.").select("source", "variety", "domain", "license").row(0)
    assert row == ("b.jsonl", "es-419", None, "cc0-1.0")
    again = measures(build(built, tmp_path / "again", license="cc-by-sa-4.0")).sources[0]
    assert (again.license, again.credit) == ("cc-by-4.0", "IMPO")


def test_a_column_gives_each_row_its_variety(tmp_path):
    rows = [{"text": prose(n), "idioma": cell} for n, cell in enumerate(["es_MX", "es_mx", "MX", "español", ""])]
    built = build_rows(tmp_path, rows, variety_column="idioma", language="es-AR")
    assert {tag: size.rows for tag, size in measures(built).varieties.items()} == {"es": 1, "es-AR": 1, "es-MX": 3}
    assert (built.manifest.language, "idioma" in table(built).columns) == ("es", False)
    with pytest.raises(HubkitError, match=r"rows\.jsonl, column idioma: 'porteño' is not a language code"):
        build_rows(tmp_path, [{"text": "Che.", "idioma": "porteño"}], variety_column="idioma")


@pytest.mark.parametrize(
    ("source", "dataset", "reason"),
    [
        ("public-domain", "apache-2.0", None),
        ("cc-by-2.0", "cc-by-sa-4.0", None),
        ("cc-by-sa-3.0", "cc-by-sa-4.0", None),
        ("cc-by-nc-4.0", "cc-by-nc-sa-4.0", None),
        ("cc-by-4.0", "cc0-1.0", "credit"),
        ("cc-by-sa-4.0", "cc-by-sa-3.0", "same terms"),
        ("cc-by-sa-4.0", "other", "same terms"),
        ("cc-by-nc-4.0", "mit", "commercial"),
        ("cc-by-nd-4.0", "cc-by-4.0", "changed versions"),
        ("unknown", "cc-by-4.0", "cannot compare"),
    ],
)
def test_which_licences_combine(source, dataset, reason):
    found = conflict(source, dataset)
    assert found is None if reason is None else reason in found


def test_a_refusal_gives_the_reason_and_a_way_out(tmp_path):
    wiki = {"path": jsonl(tmp_path / "wiki.jsonl", ["Uno."]), "license": "cc-by-sa-4.0"}
    with pytest.raises(HubkitError, match=r"wiki\.jsonl cannot go .* same terms .* use the licence cc-by-sa-4\.0"):
        build(wiki, tmp_path / "out")
    with pytest.raises(HubkitError, match="publish them apart"):
        build([wiki, {**wiki, "license": "cc-by-nc-4.0"}], tmp_path / "out", license="cc-by-sa-4.0")
    with pytest.raises(HubkitError, match=r"A row of rows\.jsonl .* commercial use"):
        build_rows(tmp_path, [{"text": "Uno.", "License": "CC BY-NC 4.0"}])


def test_a_hub_source_brings_the_licence_of_its_card(tmp_path, hub):
    files = {"README.md": b"---\nlicense: cc-by-nc-4.0\n---\n", "train.jsonl": b'{"text": "Uno."}\n'}
    hub.add_repo("org/textos", "dataset", files)
    with pytest.raises(HubkitError, match=r"org/textos cannot go .* commercial use"):
        build("org/textos", tmp_path / "out")
    assert (
        measures(build("org/textos", tmp_path / "out", license="cc-by-nc-sa-4.0")).sources[0].license == "cc-by-nc-4.0"
    )


def test_a_new_version_adds_sources_without_moving_old_rows(tmp_path, hub):
    def rows(seeds):
        return [{"text": prose(seed, 200), "autor": str(seed % 4)} for seed in seeds]

    file = jsonl(tmp_path / "z.jsonl", rows(range(8)))
    first = build(file, tmp_path / "v1", group_column="autor", keep_column="autor", credit="Ana")
    push(first, "org/corpus")
    added = jsonl(tmp_path / "a.jsonl", [*rows(range(7, 30)), prose(0, 200) + " Fin."])
    second = build({"path": added, "variety": "es-UY"}, tmp_path / "v2", extends="org/corpus")
    assert splits(first).items() < splits(second).items()
    assert table(second).select("autor", "split").n_unique() == 4
    found = measures(second)
    assert [(s.name, s.size.rows, s.credit) for s in found.sources] == [("z.jsonl", 8, "Ana"), ("a.jsonl", 22, None)]
    assert (found.rows_read, found.dropped) == (32, {"exact_duplicate": 1, "near_duplicate": 1})
    assert second.manifest.inputs["extends"].hub_id == "org/corpus"


def test_extending_in_place_twice_changes_nothing(tmp_path):
    out = build_rows(tmp_path, map(prose, range(5))).path
    added = jsonl(tmp_path / "more.jsonl", [prose(9)])
    once = build(added, out, extends=out)
    assert table(once).height == 6
    assert build(added, out, extends=out).manifest == once.manifest


@pytest.mark.parametrize(
    ("before", "after", "message"),
    [
        ({}, {"test": 0.3}, "keeps the earlier one's splits"),
        ({}, {"language": "ca"}, "is in es"),
        ({"license": "cc-by-sa-4.0"}, {}, "same terms"),
    ],
)
def test_a_new_version_that_would_break_the_old_one_is_refused(tmp_path, before, after, message):
    first = build_rows(tmp_path, [prose(1)], **before)
    with pytest.raises(HubkitError, match=message):
        build(jsonl(tmp_path / "more.jsonl", [prose(2)]), tmp_path / "v2", extends=first, **after)


def test_a_column_that_only_happens_to_be_called_variety_is_left_alone(tmp_path):
    built = build_rows(
        tmp_path, [{"text": prose(n), "variety": cell} for n, cell in enumerate(["Red", "red", "es_mx"])]
    )
    assert sorted(table(built)["variety"]) == ["Red", "es-MX", "red"]
    assert list(measures(built).varieties) == ["es-MX"]
