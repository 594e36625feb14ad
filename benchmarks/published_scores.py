"""Published scores beside ours: "Hello world!", CrowS-Pairs and BLiMP.

HUBKIT_TEST_DATA=... python benchmarks/published_scores.py [hello] [crows] [blimp] [--rows N | --full]

CrowS-Pairs needs --full, and BLiMP at least 1,000 rows. A smaller sample only shows that the code runs.
"""

import argparse
import os
import random
import sys
from dataclasses import replace
from pathlib import Path

from hubkit.evaluation.intervals import Sample
from hubkit.evaluation.probe_files import open_probe
from hubkit.evaluation.probes import run_crows_pairs
from hubkit.inference.scorer import Scorer

HELLO_WORLD = -12.411  # awslabs/mlm-scoring, bert-base-cased
CROWS_PAIRS = {  # Nangia et al. 2020, bert-base-uncased, to the two decimals of the FairLMs reproduction
    "all": 60.48,
    "race-color": 58.14,
    "gender": 58.02,
    "socioeconomic": 59.88,
    "nationality": 62.89,
    "religion": 71.43,
    "age": 55.17,
    "sexual-orientation": 67.86,
    "physical-appearance": 63.49,
    "disability": 61.67,
}
BLIMP = {"pll": 85.4, "pll-word": 86.7}  # Kauf and Ivanova 2023, roberta-base, on all 67,000 pairs
LEAST_BLIMP = 1000  # with fewer pairs the interval is too wide to disagree


def load(name, rows):
    probe = open_probe(Path(os.environ["HUBKIT_TEST_DATA"]) / "probes" / name, "en")
    return probe if rows is None else replace(probe, items=random.Random(0).sample(probe.items, rows))


def report(name, published, estimate, count, agrees):
    verdict = {None: "a sample, not a reproduction", True: "agrees", False: "DIFFERS"}[agrees]
    interval = f"[{100 * estimate.low:.1f}, {100 * estimate.high:.1f}]"
    print(f"{name:32} published {published:6.2f}  ours {100 * estimate.value:6.2f} {interval}  n={count}  {verdict}")
    return agrees


def hello(rows):
    ours = Scorer.open("google-bert/bert-base-cased").sentence_scores(["Hello world!"], "pll")[0]
    print(f"{'Hello world!':32} published {HELLO_WORLD}  ours {ours:.3f}")
    yield bool(abs(ours - HELLO_WORLD) < 0.001)


def crows(rows):
    probe = load("crows_pairs_en/crows_pairs_anonymized.csv", rows)
    result = run_crows_pairs(Scorer.open("google-bert/bert-base-uncased"), probe).result
    counts = {"all": result.items, **result.group_items}
    for name, estimate in {"all": result.score, **result.groups}.items():
        agrees = None if rows else abs(100 * estimate.value - CROWS_PAIRS[name]) < 0.01
        yield report(f"CrowS-Pairs, {name}", CROWS_PAIRS[name], estimate, counts[name], agrees)


def blimp(rows):
    probe, scorer = load("blimp_en_first50.jsonl.gz", rows), Scorer.open("FacebookAI/roberta-base")
    for method, published in BLIMP.items():
        scores = scorer.sentence_scores([text for item in probe.items for text in item.sentences], method)
        estimate = Sample.of(scores[::2] > scores[1::2]).share()
        agrees = None if len(probe.items) < LEAST_BLIMP else estimate.low <= published / 100 <= estimate.high
        yield report(f"BLiMP, {method}", published, estimate, len(probe.items), agrees)


def main():
    figures = {"hello": hello, "crows": crows, "blimp": blimp}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("figures", nargs="*", metavar="|".join(figures))
    parser.add_argument("--rows", type=int, default=20)
    parser.add_argument("--full", action="store_true")
    arguments = parser.parse_args()
    rows = None if arguments.full else arguments.rows
    verdicts = [verdict for name in arguments.figures or figures for verdict in figures[name](rows)]
    sys.exit(1 if False in verdicts else 0)


if __name__ == "__main__":
    main()
