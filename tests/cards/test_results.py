"""One table of results is behind the terminal, the card, the review and the gates."""

import math

from card_subjects import make_model
from huggingface_hub import ModelCard

import hubkit
from hubkit.cards.write import write_card
from hubkit.cli.train import training_summary
from hubkit.core.gates import judge
from hubkit.core.measures.evaluation import HeldOut
from hubkit.core.measures.record import Estimate
from hubkit.core.measures.results import Result


def evaluated(folder, loss=4.0, objective="mlm"):
    model = make_model(folder)
    scores = {"loss": loss, "accuracy": 0.25, "baseline_loss": 7.0, "baseline_accuracy": 0.05}
    model.manifest.measured.evaluation.held_out = HeldOut(
        dataset=model.manifest.inputs["dataset"], split="test", objective=objective, masked_tokens=100, **scores
    )
    write_card(model)
    return model


def test_a_result_that_its_record_lists_reaches_every_view(tmp_path, monkeypatch):
    listed = HeldOut.results

    def with_another(self):
        yield from listed(self)
        yield Result("held_out", self.dataset, self.split, "novelty", Estimate(value=self.loss + 0.321))

    monkeypatch.setattr(HeldOut, "results", with_another)
    old, new = evaluated(tmp_path / "old", loss=3.0), evaluated(tmp_path / "new")
    measured, card = new.manifest.measured, ModelCard.load(new.path / "README.md")
    assert ("novelty", "4.321", "") in measured.evaluation.table().rows
    assert "| novelty |" in card.text and "| 4,321 |" in card.text
    assert ("novelty", 4.321) in [(one.metric_type, one.metric_value) for one in card.data.eval_results]
    review = hubkit.review(new.path, against=old.path, out=tmp_path / "review")
    assert [(one.before, one.after) for one in review.changes if "novelty" in one.what] == [("3,321", "4,321")]
    measured.evaluation.thresholds = ["novelty < 4", "novelty < 5"]
    assert [gate.passed for gate in judge(measured, measured.evaluation, False)] == [False, True]


def test_only_a_causal_model_s_loss_comes_with_its_perplexity(tmp_path):
    for objective, shown in {"clm": True, "mlm": False}.items():
        model = evaluated(tmp_path / objective, math.log(20), objective)
        measured = model.manifest.measured
        measured.training.objective, measured.training.held_out_loss = objective, math.log(30)
        assert (measured.evaluation.table().rows[1][:2] == ("perplexity", "20.000")) == shown
        assert ("perplexity 30.0" in training_summary(model)) == shown
