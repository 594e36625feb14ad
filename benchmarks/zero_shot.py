"""Zero-shot labels and embeddings on SIB-200's seven topics in Spanish, beside their baselines and their peers.

HUBKIT_TEST_DATA=... python benchmarks/zero_shot.py labels|embeddings MODEL...
HUBKIT_TEST_DATA=... python benchmarks/zero_shot.py speed    (pip install sentence-transformers minicons)
"""

import argparse
import json
import os
import time
from functools import partial
from pathlib import Path

import numpy as np
import torch
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import hubkit
from hubkit.evaluation.request import EvaluatedModel
from hubkit.hub.fetch import locate
from hubkit.inference.batches import unreported
from hubkit.inference.embed import Pooler
from hubkit.inference.scorer import Scorer
from hubkit.inference.settings import EmbedSettings
from hubkit.inference.zero_shot import by_entailment
from hubkit.tasks.data import read_task
from hubkit.tasks.metrics import estimates, measure
from hubkit.tasks.settings import TaskSettings
from hubkit.tasks.suite import open_tasks

WORDS = {
    "science/technology": "ciencia y tecnología",
    "travel": "viajes",
    "politics": "política",
    "sports": "deportes",
    "health": "salud",
    "entertainment": "entretenimiento",
    "geography": "geografía",
}
ENTAILMENT = "MoritzLaurer/mDeBERTa-v3-base-mnli-xnli"
SENTENCES = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
CAUSAL = "distilbert/distilgpt2"


def show(name, scores):
    figures = (f"{key} {one.value:.3f} [{one.low:.3f}, {one.high:.3f}]" for key, one in scores.items())
    print(name, *figures, sep="  ", flush=True)


def on_test(predictions, data):
    return estimates(data.task, [measure(data.task, predictions, data.references)], len(data.test))


def labels(models, view, data):
    show("majority", on_test(data.task.baselines(data.train, data.test)["majority"], data))
    for model in models:
        show(model, hubkit.label_dataset(model, view, labels=[f"{name}={word}" for name, word in WORDS.items()]).scores)


def embeddings(models, view, data):
    """Logistic regression on the train split, with the penalty that does best on validation."""
    show("tf-idf", on_test(data.task.baselines(data.train, data.test)["tf-idf"], data))
    splits = data.train, data.validation, data.test
    for model in models:
        vectors = hubkit.embed(model, [row.text for rows in splits for row in rows])
        train, validation, test = np.split(vectors, np.cumsum([len(rows) for rows in splits[:2]]))
        learners = [
            make_pipeline(StandardScaler(), LogisticRegression(C=strength, class_weight="balanced", max_iter=1000))
            for strength in (0.001, 0.01, 0.1, 1)
        ]
        fitted = [learner.fit(train, [row.target for row in data.train]) for learner in learners]
        best = max(fitted, key=lambda learner: learner.score(validation, [row.target for row in data.validation]))
        show(model, on_test(best.predict(test).tolist(), data))


def race(name, texts, ours, theirs, sizes):
    """With the models loaded and warm, in fp32. The peer gets the best of its batch sizes."""

    def timed(function):
        start = time.perf_counter()
        return np.array(function(texts), float), time.perf_counter() - start

    ours(texts[:1]), theirs(texts[:1], size=1)
    (found, seconds), peers = timed(ours), {size: timed(partial(theirs, size=size)) for size in sizes}
    report = {
        "texts": len(texts),
        "hubkit seconds": round(seconds, 2),
        "peer seconds, by batch size": {size: round(run[1], 2) for size, run in peers.items()},
        "times as fast": round(min(run[1] for run in peers.values()) / seconds, 2),
        "largest difference": max(float(abs(run[0] - found).max()) for run in peers.values()),
    }
    print(name, json.dumps(report), flush=True)


def speed(data, share):
    from minicons.scorer import IncrementalLMScorer
    from scipy.special import softmax
    from sentence_transformers import SentenceTransformer
    from transformers import pipeline

    def some(count):
        return sorted((row.text for row in data.train[: max(2, int(count * share))]), key=len)

    print(torch.get_num_threads(), "threads")
    peer = SentenceTransformer(str(locate(SENTENCES, "model").path), device="cpu")
    ours = Pooler(SENTENCES, EmbedSettings()).vectors
    race("embeddings", some(240), ours, lambda texts, size: peer.encode(texts, batch_size=size), (16, 64))

    scorer = Scorer.open(CAUSAL)
    peer = IncrementalLMScorer(str(scorer.loaded.path), "cpu")
    peer.tokenizer.batch_encode_plus = peer.tokenizer.__call__  # minicons calls a name that transformers 5 dropped

    def minicons(texts, size):
        summed = partial(peer.sequence_score, reduction=lambda scores: scores.sum().item(), bos_token=True)
        return [score for start in range(0, len(texts), size) for score in summed(texts[start : start + size])]

    race("causal scores", some(32), scorer.sentence_scores, minicons, (4, 16))

    loaded, words = EvaluatedModel.open(ENTAILMENT).loaded, list(WORDS.values())
    labeller = by_entailment(loaded, ("Este texto trata de ", "."), words, None)
    peer = pipeline("zero-shot-classification", model=loaded.model, tokenizer=loaded.tokenizer, device="cpu")

    def stock(texts, size):
        answers = peer(texts, words, hypothesis_template="Este texto trata de {}.", batch_size=size)
        return [[answer["scores"][answer["labels"].index(word)] for word in words] for answer in answers]

    race("entailment", some(6), lambda texts: softmax(labeller(texts, unreported), 1), stock, (7, 28))


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("what", choices=["labels", "embeddings", "speed"])
    parser.add_argument("models", nargs="*")
    parser.add_argument("--share", type=float, default=1, help="Scales the number of texts that speed uses.")
    arguments = parser.parse_args()
    [view] = open_tasks(["suite:topic"], "es", Path(os.environ["HUBKIT_TEST_DATA"], "tasks"))
    data = read_task(view, TaskSettings())
    if arguments.what == "speed":
        speed(data, arguments.share)
    else:
        {"labels": labels, "embeddings": embeddings}[arguments.what](arguments.models, view, data)


if __name__ == "__main__":
    main()
