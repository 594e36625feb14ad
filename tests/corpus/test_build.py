import json

import pytest
from corpora import build, build_rows, jsonl, measures, prose, table

from hubkit import HubkitError, build_dataset, check_card, check_dataset


def test_mixed_files_become_one_dataset_that_the_stock_library_loads(tmp_path):
    from datasets import load_dataset

    folder = tmp_path / "textos"
    jsonl(folder / "a.jsonl", [*map(prose, range(30)), {"text": "Tarde.", "pais": "MX"}])
    (folder / "b.csv").write_text("texto;cp\nNA;08001\nLa señal llegó;\n", encoding="utf-8")
    (folder / "foto.jpg").write_bytes(b"\xff\xd8\xff")
    built = build(folder, tmp_path / "out", keep_column="*")
    loaded = load_dataset(str(built.path), cache_dir=str(tmp_path / "cache"))
    assert {name: len(rows) for name, rows in loaded.items()} == {n: s.rows for n, s in measures(built).splits.items()}
    assert loaded["train"].column_names == ["text", "source", "pais", "cp"]
    assert table(built).filter(text="NA").select("source", "pais", "cp").row(0) == ("b.csv", None, "08001")
    assert sum(size.bytes for size in measures(built).splits.values()) == table(built)["text"].str.len_bytes().sum()
    assert list(measures(built).unused_files) == ["foto.jpg"]
    assert check_card(built).ok and check_dataset(built).ok
    assert sorted(path.name for path in tmp_path.iterdir()) == ["cache", "out", "textos"]


def test_nothing_personal_or_local_is_written(tmp_path):
    mail = "ana.ruiz@example.org"
    rows = [
        {"text": f"{prose(1)} Escribe a {mail}.", "contacto": mail},
        f"{mail} " * 60,
        f"{prose(1)} Escribe a b@example.org.",
    ]
    jsonl(tmp_path / "in" / f"de {mail} .jsonl", rows)
    (tmp_path / "in" / f"{mail} .jpg").write_bytes(b"x")
    built = build(tmp_path / "in", tmp_path / "out", exclude=jsonl(tmp_path / "exam.jsonl", ["Otra."]))
    assert measures(built).dropped == {"exact_duplicate": 1, "repetition": 1}
    written = [(built.path / name).read_text(encoding="utf-8") for name in ["hubkit.json", *built.manifest.card_files]]
    for text in [*written, table(built).write_json()]:
        assert "ruiz" not in text and tmp_path.name not in text


def test_an_unchanged_build_does_nothing_and_a_changed_source_is_seen(tmp_path):
    first = build_rows(tmp_path, map(prose, range(5)))
    made = (first.path / "hubkit.json").stat().st_mtime_ns
    assert (build_rows(tmp_path, map(prose, range(5)), workers=2).path / "hubkit.json").stat().st_mtime_ns == made
    assert table(build_rows(tmp_path, map(prose, range(6)))).height == 6


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        (None, {}, "no file or folder"),
        ("", {}, "no text to build from"),
        ('{"text": " "}\n{"text": "####"}\n', {"text_column": "text"}, "every row was dropped"),
        ('{"text": "Uno."}\n{"text": \n{"text": "Tres."}\n', {}, r"a\.jsonl, line 2"),
        ('{"text": "Uno."}\n', {"license": "cc-by-4"}, r"such as cc-by-4\.0"),
        ('{"text": "Uno."}\n', {"language": "español"}, "not a language code"),
        ('{"text": "Uno."}\n', {"label_column": "x"}, "give the task too"),
        ('{"text": "Uno."}\n', {"task": "classification", "clean": "web"}, "applies to a corpus"),
    ],
)
def test_a_mistake_gets_one_sentence_and_leaves_nothing(tmp_path, content, options, message):
    if content is not None:
        (tmp_path / "a.jsonl").write_text(content, encoding="utf-8")
    with pytest.raises(HubkitError, match=message):
        build(tmp_path / "a.jsonl", tmp_path / "out", **options)
    assert {path.name for path in tmp_path.iterdir()} <= {"a.jsonl"}


def test_the_licence_is_never_defaulted(tmp_path):
    with pytest.raises(HubkitError, match="license is required"):
        build_dataset(jsonl(tmp_path / "a.jsonl", ["Uno."]), out=tmp_path / "out", language="es")


def test_labelled_data_keeps_its_splits_and_reports_its_leaks(tmp_path):
    from datasets import load_dataset

    def rows(*pairs):
        return [{"text": text, "label": label} for text, label in pairs]

    jsonl(tmp_path / "in" / "train.jsonl", rows(("Bien.", "pos"), ("Bien.", "pos"), ("Mal.", "neg"), ("Ya.", "neu")))
    jsonl(tmp_path / "in" / "test.jsonl", rows(("BIEN.", "pos"), ("Peor.", "neg")))
    built = build(tmp_path / "in", tmp_path / "out", task="classification", variety="es-CL")
    found = measures(built)
    assert {name: size.rows for name, size in found.splits.items()} == {"train": 4, "test": 2}
    assert (found.duplicates, found.leakage, found.dropped) == ({"test": 0, "train": 1}, {"test": 1}, {})
    test = load_dataset(str(built.path), split="test", cache_dir=str(tmp_path / "cache"))
    assert test.features["label"].int2str(list(test["label"])) == ["pos", "neg"]
    assert found.varieties["es-CL"].rows == 6


def test_unsplit_labelled_data_keeps_a_repeated_text_on_one_side(tmp_path):
    rows = [{"text": prose(n % 20, 6), "label": "ab"[n % 2]} for n in range(60)]
    found = measures(build_rows(tmp_path, rows, task="classification"))
    assert (found.leakage, sum(found.duplicates.values())) == ({"test": 0, "validation": 0}, 40)


def test_the_command_reads_a_list_of_sources(tmp_path, cli):
    jsonl(tmp_path / "leyes" / "a.jsonl", [*map(prose, range(5)), prose(0)])
    (tmp_path / "fuentes.yaml").write_text("sources:\n  - path: leyes\n    variety: es_uy\n", encoding="utf-8")
    arguments = [
        "--sources",
        tmp_path / "fuentes.yaml",
        "--language",
        "es",
        "--license",
        "mit",
        "--out",
        tmp_path / "o",
    ]
    run = cli("dataset", "build", *arguments)
    assert (run.returncode, run.stdout.split()[:2]) == (0, ["split", "rows"])
    assert "exact_duplicate 1" in run.stderr and "hubkit push" in run.stderr
    assert json.loads(cli("dataset", "build", *arguments, "--json").stdout)["measured"]["dataset"]["varieties"]["es-UY"]
    assert cli("dataset", "build", *arguments[2:]).returncode == 2


def test_columns_with_awkward_names_are_kept(tmp_path):
    built = build_rows(
        tmp_path, [{"text": "Uno dos.", "*": "a", "^b$": "b", "reason": "c", "rows": "d"}], keep_column="*"
    )
    assert table(built).row(0)[2:6] == ("a", "b", "c", "d")


@pytest.mark.parametrize("task", [None, "tagging"])
def test_the_manifest_is_redacted_even_where_the_data_is_not(tmp_path, task):
    words = ["Llame", "al", "+34", "612", "345", "678"]
    row = {"tokens": words, "tags": ["O"] * 6} if task else {"text": " ".join(words)}
    built = build_rows(tmp_path, [row], task=task, redact=False)
    assert "678" in table(built).write_json()
    assert "678" not in json.dumps(measures(built).examples)


def test_without_a_language_identifier_a_build_says_so_and_drops_nothing_by_language(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr("hubkit.corpus.identify.pycld2", None)
    rows = [prose(number) for number in range(5)]
    with pytest.raises(HubkitError, match="pip install pycld2"):
        build_rows(tmp_path, rows, other_languages="drop")
    assert measures(build_rows(tmp_path, rows)).languages == {"und": 5}
    assert capsys.readouterr().err.count("is not checked") == 1


@pytest.mark.parametrize("text", ["Uno.\nDos.", "palabra " * 40])
def test_a_text_in_place_of_a_path_is_refused_without_quoting_it(tmp_path, text):
    with pytest.raises(HubkitError, match=r"^A source is a path, not the text itself"):
        build([text], tmp_path / "out")
