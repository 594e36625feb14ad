"""Sentence scoring beside minicons (pip install minicons): the same model, sentences, precision and threads.

HUBKIT_TEST_DATA=... python benchmarks/scoring.py [MODEL] [--sentences N]
"""

import argparse
import json
import os
import random
import time
from functools import partial
from pathlib import Path

import numpy as np
import torch
from datasets import load_dataset
from minicons.scorer import MaskedLMScorer

from hubkit.inference.score import tidy
from hubkit.inference.scorer import Scorer


def timed(function):
    wall, cpu = time.perf_counter(), time.process_time()
    scores = np.array(function())
    return {"seconds": round(time.perf_counter() - wall, 2), "cpu_seconds": round(time.process_time() - cpu, 2)}, scores


def minicons_scores(peer, sentences, size):
    summed = partial(peer.sequence_score, reduction=lambda scores: scores.sum().item(), PLL_metric="within_word_l2r")
    return [score for start in range(0, len(sentences), size) for score in summed(sentences[start : start + size])]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", nargs="?", default="FacebookAI/roberta-base")
    parser.add_argument("--sentences", type=int, default=64)
    arguments = parser.parse_args()
    file = next((Path(os.environ["HUBKIT_TEST_DATA"]) / "corpus" / "es").glob("tatoeba.jsonl*"))
    texts = load_dataset("json", data_files=str(file), split="train")["text"][:]
    ours = Scorer.open(arguments.model)
    peer = MaskedLMScorer(str(ours.loaded.path), "cpu")
    peer.tokenizer.batch_encode_plus = (
        peer.tokenizer.__call__
    )  # minicons 0.3.39 calls a name that transformers 5 dropped
    # Sorted by length and at the best of three batch sizes, minicons gets what a careful user would give it.
    sentences = [tidy(text) for text in random.Random(0).sample(texts, arguments.sentences)]
    sentences.sort(key=lambda text: len(ours.tokenizer(text)["input_ids"]))
    ours.sentence_scores(sentences[:1]), minicons_scores(peer, sentences[:1], 1)  # warm both

    our_time, our_scores = timed(lambda: ours.sentence_scores(sentences))
    runs = {size: timed(partial(minicons_scores, peer, sentences, size)) for size in (1, 4, 16)}
    report = {
        "model": ours.name,
        "sentences": len(sentences),
        "threads": torch.get_num_threads(),
        "hubkit": our_time,
        "minicons, by batch size": {size: run[0] for size, run in runs.items()},
        "times as fast as its best": {
            clock: round(min(run[0][clock] for run in runs.values()) / our_time[clock], 2) for clock in our_time
        },
        "largest difference in a score": max(float(abs(run[1] - our_scores).max()) for run in runs.values()),
    }
    print(json.dumps(report, indent=1))


if __name__ == "__main__":
    main()
