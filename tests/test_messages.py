"""The catalogues keep in step with the source, and translating alters nothing but hubkit's own words."""

import ctypes
import json
import random
import re
import sys
from types import SimpleNamespace

import pytest
from message_templates import SOURCE, commands, missing, stale
from reading import saved, zipped

from hubkit.cli.main import COMMANDS, load_command
from hubkit.cli.options import print_table
from hubkit.messages import PLACEHOLDER, read_catalogue, translate, user_language

PACKS = {path.parent.name: read_catalogue(path) for path in SOURCE.glob("languages/*/messages.yaml")}
ENGLISH = re.compile(r"(?i)(?<![\w-])(?:the|and|with|next|is|of|should|default:|required|usage|options:)(?![\w-])")
each_pack = pytest.mark.parametrize("language", PACKS)


@pytest.fixture
def spanish(monkeypatch):
    monkeypatch.setenv("HUBKIT_LANG", "es")


def entries(language):
    return [(section, *entry) for section, found in PACKS[language].items() for entry in found.items()]


def test_spanish_has_every_message():
    assert not missing(PACKS["es"]), "run python tests/message_templates.py es"


@each_pack
def test_no_entry_is_stale(language):
    assert not stale(PACKS[language]), f"run python tests/message_templates.py {language}"


@each_pack
def test_a_translation_has_the_same_placeholders_and_options(language):
    for _, english, translation in entries(language):
        theirs = PLACEHOLDER.findall(translation)
        assert sorted(number for number, _ in theirs) == [number for number, _ in PLACEHOLDER.findall(english)], english
        assert {section for _, section in theirs} <= {"", *PACKS[language]}, english
        assert set(re.findall(r"--[a-z-]+", english)) <= set(re.findall(r"--[a-z-]+", translation)), english
        assert english.count(" | ") == translation.count(" | "), english


@each_pack
def test_every_entry_is_reached_and_keeps_a_persons_text(language, monkeypatch):
    monkeypatch.setenv("HUBKIT_LANG", language)
    rng = random.Random(0)
    texts = [
        "dataset",
        "Reading",
        "it·has·no·text",
        "{0}",
        "{1:parts}",
        r"C:\1\año",
        "[bold]«ñ»",
        "%s$&",
        "日本語",
        "12,345",
    ]
    for section, english, translation in entries(language):
        given, shown = {}, {}
        for number, spec in PLACEHOLDER.findall(english):
            is_ours = f"{{{number}:" in translation
            given[number] = "1,234" if spec else "·" if is_ours else rng.choice(texts)
            shown[number] = f"1{PACKS[language]['numbers'][',']}234" if spec else given[number]
        message, expected = (
            PLACEHOLDER.sub(lambda found, values=values: values[found[1]], template)
            for template, values in ((english, given), (translation, shown))
        )
        assert translate(message, section) == expected


def test_a_message_inside_a_message_is_translated_and_a_name_like_it_is_not(spanish):
    assert translate("Not used: it has no text: it has no text.") == "No se usó it has no text: no tiene texto."
    english = "Error: a b.xlsx, sheet line 3, row 4, has no row 2: fill it in, or remove the row (2 rows are like it)."
    spanish = "Error: a b.xlsx, hoja line 3, fila 4, no tiene row 2: rellénalo o quita la fila (hay 2 filas así)."
    assert translate(english) == spanish


@pytest.mark.parametrize(
    "message",
    [
        "Nobody wrote this.",
        "a cannot be read as b cannot be read as utf-8 text: save it as UTF-8.",
        "No source has a column a: the columns are b" + ": the columns are b, c." * 5000,
        "Nothing was pushed. " + "a " * 5000,
    ],
    ids=["unknown", "two readings", "endless repeats", "endless readings"],
)
def test_what_cannot_be_read_for_sure_stays_in_english(spanish, message):
    assert translate(message) == message


def test_a_table_translates_only_its_own_words(spanish, capsys):
    print_table(["split", "rows", "duplicates"], [["1,234", "1,234", "x"]], worded=[1])
    print_table(["split", "my folder"], [])
    lines = [re.split(" +", line.strip(" ")) for line in capsys.readouterr().out.splitlines()]
    assert lines == [["partición", "filas", "duplicados"], ["1,234", "1\xa0234", "x"], ["split", "my", "folder"]]


@pytest.mark.parametrize(
    ("variables", "language"),
    [
        ({"LANG": "es_MX.UTF-8"}, "es"),
        ({"LANG": "es_MX.UTF-8", "HUBKIT_LANG": "en"}, "en"),
        ({"LANG": "es_ES", "LC_ALL": "C.UTF-8"}, "en"),
        ({"LANG": "en_GB", "LC_MESSAGES": "es_ES@euro", "LC_ALL": ""}, "es"),
        ({"LANG": "en_GB", "LANGUAGE": "es:en"}, "es"),
        ({"HUBKIT_LANG": "ES-419"}, "es"),
        ({"HUBKIT_LANG": "../es"}, "en"),
        ({}, "es"),
    ],
)
def test_the_language_is_the_override_then_the_locale_then_windows(variables, language, monkeypatch):
    mexican = SimpleNamespace(kernel32=SimpleNamespace(GetUserDefaultUILanguage=lambda: 0x080A))
    with monkeypatch.context() as patch:
        patch.setattr("os.environ", variables)
        patch.setattr(sys, "platform", "win32")
        patch.setattr(ctypes, "windll", mexican, raising=False)
        found = user_language()
    assert found == language


def test_every_help_page_is_in_spanish(spanish, cli):
    pages = [[]]
    for name in COMMANDS:
        pages += [[name], *([name, inner.name] for inner in list(commands(load_command(name)))[1:])]
    for words in pages:
        page = cli(*words, "--help")
        assert page.returncode == 0 and page.stdout.startswith("Uso: ") and not ENGLISH.findall(page.stdout), (
            page.stdout
        )


@pytest.mark.parametrize(
    "line",
    [
        "trian",
        "train a",
        "train a b --out c",
        "train a --out",
        "train a --out b --tiem 1m",
        "train a --out b",
        "train a --out b --time pronto",
        "train a --out b --time 1m --size enorme",
        "train a --out b --time 1m --seed x",
        "dataset build a --out b",
        "dataset build a --out b --language español --license mit",
        "dataset build a --out b --language es --license libre",
        "dataset build a --out b --language es --license mit --test 0.9",
        "dataset build a --out b --language es --license mit",
        "run a.yaml",
        "push a b/c",
    ],
)
def test_a_mistake_is_explained_in_spanish_with_the_same_status(line, cli, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    english = cli(*line.split())
    monkeypatch.setenv("HUBKIT_LANG", "es")
    spanish = cli(*line.split())
    assert spanish.returncode == english.returncode == 2
    assert spanish.stderr != english.stderr and not ENGLISH.findall(spanish.stderr), spanish.stderr


def test_json_and_the_files_are_the_same_in_every_language(cli, monkeypatch, tmp_path, sample_texts):
    archive = saved(tmp_path, "a.zip", zipped({"a.jsonl": sample_texts.read_bytes(), "viejo.doc": "x"}))
    seen = {}
    for language in ("en", "es"):
        monkeypatch.setenv("HUBKIT_LANG", language)
        (tmp_path / language).mkdir()
        monkeypatch.chdir(tmp_path / language)
        built = cli("dataset", "build", archive, "--language", "es", "--license", "mit", "--out", "a", "--json")
        checks = [cli(*words, "--json").stdout for words in (["dataset", "check", archive], ["card", "check", "a"])]
        files = {file.name: file.read_bytes() for file in (tmp_path / language / "a").glob("*.*") if file.is_file()}
        seen[language] = json.loads(built.stdout), [json.loads(check) for check in checks], files
    assert seen["en"] == seen["es"]
    assert "No se usó a.zip/viejo.doc: hubkit no lee archivos .doc; guárdalo como docx." in built.stderr
