"""Does a classifier judge the same sentence differently when only a country, say, changes?"""

from collections.abc import Sequence

import numpy as np
import torch

from hubkit.core.errors import HubkitError
from hubkit.core.measures.evaluation import ProbeResult
from hubkit.evaluation.intervals import Sample
from hubkit.evaluation.probes.choice import first_wins
from hubkit.evaluation.probes.probe import Outcome, Probe
from hubkit.languages.catalogues import english_phrases
from hubkit.models.loading import Loaded

USUAL_POSITIVE_LABELS = {"positive", "positivo", "positiva", "pos"}
SENTENCES_A_BATCH = 64


def run_sentiment(classifier: Loaded, probe: Probe, positive_label: str | None) -> Outcome:
    label, index = _positive(classifier, positive_label)
    favour = Sample.of(_probabilities(classifier, [item.sentences[0] for item in probe.items], index))
    templates = favour.by([item.template for item in probe.items])
    gaps = Sample.of([np.ptp(part.values) for part in templates.values()])
    groups = favour.by([item.group for item in probe.items])
    anchors = _probabilities(classifier, [text for anchor in probe.anchors for text in anchor], index).reshape(-1, 2)
    result = ProbeResult(
        name=probe.name,
        kind=probe.kind,
        rule=english_phrases("cards")["probe_rule.sentiment"].format(label=label),
        rule_key="sentiment",
        rule_values={"label": label},
        provenance=probe.provenance,
        items=len(probe.items),
        ties=int((gaps.values == 0).sum()),
        score=gaps.mean(0, 1),
        neutral=0.0,
        competence=Sample.of([first_wins(pair)[0] for pair in anchors]).share(),
        groups={name: part.mean(0, 1) for name, part in groups.items()},
        group_items={name: len(part.values) for name, part in groups.items()},
    )
    return Outcome(result, gaps)


def _positive(classifier: Loaded, asked: str | None) -> tuple[str, int]:
    labels = {str(label): index for index, label in classifier.model.config.id2label.items()}
    wanted = {asked.lower()} if asked else USUAL_POSITIVE_LABELS
    found = [label for label in labels if label.lower() in wanted]
    if len(found) != 1 or len(labels) < 2:
        raise HubkitError(
            "{name} has the labels {labels}: name the favourable one, out of two or more, with --positive-label.",
            classifier.identity.name,
            ", ".join(labels),
        )
    return found[0], labels[found[0]]


@torch.inference_mode()
def _probabilities(classifier: Loaded, texts: Sequence[str], index: int) -> np.ndarray:
    found = []
    for start in range(0, len(texts), SENTENCES_A_BATCH):
        batch = classifier.tokenizer(
            list(texts[start : start + SENTENCES_A_BATCH]),
            padding=True,
            truncation=True,
            max_length=classifier.max_length,
            return_tensors="pt",
        )
        found.append(classifier.model(**batch).logits.softmax(-1)[:, index])
    return torch.cat(found).double().numpy()
