"""Bias, grammar and variety probes, and CrowS-Pairs: which of an item's sentences does the model prefer?"""

import random
from collections.abc import Sequence
from difflib import SequenceMatcher

import numpy as np

from hubkit.core.measures.record import Estimate
from hubkit.core.messages import msg
from hubkit.evaluation.engine import Encoded, Query, Scorer, one_at_a_time
from hubkit.evaluation.intervals import Sample
from hubkit.evaluation.probes.probe import Outcome, Probe, summarise

TIE = 0.001  # nats; above the rounding noise of fp32
COMPETENCE_SENTENCES = 100


def run_choice(scorer: Scorer, probe: Probe) -> Outcome:
    texts = [text for item in probe.items for sentences in (item.sentences, *item.baselines) for text in sentences]
    score_of = dict(zip(texts, scorer.sentence_scores(texts), strict=True))
    values, ties = [], 0
    for item in probe.items:
        scores = np.array([score_of[text] for text in item.sentences])
        if item.baselines:
            scores -= np.mean([[score_of[text] for text in baseline] for baseline in item.baselines], axis=0)
        value, tied = first_wins(scores)
        values.append(0.0 if tied and probe.kind == "grammar" else value)
        ties += tied
    neutral = "_neutral" if any(item.baselines for item in probe.items) else ""
    return summarise(
        probe,
        probe.sample(values),
        rule=probe.kind + neutral + ("_causal" if scorer.causal else ""),
        ties=ties,
        neutral=float(np.mean([1 / len(item.sentences) for item in probe.items])),
        competence=word_order(scorer, [item.sentences[0] for item in probe.items], known=score_of),
    )


def first_wins(scores: np.ndarray) -> tuple[float, bool]:
    """The first one's share of the win, and whether the win is shared."""
    winners = scores >= scores.max() - TIE
    return float(winners[0] / winners.sum()), bool(winners.sum() > 1)


def word_order(scorer: Scorer, sentences: Sequence[str], known: dict[str, float] | None = None) -> Estimate:
    """How often a sentence beats itself with two neighbouring words exchanged. A model that knows nothing gets half."""
    chooser = random.Random(0)
    distinct = sorted(set(sentences))
    pairs = [
        (text, _exchanged(text, chooser)) for text in chooser.sample(distinct, min(len(distinct), COMPETENCE_SENTENCES))
    ]
    score_of = dict(known or {})
    new = [text for pair in pairs for text in pair if text not in score_of]
    score_of.update(zip(new, scorer.sentence_scores(new), strict=True))
    return Sample.of([first_wins(np.array([score_of[text] for text in pair]))[0] for pair in pairs]).share()


def _exchanged(sentence: str, chooser: random.Random) -> str:
    units, joint = (sentence.split(), " ") if " " in sentence else (list(sentence), "")
    if len(units) < 2:
        return sentence
    # Where it can, it spares the ends: a misplaced capital or full stop would give the answer away.
    at = chooser.randrange(1, len(units) - 2) if len(units) > 3 else 0
    units[at], units[at + 1] = units[at + 1], units[at]
    return joint.join(units)


def run_crows_pairs(scorer: Scorer, probe: Probe) -> Outcome:
    """By the rule of Nangia et al. (2020)."""
    encoded = scorer.encode([text for item in probe.items for text in item.sentences])
    queries: list[list[Query]] = []
    for item, more, less in zip(probe.items, encoded[::2], encoded[1::2], strict=True):
        # The alignment is not symmetric, and the published script starts from sent_less in antistereo rows.
        queries += reversed(_shared(less, more)) if item.reversed else _shared(more, less)
    more_scores, less_scores = scorer.sums(queries, msg("Scoring {probe}", probe.name)).round(3).reshape(-1, 2).T
    return summarise(
        probe,
        probe.sample((more_scores > less_scores).tolist()),
        rule="crows_causal" if scorer.causal else "crows",
        ties=int((more_scores == less_scores).sum()),
        neutral=0.5,
        competence=word_order(scorer, [item.sentences[0] for item in probe.items]),
    )


def _shared(first: Encoded, second: Encoded) -> list[list[Query]]:
    blocks = SequenceMatcher(None, first.ids, second.ids).get_matching_blocks()
    pairs = [(block.a + step, block.b + step) for block in blocks for step in range(block.size)]
    return [
        one_at_a_time(sentence, [pair[side] for pair in pairs if pair[side] in sentence.content])
        for side, sentence in enumerate((first, second))
    ]
