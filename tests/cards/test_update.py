import io
import json

import pytest
from card_subjects import make_dataset, metadata, readme
from huggingface_hub import ModelCard, ModelCardData

from hubkit import Artifact, HubkitError, check_card, update_card

CONFIG = {"architectures": ["BertForMaskedLM"], "model_type": "bert", "num_hidden_layers": 2, "hidden_size": 64}


def unanswered(folder):
    return [finding for finding in check_card(folder).findings if finding.code == "unanswered"]


def test_the_interview_asks_only_what_is_unanswered(tmp_path, cli, monkeypatch):
    dataset = make_dataset(tmp_path / "data")
    assert len(unanswered(dataset)) == 4 and "Propósito" not in readme(dataset)
    monkeypatch.setattr("sys.stdin", io.StringIO("Ruiz, Ana; Luis Paz\n\n"))
    done = cli("card", dataset.path, "--purpose", "Enseñar a leer", "--interview")
    assert done.returncode == 0 and "¿Quién lo hizo" in done.stderr and "¿Para qué" not in done.stderr
    assert Artifact.open(dataset).manifest.about.authors == ["Ruiz, Ana", "Luis Paz"]
    rebuilt = make_dataset(dataset.path, rows=5)
    assert "## Propósito\n\nEnseñar a leer" in readme(rebuilt) and "Consentimiento" not in readme(rebuilt)
    assert len(unanswered(rebuilt)) == 2


def test_a_dataset_that_hubkit_did_not_make_gets_a_card_and_nothing_else(tmp_path):
    (tmp_path / "train.csv").write_text("text,n\nescribe a ana@example.org,1\nhola,2\n", encoding="utf-8")
    card = update_card(tmp_path, language="es", license="MIT", purpose="Probar --> <b>")
    text = card.read_text(encoding="utf-8")
    assert "Tiene 2 filas y 4 palabras" in text and "example.org" not in text and "<b>" not in text
    assert (metadata(text)["language"], metadata(text)["license"]) == (["es"], "mit")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["README.md", "README_EN.md", "train.csv"]
    assert update_card(tmp_path).read_text(encoding="utf-8") == text
    assert check_card(tmp_path).ok


def test_stale_row_counts_of_a_foreign_dataset_are_found(tmp_path):
    (tmp_path / "train.jsonl").write_text('{"text": "uno"}\n{"text": "dos"}\n', encoding="utf-8")
    front = "dataset_info:\n  splits: [{name: train, num_bytes: 9, num_examples: 3}]"
    (tmp_path / "README.md").write_text(f"---\n{front}\n---\n", encoding="utf-8")
    (finding,) = [finding for finding in check_card(tmp_path).findings if finding.blocking]
    assert (finding.code, finding.fix) == ("rows", "Set `num_examples` to 2.")


def test_each_subset_of_a_foreign_dataset_is_counted_by_itself(tmp_path):
    for name, rows in {"mx": 1, "uy": 2}.items():
        (tmp_path / name).mkdir()
        (tmp_path / name / "train.jsonl").write_text('{"text": "uno"}\n' * rows, encoding="utf-8")
    configs = [{"config_name": "mx", "data_dir": "mx"}, {"config_name": "uy", "data_dir": "uy", "default": True}]
    infos = [
        {"config_name": name, "splits": [{"name": "train", "num_examples": rows}]}
        for name, rows in {"mx": 1, "uy": 2}.items()
    ]
    front = json.dumps({"configs": configs, "dataset_info": infos})
    (tmp_path / "README.md").write_text(f"---\n{front}\n---\n", encoding="utf-8")
    text = update_card(tmp_path).read_text(encoding="utf-8")
    assert "It has 2 rows" in text and 'os.getcwd(), "uy"' in text
    assert (metadata(text)["configs"], metadata(text)["dataset_info"]) == (configs, infos)
    assert check_card(tmp_path).ok


def test_the_stock_card_of_a_hub_model_loses_its_blanks_and_keeps_its_text(tmp_path, hub):
    stock = ModelCard.from_template(ModelCardData(language="es", license="mit"), model_id="Beto", developers="Ana Ruiz")
    files = {
        "README.md": str(stock),
        "config.json": json.dumps(CONFIG),
        "tokenizer_config.json": '{"mask_token": "[MASK]"}',
    }
    hub.add_repo("org/beto", files={name: text.encode() for name, text in files.items()})
    assert not check_card("org/beto").ok
    with pytest.raises(HubkitError, match="--out"):
        update_card("org/beto")
    card = update_card("org/beto", out=tmp_path)
    text = card.read_text(encoding="utf-8")
    assert "Ana Ruiz" in text and 'model="org/beto"' in text and "[MASK]" in text and "## Glossary" not in text
    assert metadata(text)["pipeline_tag"] == "fill-mask"
    assert check_card(card).ok
    assert update_card("org/beto", out=tmp_path).read_text(encoding="utf-8") == text


@pytest.mark.parametrize(
    ("head", "loader"), [("T5ForConditionalGeneration", "AutoModelForSeq2SeqLM"), ("ViTModel", "AutoModel")]
)
def test_no_task_is_guessed_for_a_model_of_another_kind(tmp_path, head, loader):
    config = CONFIG | {"architectures": [head]}
    (tmp_path / "config.json").write_text(json.dumps(config), encoding="utf-8")
    text = update_card(tmp_path).read_text(encoding="utf-8")
    assert "pipeline" not in text and f"{loader}.from_pretrained" in text


def test_mistakes_get_one_sentence_and_write_nothing(tmp_path, cli):
    done = cli("card", "write", tmp_path)
    assert (done.returncode, done.stderr.count("\n"), list(tmp_path.iterdir())) == (2, 1, [])
    with pytest.raises(HubkitError, match="come from its data"):
        update_card(make_dataset(tmp_path / "data"), license="mit")
