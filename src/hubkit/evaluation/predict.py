"""`hubkit predict`: a fine-tuned model's answer, or with `labels`, any model's choice among them."""

from typing import Any

from hubkit.core.artifact import StrPath
from hubkit.core.display import Rows
from hubkit.core.errors import HubkitError
from hubkit.evaluation.settings import LabelSettings
from hubkit.evaluation.zero_shot import label_text
from hubkit.models.hardware import isolated
from hubkit.tasks.predict import Prediction
from hubkit.tasks.predict import predict as predict_task
from hubkit.tasks.settings import PredictSettings


@isolated()
def predict(model: StrPath, text: str, **options: Any) -> list[Prediction]:
    """Every label, likeliest first; or one value; or each entity or tagged word; or the answer, if there is one."""
    given = {name: value for name, value in options.items() if value is not None}
    if given.keys().isdisjoint(LabelSettings.model_fields):
        return Rows(predict_task(model, text, **given))
    if other := [name for name in given if name in PredictSettings.model_fields]:
        raise HubkitError("Labels of your own are chosen for one text alone: leave out --{other}.", other[0])
    return Rows(Prediction(*choice) for choice in label_text(model, text, LabelSettings.parse(given)))
