import shutil
from types import SimpleNamespace

import numpy as np
import pytest
import torch
from small_runs import SMALL, view_of
from torch.nn import functional as F
from transformers import AutoModelForMaskedLM

import hubkit
from hubkit.models.architecture import Shape
from hubkit.models.forward import IGNORED, build_model
from hubkit.tokenizer.loading import SpecialIds
from hubkit.training.batches import mask_blocks
from hubkit.training.losses import TEACHER_SHARE, batch_logits, summed_student_loss
from hubkit.training.setup import cut_down

SPECIAL = SpecialIds(start=0, end=2, pad=1, mask=4)


@pytest.mark.parametrize("architecture", ["roberta", "modernbert"])
def test_a_student_starts_as_its_teacher_without_the_middle_layers(architecture):
    teacher = build_model(architecture, Shape(4, 64, 30, 16), SPECIAL).eval()
    student, ids = cut_down(SimpleNamespace(model=teacher), 2).eval(), torch.arange(5, 15)[None]
    del (teacher.roberta.encoder.layer if architecture == "roberta" else teacher.model.layers)[1:3]
    torch.testing.assert_close(student(ids).logits, teacher(ids).logits)


def test_a_student_learns_from_the_teacher_and_the_text_at_scored_positions_alone():
    teacher, student = (build_model("roberta", Shape(layers, 64, 30, 16), SPECIAL).eval() for layers in (2, 1))
    batch = mask_blocks(np.array([[5, 6, 7, 8], [9, 2, 2, 2]]), SPECIAL, 0.5, np.random.default_rng(0))
    scored = batch["labels"] != IGNORED
    logits, taught = (batch_logits(model, batch)[scored] for model in (student, teacher))
    soft, hard = (F.cross_entropy(logits, to, reduction="sum") for to in (taught.softmax(-1), batch["labels"][scored]))
    loss = summed_student_loss(teacher, student, batch)
    torch.testing.assert_close(loss, TEACHER_SHARE * soft + (1 - TEACHER_SHARE) * hard)
    loss.backward()
    assert not scored.all() and all(weight.grad is None for weight in teacher.parameters())


def test_a_student_is_stock_resumes_and_keeps_its_teachers_terms(tiny_model, tiny_corpus, tmp_path):
    teacher = shutil.copytree(tiny_model, tmp_path / "teacher", ignore=shutil.ignore_patterns("hubkit.json"))
    (teacher / "README.md").write_text("---\nlicense: cc-by-nc-4.0\n---\n", encoding="utf-8")
    options = {"teacher": teacher, "steps": 3, "precision": "fp32"}
    hubkit.train(tiny_corpus, out=tmp_path / "broken", stop_after=0.001, **options)
    broken, whole = (hubkit.train(tiny_corpus, out=tmp_path / name, **options) for name in ("broken", "whole"))
    student, report = AutoModelForMaskedLM.from_pretrained(whole.path, output_loading_info=True)
    assert broken.manifest.files == whole.manifest.files and not any(report.values())
    assert 2 * student.config.num_hidden_layers == hubkit.Artifact.open(tiny_model).manifest.measured.training.layers
    assert whole.manifest.license == "cc-by-nc-4.0" and "teacher" in whole.manifest.inputs


def test_a_student_of_another_shape_takes_the_teachers_tokenizer(tiny_model, tiny_corpus, tmp_path):
    student = hubkit.train(
        tiny_corpus, out=tmp_path / "m", teacher=tiny_model, architecture="modernbert", steps=1, **SMALL
    )
    assert student.manifest.measured.training.architecture == "modernbert"
    assert student.manifest.files["tokenizer.json"] == hubkit.Artifact.open(tiny_model).manifest.files["tokenizer.json"]


def test_a_teacher_that_cannot_teach_this_student_is_refused(tiny_model, tiny_corpus, tmp_path):
    other = hubkit.train_tokenizer(view_of(tmp_path, train=["otra cosa"] * 9), out=tmp_path / "other")
    mistakes = {
        "another vocabulary": {"tokenizer": other},
        "fewer layers": {"layers": 9},
        "teacher fixes the vocabulary": {"kind": "char"},
        "does not predict the next token": {"objective": "clm"},
        "holds the teacher": {"out": tiny_model},
    }
    for message, options in mistakes.items():
        with pytest.raises(hubkit.HubkitError, match=message):
            hubkit.train(tiny_corpus, **{"out": tmp_path / "model", "teacher": tiny_model, "steps": 1} | options)


def test_a_causal_student_frames_a_prompt_as_its_teacher_does_whatever_tokenizer_is_given(tmp_path):
    texts = view_of(tmp_path, train=["La casa es azul y grande."] * 9)
    masked = hubkit.train_tokenizer(texts, out=tmp_path / "tokenizer")
    options = {"objective": "clm", "tokenizer": masked, "steps": 1, "batch_size": 1}
    teacher = hubkit.train(texts, out=tmp_path / "teacher", layers=2, width=64, length=32, **options)
    student = hubkit.train(texts, out=tmp_path / "student", teacher=teacher, length=16, **options)
    for name in ("tokenizer.json", "tokenizer_config.json"):
        assert student.manifest.files[name] == teacher.manifest.files[name]
    assert "reads up to 32 tokens" in (student.path / "README_EN.md").read_text(encoding="utf-8")
