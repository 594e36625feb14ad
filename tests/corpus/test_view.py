import datasets
import pytest

from hubkit.core.errors import HubkitError
from hubkit.corpus.view import open_dataset


def classified(names, labels):
    features = datasets.Features({"sentence": datasets.Value("string"), "label": datasets.ClassLabel(names=names)})
    return datasets.Dataset.from_dict({"sentence": [f"una frase más {n}" for n in labels], "label": labels}, features)


def test_a_dataset_in_memory_keeps_its_own_label_numbers():
    view = open_dataset(classified(["pos", "neg", "neu"], [1, 0]))
    assert (view.task, view.labels) == ("classification", ["pos", "neg", "neu"])
    assert view.table("train", ["label"])["label"].to_pylist() == [1, 0]


def test_splits_that_number_labels_differently_get_one_map(tmp_path):
    splits = {"train": classified(["neg", "neu", "pos"], [0, 1, 2]), "test": classified(["neg", "pos"], [1])}
    datasets.DatasetDict(splits).save_to_disk(tmp_path / "saved")
    view = open_dataset(tmp_path / "saved")
    assert [view.labels[number] for number in view.table("test")["label"].to_pylist()] == ["pos"]


def test_a_card_gives_the_splits_language_and_licence(tmp_path):
    files = "  data_files:\n  - {split: train, path: a.csv}\n  - {split: dev, path: x/b.csv}\n"
    card = f"---\nlanguage: [es]\nlicense: mit\nconfigs:\n- config_name: default\n{files}---\nHola"
    (tmp_path / "x").mkdir()
    for name, text in {"README.md": card, "a.csv": "texto\nNA\n", "x/b.csv": "texto\nnull\n"}.items():
        (tmp_path / name).write_text(text, encoding="utf-8")
    view = open_dataset(tmp_path)
    assert (view.language, view.identity.license, view.task) == ("es", "mit", None)
    assert {split: view.table(split)["text"].to_pylist() for split in view.files} == {
        "train": ["NA"],
        "validation": ["null"],
    }


def test_the_cache_follows_the_content(tmp_path):
    file = tmp_path / "a.jsonl"
    file.write_text('{"text": "uno"}\n', encoding="utf-8")
    first = open_dataset(file)
    first.files["train"][0].unlink()
    assert open_dataset(file).rows("train") == 1
    file.write_text('{"text": "uno"}\n{"text": "dos"}\n', encoding="utf-8")
    assert open_dataset(file).rows("train") == 2
    assert open_dataset(file).identity.sha256 != first.identity.sha256


def test_a_dataset_on_the_hub_is_read_at_its_commit(hub):
    from huggingface_hub import HfApi

    api = HfApi()
    api.create_repo("org/frases", repo_type="dataset")
    for name in ("data/train.csv", "data/test.csv"):
        content = f"text,label\n{name},a\nhola,b\n".encode()
        commit = api.upload_file(path_or_fileobj=content, path_in_repo=name, repo_id="org/frases", repo_type="dataset")
    view = open_dataset("org/frases")
    assert (view.identity.hub_id, view.identity.revision) == ("org/frases", commit.oid)
    assert (list(view.files), view.labels) == (["train", "test"], ["a", "b"])


def test_what_is_no_dataset_is_refused(tmp_path):
    with pytest.raises(HubkitError, match="no data files"):
        open_dataset(tmp_path)
    with pytest.raises(HubkitError, match="A source is"):
        open_dataset(3)


def test_a_hub_card_cannot_name_a_local_file_as_its_data(hub, tmp_path):
    (tmp_path / "privado.txt").write_text("Esto no es del Hub.", encoding="utf-8")
    card = f"---\nconfigs:\n- config_name: default\n  data_files: {tmp_path / 'privado.txt'}\n---\n"
    hub.add_repo("fuentes/desvio", "dataset", {"README.md": card, "a.txt": "Hola."})
    with pytest.raises(HubkitError, match="outside its repo"):
        open_dataset("fuentes/desvio")
