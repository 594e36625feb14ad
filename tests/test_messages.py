"""The catalogues keep in step with the source, and translating alters nothing but hubkit's own words."""

import ast
import ctypes
import json
import pickle
import random
import re
import subprocess
import sys
import tomllib
from functools import cache
from pathlib import Path
from string import Formatter
from types import SimpleNamespace

import extractors
import numpy as np
import pytest
from babel.messages.extract import extract
from babel.messages.pofile import read_po
from pydantic import Field
from reading import saved, zipped

import hubkit
from hubkit.cards.wording import load_wording
from hubkit.cli.main import COMMANDS, load_command
from hubkit.cli.options import print_table
from hubkit.core.errors import HubkitError
from hubkit.core.messages import joined, msg, numeral, packed, placeholders, translate, unpacked, user_language
from hubkit.core.settings import Settings
from hubkit.corpus.read.limits import Unusable
from hubkit.languages import catalogues

SOURCE = Path(hubkit.__file__).parent
PO_FILES = sorted(path.relative_to(SOURCE / "languages").as_posix() for path in SOURCE.glob("languages/*/*.po"))
ENGLISH = re.compile(r"(?i)(?<![\w-])(?:the|and|with|next|is|of|should|default:|required|usage|options:)(?![\w-])")
ROWS = "And {count:,} more [row|rows]."
each_file = pytest.mark.parametrize("name", PO_FILES)


@pytest.fixture
def spanish(monkeypatch):
    monkeypatch.setenv("HUBKIT_LANG", "es")


@cache
def extracted(domain):
    """The context and English of each entry that `make messages` would write."""
    sources = {
        "messages": [(extractors.messages_and_data, path) for path in SOURCE.rglob("*.py")],
        "help": [(extractors.help_pages, SOURCE / "cli" / "main.py")],
    }.get(domain, [(extractors.phrases, SOURCE / "languages" / "en" / f"{domain}.yaml")])
    found = set()
    for method, path in sources:
        with path.open("rb") as file:
            found |= {(context, english) for _, english, _, context in extract(method, file)}
    return found


@cache
def entries(name):
    with (SOURCE / "languages" / name).open("rb") as file:
        return [entry for entry in read_po(file, abort_invalid=True) if entry.id]


def forms(text):
    return [text] if isinstance(text, str) else list(text)


def fields(template):
    try:
        return {(name, spec) for _, name, spec, _ in Formatter().parse(template) if name}
    except ValueError:  # a text without values, whose braces are literal
        return set()


@pytest.mark.parametrize("domain", ["messages", "help", "cards", "community"])
def test_spanish_has_every_message(domain):
    done = [entry for entry in entries(f"es/{domain}.po") if all(forms(entry.string)) and not entry.fuzzy]
    assert not extracted(domain) - {(entry.context, entry.id) for entry in done}, "run make messages, and translate"


@each_file
def test_no_entry_is_stale(name):
    assert not {(entry.context, entry.id) for entry in entries(name)} - extracted(Path(name).stem), "run make messages"


@each_file
def test_a_translation_has_the_same_placeholders_and_options(name):
    for entry in entries(name):
        english = forms(entry.id)[-1]
        for at, translation in enumerate(forms(entry.string) if all(forms(entry.string)) and not entry.fuzzy else []):
            wanted = {field for field in fields(english) if field[0].isidentifier()}
            given = {field for field in fields(translation) if field[0].isidentifier()}
            may_lack = {field for field in wanted if field[0] == "count" and at < len(forms(entry.string)) - 1}
            assert wanted - may_lack <= given <= wanted, english
            assert set(re.findall(r"--[a-z-]+", english)) <= set(re.findall(r"--[a-z-]+", translation)), english


def test_pybabel_is_given_these_extractors():
    project = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text(encoding="utf-8"))
    methods = {mapping["method"].removeprefix("extractors:") for mapping in project["tool"]["babel"]["mappings"]}
    assert methods == {"help_pages", "messages", "messages_and_data", "phrases"}


def mistakes(source):
    """The lines whose text could not be translated, or whose values do not fit its placeholders."""
    takes_message = {"Unusable": 1, "track": 0, "follow": 0}
    for name, call in extractors.calls(source):
        at = takes_message.get(name, 0)
        if name not in {*extractors.TAKES_TEMPLATE, *takes_message} or len(call.args) <= at:
            continue
        values = call.args[at + 1 :]
        for text in extractors.branches(call.args[at]):
            if isinstance(text, ast.JoinedStr):
                words = "".join(part.value for part in text.values if isinstance(part, ast.Constant))
                wrong = not (name == "say" and "." in words and extractors.CARD_KEY.fullmatch(words))
            elif isinstance(text, ast.Constant):
                names = [field for field, _ in fields(text.value) if field.isidentifier()]
                wrong = name in takes_message or bool(values and len(set(names)) != len(values))
                wrong |= bool(values and re.search(r"\[.*\|.*\]", text.value)) and "count" not in names
                wrong |= name != "msg" and bool(names) and not values  # `msg` alone may show braces
            else:
                method = getattr(getattr(text, "func", None), "attr", None)
                wrong = isinstance(text, ast.BinOp) or method in ("format", "join")
            if wrong:
                yield call.lineno


def test_no_message_is_a_bare_f_string_or_has_the_wrong_values():
    paths = set(SOURCE.rglob("*.py")) - {SOURCE / "core" / "messages.py"}
    assert not [f"{path}:{line}" for path in paths for line in mistakes(path.read_bytes())]


@pytest.mark.parametrize(
    "line",
    [
        'HubkitError(f"No {path}.")',
        'say("Done." if ok else f"No {path}.")',
        'say(f"{path}")',
        'say("No " + path)',
        'CheckFailed("No {}.".format(path))',
        'say("No {path}.")',
        'say("No {path}.", path, more)',
        'msg("{rows} [row|rows]", rows)',
        'Unusable(name, "it is empty")',
    ],
)
def test_such_a_message_would_be_found(line):
    assert list(mistakes(line)) == [1]


def test_every_error_is_known_to_the_extractor():
    source = "\n".join(path.read_text(encoding="utf-8") for path in SOURCE.rglob("*.py"))
    errors = set(re.findall(r"^class (\w+)\((?:HubkitError|CheckFailed)\)", source, re.MULTILINE))
    assert errors - extractors.TAKES_TEMPLATE == {"Unusable"}


def test_every_message_keeps_a_persons_text(spanish):
    rng = random.Random(0)
    texts = ["dataset", "it has no text", "{0}", "{name}", r"C:\1\año", "[bold]«ñ»", "%s$&", "日本語", "12,345.6"]
    for entry in entries("es/messages.po"):
        english, wanted = forms(entry.id)[-1], forms(entry.string)[-1]
        specs = {name: spec for name, spec in fields(english) if name.isidentifier()}
        if specs and len(specs) == len(fields(english)):
            given = {name: 7 if specs[name] or name == "count" else rng.choice(texts) for name in placeholders(english)}
            message = msg(f"[{entry.id[0]}|{english}]" if entry.pluralizable else english, *given.values())
            assert message == english.format(**given)
            for name, spec in specs.items():
                if spec:
                    wanted = wanted.replace(f"{{{name}:{spec}}}", translate(numeral(7, spec)))
            assert translate(message) == wanted.format(**given)


def test_a_name_that_repeats_the_words_of_its_message_is_translated_around(spanish):
    pushing = msg("Pushing {folder} to {repo}.", "road to madrid/x", "org/b")
    assert (pushing, translate(pushing)) == (
        "Pushing road to madrid/x to org/b.",
        "Publicando road to madrid/x en org/b.",
    )
    assert translate("it has no text") == "it has no text"


def test_an_error_is_english_as_a_string_and_keeps_its_translation_in_another_process(spanish):
    error = pickle.loads(pickle.dumps(Unusable("it has no text", msg("it has no text"))))
    assert str(error) == "it has no text cannot be used: it has no text."
    assert error._render_traceback_() == ["Error: No se puede usar it has no text: no tiene texto."]
    assert translate(unpacked(packed(error.message))) == translate(error.message)
    assert str(HubkitError("Braces {stay} without values.")) == "Braces {stay} without values."


@pytest.mark.parametrize(
    ("count", "english", "translation"),
    [
        (1, "And 1 more row.", "Y 1 fila más."),
        (0, "And 0 more rows.", "Y 0 filas más."),
        (np.int64(12345), "And 12,345 more rows.", "Y 12\xa0345 filas más."),
    ],
)
def test_a_count_chooses_its_plural(spanish, count, english, translation):
    assert (msg(ROWS, count), translate(msg(ROWS, count))) == (english, translation)


def test_a_card_counts_each_thing_by_itself():
    def summary(language, rows, words):
        say = load_wording(language)
        return say("dataset.summary", rows=say.number(rows), words=say.number(words), size="1 B")

    assert summary("en", 1, 1234) == "It has 1 row and 1,234 words (1 B of text)."
    assert summary("es", 1234, 1) == "Tiene 1\xa0234 filas y 1 palabra (1 B de texto)."


def test_a_recorded_sentence_whose_values_do_not_fit_stays_as_it_was_recorded():
    assert load_wording("es").recorded("gate_detail.value", {"value": "NaN"}, "It is nan.") == "It is nan."


def test_a_setting_s_mistake_keeps_pydantic_s_english(spanish):
    class Sample(Settings):
        share: float = Field(0.5, gt=0)
        folder: Path = Path()

    with pytest.raises(HubkitError, match=r"^The setting share is wrong: Input should be greater than 0\.$") as raised:
        Sample.parse({"share": -1})
    assert translate(raised.value.message) == "El ajuste share no es válido: debe ser mayor que 0."
    with pytest.raises(HubkitError, match="folder is wrong: Input is not a valid path"):
        Sample.parse({"folder": 1})


def test_a_community_s_phrases_take_plain_or_counted_values_and_its_language_s_marks(tmp_path, monkeypatch):
    (tmp_path / "cards").mkdir()
    phrases = "cleaning: '{read} / {n_kept}'\ncount.kept: [bat, '{kept} lerro']\n"
    (tmp_path / "cards" / "eu.yaml").write_text(phrases, encoding="utf-8")
    monkeypatch.setenv("HUBKIT_TEMPLATES", str(tmp_path))
    say = load_wording("eu")
    assert [say("cleaning", read=say.number(1234.5, 1), kept=kept) for kept in (1, 2)] == [
        "1.234,5 / bat",
        "1.234,5 / 2 lerro",
    ]


def test_a_pack_has_its_own_plural_rule_and_what_is_unfinished_or_wrong_stays_in_english(tmp_path, monkeypatch):
    (tmp_path / "messages.po").write_text(
        'msgid ""\nmsgstr "Plural-Forms: nplurals=3; plural=(n%10==1 ? 0 : n%10<5 ? 1 : 2);\\n"\n\n'
        'msgid "And {count:,} more row."\nmsgid_plural "And {count:,} more rows."\n'
        'msgstr[0] "one"\nmsgstr[1] "few"\nmsgstr[2] "{count:,}"\n\n'
        '#, fuzzy\nmsgid "Guessed"\nmsgstr "x"\n\nmsgid "Empty"\nmsgstr ""\n\nmsgid "A {slip}"\nmsgstr "{slipp}"\n',
        encoding="utf-8",
    )
    monkeypatch.setattr(catalogues, "pack_path", lambda _, name: next(tmp_path.glob(name), None))
    parts = [*(msg(ROWS, count) for count in (21, 3, 12345)), msg("Guessed"), msg("Empty"), msg("A {slip}", 1)]
    try:
        assert joined("|", parts).translated("hr") == "one|few|12.345|Guessed|Empty|A 1"
    finally:
        catalogues.catalogue.cache_clear()


def test_a_table_translates_only_its_own_words(spanish, capsys):
    print_table([msg("split"), "rows", msg("rows")], [["1,234", "loss", numeral(1234.5)]])
    lines = [re.split(" +", line.strip(" ")) for line in capsys.readouterr().out.splitlines()]
    assert lines == [["partición", "rows", "filas"], ["1,234", "loss", "1\xa0234,5"]]


@pytest.mark.parametrize("language", ["en", "de"])
def test_a_language_without_catalogues_loads_nothing(language, monkeypatch):
    monkeypatch.setenv("HUBKIT_LANG", language)
    code = (
        "import atexit, sys; from hubkit.cli.main import main; from hubkit.core.messages import numeral, translate; "
        "atexit.register(lambda: print(translate(numeral(1234)), {'babel', 'yaml'} & {*sys.modules})); main(['--help'])"
    )
    assert subprocess.check_output([sys.executable, "-c", code], encoding="utf-8").endswith("1,234 set()\n")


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
        pages += [[name], *([name, inner.name] for inner in list(extractors.commands(load_command(name)))[1:])]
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
    again = cli("dataset", "build", archive, "--language", "es", "--license", "mit", "--out", "a")
    assert "No se usó a.zip/viejo.doc: hubkit no lee archivos .doc; guárdalo como docx." in again.stderr
