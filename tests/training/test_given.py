"""What a user names beside the corpus: tokenizers, models to start from, plain files."""

import shutil

import pytest
from small_runs import SMALL, as_flags, view_of

import hubkit
from hubkit.core.artifact import Artifact


@pytest.mark.parametrize("option", ["--from", "--tokenizer"])
def test_the_folder_to_start_from_is_never_replaced(option, cli, tiny_corpus, tiny_model, tmp_path):
    model = shutil.copytree(tiny_model, tmp_path / "model")
    result = cli("train", tiny_corpus, option, model / ".." / "model", "--steps", 1, "--out", model)
    assert result.returncode == 2 and "would be replaced" in result.stderr
    assert Artifact.open(model).digest == Artifact.open(tiny_model).digest


def test_a_given_tokenizer_is_measured_on_the_corpus_of_the_model(tiny_tokenizer, tmp_path):
    view = view_of(tmp_path, train=["etxe txuria " * 40], validation=["etxe gorri bat"])
    model = hubkit.train(view, out=tmp_path / "model", tokenizer=tiny_tokenizer, steps=1, **SMALL)
    (compared,) = hubkit.compare_tokenizers(tiny_tokenizer, data=view)
    assert model.manifest.measured.tokenizer.overall == compared["overall"] and compared["overall"].words == 3


def test_a_plain_file_is_said_to_leave_the_model_unmeasured(cli, tmp_path):
    (tmp_path / "texto.txt").write_text("La casa está junto al río. " * 40, encoding="utf-8")
    result = cli("train", tmp_path / "texto.txt", "--steps", 1, "--out", tmp_path / "mi modelo", *as_flags(SMALL))
    assert result.returncode == 0 and "has no validation split" in result.stderr
    assert result.stderr.rstrip().endswith("mi modelo' --data HELD_OUT_DATASET")


def test_a_dataset_is_not_taken_for_a_tokenizer(tiny_corpus):
    with pytest.raises(hubkit.HubkitError, match="is a dataset, but a tokenizer is needed"):
        hubkit.compare_tokenizers([tiny_corpus], data=tiny_corpus)
