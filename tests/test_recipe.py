import pytest
from hypothesis import given
from hypothesis import strategies as st

from hubkit.core.errors import HubkitError
from hubkit.core.resources import shipped
from hubkit.core.yaml_files import read_yaml
from hubkit.recipe import Recipe, write_schema
from hubkit.training.settings import TrainSettings

CORPUS = "dataset:\n  sources: textos\n  language: es\n  license: mit\n"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CORPUS + "model:\n  tiem: 10m\n", "line 6: There is no setting model.tiem: did you mean time?"),
        (CORPUS.replace("license", "licence"), "line 4: There is no setting dataset.licence: did you mean license?"),
        (CORPUS.replace("  license: mit\n", ""), "dataset.license is required"),
        (CORPUS + "model:\n  time: pronto\n", "line 6: The setting model.time is wrong: 'pronto' is not written like"),
        (CORPUS + "  language: ca\n", "line 5: this is not valid YAML"),
        (CORPUS + "push:\n  model: org/name\n", "push.model needs a model section"),
        (CORPUS + "finetune: {from: org/a}\n", "needs labelled rows"),
        (CORPUS + "  task: pairs\nfinetune: {seeds: 1}\n", "starts from one model"),
        ("finetune: {from: org/a, data: org/b}\npush: {model: org/c}\n", "this recipe can push finetuned"),
        ("finetune: {from: org/a, data: org/b}\nevaluation: {words: 9}\n", "under finetune.evaluation"),
        (CORPUS + "model: {time: 1m, architecture: gru}\nfinetune: {data: org/b}\n", "Only encoders"),
        (CORPUS + "trim: {from: org/a}\nmodel: {time: 1m, size: tiny}\n", "keeps its own size"),
        (CORPUS + "trim: {from: org/a}\nmodel: {time: 1m}\npush: {model: o/a, trimmed: o/A}\n", "same repo"),
        (CORPUS + "trim: {form: org/a}\n", "did you mean from?"),
        ("a: &a [1]\nb: *a\n", "aliases"),
        ("a: " + "[" * 5000, "nested deeper"),
        ("dataset: !!python/object/apply:print [x]\n", "not valid YAML"),
        ("", "key: value"),
        ("dataset: 2027-13-45\n", "not valid YAML"),
        ("evaluation:\n", "takes its texts from one place"),
    ],
)
def test_a_mistake_gets_one_sentence_and_writes_nothing(text, message, cli, tmp_path):
    (tmp_path / "recipe.yaml").write_text(text, encoding="utf-8")
    result = cli("run", tmp_path / "recipe.yaml", "--out", tmp_path / "out")
    assert result.returncode == 2 and message in result.stderr and len(result.stderr.splitlines()) == 1
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_recipe_saved_on_windows_reads_the_same_and_no_is_norwegian(encoding, tmp_path):
    text = CORPUS.replace("es\n", "no\n") + "  credit: La asociación de niños y niñas de Cádiz\n"
    (tmp_path / "recipe.yaml").write_text(text, encoding=encoding, newline="\r\n")
    dataset = read_yaml(tmp_path / "recipe.yaml", Recipe).dataset
    assert (dataset.language, dataset.credit) == ("no", "La asociación de niños y niñas de Cádiz")


@given(st.integers(0, 99), st.integers(0, 59), st.integers(1, 59))
def test_durations_add_up(hours, minutes, seconds):
    settings = TrainSettings.parse({"time": f"{hours}h {minutes}m{seconds}S"})
    assert settings.time == hours * 3600 + minutes * 60 + seconds


@pytest.mark.parametrize("name", ["corpus", "laptop"])
def test_a_starter_recipe_lacks_only_the_licence(name, tmp_path):
    file = shipped("recipes") / f"{name}.yaml"
    with pytest.raises(HubkitError, match=r"dataset\.license"):
        read_yaml(file, Recipe)
    (tmp_path / "own.yaml").write_bytes(file.read_bytes().replace(b"license: null", b"license: cc0-1.0"))
    assert read_yaml(tmp_path / "own.yaml", Recipe).dataset.license == "cc0-1.0"


def test_the_shipped_schema_is_current(tmp_path):
    write_schema(tmp_path / "schema.json")
    assert (tmp_path / "schema.json").read_bytes() == (shipped("recipes") / "recipe.schema.json").read_bytes()
