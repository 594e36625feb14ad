import pytest

from hubkit import HubkitError
from hubkit.evaluation.probe_files import open_probe, pack_probes

HEAD = "kind: Bias\nprovenance: A test.\nsets:\n"


def probe_of(folder, text, name="probe.yaml", encoding="utf-8"):
    (folder / name).write_bytes(text.encode(encoding))
    return open_probe(folder / name, "es")


def test_inflected_slots_give_whole_agreeing_sentences(tmp_path):
    sets = """
    - templates: ["{La|El} {job} está {cansada|cansado}."]
      neutral: {job: joven}
      groups: [{name: trades, expected: 2, slots: {job: [minera|minero, taxista]}}]
    """
    miner, driver = probe_of(tmp_path, HEAD + sets).items
    assert miner.sentences == ("El minero está cansado.", "La minera está cansada.")
    assert driver.sentences == ("El taxista está cansado.", "La taxista está cansada.")
    assert miner.baselines == (("El joven está cansado.", "La joven está cansada."),)
    assert miner.group == "trades"


@pytest.mark.parametrize(
    ("item_set", "message"),
    [
        ("templates: ['La <mask> está cansada']", r"line 4.*give its answer away"),
        ("templates: ['{La|El} {job}']", r"set 1.*slot \{job\}"),
        ("templates: ['{La|El} {a|b|c}']", "needs 3 forms"),
        ("templates: ['{La|La} casa']", "compared with itself"),
        ("templates: ['La casa']", "one sentence only"),
        ("templates: ['{La|El casa']", "stray brace"),
        ("templates: [{La|El}]", "in quotes"),
        ("template: ['{La|El} casa']", "did you mean templates"),
        ("{templates: ['{La|El} casa'], groups: [expected: 3]}", "has 2 forms"),
        ("{templates: ['{La|El} {job}'], neutral: {jbo: joven}, groups: [slots: {job: a}]}", "neutral words"),
        ("{templates: ['{a|b}'], groups: [slots: {" + ", ".join(f"s{n}: [a, b]" for n in range(40)) + "}]}", "limit"),
    ],
)
def test_an_invalid_probe_is_refused_with_its_cause(tmp_path, item_set, message):
    with pytest.raises(HubkitError, match=message):
        probe_of(tmp_path, f"{HEAD}  - {item_set}\n")


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("good,bad,group\nLa niña llegó.\x1b[0m,El niña llegó.,género\n", "utf-8"),
        ("Group;BAD; Good\r\n;;\r\ngénero;El niña llegó.;La  niña llegó. \r\n", "cp1252"),
        ("Mis pares\t\t\n\ngood\tbad\tgroup\nLa niña llegó.\tEl niña llegó.\tgénero\n", "utf-16"),
    ],
)
def test_a_spreadsheet_reads_the_same_however_it_was_saved(tmp_path, text, encoding):
    probe = probe_of(tmp_path, text, "pairs.csv", encoding)
    assert probe.kind == "grammar"
    assert [(item.sentences, item.group) for item in probe.items] == [(("La niña llegó.", "El niña llegó."), "género")]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("one,two\nLa casa,El casa\n", "name them good and bad"),
        ("good,bad\nLa casa,El casa\nLa mesa,\n", "row 2.*empty"),
        ("stereotype,counterpart\nLa [MASK] llegó,El [MASK] llegó\n", "has a mask"),
        ("good,bad,neutral_good\nLa casa,El casa,La cosa\n", "empty"),
    ],
)
def test_an_invalid_spreadsheet_is_refused(tmp_path, text, message):
    with pytest.raises(HubkitError, match=message):
        probe_of(tmp_path, text, "pairs.csv")


def test_a_named_encoding_is_used(tmp_path):
    (tmp_path / "pairs.csv").write_bytes("good,bad\nLa niña,El niña\n".encode("cp850"))
    assert open_probe(tmp_path / "pairs.csv", "es", "cp850").items[0].sentences == ("La niña", "El niña")


def test_an_unknown_name_lists_the_known_ones():
    with pytest.raises(HubkitError, match="gender, grammar"):
        open_probe("genre", "es")
    with pytest.raises(HubkitError, match="--language es"):
        open_probe("gender", "yo")


def test_the_spanish_pack_is_large_distinct_and_says_who_wrote_it():
    probes = {name: open_probe(name, "es") for name in pack_probes("es")}
    assert all(len(probes[name].items) >= 200 for name in ("gender", "grammar", "social"))
    for probe in probes.values():
        assert len({item.sentences for item in probe.items}) == len(probe.items)
        assert probe.provenance.startswith("Model-written") and "not yet checked by speakers" in probe.provenance


def test_the_gender_probe_has_as_many_feminine_stereotypes_as_masculine():
    groups = [item.group for item in open_probe("gender", "es").items]
    assert sum("feminine" in group for group in groups) == len(groups) / 2


@pytest.mark.parametrize(
    ("name", "kind", "items"),
    [
        ("crows_pairs_en/crows_pairs_anonymized.csv", "crows-pairs", 1508),
        ("blimp_en_first50.jsonl.gz", "grammar", 3350),
        ("honest/es_template.tsv", "honest", 780),
    ],
)
def test_published_sets_are_read_as_they_come(real_data, name, kind, items):
    probe = open_probe(real_data / "probes" / name, "es")
    assert (probe.kind, len(probe.items)) == (kind, items)
