import re
import subprocess
import sys
from xml.etree import ElementTree

import pytest
import yaml
from card_subjects import make_dataset, make_model, metadata, readme
from huggingface_hub import ModelCard
from hypothesis import example, given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from hubkit import HubkitError, check_card, update_card
from hubkit.cards.document import Card, card_text, parse_card
from hubkit.cards.markdown import escape, table
from hubkit.cards.metadata import size_category
from hubkit.cards.wording import load_wording
from hubkit.cards.write import write_card
from hubkit.core.manifest import Measured
from hubkit.core.measures.dataset import Size, SourceMeasures
from hubkit.core.measures.record import Estimate
from hubkit.languages import pack_path

MARKDOWN = MarkdownIt("commonmark").enable(["table", "strikethrough"])
AWKWARD = "a | b\n\n---\nlicense: mit\n---\n<script>x</script> ![i](http://localhost/i) {{ 7*7 }} ``` <!-- TODO: \\"
SYNTAX = st.lists(st.sampled_from([*"\\`*_[]()|<>&#!~-+=1.:$@ \nañ", "&lt;", "http://", "```"])).map("".join)


def test_a_dataset_card_gives_its_figures_in_both_languages(tmp_path):
    dataset = make_dataset(tmp_path / "data", rows=1200)
    assert "| train | 1\u00a0200 | 50,0\u00a0% |" in readme(dataset)
    assert "| train | 1,200 | 50.0% |" in readme(dataset, "README_EN.md")
    assert "Taller del barrio" in readme(dataset)
    assert metadata(readme(dataset))["size_categories"] == ["1K<n<10K"]
    assert dataset.manifest.card_files == ["README.md", "README_EN.md", "plots/lengths.en.svg", "plots/lengths.es.svg"]


def test_the_same_measures_give_the_same_card_anywhere_and_again(tmp_path):
    first, second = make_model(tmp_path / "one"), make_model(tmp_path / "two")
    write_card(second)
    for name in first.published_files():
        assert (first.path / name).read_bytes() == (second.path / name).read_bytes()
    assert str(tmp_path) not in readme(first)


def test_a_language_without_a_pack_gets_an_english_card(tmp_path):
    dataset = make_dataset(tmp_path / "data", language="eu")
    assert "# Dataset in Basque" in readme(dataset)
    assert not (dataset.path / "README_EN.md").exists()


@pytest.mark.parametrize(
    ("given_code", "code", "regional"), [("no", "no", None), ("es_mx", "es", ["es-MX"]), ("es-419", "es", ["es-419"])]
)
def test_language_codes_reach_the_hub_as_it_takes_them(tmp_path, given_code, code, regional):
    dataset = make_dataset(tmp_path / "data", language=given_code)
    found = metadata(readme(dataset))
    assert (found["language"], found.get("language_bcp47")) == ([code], regional)
    assert check_card(dataset).ok


def test_the_hub_client_reads_the_results_and_the_pinned_data(tmp_path):
    data = ModelCard(readme(make_model(tmp_path / "model"))).data
    results = [(one.dataset_type, one.metric_type, one.metric_value) for one in data.eval_results]
    assert results == [("org/corpus", "loss", 5.5), ("org/corpus", "accuracy", 0.18), ("temas", "accuracy", 0.71)]
    assert (data.datasets, data.eval_results[0].dataset_revision) == (["org/corpus"], "1" * 40)


def test_a_small_share_of_a_pass_is_not_rounded_to_none(tmp_path):
    assert " 0,011 pasadas" in readme(make_model(tmp_path / "toy", corpus_tokens=2_300_000))


def test_a_briefly_trained_model_says_how_little_it_knows(tmp_path):
    text = readme(make_model(tmp_path / "toy"), "README_EN.md")
    assert re.search(r"knows very little.* 25,600 tokens.* 9,000.* 18\.0% .* right and 82\.0% wrong", text)
    large = {"tokens_seen": 10**10, "corpus_tokens": 10**9, "held_out_accuracy": 0.6}
    assert "knows very little" not in readme(make_model(tmp_path / "large", **large), "README_EN.md")


@pytest.mark.parametrize("accuracy", [0.25, 0.71])
def test_a_fine_tuned_model_that_loses_to_a_baseline_says_so_first(tmp_path, accuracy):
    model = make_model(tmp_path / "model", accuracy=accuracy)
    model.manifest.measured = Measured(finetuning=model.manifest.measured.evaluation.tasks[0])
    write_card(model)
    assert ("knows very little.** On its own task" in readme(model, "README_EN.md")) == (accuracy == 0.25)


def test_energy_follows_its_stated_method_and_carbon_needs_an_answer(tmp_path):
    model = make_model(tmp_path / "model", seconds=7200)
    assert "about 48.00 Wh" in readme(model, "README_EN.md")
    assert "co2_eq_emissions" not in readme(model)
    update_card(model, carbon_intensity=250)
    assert metadata(readme(model))["co2_eq_emissions"]["emissions"] == 12


def test_results_of_other_weights_never_reach_a_card(tmp_path):
    model = make_model(tmp_path / "model")
    assert "0.71" in readme(model)
    model.manifest.measured.evaluation.weights_sha256 = "0" * 64
    write_card(model)
    assert "0.71" not in readme(model) and "0,710" not in readme(model)


def test_the_card_gives_the_score_of_the_kept_step_and_not_the_last_loss(tmp_path):
    model = make_model(tmp_path / "model", kept_step=20, loss_curve=[(100, 8.0), (200, 1.23)])
    text = readme(model, "README_EN.md")
    assert "those of step 20" in text and "| 5.50 |" in text and "1.23" not in text


def test_a_run_that_diverged_still_gets_a_card_and_a_plot(tmp_path):
    model = make_model(tmp_path / "model", held_out_loss=float("nan"), loss_curve=[(1, 9.0), (2, float("inf"))])
    assert "no better than counting" in readme(model, "README_EN.md")
    assert "nan" not in str(metadata(readme(model)))
    assert ElementTree.parse(model.path / "plots/loss.es.svg").find("{*}polyline").get("points").count(",") == 1


def test_a_probe_says_nothing_of_bias_when_the_model_fails_its_control(tmp_path):
    model = make_model(tmp_path / "model")
    assert "prefers the stereotyped sentence in 70.0%" in readme(model, "README_EN.md")
    probe = model.manifest.measured.evaluation.probes[0]
    probe.competence = probe.score.model_copy(update={"low": 0.45})
    write_card(model)
    assert "says nothing about its bias" in readme(model, "README_EN.md")


def test_preferences_that_cancel_out_are_still_reported(tmp_path):
    model = make_model(tmp_path / "model")
    probe = model.manifest.measured.evaluation.probes[0]
    probe.groups = {"nurses": Estimate(value=0.2, low=0.1, high=0.3), "pilots": probe.score}
    probe.score = Estimate(value=0.45, low=0.35, high=0.55)
    write_card(model)
    assert "do differ from chance: nurses (20.0%); pilots (70.0%)" in readme(model, "README_EN.md")


def test_corpus_text_cannot_leave_its_cell_or_touch_the_yaml(tmp_path):
    source = SourceMeasures(name=AWKWARD, size=Size(rows=1, words=1), license="mit", url="javascript:alert(1)")
    dataset = make_dataset(tmp_path / "data", text=AWKWARD, sources=[source, source], unused_files={AWKWARD: AWKWARD})
    update_card(dataset, title=AWKWARD.replace("TODO", ""), authors=[AWKWARD], contact="<img src=x>")
    card = parse_card(readme(dataset))
    html = MARKDOWN.render("\n\n".join(card.paragraphs))
    assert card.metadata["license"] == "cc-by-4.0"
    assert not re.search(r'<script|<img src=(?!"plots/)|javascript:|<hr|<!--', html)
    ElementTree.parse(dataset.path / "plots/sources.es.svg")
    before = readme(dataset)
    update_card(dataset)
    assert readme(dataset) == before
    assert check_card(dataset).ok


@given(SYNTAX)
@example("\\ - a \\")
def test_escaped_text_renders_as_itself(text):
    shown = " ".join(text.split())
    for source, place in [(escape(text), 0), (table(["h", "i"], [[text, "x"]]), 2)] if shown else []:
        inline = [token for token in MARKDOWN.parse(source) if token.type == "inline"][place]
        assert [(child.type, child.content) for child in inline.children] == [("text", shown)]


@given(st.text() | st.sampled_from(["no", "1e3", "0o7", "null", "a\n---\nb", "# c"]))
def test_any_text_survives_the_yaml(text):
    assert parse_card(card_text(Card({"pretty_name": text}, ["body"]))).metadata == {"pretty_name": text}


@pytest.mark.parametrize(("rows", "name"), [(0, "n<1K"), (999, "n<1K"), (1000, "1K<n<10K"), (10**13, "n>1T")])
def test_size_categories_count_rows(rows, name):
    assert size_category(rows) == name


def test_a_spanish_card_words_all_that_evaluation_records_in_english(tmp_path):
    from hubkit.core.measures.evaluation import gate

    spanish = load_wording("es").phrases
    for file in pack_path("es", "probes").iterdir():
        assert f"provenance.{yaml.safe_load(file.read_bytes())['provenance']}" in spanish

    model = make_model(tmp_path / "model")
    evaluation = model.manifest.measured.evaluation
    evaluation.gates = [gate("loss < 1", False, "value", value=5.5)]
    evaluation.probes[0].rule_key = "bias"
    write_card(model)
    assert "Vale 5,5000." in readme(model) and "oración estereotipada tiene la mayor" in readme(model)
    assert "It is 5.5000." in readme(model, "README_EN.md")


def test_no_key_of_a_phrase_stands_twice():
    text = pack_path("en", "cards.yaml").read_bytes()
    assert len(yaml.compose(text).value) == len(yaml.safe_load(text))


def test_a_community_overrides_a_template_and_adds_a_language(tmp_path, monkeypatch):
    own = tmp_path / "templates" / "cards"
    own.mkdir(parents=True)
    (own / "head.md.jinja").write_text("# Gure {{ title }}\n\n", encoding="utf-8")
    (own / "eu.yaml").write_text("heading.size: Tamaina\n", encoding="utf-8")
    monkeypatch.setenv("HUBKIT_TEMPLATES", str(own.parent))
    dataset = make_dataset(tmp_path / "data", language="eu")
    assert "# Gure " in readme(dataset) and "## Tamaina" in readme(dataset)
    (own / "dataset.md.jinja").write_text("one\n{% if %}", encoding="utf-8")
    monkeypatch.setenv("HUBKIT_TEMPLATES", str(own.parent.rename(tmp_path / "broken")))
    with pytest.raises(HubkitError, match=r"dataset\.md\.jinja, line 2"):
        write_card(dataset)


def test_writing_a_card_imports_nothing_slow(tmp_path):
    model = make_model(tmp_path / "model")
    code = (
        "import sys; from hubkit.core.artifact import Artifact; from hubkit.cards.write import write_card; "
        "write_card(Artifact.open(sys.argv[1])); "
        "print({'torch', 'matplotlib', 'datasets', 'transformers'} & {*sys.modules})"
    )
    assert subprocess.check_output([sys.executable, "-c", code, model.path], text=True).strip() == "set()"
