"""Multilingual BERT on Spanish CoNLL-2002, beside the published F1 of 86.9 (PlanTL-GOB-ES/lm-spanish).

The whole run takes hours on a CPU, so it is asked for with --full. Without that, a sample shows that the path works.

    HUBKIT_TEST_DATA=DIR python benchmarks/conll2002.py [--full] [--seeds 3] [--model MODEL]
"""

import argparse
import os
import sys
from pathlib import Path

from hubkit.tasks.assess import assess_task
from hubkit.tasks.suite import open_tasks

MODEL = "google-bert/bert-base-multilingual-cased"
PUBLISHED, TOLERANCE = 86.9, 1.5
SAMPLE = {"train_rows": 200, "test_rows": 100, "epochs": 1}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--full", action="store_true")
    parser.add_argument("--seeds", type=int, default=1)
    parser.add_argument("--model", default=MODEL)
    given = parser.parse_args()
    [view] = open_tasks(["suite:entities"], "es", Path(os.environ["HUBKIT_TEST_DATA"]) / "tasks")
    result = assess_task(given.model, view, seeds=given.seeds, **({} if given.full else SAMPLE))
    print(f"{given.model}: {result.training.train_rows} sentences of training, {result.rows} of {result.split}")
    for name, score in result.scores.items():
        print(f"  {name:16} {100 * score.value:.1f} ({100 * score.low:.1f} to {100 * score.high:.1f})")
    if not given.full or given.model != MODEL:
        print(f"This is not the published setting, so it says nothing about {PUBLISHED}.")
        return
    gap = 100 * result.scores["f1_conll"].value - PUBLISHED
    print(f"  {gap:+.1f} from the published {PUBLISHED}")
    sys.exit(abs(gap) > TOLERANCE)


if __name__ == "__main__":
    main()
