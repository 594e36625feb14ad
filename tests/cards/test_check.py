import json
import shutil

import pytest
from card_subjects import edit, make_dataset, make_model

from hubkit import HubkitError, check_card, push
from hubkit.cards.write import write_card
from hubkit.core.measures.evaluation import Gate

ALIASES = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{', '.join([f'*a{n}'] * 9)}]\n" for n in range(12))


def blocking(reference):
    report = check_card(reference)
    assert all(finding.problem and finding.fix for finding in report.findings)
    codes = {finding.code for finding in report.findings if finding.blocking}
    assert report.ok == (not codes)
    return codes


@pytest.mark.parametrize(
    ("front", "codes"),
    [
        ("language: [es, 'no', quz, multilingual]\nlicense: [mit, other]\nbase_model: roberta-base", set()),
        ("configs: [{config_name: a, data_files: a.csv}, {config_name: b, data_files: [b.csv, c.csv]}]", set()),
        ("language: no", {"norwegian"}),
        ("language: es_mx", {"regional"}),
        ("language: [es-419]", {"regional"}),
        ("language: español", {"language"}),
        ("language: [{a: b}]", {"language"}),
        ("license: CC BY 4.0", {"license"}),
        ("license: other\nlicense_name: Mi Licencia", {"shape"}),
        ("base_model: ./out/model", {"hub_id"}),
        ("datasets: [/home/ana/corpus]", {"hub_id", "local_path"}),
        ("source: C:\\Users\\ana", {"local_path"}),
        ("configs: [{data_files: a.csv}]", {"shape"}),
        ("configs: [{config_name: a, data_files: [{split: es-mx, path: a}]}]", {"shape"}),
        ("model-index: [{name: m, results: [{task: {type: x}, metrics: []}]}]", {"shape"}),
        ("pretty_name: TODO", {"placeholder"}),
        ("title: one: two", {"yaml"}),
        ("- a list", {"yaml"}),
        ("a: &a [*a]", {"yaml"}),
        pytest.param("a: " + "[" * 5000, {"yaml"}, id="nested"),
        pytest.param(ALIASES, {"yaml"}, id="aliases"),
    ],
)
def test_metadata_is_judged_without_the_hub(tmp_path, hub, front, codes):
    card = tmp_path / "README.md"
    card.write_text(f"---\n{front}\n---\n\n# Card\n", encoding="utf-8")
    assert blocking(card) == codes
    assert hub.requests == []


@pytest.mark.parametrize(
    ("text", "is_blank"),
    [
        ("- **Funded by:** [More Information Needed]", True),
        ("Made by {{ author }}.", True),
        ("TODO: write this", True),
        ("Incluye TODO el archivo del club.", False),
        ("Use `{{ name }}` in prompts.\n\n```\nTODO: yours\n```", False),
    ],
)
def test_placeholders_block_but_spanish_and_code_do_not(tmp_path, text, is_blank):
    (tmp_path / "README.md").write_text(text, encoding="utf-8")
    assert blocking(tmp_path) == ({"placeholder"} if is_blank else set())


@pytest.mark.parametrize(
    ("old", "new", "code"),
    [
        ("Tiene 24 filas", "Tiene 24000 filas", "figure"),
        ("| test | 12 |", "| test | 21 |", "figure"),
        ("num_examples: 12", "num_examples: 13", "rows"),
        ("- n<1K", "- 1M<n<10M", "size"),
        ("data/test-*", "data/dev-*", "no_data"),
        ("license: cc-by-4.0", "license: mit", "differs"),
        ("language:\n- es", "language:\n- sv", "differs"),
    ],
)
def test_a_dataset_card_that_disagrees_with_its_files_blocks(tmp_path, old, new, code):
    dataset = make_dataset(tmp_path / "data")
    assert blocking(dataset) == set()
    edit(dataset, old, new)
    assert blocking(dataset) == {code}


@pytest.mark.parametrize(
    ("file", "old", "new", "code"),
    [("README.md", "value: 0.71", "value: 0.91", "score"), ("README_EN.md", "| 0.710 (", "| 0.910 (", "figure")],
)
def test_a_score_that_was_not_measured_blocks(tmp_path, file, old, new, code):
    model = make_model(tmp_path / "model")
    assert blocking(model) == set()
    edit(model, old, new, file)
    assert blocking(model) == {code}


def test_replaced_weights_block(tmp_path):
    model = make_model(tmp_path / "model")
    (model.path / "model.safetensors").write_bytes(b"retrained")
    assert blocking(model) == {"changed", "other_weights"}


def test_results_of_other_weights_block(tmp_path):
    model = make_model(tmp_path / "model")
    model.manifest.measured.evaluation.weights_sha256 = "0" * 64
    write_card(model)
    assert blocking(model) == {"other_weights"}


def test_the_card_of_an_earlier_model_blocks_until_it_is_rewritten(tmp_path):
    old, new = make_model(tmp_path / "old"), make_model(tmp_path / "new", b"retrained")
    new.manifest.measured.evaluation = None
    write_card(new)
    shutil.copy(old.path / "README.md", new.path)
    assert blocking(new) == {"unfounded"}
    write_card(new)
    assert blocking(new) == set()


@pytest.mark.parametrize("loss", [6.75, 9.0, float("nan")])
def test_a_loss_not_below_the_baseline_blocks(tmp_path, loss):
    assert blocking(make_model(tmp_path / "model", held_out_loss=loss)) == {"baseline"}


def test_a_failed_gate_makes_the_command_exit_1(tmp_path, cli):
    model = make_model(tmp_path / "model")
    assert cli("card", "check", model.path).returncode == 0
    model.manifest.measured.evaluation.gates = [Gate(name="temas", passed=False, detail="0.71 is below 0.8")]
    write_card(model)
    done = cli("card", "check", model.path, "--json")
    assert (done.returncode, json.loads(done.stdout)["findings"][0]["code"]) == (1, "gate")


def test_a_published_dataset_is_checked_by_its_id(tmp_path, hub):
    push(make_dataset(tmp_path / "data"), "org/cuentos")
    assert blocking("org/cuentos") == set()
    repo = hub.repo("org/cuentos", "dataset")
    repo.commit({"README.md": repo.files["README.md"].replace(b"num_examples: 12", b"num_examples: 1")})
    assert blocking("datasets/org/cuentos") == {"rows"}


def test_what_cannot_be_checked_gets_one_sentence(tmp_path):
    assert blocking(tmp_path) == {"no_card"}
    with pytest.raises(HubkitError, match="neither a folder nor a Hub id"):
        check_card(tmp_path / "missing")
    (tmp_path / "README.md").write_bytes(b"x" * 5_000_001)
    with pytest.raises(HubkitError, match="5 MB limit"):
        check_card(tmp_path)
